"""Asking git what a repository's other branches hold."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence

from grask_core import limits

# Where `git stash -u` puts untracked files.
_STASHED = b"refs/stash^3"


def files_on_other_branches(top: str, files: Sequence[str]) -> set[str] | None:
    """Which of these paths from the top of a checkout are on a branch. None if git cannot tell.

    A file that this checkout once had, and has deleted from a folder that it still has, does not
    count: the other branches are merely behind.
    """
    files = [file for file in files if "\n" not in file]
    newest = ("--sort=-committerdate", f"--count={limits.BRANCHES_SEARCHED}")
    try:
        listing = ["for-each-ref", *newest, "--format=%(objectname)", "refs/heads", "refs/remotes"]
        asked = [(tip, file) for tip in {*_git(top, listing), _STASHED} for file in files]
        names = [b"%s:%s" % (tip, os.fsencode(file)) for tip, file in asked]
        answers = _git(top, ["cat-file", "--batch-check=%(objectname)"], names)
        holders: dict[str, list[bytes]] = {}
        for (tip, file), answer in zip(asked, answers):
            if not answer.endswith(b" missing"):
                holders.setdefault(file, []).append(tip)
        return {file for file, tips in holders.items() if not _was_deleted(top, file, tips)}
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


def _was_deleted(top: str, file: str, tips: list[bytes]) -> bool:
    """Whether it is gone from its folder, and no commit that this checkout lacks has added it."""
    path = os.path.join(top, file)
    if os.path.lexists(path) or not os.path.isdir(os.path.dirname(path)):
        return False
    # A sparse checkout leaves files out without anyone deleting them.
    if _git(top, ["config", "--bool", "--default=false", "core.sparseCheckout"]) == [b"true"]:
        return False
    # Before a branch's first commit, HEAD is missing.
    missing_here = ["--ignore-missing", "--stdin", "^HEAD"]
    # `git log` could do both steps, but the user's settings change what it prints.
    commits = _git(top, ["rev-list", "--full-history", *missing_here, "--", file], tips)
    additions = ["diff-tree", "--stdin", "--root", "-r", "-s", "--diff-filter=A", "--", file]
    return not _git(top, additions, commits)


def _git(top: str, words: list[str], lines: Sequence[bytes] = ()) -> list[bytes]:
    # A partial clone would otherwise fetch what it lacks.
    command = ["git", f"--git-dir={top}/.git", "-c", "protocol.allow=never", *words]
    ours = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        command,
        input=b"".join(line + b"\n" for line in lines),
        env={**ours, "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1"},
        cwd=os.sep,
        capture_output=True,
        timeout=limits.GIT_SECONDS,
        check=True,
    )
    return done.stdout.split(b"\n")[:-1]
