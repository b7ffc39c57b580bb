"""Named values in the database, stored as JSON. What the user switches off is in controls.py."""

from __future__ import annotations

import json
from typing import Any

from grask_core.errors import StorageError
from grask_core.storage.connection import Connection

# The oldest format whose programs can still work with the file.
MIN_FORMAT = "min_format"
# When a session was last left unread for an exclusion, and the hash of the excluded folder.
LAST_EXCLUDED = "last_excluded"
# When a session of an app built on the SDK was last left unread.
LAST_FROM_AN_APP = "last_from_an_app"
QUIET_WEEK = "quiet"
# The newest question that existed when the user was last active, and when they last came back.
LAST_SEEN_QUESTION = "visited_through_probe"
RETURNED_AT = "returned_at"


def read(db: Connection, name: str, default: Any = None) -> Any:
    stored = db.value("SELECT value FROM settings WHERE name = ?", name)
    try:
        return default if stored is None else json.loads(stored)
    except ValueError:
        raise StorageError(
            f"The setting {name} in {db.path} is not JSON. Delete its row from `settings`."
        ) from None


def write(db: Connection, name: str, value: object) -> None:
    db.run("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", name, json.dumps(value))
