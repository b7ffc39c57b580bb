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
        self._names = {name for folder in folders for name in _spellings(folder)}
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
                        return folder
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
    """The path as written, with links resolved, and where it sits in a worktree's main checkout."""
    names = _spellings(path)
    for name in list(names):
        for folder in lineage(name):
            checkout = _main_checkout(folder)
            if checkout:
                names += _spellings(os.path.join(checkout, os.path.relpath(name, folder)))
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


def _main_checkout(folder: str) -> str | None:
    """A linked worktree's `.git` is a file that points into the repository that it came from."""
    pointer = _small_file(os.path.join(folder, ".git"))
    if not pointer.startswith("gitdir:"):
        return None
    private = os.path.normpath(os.path.join(folder, pointer.removeprefix("gitdir:").strip()))
    worktrees = os.path.dirname(private)
    if os.path.basename(worktrees) != "worktrees":
        return None
    repository = os.path.dirname(worktrees)
    return os.path.dirname(repository) if os.path.basename(repository) == ".git" else repository


def _small_file(path: str) -> str:
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            return os.fsdecode(file.read(_GIT_FILE_BYTES))
    except (OSError, ValueError):
        return ""
