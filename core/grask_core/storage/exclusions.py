"""The folders that the user has excluded by command, and those seen to hold a `.graskignore`."""

from __future__ import annotations

from grask_core.storage import settings, turns
from grask_core.storage.database import Database


def listing(db: Database) -> list[str]:
    return db.column("SELECT path FROM exclusions ORDER BY path")


def add(db: Database, path: str) -> None:
    db.run("INSERT OR IGNORE INTO exclusions (path) VALUES (?)", path)


def remove(db: Database, path: str) -> None:
    with db.transaction():
        db.run("DELETE FROM exclusions WHERE path = ?", path)
        turns.lift_exclusion(db, path)


def ignored_folders(db: Database) -> set[str]:
    """Digests of their paths."""
    return set(settings.read(db, "ignored_folders", []))


def note_ignored(db: Database, digest: str, ignored: bool) -> None:
    with db.without_waiting(), db.transaction():
        others = ignored_folders(db) - {digest}
        settings.write(db, "ignored_folders", sorted(others | {digest} if ignored else others))
