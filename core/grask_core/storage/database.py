"""Opening the user's database: migrated, with its controls, and without what was forgotten."""

from __future__ import annotations

import os
from contextlib import closing, suppress

from grask_core import clock, limits, paths
from grask_core.errors import StorageError
from grask_core.storage import damage, data_folders, sessions, settings
from grask_core.storage.connection import IN_MEMORY, Connection
from grask_core.storage.controls import LAST_FORGET, LAST_QUESTION, Controls, Kind

# The number of steps in migrations.py, which stays unloaded while a file is current.
FORMAT = 4
# SQLite takes a file of no bytes, or of one, for a new database. A real one has at least a page.
_SMALLEST_FILE = 512
_EARLIEST = "1970-01-01T00:00:00+00:00"


class Database(Connection):
    """`linked` are the databases of the user's other data folders that could be opened.

    `unreachable` says what is wrong with each of the rest. A linked database is given the
    `controls` of the one that opens it.
    """

    def __init__(
        self,
        path: str,
        busy_seconds: float = limits.BUSY_SECONDS,
        *,
        controls: Controls | None = None,
    ) -> None:
        self.linked: list[Database] = []
        self.unreachable: list[str] = []
        self._opened: list[Connection] = []
        others = [] if controls or path == IN_MEMORY else _linked_folders(path)
        if path != IN_MEMORY:
            for folder in (os.path.dirname(path), *others):
                _refuse_lost_controls(folder)
            _refuse_an_emptied_file(path)
            data_folders.close_to_others(os.path.dirname(path))
        super().__init__(path, busy_seconds)
        try:
            self._refuse_a_later_format()
            self.controls = controls or self._open_controls(others)
            self._bring_up_to_date()
            for folder in others:
                self._link(os.path.join(folder, paths.DATABASE))
        except BaseException:
            self.close()
            raise

    def next_question_id(self) -> int:
        """An id that no question has had, even an erased one. Call it inside the transaction."""
        highest = self.value("SELECT max(id) FROM probes") or 0
        fresh: int = 1 + max(highest, self.controls.setting(LAST_QUESTION, 0))
        self.controls.put(Kind.SETTING, [LAST_QUESTION], str(fresh))
        return fresh

    def revision(self) -> int:
        return super().revision() + sum(file.revision() for file in self.controls.files)

    def close(self) -> None:
        for file in self._opened:
            file.close()
        super().close()

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _refuse_a_later_format(self) -> None:
        is_later = self.value("PRAGMA user_version") > FORMAT
        if is_later and settings.read(self, settings.MIN_FORMAT, 0) > FORMAT:
            raise StorageError(
                f"{self.path} needs a newer version of grask-tui. Upgrade grask-tui and its "
                "plugin; the file has not been changed."
            )

    def _open_controls(self, linked_folders: list[str]) -> Controls:
        own = os.path.join(os.path.dirname(self.path), paths.CONTROLS)
        files = [IN_MEMORY if self.path == IN_MEMORY else own]
        for folder in linked_folders:
            theirs = os.path.join(folder, paths.CONTROLS)
            # A read-only folder that has no such file cannot be given one.
            if os.path.exists(theirs) or os.access(folder, os.W_OK):
                files.append(theirs)
        controls = Controls(files, self._busy_seconds)
        self._opened += controls.files
        return controls

    def _bring_up_to_date(self) -> None:
        # Earlier releases used WAL, which fails on network disks. Leaving it needs the file to
        # ourselves, so it is tried at each opening.
        with self.without_waiting():
            self.run("PRAGMA journal_mode = DELETE")
        if self.value("PRAGMA user_version") < FORMAT:
            from grask_core.storage import migrations

            migrations.migrate(self, self.controls)
            self._remember_folders()
            if self.path != IN_MEMORY:
                with suppress(OSError):
                    os.close(paths.open_private(self.path + paths.SET_UP_SUFFIX, os.O_WRONLY))
        if settings.read(self, LAST_FORGET) != self.controls.setting(LAST_FORGET):
            from grask_core.storage import erasure

            erasure.catch_up(self, self.controls)

    def _remember_folders(self) -> None:
        """Earlier formats knew a folder only by its path, so would lose it at its next move."""
        from grask_core.folders import lineage
        from grask_core.storage.moves import Moves

        places = set(self.controls.listing(Kind.EXCLUSION))
        places.update(*sessions.places_worked_in(self).values())
        Moves(self.controls).remember(folder for place in places for folder in lineage(place))

    def _link(self, path: str) -> None:
        try:
            if os.path.exists(path):
                self.linked.append(Database(path, self._busy_seconds, controls=self.controls))
                self._opened.append(self.linked[-1])
        except StorageError as error:
            self.unreachable.append(str(error))


