"""Telling whose worktree a deleted folder was. Git keeps no trace of one that it has removed."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from grask_core.errors import StorageError
from grask_core.folders import Checkout, Disk, lineage, worktrees_of
from grask_core.storage import exclusions
from grask_core.storage.controls import Kind, digest
from grask_core.storage.database import Database

# How far below an excluded folder its repositories are looked for.
REPOSITORY_DEPTH = 2
# A path of which only this much exists was never on this machine.
_ROOTS = ("/", "/home", "/Users")


class Worktrees:
    def __init__(self, db: Database, disk: Disk) -> None:
        self._controls = db.controls
        self._disk = disk
        closed = [*exclusions.listing(db), *exclusions.ignored_folders(db)]
        # For each repository with anything excluded in it, the folder that is.
        self._excluded = {found: folder for folder in closed for found in self._within(folder)}

    def note(self, folders: Iterable[str] = ()) -> None:
        """Note, by hash, the checkouts of these folders' repositories and of the excluded ones."""
        own = [checkout for folder in folders for checkout in self._disk.checkouts(folder)]
        repositories = {*self._excluded, *(checkout.repository for checkout in own)}
        with suppress(StorageError):
            for top, repository in {*own, *(w for r in repositories for w in worktrees_of(r))}:
                self._controls.put(Kind.CHECKOUT, [digest(top)], _name(repository))

    def former_names(self, paths: Iterable[str]) -> Iterator[str]:
        """What paths in a deleted worktree of an excluded repository are called in the others."""
        repositories = {_name(repository): repository for repository in self._excluded}
        for path in paths if repositories else ():
            for top, name in self._once_in(path):
                if name in repositories:
                    yield from Checkout(top, repositories[name]).other_names(path)

    def suspect(self, folder: str) -> str | None:
        """An excluded folder of which this one, deleted before grask saw it, may be a checkout."""
        standing = next(filter(os.path.exists, lineage(folder)), folder)
        if standing in (folder, *_ROOTS) or self._once_in(folder):
            return None
        if next(self._disk.checkouts(standing), None):
            return None
        beside = glob.glob(os.path.join(glob.escape(standing), "*", ".git"))
        ignored = filter(exclusions.has_ignore_file, map(os.path.dirname, beside))
        return next(iter(self._excluded.values()), None) or next(ignored, None)

    def _once_in(self, path: str) -> list[tuple[str, str]]:
        """Each deleted checkout that held the path, with the hash of its repository."""
        gone = {digest(folder): folder for folder in lineage(path) if not os.path.exists(folder)}
        found = self._controls.lookup(Kind.CHECKOUT, gone)
        return [(gone[top], repository) for top, repository in found.items()]

    def _within(self, folder: str) -> set[str]:
        """The repository that the folder is in, or else those in it."""
        tops = [folder]
        if not next(self._disk.checkouts(folder), None):
            for depth in range(1, REPOSITORY_DEPTH + 1):
                found = glob.glob(os.path.join(glob.escape(folder), *"*" * depth, ".git"))
                tops += map(os.path.dirname, found)
        return {checkout.repository for top in tops for checkout in self._disk.checkouts(top)}


def _name(repository: str) -> str:
    return digest(os.path.realpath(repository))
