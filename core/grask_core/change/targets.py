"""The change that the user names for `grask ask`: a path, a commit, a range or this branch."""

from __future__ import annotations

import os
from collections.abc import Collection
from typing import NamedTuple

from grask_core import limits
from grask_core.change import git, kinds, selection
from grask_core.change.comparing import new_lines, places_now, tokens_of
from grask_core.change.git import GitFailed
from grask_core.change.hunks import Change
from grask_core.change.reader import Reader, Rules, described, origin_of
from grask_core.errors import GraskError
from grask_core.text import counted, one_line
from grask_core.types import Origin

_NOWHERE = "its new lines are not there today, on disk or on any branch"
_USUAL_DEFAULTS = ("main", "master", "trunk", "develop", "development", "dev")


class Target(NamedTuple):
    """What `paths` gained from `base` to `tip`. No base means nothing, and no tip the disk."""

    origin: Origin
    description: str
    paths: list[str]
    base: str | None
    tip: str | None = None


def repository_at(folder: str) -> Origin:
    if origin := origin_of(folder):
        return origin
    raise GraskError(f"{folder} is not in a git repository. Run `grask ask` inside one.")


def find(origin: Origin, given: str | None) -> Target:
    """A relative path starts from the current folder."""
    try:
        origin = origin._replace(branch=git.current_branch(origin.checkout))
        if given is None:
            branch = _this_branch(origin)
            head = git.commit_named(origin.checkout, "HEAD")
            # The Finder leaves this file in folders, and nobody thinks of it as a change.
            if head is None or not all(path.endswith(".DS_Store") for path in branch.paths):
                return branch
            why = "this branch has no other changes"
            if origin.branch not in _USUAL_DEFAULTS and not _default_branches(origin):
                why = "no default branch was found to compare with"
            return _commit(origin, head, f"the last commit, as {why}")
        commits = _commits(origin, given)
        if commits and os.path.lexists(given):
            raise GraskError(f"{given} is both a path and a commit. Write ./{given} or {given}^0.")
        return commits or _path(origin, given)
    except GitFailed as failure:
        raise GraskError(f"{origin.checkout} could not be read, because {failure}.") from None


def read(target: Target, rules: Rules, asked: Collection[tuple[str, str]]) -> Change:
    """The added lines that are still there. `asked` are paths and lines that had their question."""
    try:
        today = _reader_for(target, rules)
        sources = [path for path in target.paths if not kinds.why_not_by_name(today.top, path)]
        today.permitted(set(target.paths[: limits.CHANGED_FILES]).difference(sources))
        paths = sorted(sources, key=selection.is_test)[: limits.CHANGED_FILES]
        files = today.read(paths)
        then = today.read_at(target.tip, paths) if target.tip else files
        added = new_lines(today.read_at(target.base, paths), then)
    except GitFailed as failure:
        raise GraskError(f"The change could not be read, because {failure}.") from None
    passages, repeats, shown = [], 0, {(path, tokens_of(line)) for path, line in asked}
    for path, lines in added.items():
        now = places_now(then[path], files.get(path, [])) if target.tip else None
        live = [line for line in lines if now is None or line.place in now]
        fresh = [line for line in live if not line.tokens or (path, line.tokens) not in shown]
        if any(line.tokens for line in fresh):
            repeats += len(live) - len(fresh)
            places = [now[line.place] if now else line.place for line in fresh]
            passages.append(selection.whole_file(path, files[path], dict.fromkeys(places, -1)))
        elif lines:
            was_asked = any(line.tokens for line in live)
            today.left_out.setdefault(path, "asked about already" if was_asked else _NOWHERE)
    hunks = selection.best_of(passages)
    left_out = described(dict(sorted(today.left_out.items())))
    if repeats:
        left_out.append(f"Not counted as new: {counted(repeats, 'line')} asked about already.")
    if beyond := len(passages) - len({hunk.path for hunk in hunks}) + len(sources) - len(paths):
        left_out.append(
            f"Left out {counted(beyond, 'file')} with more code, or longer lines, than fit. "
            "Name one to read it alone."
        )
    return Change(hunks, origin=today.origin, left_out=tuple(left_out))


