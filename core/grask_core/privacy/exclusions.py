"""The folders that the user has excluded, by command or by a `.graskignore`."""

from __future__ import annotations

import glob
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice, product

from grask_core.errors import StorageError
from grask_core.folders import Checkout, Folders
from grask_core.storage import jobs, turns
from grask_core.storage.controls import YES, Kind, hashed
from grask_core.storage.database import Database
from grask_core.text import well_formed

IGNORE_FILE = ".graskignore"
_PATTERN = re.compile(r"\w.*[*?\[]")
_PATTERN_MATCHES = 1_000


def listing(db: Database) -> list[str]:
    """Those excluded by command."""
    return sorted(db.controls.listing(Kind.EXCLUSION))


def ignored_folders(db: Database) -> list[str]:
    """Those that had a `.graskignore` when they were last looked at."""
    return sorted(filter(None, db.controls.listing(Kind.IGNORE_FILE).values()))


def add(db: Database, folder: str) -> None:
    db.set_control(Kind.EXCLUSION, folder, YES)


def lift(db: Database, folder: str) -> bool:
    """End whatever excludes this very folder, short of a file in it. Returns whether any did."""
    excluded = Excluded(db)
    names = excluded.disk.every_name(folder)
    by_command = {folder, os.path.realpath(folder)} & set(listing(db))
    for entry in by_command:
        db.set_control(Kind.EXCLUSION, entry, None)
    by_file = [] if any(map(has_ignore_file, names)) else list(excluded.ignored_among(names))
    db.controls.put(Kind.IGNORE_FILE, map(hashed, by_file), None)
    db.controls.put(Kind.BRANCHES_OVERRULED, map(excluded.key_in_repository, by_file), YES)
    turns.lift_exclusion(db, [*by_command, *by_file])
    return bool(by_command or by_file)


def cause(db: Database, folder: str) -> str:
    """Why a folder that `Excluded.containing` gave is excluded. It follows the word "because"."""
    if has_ignore_file(folder):
        return f"{os.path.join(folder, IGNORE_FILE)} excludes its folder"
    return f"{folder} is excluded"


def has_ignore_file(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, IGNORE_FILE))


def _expanded(paths: Iterable[str]) -> Iterator[str]:
    """A pattern such as `../*/pay.py` reaches each folder in which it finds something."""
    for path in paths:
        yield path
        if "*" in os.path.dirname(path) and path.isprintable():
            yield from map(os.path.dirname, islice(glob.iglob(path), _PATTERN_MATCHES))


class Excluded(Folders):
    """The excluded folders as of now. Answers are cached, so make a new one for each decision."""

    def __init__(self, db: Database, also: Iterable[str] = ()) -> None:
        super().__init__([*listing(db), *also])
        self._db = db
        self._once_ignored = db.controls.listing(Kind.IGNORE_FILE)
        self._overruled = db.controls.listing(Kind.BRANCHES_OVERRULED)
        self._ignored: dict[str, bool] = {}
        self._sessions: dict[str, bool] = {}

    def containing(self, paths: Iterable[str]) -> str | None:
        places = self.around(_expanded(paths))
        places += self._matching(places)
        return self.first_of(places) or next(self.ignored_among(places), None)

    def has_session(self, session_id: str) -> bool:
        if session_id not in self._sessions:
            paths = jobs.paths_of_session(self._db, session_id)
            self._sessions[session_id] = self.containing(paths) is not None
        return self._sessions[session_id]

    def ignored_among(self, places: list[str]) -> Iterator[str]:
        """Those that have a `.graskignore`, here or on any branch."""
        fresh = [place for place in places if place not in self._ignored]
        # Only folders are looked for on branches. Most places are files, or words from a command.
        parents = set(map(os.path.dirname, places))
        on_a_branch = self._on_a_branch([p for p in fresh if p in parents or os.path.isdir(p)])
        for place in fresh:
            self._ignored[place] = self._is_ignored(place, on_a_branch.get(place, False))
        return filter(self._ignored.get, places)

    def key_in_repository(self, place: str) -> str:
        """A digest that is the same for this place in every checkout."""
        checkout = next(self.disk.checkouts(place), None)
        return hashed(checkout.name_in_repository(place) if checkout else place)

    def _matching(self, places: list[str]) -> list[str]:
        """The excluded folders that a shell pattern names, as `../cli*` does `../client`.

        A name that begins with a wildcard is a search of everything, and singles out nothing.
        """
        patterns = [place for place in places if _PATTERN.match(os.path.basename(place))]
        known = [*self.names, *filter(None, self._once_ignored.values())]
        return [
            folder
            for folder, pattern in product(known, patterns)
            if folder.count(os.sep) == pattern.count(os.sep) and fnmatchcase(folder, pattern)
        ]

    def _is_ignored(self, place: str, on_a_branch: bool | None) -> bool:
        """Seeing that the file is gone lifts an exclusion. Being unable to look does not."""
        name, is_here = hashed(place), has_ignore_file(place)
        was_ignored = name in self._once_ignored
        cannot_look = was_ignored and (on_a_branch is None or not os.path.isdir(place))
        ignored = bool(is_here or on_a_branch or cannot_look)
        # What is noted here only serves later decisions, and must not fail this one.
        with suppress(StorageError):
            if ignored != was_ignored:
                folder = well_formed(place) if ignored else None
                self._db.controls.put(Kind.IGNORE_FILE, [name], folder)
            if is_here and (key := self.key_in_repository(place)) in self._overruled:
                self._db.controls.put(Kind.BRANCHES_OVERRULED, [key], None)
        return ignored

    def _on_a_branch(self, places: list[str]) -> dict[str, bool | None]:
        """None where git cannot tell. Places outside any repository are left out."""
        wanted: dict[Checkout, dict[str, str]] = defaultdict(dict)
        for place in places:
            checkout = next(self.disk.checkouts(place), None)
            if (
                checkout
                and not f"{place}/".startswith(f"{checkout.repository}/")
                and self.key_in_repository(place) not in self._overruled
            ):
                file = os.path.relpath(os.path.join(place, IGNORE_FILE), checkout.top)
                wanted[checkout][file] = place
        verdicts: dict[str, bool | None] = {}
        for checkout, by_file in wanted.items():
            # The inbox comes here too, and starts sooner without `subprocess`.
            from grask_core.privacy.branches import files_on_other_branches

            found = files_on_other_branches(checkout.top, list(by_file))
            for file, place in by_file.items():
                verdicts[place] = None if found is None else file in found
        return verdicts
