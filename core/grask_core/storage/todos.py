"""The to-do list: the questions whose findings the user has kept."""

from __future__ import annotations

from grask_core import clock
from grask_core.storage.database import Database


def listing(db: Database) -> list[int]:
    """The most recently kept comes first."""
    return db.column("SELECT probe_id FROM todos ORDER BY kept_at DESC, probe_id DESC")


def add(db: Database, question_id: int) -> None:
    db.run("INSERT OR IGNORE INTO todos VALUES (?, ?)", question_id, clock.stamp())


def remove(db: Database, question_id: int) -> None:
    db.run("DELETE FROM todos WHERE probe_id = ?", question_id)