def _this_branch(origin: Origin) -> Target:
    top = origin.checkout
    base, description = git.commit_named(top, "HEAD"), "your uncommitted changes"
    # During a merge, the other side's files are on disk too, and are not this branch's work.
    ours = list(filter(None, [base, git.commit_named(top, "MERGE_HEAD")]))
    forks: dict[str, str] = {}
    for ref in _default_branches(origin) if base else ():
        for fork in git.lines(top, "merge-base", ref, *ours, ok=(0, 1)):
            forks.setdefault(fork, ref.split("/", 2)[2])
    for fork in git.lines(top, "rev-list", "-n1", "--topo-order", *forks) if forks else ():
        if fork != base:
            base, description = fork, f"this branch since it left {forks[fork]}, with {description}"
    return Target(origin, description, git.changed_since(top, base, None), base)


def _default_branches(origin: Origin) -> list[str]:
    """The local and remote branches that this one may have been started from."""
    top = origin.checkout
    remote = git.lines(top, "symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD", ok=(0, 1))
    listing = ("for-each-ref", "--format=%(refname)")
    refs = {
        name: git.lines(top, *listing, f"refs/heads/{name}", f"refs/remotes/*/{name}")
        for name in [*(each.partition("/")[2] for each in remote), *_USUAL_DEFAULTS]
    }
    names = [name for name in refs if refs[name]]
    # On the default branch itself, the change is what has not been pushed.
    names = names[:1] if names[:1] == [origin.branch] else names
    return [ref for name in names for ref in refs[name] if ref != f"refs/heads/{origin.branch}"]


def _commits(origin: Origin, given: str) -> Target | None:
    top = origin.checkout
    if commit := git.commit_named(top, given.removesuffix("^!")):
        return _commit(origin, commit, f"the commit {one_line(given)}")
    start, dots, end = given.partition("..." if "..." in given else "..")
    if not dots or not (start or end):
        return None
    base, tip = (git.commit_named(top, name or "HEAD") for name in (start, end))
    if not (base and tip):
        return None
    fork = next(iter(git.lines(top, "merge-base", base, tip, ok=(0, 1))), base)
    paths = git.changed_since(top, fork, tip)
    return Target(origin, f"the commits {one_line(given)}", paths, fork, tip)


def _commit(origin: Origin, commit: str, description: str) -> Target:
    base = git.commit_named(origin.checkout, f"{commit}^")
    if base is None and git.is_shallow(origin.checkout):
        description += " (this shallow clone lacks its parent, so every line counts as new)"
    return Target(
        origin, description, git.changed_since(origin.checkout, base, commit), base, commit
    )


def _path(origin: Origin, given: str) -> Target:
    if not os.path.lexists(given):
        raise GraskError(f"{given!r} is not a path, a commit or a range in {origin.checkout}.")
    place = os.path.realpath(given)
    if origin_of(place) != origin._replace(branch=None):
        raise GraskError(
            f"{given} is not part of the repository {origin.checkout}. Run `grask ask` in its own."
        )
    name = os.path.relpath(place, origin.checkout)

    def within(paths: list[str]) -> list[str]:
        return [path for path in paths if name == "." or f"{path}/".startswith(f"{name}/")]

    branch, shown = _this_branch(origin), one_line(given)
    if changed := within(branch.paths):
        return branch._replace(description=f"the changes to {shown}", paths=changed)
    paths = within(git.fields(origin.checkout, "ls-files", "-z")) or [name]
    return Target(origin, f"all of {shown}, as this branch has not changed it", paths, None)


def _reader_for(target: Target, rules: Rules) -> Reader:
    """The disk or, for commits that are not checked out, the newest branch that has them."""
    top, tip = target.origin.checkout, target.tip
    if tip and git.lines(top, "rev-list", "-n1", "--ignore-missing", tip, "^HEAD"):
        for name, last in git.branch_tips(top, f"--contains={tip}", with_copies=True).items():
            return Reader(target.origin._replace(branch=name), rules, last.commit)
    return Reader(target.origin, rules)
