"""Running git so that it only reads: no lock, no network, no program that a repository names."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import limits

_SETTINGS = ("protocol.allow=never", "core.fsmonitor=", f"core.hooksPath={os.devnull}")
_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


class GitFailed(Exception):
    """Its argument says why, and reads as the end of "It was not read because ..."."""


class Tip(NamedTuple):
    """A branch's last commit, and its time in seconds."""

    commit: str
    time: int


def run(top: str, *words: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> bytes:
    """What git prints in the checkout at `top`. `ok` are the exit codes that are no failure."""
    settings = [part for setting in _SETTINGS for part in ("-c", setting)]
    # Variables such as GIT_DIR point at another repository. The user's configuration still counts.
    ours = {
        name: value for name, value in os.environ.items() if not re.match("GIT_(?!CONFIG_)", name)
    }
    # A relative folder on PATH would name a program in the user's project.
    ours["PATH"] = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    try:
        done = subprocess.run(
            ["git", "--git-dir=.git", "--work-tree=.", *settings, *words],
            input=stdin,
            env={**ours, **_VARIABLES},
            cwd=top,
            capture_output=True,
            timeout=limits.GIT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GitFailed(f"git took over {limits.GIT_SECONDS} seconds") from None
    except (OSError, ValueError) as error:
        raise GitFailed("git is not installed, or could not be run") from error
    if done.returncode not in ok:
        said = os.fsdecode(done.stderr).strip().partition("\n")[0]
        if b"promisor" in done.stderr:
            raise GitFailed("this partial clone lacks a version, and grask fetches nothing")
        raise GitFailed(f"git failed ({said})")
    return done.stdout


def lines(top: str, *words: str, ok: Sequence[int] = (0,)) -> list[str]:
    return os.fsdecode(run(top, *words, ok=ok)).split("\n")[:-1]


def fields(top: str, *words: str, given: Sequence[str] = (), ok: Sequence[int] = (0,)) -> list[str]:
    """For a command with `-z`, which ends each field of its input and output with a NUL."""
    stdin = b"".join(os.fsencode(each) + b"\0" for each in given)
    return os.fsdecode(run(top, *words, stdin=stdin, ok=ok)).split("\0")[:-1]


def commit_named(top: str, name: str) -> str | None:
    """The id of the commit that `name` stands for, if any. It is never taken for an option."""
    if name.startswith("-") or "\0" in name:
        return None
    found = lines(top, "rev-parse", "--verify", "--quiet", name, ok=(0, 1, 128))
    if len(found) != 1 or found[0].startswith("^"):
        return None
    peeled = lines(top, "rev-parse", "--verify", "--quiet", f"{found[0]}^{{commit}}", ok=(0, 1))
    return peeled[0] if peeled else None


def current_branch(top: str) -> str | None:
    return next(iter(lines(top, "symbolic-ref", "--quiet", "--short", "HEAD", ok=(0, 1))), None)


def branch_tips(top: str, *filters: str, with_copies: bool = False) -> dict[str, Tip]:
    """Each branch, the most recently changed first.

    A remote's copy of a local branch may still have what was amended away, so it is left out
    unless `with_copies`.
    """
    newest = ("--sort=-committerdate", f"--count={limits.BRANCHES_SEARCHED}")
    shown = "--format=%(refname) %(objectname) %(committerdate:unix)"
    found = lines(top, "for-each-ref", *newest, shown, *filters, "refs/heads", "refs/remotes")
    copied = ["HEAD"]
    if found and not with_copies:
        copied += lines(top, "for-each-ref", "--format=%(refname:strip=2)", "refs/heads")
    return {
        ref.split("/", 2)[2]: Tip(commit, int(time))
        for ref, commit, time in (line.split(" ") for line in found)
        if ref.startswith("refs/heads/") or ref.split("/", 3)[-1] not in copied
    }


def contents(top: str, names: Sequence[str]) -> list[bytes | None]:
    """The bytes of each `COMMIT:PATH`, or None where there is no such file or it is too large."""
    asked = [name for name in names if name.isprintable()]
    sizes = run(top, "cat-file", "--batch-check", stdin=_as_lines(asked)).split(b"\n")
    wanted = {}
    for name, said in zip(asked, sizes):
        kind, size = said.split()[-2:]
        if kind == b"blob" and size.isdigit() and int(size) <= limits.FILE_BYTES:
            wanted[name] = int(size)
    output, at, found = run(top, "cat-file", "--batch", stdin=_as_lines(list(wanted))), 0, {}
    for name, length in wanted.items():
        start = output.index(b"\n", at) + 1
        found[name], at = output[start : start + length], start + length + 1
    return [found.get(name) for name in names]


def is_shallow(top: str) -> bool:
    return lines(top, "rev-parse", "--is-shallow-repository") == ["true"]


def changed_since(top: str, base: str | None, tip: str | None) -> list[str]:
    """The files that may differ. No `base` means an empty project, and no `tip` means the disk."""
    changed = [] if tip else uncommitted(top)
    tip = tip or commit_named(top, "HEAD")
    if tip and tip != base:
        listing = ("diff-tree", base, tip) if base else ("ls-tree", tip)
        changed += fields(top, listing[0], "-r", "-z", "--name-only", *listing[1:])
    return list(dict.fromkeys(changed))


def uncommitted(top: str) -> list[str]:
    """Each changed or new file that is not ignored."""
    # To compare a file with its commit, git would run the repository's filters on it.
    filters = fields(top, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1))
    if any("=" in name for name in filters):
        raise GitFailed("one of the repository's filters cannot be switched off")
    switched_off = [part for name in filters for part in ("-c", f"{name}=")]
    options = ("--untracked-files=all", "--ignore-submodules=all", "--no-renames")
    entries = fields(top, *switched_off, "status", "--porcelain", "-z", *options)
    return [entry[3:] for entry in entries]


def _as_lines(names: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\n" for name in names)
