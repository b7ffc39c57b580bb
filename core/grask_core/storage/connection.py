"""One connection to a SQLite file. Every SQLite failure leaves here as a StorageError."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from operator import methodcaller
from typing import Any, TypeVar

from grask_core import paths
from grask_core.errors import StorageError
from grask_core.storage import damage

IN_MEMORY = ":memory:"
# Old SQLite takes at most 999 values in a statement.
_BATCH = 500

_Item = TypeVar("_Item")


def batches(items: Iterable[_Item], size: int = _BATCH) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


class Connection:
    def __init__(self, path: str, busy_seconds: float) -> None:
        self.path = path
        self._busy_seconds = busy_seconds
        with self._explained():
            if path != IN_MEMORY and not os.path.exists(path):
                paths.private_dir(os.path.dirname(path))
                # SQLite gives its journals the mode of the main file, so that one is made first.
                os.close(paths.open_private(path, os.O_WRONLY))
            self._connection = sqlite3.connect(
                path, timeout=busy_seconds, isolation_level=None, check_same_thread=False
            )
        self._connection.row_factory = sqlite3.Row
        self._connection.text_factory = methodcaller("decode", "utf-8", "replace")
        self.run("PRAGMA foreign_keys = ON")
        self.run("PRAGMA secure_delete = ON")

    def set_journal(self, mode: str) -> None:
        # SQLite does not apply the busy timeout to this switch, and new workers race to make it.
        deadline = time.monotonic() + self._busy_seconds
        with self._explained():
            while True:
                try:
                    self._connection.execute(f"PRAGMA journal_mode = {mode}").fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if "locked" not in str(error) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)

    def among(self, sql: str, items: Iterable[object], *values: object) -> list[sqlite3.Row]:
        """Run `sql` on any number of items, which it lists as `(?*)`, after its other values."""
        return [
            row
            for batch in batches(items)
            for row in self.rows(sql.replace("?*", ",".join("?" * len(batch))), *values, *batch)
        ]

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> sqlite3.Row | None:
        found = self.rows(sql, *values)
        return found[0] if found else None

    def value(self, sql: str, *values: object) -> Any:
        found = self.row(sql, *values)
        return None if found is None else found[0]

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def run(self, sql: str, *values: object) -> int:
        """Run a statement, and return how many rows it changed."""
        with self._explained():
            cursor = self._connection.execute(sql, values)
            cursor.fetchall()
            return cursor.rowcount

    def run_for_each(self, sql: str, values: Iterable[tuple[object, ...]]) -> None:
        with self.transaction(), self._explained():
            self._connection.executemany(sql, values)

    def revision(self) -> int:
        """A number that changes whenever another connection writes."""
        return int(self.value("PRAGMA data_version"))

    def insert(self, table: str, **fields: object) -> int:
        sql = f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
        with self._explained():
            return self._connection.execute(sql, tuple(fields.values())).lastrowid or 0

    def update(self, table: str, row_id: int, **fields: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in fields)
        self.run(f"UPDATE {table} SET {changes} WHERE id = ?", *fields.values(), row_id)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Hold the write lock throughout. Inside another transaction, join that one."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            if self._connection.in_transaction:
                self.run("ROLLBACK")
            raise

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """For housekeeping that must neither delay a question nor fail it."""
        self.run("PRAGMA busy_timeout = 50")
        try:
            yield
        except StorageError:
            pass
        finally:
            self.run(f"PRAGMA busy_timeout = {int(self._busy_seconds * 1000)}")

    def close(self) -> None:
        self._connection.close()

    def is_damaged(self) -> bool:
        """SQLite's own check does not notice a value of the wrong type."""
        if self.value("PRAGMA integrity_check(1)") != "ok":
            return True
        stored_as = {"TEXT": "'text'", "INTEGER": "'integer'", "REAL": "'real', 'integer'"}
        columns = self.rows(
            """SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c
               WHERE t.type = 'table'"""
        )
        for table, column, kind in columns:
            misfit = f"""typeof("{column}") NOT IN ('null', {stored_as.get(kind)})"""
            if kind in stored_as and self.row(f'SELECT 1 FROM "{table}" WHERE {misfit} LIMIT 1'):
                return True
        return False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        # SQLite's own message can quote bytes from a damaged file, which Python fails to decode.
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise damage.explain(self.path, error) from error
