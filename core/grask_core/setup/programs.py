"""Naming this install's commands in a way that needs no PATH and ignores PYTHONPATH."""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.setup.hook_entry import ISOLATING_FLAGS
from grask_core.version import __version__


def invocation(program: str) -> list[str]:
    """The words that run `program`. -I hides the user site, so an install there gets -E."""
    for folder in _script_folders():
        script = os.path.join(folder, program)
        for flag in ISOLATING_FLAGS if os.path.isfile(script) else ():
            words = [sys.executable, flag, script]
            if version_of(words) == __version__:
                return words
    raise GraskError(
        f"No {program} command was found that runs with {sys.executable} and no PYTHONPATH. "
        "Install grask-tui with `uv tool install`, pipx or pip, and try again."
    )


def version_of(words: list[str]) -> str | None:
    """The version that one of our commands reports; None if it fails, or is not ours."""
    said = (output_of([*words, "--version"]) or "").split()
    return said[1] if len(said) == 2 and said[0] == os.path.basename(words[-1]) else None


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str | None:
    """What a command prints, whatever its exit status; None if it does not start or finish."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env=environment,
            timeout=limits.CHECK_SECONDS,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode(errors="replace")


def _script_folders() -> Iterator[str]:
    if os.path.basename(sys.argv[0]) in ("grask", "grask-tui"):
        yield os.path.dirname(os.path.realpath(sys.argv[0]))
    yield os.path.dirname(sys.executable)
    yield sysconfig.get_path("scripts")
    yield sysconfig.get_path("scripts", "posix_user")
