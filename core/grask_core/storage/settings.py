"""Named values that commands change, stored as JSON."""

from __future__ import annotations

import json
from typing import Any

from grask_core.errors import StorageError
from grask_core.storage.database import Database


def read(db: Database, name: str, default: Any = None) -> Any:
    stored = db.value("SELECT value FROM settings WHERE name = ?", name)
    try:
        return default if stored is None else json.loads(stored)
    except ValueError:
        raise StorageError(
            f"The setting {name} in {db.path} is not JSON. Delete its row from `settings`."
        ) from None


def write(db: Database, name: str, value: object) -> None:
    db.run("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", name, json.dumps(value))
