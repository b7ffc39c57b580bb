"""One connection to a SQLite file. Every SQLite failure leaves here as a StorageError."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from operator import methodcaller
from typing import Any, TypeVar

from grask_core import limits, paths
from grask_core.errors import StorageError
from grask_core.storage import damage

IN_MEMORY = ":memory:"

_Item = TypeVar("_Item")


def batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, limits.STATEMENT_VALUES)):
        yield batch


def parsed(stored: object) -> object:
    """A stored JSON value; None if it is not JSON."""
    try:
        return json.loads(stored) if isinstance(stored, str) else None
    except (ValueError, RecursionError):
        return None


def strings(stored: object) -> tuple[str, ...]:
    """A stored JSON list of strings; empty if it is anything else."""
    items = parsed(stored)
    return tuple(items) if isinstance(items, list) and set(map(type, items)) <= {str} else ()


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
        """Keep the write lock throughout. Inside another transaction, join that one."""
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
        self.run(f"PRAGMA busy_timeout = {limits.HOUSEKEEPING_BUSY_MS}")
        try:
            yield
        except StorageError:
            pass
        finally:
            self.run(f"PRAGMA busy_timeout = {int(self._busy_seconds * 1000)}")

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        # SQLite's own message can quote bytes from a damaged file, which Python fails to decode.
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise damage.explain(self.path, error) from error
