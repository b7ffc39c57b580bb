"""The names that one folder goes by: through links, and in every checkout of its repository."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

_SMALL_FILE_BYTES = 4_096
# From Linux's headers: AT_FDCWD, STATX_BTIME, and a `struct statx` cut down to `stx_btime`.
_FROM_HERE, _BIRTH_TIME, _STATX = -100, 0x800, "=80xqI164x"


class Identity(NamedTuple):
    """What a folder keeps when it is renamed. Times are in nanoseconds, and 0 where unknown.

    `repository` is when git made the repository in it, which a move to another disk keeps too.
    """

    inode: int
    born: int
    repository: int


class Checkout(NamedTuple):
    """`repository` is the git directory that all of its checkouts share."""

    top: str
    repository: str

    @property
    def main(self) -> str:
        """The repository's main checkout. A submodule or a bare repository has none but this."""
        folder, name = os.path.split(real_path(self.repository))
        return folder if name == ".git" else self.top

    def name_in_repository(self, path: str) -> str:
        """The same in every checkout. It need not exist on disk."""
        return os.path.normpath(os.path.join(self.repository, os.path.relpath(path, self.top)))

    def other_names(self, path: str) -> list[str]:
        shared = self.name_in_repository(path)
        main, last = os.path.split(self.repository)
        if last != ".git":
            return [shared]
        return [os.path.normpath(os.path.join(main, os.path.relpath(path, self.top))), shared]


class Disk:
    """Answers are cached, so make a new one for each decision."""

    def __init__(self) -> None:
        self._tops: dict[str, Checkout | None] = {}

    def every_name(self, path: str) -> list[str]:
        names = _spellings(path)
        for name in list(names):
            for checkout in self.checkouts(name):
                for other in checkout.other_names(name):
                    names += [] if other in names else _spellings(other)
        return list(dict.fromkeys(names))

    def checkouts(self, path: str) -> Iterator[Checkout]:
        """Those that contain the path, innermost first."""
        for folder in lineage(path):
            if folder not in self._tops:
                self._tops[folder] = _checkout_at(folder)
            if checkout := self._tops[folder]:
                yield checkout


class Folders:
    """A set of folders, under all their names."""

    def __init__(self, folders: Iterable[str]) -> None:
        self.disk = Disk()
        self.names: dict[str, str] = {}
        # The same folder can also be reached through a bind mount, or in another letter case.
        self._inodes: set[tuple[int, int]] = set()
        self._is_member: dict[str, bool] = {}
        self.add(folders)

    def add(self, folders: Iterable[str]) -> None:
        for folder in folders:
            names = self.disk.every_name(folder)
            self.names.update(dict.fromkeys(names, folder))
            self._inodes.update(filter(None, map(_inode, names)))
            self._is_member.clear()

    def containing(self, paths: Iterable[str]) -> str | None:
        """The first of these folders that contains any of `paths`."""
        return self.first_of(self.around(paths))

    def around(self, paths: Iterable[str]) -> list[str]:
        """Every name of each path, and of each folder above it."""
        names = (name for path in paths for name in self.disk.every_name(path))
        return list(dict.fromkeys(folder for name in names for folder in lineage(name)))

    def first_of(self, places: Iterable[str]) -> str | None:
        for place in places:
            if place not in self._is_member:
                self._is_member[place] = place in self.names or (
                    bool(self._inodes) and _inode(place) in self._inodes
                )
            if self._is_member[place]:
                return self.names.get(place, place)
        return None


def lineage(path: str) -> Iterator[str]:
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield parent
        path = parent


def working_folder() -> str:
    """The root folder, if the current one has been deleted."""
    with suppress(OSError):
        return os.getcwd()
    return os.sep


def real_path(path: str) -> str:
    """With links resolved. Never raises, though a stored path may be invalid on this system."""
    try:
        return os.path.realpath(path)
    except (OSError, ValueError):
        return os.path.normpath(path)


def subfolders(folder: str) -> list[str]:
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        return [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
    return []


def identity(path: str) -> Identity | None:
    """None unless the path is a folder."""
    if not os.path.isdir(path):
        return None
    inode = born = repository = 0
    with suppress(OSError):
        found = os.stat(path)
        inode = found.st_ino
        born = int(getattr(found, "st_birthtime", 0) * 1e9) or _born_on_linux(path)
        # Git writes this file when it makes a repository, and never again.
        repository = os.stat(os.path.join(path, ".git", "description")).st_mtime_ns
    return Identity(inode, born, repository)


def worktrees_of(repository: str) -> Iterator[Checkout]:
    """Git lists a deleted one too, until it is pruned."""
    import glob

    for pointer in glob.glob(os.path.join(glob.escape(repository), "worktrees", "*", "gitdir")):
        if named := small_file(pointer).strip():
            git = os.path.normpath(os.path.join(os.path.dirname(pointer), named))
            yield Checkout(os.path.dirname(git), repository)


def _born_on_linux(path: str) -> int:
    """Python's `os.stat` has no time of birth there. Old systems and some disks have none."""
    import ctypes
    import struct

    found = ctypes.create_string_buffer(struct.calcsize(_STATX))
    if statx := getattr(ctypes.pythonapi, "statx", None):
        statx(_FROM_HERE, os.fsencode(path), 0, _BIRTH_TIME, found)
    seconds, nanoseconds = struct.unpack(_STATX, found.raw)
    return int(seconds * 10**9 + nanoseconds)


def _checkout_at(folder: str) -> Checkout | None:
    git = os.path.join(folder, ".git")
    pointer = small_file(git)
    if not pointer.startswith("gitdir:"):
        return Checkout(folder, git) if os.path.isdir(git) else None
    git = os.path.normpath(os.path.join(folder, pointer.removeprefix("gitdir:").strip()))
    is_worktree = os.path.basename(os.path.dirname(git)) == "worktrees"
    return Checkout(folder, os.path.dirname(os.path.dirname(git)) if is_worktree else git)


def _spellings(path: str) -> list[str]:
    path = path.replace("\x00", "")
    return list(dict.fromkeys((os.path.abspath(path), real_path(path))))


def _inode(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return found.st_dev, found.st_ino


def small_file(path: str) -> str:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return os.fsdecode(file.read(_SMALL_FILE_BYTES))
    return ""
