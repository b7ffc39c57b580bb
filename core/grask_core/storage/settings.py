"""Named values that commands change, stored as JSON."""

from __future__ import annotations

import json
from typing import Any

from grask_core.storage.database import Database


def read(db: Database, name: str, default: Any = None) -> Any:
    stored = db.value("SELECT value FROM settings WHERE name = ?", name)
    return default if stored is None else json.loads(stored)


def write(db: Database, name: str, value: object) -> None:
    db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))
