"""Where a pass over a growing table left off, so that its cost does not grow with history.

A shortlist says only where to look, and losing one costs nothing but a full pass.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from grask_core.storage import settings
from grask_core.storage.database import Database


class Shortlist(NamedTuple):
    """The ids that the last pass kept, and the last row of `table` that it saw."""

    name: str
    table: str

    def read(self, db: Database) -> tuple[list[int], int]:
        kept, through = settings.read(db, self.name, [[], 0])
        return kept, through

    def save(self, db: Database, kept: Iterable[int]) -> None:
        """Call this in the transaction that made the pass."""
        state = sorted(kept), db.value(f"SELECT max(id) FROM {self.table}") or 0
        if state != self.read(db):
            settings.write(db, self.name, state)

    def add(self, db: Database, wanted: int) -> None:
        with db.transaction():
            kept, through = self.read(db)
            if through and wanted not in kept:
                settings.write(db, self.name, (sorted([*kept, wanted]), through))


# Topics that may be pending or come due. A new answer puts its topic back on the list.
TOPICS = Shortlist("open_topics", "asks")
# Seeds that may hold an excerpt or lack a topic.
SEEDS = Shortlist("open_seeds", "seeds")


def is_open_seed(db: Database) -> str:
    """The condition, for a query that calls the seeds table `s`."""
    kept, through = SEEDS.read(db)
    newer = f"SELECT id FROM seeds WHERE id > {through:d}"
    return f"(s.id IN ({as_sql(kept)}) OR s.id IN ({newer}))"


def as_sql(ids: Iterable[int]) -> str:
    return ",".join(f"{each:d}" for each in ids)


def discard_all(db: Database) -> None:
    for shortlist in (TOPICS, SEEDS):
        db.run("DELETE FROM settings WHERE name = ?", shortlist.name)
