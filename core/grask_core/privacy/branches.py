"""Asking git what a repository's other branches contain."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from itertools import product

from grask_core.change import git

# Where `git stash -u` puts untracked files.
_STASH = {"stash": "refs/stash^3"}


def files_on_other_branches(top: str, files: Sequence[str]) -> dict[str, str] | None:
    """A branch for each of these paths that is on one. None if git cannot tell.

    A file that this checkout once had, and has deleted from a folder that it still has, does not
    count: the other branches are merely behind.
    """
    try:
        tips = {name: tip.commit for name, tip in git.branch_tips(top, with_copies=True).items()}
        tips.update(_STASH)
        asked = list(product((file for file in files if "\n" not in file), tips))
        names = _as_lines(f"{tips[branch]}:{file}" for file, branch in asked)
        answers = git.run(top, "cat-file", "--batch-check=%(objectname)", stdin=names)
        found: dict[str, list[str]] = {}
        for (file, branch), answer in zip(asked, answers.split(b"\n")):
            if not answer.endswith(b" missing"):
                found.setdefault(file, []).append(branch)
        return {
            file: branches[0]
            for file, branches in found.items()
            if not _was_deleted(top, file, [tips[branch] for branch in branches])
        }
    except git.GitFailed:
        return None


def _was_deleted(top: str, file: str, tips: list[str]) -> bool:
    """Whether it is gone from its folder, and no commit that this checkout lacks has added it."""
    path = os.path.join(top, file)
    if os.path.lexists(path) or not os.path.isdir(os.path.dirname(path)):
        return False
    # A sparse checkout leaves files out without anyone deleting them.
    if git.lines(top, "config", "--bool", "--default=false", "core.sparseCheckout") == ["true"]:
        return False
    only_it = ("--", f":(literal){file}")
    # HEAD is missing before a branch's first commit.
    not_here = ("rev-list", "--full-history", "--ignore-missing", "--stdin", "^HEAD")
    # `git log` could do both steps, but the user's settings change what it prints.
    commits = git.run(top, *not_here, *only_it, stdin=_as_lines(tips))
    additions = ("diff-tree", "--stdin", "--root", "-r", "-s", "--diff-filter=A")
    return not git.run(top, *additions, *only_it, stdin=commits)


def _as_lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))
