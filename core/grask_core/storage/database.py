"""One connection to the SQLite file. Every SQLite failure leaves here as a StorageError."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from grask_core import limits, paths
from grask_core.errors import StorageError

IN_MEMORY = ":memory:"
# The number of steps in migrations.py, which stays unloaded while a file is current.
FORMAT = 3
IF_CORRUPT = (
    "Restore it from a backup, or move it aside to start afresh with the same pauses, exclusions "
    "and budget."
)


class Database:
    def __init__(self, path: str, busy_seconds: float = limits.BUSY_SECONDS) -> None:
        self.path = path
        self._busy_seconds = busy_seconds
        with self._explained():
            if path != IN_MEMORY:
                _prepare_files(path)
            self._connection = sqlite3.connect(
                path, timeout=busy_seconds, isolation_level=None, check_same_thread=False
            )
        try:
            self._configure()
        except BaseException:
            self.close()
            raise

    def _configure(self) -> None:
        self._connection.row_factory = sqlite3.Row
        self._connection.text_factory = lambda raw: raw.decode("utf-8", "replace")
        self.run("PRAGMA foreign_keys = ON")
        self.run("PRAGMA secure_delete = ON")
        if self.value("PRAGMA user_version") < FORMAT:
            self._set_up()
        needed = self.value("SELECT CAST(value AS INTEGER) FROM settings WHERE name = 'min_format'")
        if needed and needed > FORMAT:
            raise StorageError(
                f"{self.path} needs a newer version of grask-tui. Upgrade grask-tui and its "
                "plugin; the file has not been changed."
            )

    def _set_up(self) -> None:
        from grask_core.storage import migrations, spare_controls

        self._use_wal()
        # In one transaction, so that no racing worker finds the tables without the controls.
        with self.transaction():
            is_new = self.path != IN_MEMORY and not self.value("PRAGMA user_version")
            migrations.migrate(self)
            if is_new:
                spare_controls.restore(self)
                with suppress(OSError):
                    os.close(paths.open_private(self.path + paths.SET_UP_SUFFIX, os.O_WRONLY))

    def _use_wal(self) -> None:
        # SQLite does not apply the busy timeout to this switch, and new workers race to make it.
        deadline = time.monotonic() + self._busy_seconds
        with self._explained():
            while True:
                try:
                    self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if "locked" not in str(error) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)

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

    def __enter__(self) -> Database:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        try:
            if isinstance(error, (AttributeError, LookupError, TypeError, ValueError)):
                from grask_core.storage.damage import is_damaged

                if is_damaged(self):
                    raise StorageError(_corrupt(self.path, "a stored value is damaged")) from error
        finally:
            self.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        # SQLite's own message can quote bytes from a damaged file, which Python fails to decode.
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise StorageError(_explain(self.path, error)) from error


def database_path() -> str:
    return os.path.join(paths.data_dir(), paths.DATABASE)


def open_database(busy_seconds: float = limits.BUSY_SECONDS) -> Database:
    """Open the user's database, creating or migrating it as needed."""
    return Database(database_path(), busy_seconds)


def _prepare_files(path: str) -> None:
    paths.private_dir(os.path.dirname(path))
    # SQLite gives the WAL and its index the mode of the main file, so that one is made first.
    if not os.path.exists(path):
        with suppress(FileNotFoundError):
            os.unlink(path + paths.SET_UP_SUFFIX)
        os.close(paths.open_private(path, os.O_WRONLY))
    elif os.path.exists(path + paths.SET_UP_SUFFIX) and not os.path.getsize(path):
        raise StorageError(_corrupt(path, "it is empty"))
    paths.keep_private(path)
    for sidecar in (path + "-wal", path + "-shm"):
        paths.keep_private(sidecar)
        # One made while the file was read-only would keep it so after the user had mended that.
        if os.path.exists(sidecar) and _is_writable(path) and not _is_writable(sidecar):
            with suppress(OSError):
                os.chmod(sidecar, 0o600)
    for name in (paths.LOG, paths.OLD_LOG):
        paths.keep_private(os.path.join(os.path.dirname(path), name))


def _explain(path: str, error: Exception) -> str:
    # Python 3.9 exposes no SQLite error codes, so the text is all there is to go by.
    said = (getattr(error, "strerror", None) or str(error)).lower()
    # Python 3.9 gives no text at all when it cannot decode SQLite's.
    if isinstance(error, UnicodeDecodeError) or not said or "malformed database schema" in said:
        said = "malformed database schema"
    elif "unable to open" in said and not all(map(_is_writable, (path, os.path.dirname(path)))):
        said = "read-only"
    elif "i/o" in said and _has_no_room(os.path.dirname(path)):
        said = "full"
    if "locked" in said or "busy" in said:
        return f"{path} is locked by another program. Close it or wait a moment, then try again."
    if any(sign in said for sign in ("readonly", "read-only", "permission", "not permitted")):
        return f"{path} is read-only. Make it and its folder writable, or set GRASK_HOME."
    if any(sign in said for sign in ("full", "no space", "quota")):
        return f"The disk that holds {path} is full. Free some space, then try again."
    if "i/o" in said or "too large" in said:
        return f"{path} could not be written or read ({said}). Check that its disk is not full."
    damage = ("malformed", "not a database", "no such", "file format", "column", "mismatch")
    if not isinstance(error, OSError) and any(sign in said for sign in damage):
        return _corrupt(path, said)
    return f"{path} could not be used ({said}). Check it and its folder, or set GRASK_HOME."


def _corrupt(path: str, sign: str) -> str:
    return f"{path} is corrupt ({sign}) and has been left as it is. {IF_CORRUPT}"


def _has_no_room(folder: str) -> bool:
    try:
        return os.statvfs(folder).f_bavail == 0
    except OSError:
        return False


def _is_writable(path: str) -> bool:
    return os.access(path, os.R_OK | os.W_OK)
