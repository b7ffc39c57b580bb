"""The folders that the user has excluded by command."""

from __future__ import annotations

from grask_core.storage import turns
from grask_core.storage.database import Database


def listing(db: Database) -> list[str]:
    return db.column("SELECT path FROM exclusions ORDER BY path")


def add(db: Database, path: str) -> None:
    db.run("INSERT OR IGNORE INTO exclusions (path) VALUES (?)", path)


def remove(db: Database, path: str) -> None:
    with db.transaction():
        db.run("DELETE FROM exclusions WHERE path = ?", path)
        turns.lift_exclusion(db, path)
