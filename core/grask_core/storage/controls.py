"""What the user has switched off or erased, in a file of its own.

The database can be restored from a backup or started afresh, and that must undo none of this.
Linked data folders each have such a file. A change goes to all of them, and the latest one counts.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from sqlite3 import Row
from typing import Any

from grask_core.errors import StorageError
from grask_core.states import State
from grask_core.storage.connection import Connection

# The name under which `forget --all` is on record.
EVERYTHING = "everything"
# The value of an entry that only needs to exist.
YES = "yes"
# The value of a pause that has no end yet.
UNTIL_RESUMED = "until resumed"
# Settings. A database keeps its own LAST_FORGET, and has something to erase if the two differ.
BUDGET = "daily_budget_usd"
LAST_FORGET = "last_forget"
LAST_QUESTION = "last_question_id"
_OF_KIND = "SELECT key, value, changed FROM controls WHERE kind = ?"


class Kind(State):
    """Each comment gives an entry's key, and then its value. The kinds for turns cover edits."""

    PAUSE = "pause"  # its start: its end
    EXCLUSION = "exclusion"  # a folder: since when, or YES if that is not known
    IGNORE_FILE = "ignore_file"  # the hash of a folder that was seen to have one: the folder
    IGNORE_BRANCH = "ignore_branch"  # the same hash: the branch that has it, if it is not here
    BRANCHES_OVERRULED = "branches_overruled"  # the hash of a place in a repository: YES
    CHECKOUT = "checkout"  # the hash of its top folder: the hash of its repository
    FOLDER = "folder"  # the hash of a path: the folders that have had it, as a list of `moves.Seen`
    EXCLUDED_TURN = "excluded_mark"  # its id: the hash of the folder that kept it unread
    WITHHELD_TURN = "withheld_mark"  # its id: YES, or FORGOTTEN if stored forks must lose it too
    FORGOTTEN = "forgotten"  # the hash of a session's id, a folder or EVERYTHING: when
    ACCOUNT = "route"  # the hash of a session's id: its account's id, a space and its name
    SETTING = "setting"  # its name: JSON
    COPIED_FILE = "copied_file"  # the hash of a linked file whose entries were copied here: YES


def hashed(name: str) -> str:
    # Showing a question needs no hash, and should not wait for this import.
    from hashlib import sha256

    return sha256(name.encode("utf-8", "replace")).hexdigest()[:32]


class Controls:
    def __init__(self, paths: Sequence[str], busy_seconds: float) -> None:
        """The first path is this data folder's own."""
        self.files: list[Connection] = []
        try:
            for path in paths:
                self.files.append(Connection(path, busy_seconds))
                self.files[-1].run(
                    """CREATE TABLE IF NOT EXISTS controls (
                       kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT, changed INTEGER NOT NULL,
                       PRIMARY KEY (kind, key)) WITHOUT ROWID"""
                )
            self._copy_linked_files()
        except BaseException:
            self.close()
            raise

    def listing(self, kind: Kind, only_put: bool = False) -> dict[str, str]:
        """`only_put` leaves out the entries that came from `add`, such as those of format 2."""
        query = f"{_OF_KIND} AND changed > 0" if only_put else _OF_KIND
        return _latest(file.rows(query, kind) for file in self.files)

    def lookup(self, kind: Kind, keys: Iterable[str]) -> dict[str, str]:
        wanted = list(keys)
        return _latest(f.among(f"{_OF_KIND} AND key IN (?*)", wanted, kind) for f in self.files)

    def setting(self, name: str, default: Any = None) -> Any:
        stored = self.lookup(Kind.SETTING, [name]).get(name)
        return default if stored is None else json.loads(stored)

    def forgotten_at(self, names: Iterable[str]) -> str:
        """When any of these sessions or folders was last forgotten; empty if none ever was."""
        return max(self.lookup(Kind.FORGOTTEN, map(hashed, names)).values(), default="")

    def put(self, kind: Kind, keys: Iterable[str], value: str | None) -> None:
        """None removes the entries, in a way that an older copy in a linked file cannot undo."""
        self.put_each(kind, ((key, value) for key in keys))

    def put_each(self, kind: Kind, entries: Iterable[tuple[str, str | None]]) -> None:
        self._write(
            """INSERT INTO controls (kind, key, value, changed) VALUES (?, ?, ?, ?)
               ON CONFLICT (kind, key) DO UPDATE
               SET value = excluded.value, changed = max(excluded.changed, changed + 1)
               WHERE value IS NOT excluded.value""",
            ((kind, key, value, time.time_ns()) for key, value in entries),
        )

    def add(self, kind: Kind, entries: Iterable[tuple[str, str]]) -> None:
        """Store the entries that are not there yet. Any `put` of the same key outranks them."""
        self._write(
            "INSERT OR IGNORE INTO controls (kind, key, value, changed) VALUES (?, ?, ?, 0)",
            ((kind, key, value) for key, value in entries),
        )

    def close(self) -> None:
        for file in self.files:
            file.close()

    def _copy_linked_files(self) -> None:
        """What was set before two folders were linked must survive the deleting of either."""
        own, *linked = self.files
        for file in linked:
            copied = (Kind.COPIED_FILE, hashed(file.path))
            if not own.row(f"{_OF_KIND} AND key = ?", *copied):
                rows = file.rows("SELECT kind, key, value, changed FROM controls")
                # If this fails, the entries still apply from where they are, and it is tried again.
                with suppress(StorageError):
                    own.run_for_each(
                        """INSERT INTO controls (kind, key, value, changed) VALUES (?, ?, ?, ?)
                           ON CONFLICT (kind, key) DO UPDATE
                           SET value = excluded.value, changed = excluded.changed
                           WHERE excluded.changed > changed""",
                        [*map(tuple, rows), (*copied, YES, 0)],
                    )

    def _write(self, sql: str, rows: Iterable[tuple[object, ...]]) -> None:
        own, *linked = self.files
        if changes := list(rows):
            own.run_for_each(sql, changes)
            for file in linked:
                # That folder reads our file too, so the change applies there without its copy.
                with suppress(StorageError):
                    file.run_for_each(sql, changes)


def _latest(found: Iterable[list[Row]]) -> dict[str, str]:
    rows = sorted(chain.from_iterable(found), key=lambda row: row["changed"])
    values = {key: value for key, value, _ in rows}
    return {key: value for key, value in values.items() if value is not None}
