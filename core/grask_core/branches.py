"""Asking git what a repository's branches hold, whichever of them is checked out."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence

from grask_core import limits

# Where `git stash -u` puts untracked files.
_STASHED = b"refs/stash^3"


def files_on_any_branch(repository: str, files: Sequence[str]) -> set[str] | None:
    """Which of these paths from the top of the repository exist. None if git cannot tell."""
    files = [file for file in files if "\n" not in file]
    listing = (
        "--sort=-committerdate",
        f"--count={limits.BRANCHES_SEARCHED}",
        "--format=%(objectname)",
    )
    try:
        tips = {*_git(repository, ["for-each-ref", *listing, "refs/heads", "refs/remotes"])}
        asked = [(tip, file) for tip in (*tips, _STASHED) for file in files]
        names = b"".join(b"%s:%s\n" % (tip, os.fsencode(file)) for tip, file in asked)
        answers = _git(repository, ["cat-file", "--batch-check=%(objectname)"], names)
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return {file for (_, file), said in zip(asked, answers) if not said.endswith(b" missing")}


def _git(repository: str, words: list[str], given: bytes = b"") -> list[bytes]:
    # A partial clone would otherwise fetch what it lacks.
    command = ["git", f"--git-dir={repository}", "-c", "protocol.allow=never", *words]
    ours = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        command,
        input=given,
        env={**ours, "GIT_NO_LAZY_FETCH": "1"},
        cwd=os.sep,
        capture_output=True,
        timeout=limits.GIT_SECONDS,
        check=True,
    )
    return done.stdout.split(b"\n")[:-1]
