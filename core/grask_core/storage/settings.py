"""Named values that commands change, stored as JSON. The budget is among the controls."""

from __future__ import annotations

import json
from typing import Any

from grask_core.errors import StorageError
from grask_core.storage.controls import BUDGET, Kind
from grask_core.storage.database import Database


def read(db: Database, name: str, default: Any = None) -> Any:
    if name == BUDGET:
        stored = db.controls.get(Kind.SETTING, name)
    else:
        stored = db.value("SELECT value FROM settings WHERE name = ?", name)
    try:
        return default if stored is None else json.loads(stored)
    except ValueError:
        raise StorageError(
            f"The setting {name} in {db.path} is not JSON. Delete its row from `settings`."
        ) from None


def write(db: Database, name: str, value: object) -> None:
    stored = json.dumps(value)
    if name == BUDGET:
        set_control(db, Kind.SETTING, name, stored)
    else:
        db.run("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", name, stored)


def set_control(db: Database, kind: Kind, key: str, value: str | None) -> None:
    """Store what the user has set, and have the database refuse to go on without that file."""
    with db.transaction():
        write(db, "has_controls", True)
        db.controls.put(kind, [key], value)
