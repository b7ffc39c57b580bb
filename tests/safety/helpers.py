"""What the tests of privacy and reliability look at, and the conditions that they set up."""

import ctypes
import os
import resource
import subprocess
import sys

import pytest

from tests.support.loop import asking
from tests.support.questions import column, rows

PRIVATE = "Why does Halvorsen reconciliation double-count?"
OTHER = "Why does pagination repeat entries?"

_PR_CAPBSET_DROP = 24
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1, 2


def on_disk(loop):
    """Every byte in the data folder."""
    return b"".join(path.read_bytes() for path in loop.data.rglob("*") if path.is_file())


def jobs():
    return rows("SELECT state, stage, coalesce(verdict, waiting_for) FROM captures ORDER BY id")


def verdicts():
    return column("SELECT verdict FROM captures ORDER BY id")


def count(table):
    return column(f"SELECT count(*) FROM {table}")[0]


def git(project, *commands):
    program = ["git", "-C", project, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for command in commands:
        subprocess.run([*program, *command.split()], check=True, capture_output=True)


def worktree_of(project, path):
    git(project, "init", "commit --allow-empty -m start", f"worktree add {path}")
    return path


def editing(path):
    return asking(PRIVATE).edit(path, "a", "b")


def obeying_file_modes():
    """A `preexec_fn` after which mode bits bind the child, even if it is root."""
    if os.geteuid():
        return None
    if not sys.platform.startswith("linux"):
        pytest.skip("root ignores file modes")
    prctl = ctypes.CDLL(None).prctl

    def give_up_override():
        for capability in (_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH):
            assert prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0) == 0

    return give_up_override


def with_files_limited_to(size):
    """A `preexec_fn` after which a write past `size` bytes fails, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