def database_path() -> str:
    return os.path.join(paths.data_dir(), paths.DATABASE)


def open_database(busy_seconds: float = limits.BUSY_SECONDS) -> Database:
    """Open the user's database, creating or migrating it as needed."""
    return Database(database_path(), busy_seconds)


def reset_damaged_controls() -> list[str]:
    """Replace each file of controls that is damaged or lost with a new one. Returns their paths."""
    replaced = []
    for folder in (paths.data_dir(), *_linked_folders(database_path())):
        path = os.path.join(folder, paths.CONTROLS)
        if _has_damaged_controls(folder):
            with suppress(FileNotFoundError):
                os.unlink(path)
            with closing(Controls([path], limits.BUSY_SECONDS)) as controls:
                # Anything up to now may have been paused, excluded or forgotten.
                controls.put(Kind.PAUSE, [_EARLIEST], clock.stamp())
            replaced.append(path)
    return replaced


def _has_damaged_controls(folder: str) -> bool:
    path = os.path.join(folder, paths.CONTROLS)
    try:
        _refuse_lost_controls(folder)
        if not os.path.exists(path):
            return False
        with closing(Controls([path], limits.BUSY_SECONDS)) as controls:
            controls.listing(Kind.SETTING)
            return bool(controls.files[0].value("PRAGMA integrity_check(1)") != "ok")
    except damage.Damaged:
        return True


def _refuse_lost_controls(folder: str) -> None:
    """Going on without them would end every pause and exclusion, and nobody would be told."""
    path, database = (os.path.join(folder, name) for name in (paths.CONTROLS, paths.DATABASE))
    # Another process may be making the file just now, so it is looked at again at the end.
    if not os.path.exists(path):
        if _needs_controls(database) and not os.path.exists(path):
            copy = f"Copy it from where {paths.DATABASE} came from"
            raise damage.Damaged(f"{path} is missing. {copy}, or {damage.RESET}")
    elif os.path.getsize(path) < _SMALLEST_FILE:
        was_made = os.path.exists(database + paths.SET_UP_SUFFIX) or _needs_controls(database)
        if was_made and os.path.getsize(path) < _SMALLEST_FILE:
            raise damage.Damaged(damage.corrupt(path, "it is empty"))


def _needs_controls(database: str) -> bool:
    """From format 3 on, the controls are made before the database is."""
    # What is wrong with the database itself is reported when it is opened.
    with suppress(StorageError):
        if os.path.exists(database):
            with closing(Connection(database, limits.BUSY_SECONDS)) as db:
                return bool(db.value("PRAGMA user_version") >= 3)
    return False


def _linked_folders(path: str) -> list[str]:
    data_folders.register(os.path.dirname(path))
    return data_folders.linked_to(os.path.dirname(path))


def _refuse_an_emptied_file(path: str) -> None:
    if not os.path.exists(path):
        with suppress(OSError):
            os.unlink(path + paths.SET_UP_SUFFIX)
    elif os.path.exists(path + paths.SET_UP_SUFFIX) and os.path.getsize(path) < _SMALLEST_FILE:
        raise StorageError(damage.corrupt(path, "it is empty"))
