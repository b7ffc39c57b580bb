"""The folders that the user has excluded, by command or by a `.graskignore`."""

from __future__ import annotations

import glob
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice, product

from grask_core import clock, limits
from grask_core.errors import StorageError
from grask_core.folders import Checkout, Disk, Folders, lineage, small_file, working_folder
from grask_core.privacy import projects
from grask_core.storage import sessions, turns
from grask_core.storage.controls import YES, Kind, hashed
from grask_core.storage.database import Database, open_database
from grask_core.text import one_line, well_formed

IGNORE_FILE = ".graskignore"
_PATTERN = re.compile(r"\w.*[*?\[]")


def listing(db: Database) -> list[str]:
    """Those excluded by command, under each path that they have had."""
    return sorted(db.controls.listing(Kind.EXCLUSION))


def ignored_folders(db: Database) -> list[str]:
    """Those that had a `.graskignore` when they were last looked at."""
    return sorted(filter(None, db.controls.listing(Kind.IGNORE_FILE).values()))


def add(db: Database, folder: str) -> None:
    projects.moves(db).remember(lineage(folder))
    db.controls.put(Kind.EXCLUSION, [folder], clock.stamp())


def lift(db: Database, folder: str) -> bool:
    """End whatever excludes this very folder, short of a file in it. Returns whether any did."""
    excluded = Excluded(db)
    excluded.containing([folder])
    given = {folder, os.path.realpath(folder), excluded.moves.now(os.path.realpath(folder))}
    by_command = [path for path, places in excluded.places().items() if given & {path, *places}]
    for path in by_command:
        # Another folder that has taken over one of its former paths stays excluded.
        is_another = path not in given and os.path.isdir(path)
        db.controls.put(Kind.EXCLUSION, [path], clock.stamp() if is_another else None)
    names = excluded.disk.every_name(folder)
    by_file = [] if any(map(has_ignore_file, names)) else list(excluded.ignored_among(names))
    for kind in (Kind.IGNORE_FILE, Kind.IGNORE_BRANCH):
        db.controls.put(kind, map(hashed, by_file), None)
    db.controls.put(Kind.BRANCHES_OVERRULED, map(excluded.hash_in_repository, by_file), YES)
    turns.lift_exclusion(db, [*by_command, *by_file])
    return bool(by_command or by_file)


def remember(folders: Iterable[str]) -> None:
    """Record each folder and any `.graskignore` over it, which may go before a session is read."""
    # A database that cannot be used is reported when the session is read.
    with suppress(StorageError), open_database(limits.WORKER_BUSY_SECONDS) as db:
        Excluded(db).containing(os.path.join(folder, IGNORE_FILE) for folder in folders)


def has_ignore_file(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, IGNORE_FILE))


def may_name(folder: str) -> bool:
    """What is printed in Claude Code is sent, so a session only learns of folders that it is in."""
    if not os.environ.get("CLAUDE_CODE_SESSION_ID"):
        return True
    return any(folder in lineage(name) for name in Disk().every_name(working_folder()))


def cause(db: Database, folder: str) -> str:
    """Why a folder that `Excluded.containing` gave is excluded. It follows the word "because"."""
    return _explained(db, folder)[0]


def way_out(db: Database, folder: str) -> str:
    """A sentence or two on how to end that exclusion."""
    return _explained(db, folder)[1]


def _explained(db: Database, folder: str) -> tuple[str, str]:
    if not may_name(folder):
        return "a folder is excluded", "Run `grask exclude --list` in a terminal to see which."
    name, file = one_line(folder), os.path.join(folder, IGNORE_FILE)
    undo = f"`grask exclude --undo {shlex.quote(name)}` ends the exclusion."
    if has_ignore_file(folder):
        why = f"{one_line(file)} excludes everything in {name}"
        if re.search(r"^\s*[^#\s]", small_file(file), re.MULTILINE):
            return (
                f"{why}, whatever patterns it lists",
                f"To exclude less, delete it and put a {IGNORE_FILE} in each private subfolder.",
            )
        return why, "Delete that file to end the exclusion."
    if branch := db.controls.listing(Kind.IGNORE_BRANCH).get(hashed(folder)):
        return f"a {IGNORE_FILE} on the branch {one_line(branch)} excludes {name}", undo
    if folder in ignored_folders(db):
        return f"{name} had a {IGNORE_FILE}, and grask cannot check that it is gone", undo
    return f"you excluded {name}", undo


def _expanded(paths: Iterable[str]) -> Iterator[str]:
    """A pattern such as `../*/pay.py` reaches each folder in which it finds something."""
    for path in paths:
        yield path
        if "*" in os.path.dirname(path) and path.isprintable():
            yield from map(os.path.dirname, islice(glob.iglob(path), limits.PATTERN_MATCHES))


