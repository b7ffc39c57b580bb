"""A copy of the pauses, exclusions and budget, for when the database is lost or moved aside.

Without it, starting afresh would send what the user had switched off.
"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from grask_core import paths
from grask_core.errors import StorageError

if TYPE_CHECKING:
    from grask_core.storage.database import Database

# For each table: its columns, and which of its rows are controls.
_CONTROLS = {
    "pauses": (("started_at", "ends_at"), "1"),
    "exclusions": (("path",), "1"),
    "settings": (("name", "value"), "name = 'daily_budget_usd'"),
}


def save(db: Database) -> None:
    path = _path(db)
    # The write lock keeps an older copy from replacing a newer one.
    with db.transaction():
        copy = {
            table: [
                dict(row)
                for row in db.rows(f"SELECT {', '.join(columns)} FROM {table} WHERE {which}")
            ]
            for table, (columns, which) in _CONTROLS.items()
        }
        try:
            # The draft has a fixed name, so that a purge can delete one that a crash left.
            draft = paths.open_private(path + ".part", os.O_WRONLY | os.O_TRUNC)
            with open(draft, "w", encoding="ascii") as file:
                json.dump(copy, file)
                file.flush()
                os.fsync(draft)
            os.replace(path + ".part", path)
        except OSError as error:
            raise StorageError(
                f"The change holds, but its spare copy {path} could not be written: "
                f"{error.strerror}. Mend that, and run the command again."
            ) from error


def restore(db: Database) -> None:
    """Fill the tables of a new database."""
    path = _path(db)
    try:
        with open(path, "rb") as file:
            copy = json.load(file)
        rows = [
            (table, {column: row[column] for column in columns})
            for table, (columns, _) in _CONTROLS.items()
            for row in copy[table]
        ]
    except FileNotFoundError:
        return
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise StorageError(
            f"{path}, the copy of your pauses, exclusions and budget, cannot be read. "
            "Delete it, and set them again."
        ) from error
    for table, row in rows:
        db.insert(table, **row)


def _path(db: Database) -> str:
    return os.path.join(os.path.dirname(db.path), paths.SPARE_CONTROLS)
