"""Whether a path lies in a folder that the user has excluded, under any of its names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from grask_core.storage import captures, exclusions, turns
from grask_core.storage.database import Database

IGNORE_FILE = ".graskignore"
_GIT_FILE_BYTES = 4_096


class Folders:
    """A set of folders. Answers are cached, so make a new one for each decision."""

    def __init__(self, folders: Iterable[str]) -> None:
        self._names = {name: folder for folder in folders for name in every_name(folder)}
        # The same folder can also be reached through a bind mount, or in another letter case.
        self._identities = set(filter(None, map(_identity, self._names)))
        self._verdicts: dict[str, bool] = {}

    def holding(self, paths: Iterable[str]) -> str | None:
        """The first of these folders that holds any of `paths`."""
        for path in paths:
            for name in every_name(path):
                for folder in lineage(name):
                    if folder not in self._verdicts:
                        self._verdicts[folder] = self._is_member(folder)
                    if self._verdicts[folder]:
                        return self._names.get(folder, folder)
        return None

    def _is_member(self, folder: str) -> bool:
        return folder in self._names or (
            bool(self._identities) and _identity(folder) in self._identities
        )


class Excluded(Folders):
    """The folders excluded by command or by a `.graskignore`, as of now."""

    def __init__(self, db: Database, also: Iterable[str] = ()) -> None:
        super().__init__([*exclusions.listing(db), *also])
        self._db = db
        self._sessions: dict[str, bool] = {}
        self._once_ignored = exclusions.ignored_folders(db)

    def _is_member(self, folder: str) -> bool:
        """Deleting the file lifts an exclusion. Deleting the whole folder does not."""
        name = turns.digest(folder)
        known = name in self._once_ignored
        ignored = os.path.lexists(os.path.join(folder, IGNORE_FILE)) or (
            known and not os.path.isdir(folder)
        )
        if ignored != known:
            exclusions.note_ignored(self._db, name, ignored)
        return ignored or super()._is_member(folder)

    def has_session(self, session_id: str) -> bool:
        if session_id not in self._sessions:
            paths = captures.paths_of_session(self._db, session_id)
            self._sessions[session_id] = self.holding(paths) is not None
        return self._sessions[session_id]


def every_name(path: str) -> list[str]:
    """The path as written, with links resolved, and as every checkout of its repository knows it.

    That last name is its place under the shared git directory, which need not exist on disk.
    """
    names = _spellings(path)
    for name in list(names):
        for folder in lineage(name):
            for root in _other_roots(folder):
                names += _spellings(os.path.join(root, os.path.relpath(name, folder)))
    return list(dict.fromkeys(names))


def lineage(path: str) -> Iterator[str]:
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield parent
        path = parent


def _spellings(path: str) -> list[str]:
    path = path.replace("\x00", "")
    try:
        return list(dict.fromkeys((os.path.abspath(path), os.path.realpath(path))))
    except (OSError, UnicodeError):
        return [os.path.normpath(path)]


def _identity(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return found.st_dev, found.st_ino


def _other_roots(folder: str) -> list[str]:
    """For the top of a checkout: a worktree's main checkout, and the git directory they share."""
    git = os.path.join(folder, ".git")
    pointer = _small_file(git)
    if not pointer.startswith("gitdir:"):
        return [git] if os.path.isdir(git) else []
    git = os.path.normpath(os.path.join(folder, pointer.removeprefix("gitdir:").strip()))
    if os.path.basename(os.path.dirname(git)) != "worktrees":
        return [git]
    shared = os.path.dirname(os.path.dirname(git))
    return [os.path.dirname(shared), shared] if os.path.basename(shared) == ".git" else [shared]


def _small_file(path: str) -> str:
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            return os.fsdecode(file.read(_GIT_FILE_BYTES))
    except (OSError, ValueError):
        return ""