class Excluded(Folders):
    """The excluded folders as of now. Answers are cached, so make a new one for each decision.

    With `only_look` it runs no git and stores nothing, and goes by what git said last.
    """

    def __init__(self, db: Database, also: Iterable[str] = (), only_look: bool = False) -> None:
        self._db = db
        self._only_look = only_look
        self._since = db.controls.listing(Kind.EXCLUSION)
        self._once_ignored = db.controls.listing(Kind.IGNORE_FILE)
        self._branches = db.controls.listing(Kind.IGNORE_BRANCH)
        self._overruled = db.controls.listing(Kind.BRANCHES_OVERRULED)
        self._ignored: dict[str, bool] = {}
        self._sessions: dict[str, bool] = {}
        super().__init__([*self._since, *also])
        self.moves = projects.moves(db, [*self._since, *filter(None, self._once_ignored.values())])
        self._follow_moves(self.around(self._since))

    def containing(self, paths: Iterable[str], at: str | None = None) -> str | None:
        """The excluded folder that any of these paths is in. Give `at` for paths stored then."""
        places = self.around(_expanded(paths))
        self._follow_moves(places)
        places += self.around({self.moves.now(place, at) for place in places}.difference(places))
        places += self._matching(places)
        return self.first_of(places) or next(self.ignored_among(places), None)

    def has_session(self, session_id: str) -> bool:
        if session_id not in self._sessions:
            paths = sessions.paths_of(self._db, session_id)
            at = sessions.last_read_at(self._db, session_id)
            self._sessions[session_id] = self.containing(paths, at) is not None
        return self._sessions[session_id]

    def places(self) -> dict[str, set[str]]:
        """For each path that was excluded by command, where its folders are now."""
        return {
            path: self.moves.all_since(path, "" if since == YES else since)
            for path, since in self._since.items()
        }

    def by_command(self) -> list[str]:
        """Each folder once, by its present path."""
        return sorted({self.moves.now(path) for path in self._since})

    def by_file(self) -> list[str]:
        """Those that are known to have a `.graskignore`, or are around the working folder."""
        known = map(self.moves.now, ignored_folders(self._db))
        here = self.around([working_folder(), os.path.expanduser("~")])
        return sorted(self.ignored_among(list({*known, *here})))

    def ignored_among(self, places: list[str]) -> Iterator[str]:
        """Those that have a `.graskignore`, here or on any branch."""
        if self._only_look:
            return (p for p in places if has_ignore_file(p) or hashed(p) in self._branches)
        fresh = [place for place in places if place not in self._ignored]
        # Only folders are looked for on branches. Most places are files, or words from a command.
        folders = {*map(os.path.dirname, places), *self._once_ignored.values()}
        branches = self._branches_of([p for p in fresh if p in folders or os.path.isdir(p)])
        for place in fresh:
            self._ignored[place] = self._is_ignored(place, branches.get(place, ""))
        return filter(self._ignored.get, places)

    def hash_in_repository(self, place: str) -> str:
        """The same for this place in every checkout."""
        checkout = next(self.disk.checkouts(place), None)
        return hashed(checkout.name_in_repository(place) if checkout else place)

    def _follow_moves(self, places: list[str]) -> None:
        """Exclude the new path of each excluded folder that has moved, maybe to one of `places`."""
        self.moves.look_at(places)
        moved = set().union(*self.places().values()).difference(self.names.values())
        self.add(moved)
        if not self._only_look:
            self.moves.remember([*places, *self.around(moved)])
            found = [path for path in moved if os.path.isdir(path) and path == well_formed(path)]
            with suppress(StorageError):
                self._db.controls.put(Kind.EXCLUSION, found, clock.stamp())
            self._since.update(dict.fromkeys(found, clock.stamp()))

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

    def _is_ignored(self, place: str, branch: str | None) -> bool:
        """Seeing that the file is gone ends an exclusion. Being unable to look does not."""
        name, is_here, put = hashed(place), has_ignore_file(place), self._db.controls.put
        was_ignored = name in self._once_ignored
        cannot_look = was_ignored and (branch is None or not os.path.isdir(place))
        ignored = bool(is_here or branch or cannot_look)
        elsewhere = well_formed(branch) if branch and not is_here else None
        # What is stored here only serves later decisions, and must not fail this one.
        with suppress(StorageError):
            if ignored != was_ignored:
                put(Kind.IGNORE_FILE, [name], well_formed(place) if ignored else None)
            if elsewhere != self._branches.get(name):
                put(Kind.IGNORE_BRANCH, [name], elsewhere)
            if is_here and (shared := self.hash_in_repository(place)) in self._overruled:
                put(Kind.BRANCHES_OVERRULED, [shared], None)
        return ignored

    def _branches_of(self, places: list[str]) -> dict[str, str | None]:
        """A branch on which each has a `.graskignore`: "" for none, and None if git cannot tell."""
        wanted: dict[Checkout, dict[str, str]] = defaultdict(dict)
        for place in places:
            checkout = next(self.disk.checkouts(place), None)
            if (
                checkout
                and checkout.repository not in lineage(place)
                and self.hash_in_repository(place) not in self._overruled
            ):
                file = os.path.relpath(os.path.join(place, IGNORE_FILE), checkout.top)
                wanted[checkout][file] = place
        branches: dict[str, str | None] = {}
        for checkout, by_file in wanted.items():
            # The inbox imports this module too, and starts sooner without `subprocess`.
            from grask_core.privacy.branches import files_on_other_branches

            found = files_on_other_branches(checkout.top, list(by_file))
            for file, place in by_file.items():
                branches[place] = None if found is None else found.get(file, "")
        return branches
