"""Finding which repository a deleted worktree belonged to, which git itself does not record."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product, starmap, takewhile

from grask_core import clock, limits
from grask_core.errors import StorageError
from grask_core.folders import Checkout, Disk, lineage, worktrees_of
from grask_core.privacy import exclusions
from grask_core.storage.controls import Kind, hashed
from grask_core.storage.database import Database

# If only this much of a path exists, its session ran on another machine.
_ROOTS = ("/", "/home", "/Users")


class Worktrees:
    def __init__(self, db: Database, disk: Disk) -> None:
        self._controls = db.controls
        self._disk = disk
        folders = [*exclusions.listing(db), *exclusions.ignored_folders(db)]
        self._excluded = {repository for folder in folders for repository in self._within(folder)}

    def remember(self, folders: Iterable[str] = ()) -> None:
        """Record each checkout of these folders' repositories, and of the excluded ones."""
        own = [checkout for folder in folders for checkout in self._disk.checkouts(folder)]
        repositories = {*self._excluded, *(checkout.repository for checkout in own)}
        with suppress(StorageError):
            for top, repository in {*own, *(w for r in repositories for w in worktrees_of(r))}:
                self._controls.put(Kind.CHECKOUT, [hashed(top)], _name(repository))

    def former_names(self, paths: Iterable[str]) -> Iterator[str]:
        """What paths in a deleted worktree of an excluded repository are called in the others."""
        repositories = {_name(repository): repository for repository in self._excluded}
        for path in paths if repositories else ():
            for top, name in self._once_in(path):
                if name in repositories:
                    yield from Checkout(top, repositories[name]).other_names(path)

    def possible_names(self, folder: str, paths: Sequence[str], began: str | None) -> Iterator[str]:
        """What the paths in a deleted folder are called if it was in a worktree.

        It may have belonged to the repository around it, one beside it, or an excluded one.
        `began` is when its session began. The folder still existed then.
        """
        gone = list(takewhile(lambda each: not os.path.exists(each), lineage(folder)))
        existing = os.path.dirname(gone[-1]) if gone else os.sep
        if existing in _ROOTS:
            return
        repositories = self._within(existing, depth=1)
        around = next(self._disk.checkouts(existing), None)
        top = os.path.join(around.top, "") if around else os.sep
        repositories.update(each for each in self._excluded if each.startswith(top))
        if seen := self._once_in(folder):
            repositories = {each for each in repositories if _name(each) == seen[0][1]}
        else:
            repositories = {each for each in repositories if _may_have_lost_one(each, began)}
        for checkout in starmap(Checkout, product(gone, sorted(repositories))):
            for path in paths:
                if checkout.top in lineage(path):
                    yield checkout.other_names(path)[0]

    def _once_in(self, path: str) -> list[tuple[str, str]]:
        """Each deleted checkout that contained the path, with the hash of its repository."""
        gone = {hashed(folder): folder for folder in lineage(path) if not os.path.exists(folder)}
        found = self._controls.lookup(Kind.CHECKOUT, gone)
        return [(gone[top], repository) for top, repository in found.items()]

    def _within(self, folder: str, depth: int = limits.REPOSITORY_DEPTH) -> set[str]:
        """The repository that the folder is in, and those in it."""
        tops = [folder]
        for levels in range(1, depth + 1):
            found = glob.glob(os.path.join(glob.escape(folder), *"*" * levels, ".git"))
            tops += map(os.path.dirname, found)
        return {checkout.repository for top in tops for checkout in self._disk.checkouts(top)}


def _may_have_lost_one(repository: str, since: str | None) -> bool:
    """Whether git still lists a deleted worktree, or has changed its list since then."""
    if not all(os.path.exists(worktree.top) for worktree in worktrees_of(repository)):
        return True
    # Git deletes `.git/worktrees` with the last worktree, so fall back to the time of `.git`.
    listed_in = next(filter(os.path.exists, lineage(os.path.join(repository, "worktrees"))))
    start = clock.parse(since)
    return (
        start is None
        or os.path.getmtime(listed_in) > start.timestamp() - limits.COARSE_CLOCK_SECONDS
    )


def _name(repository: str) -> str:
    return hashed(os.path.realpath(repository))
