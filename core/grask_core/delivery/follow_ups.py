"""Which topics will come back: the schedule, less what an exclusion keeps from being sent."""

from __future__ import annotations

from collections.abc import Iterator

from grask_core.storage import schedule
from grask_core.storage.database import Database
from grask_core.storage.exclusions import Excluded
from grask_core.storage.schedule import Standing


def scheduled(db: Database, standings: dict[int, Standing]) -> Iterator[tuple[int, str]]:
    """Each of these topics that has a follow-up coming, and when it falls due, soonest first."""
    excluded = Excluded(db)
    planned = sorted(
        (t.due_at, topic_id, t.seed_id) for topic_id, t in standings.items() if t.due_at
    )
    for due_at, topic_id, seed_id in planned:
        if not excluded.has_session(schedule.session_of_seed(db, seed_id)):
            yield topic_id, due_at


def comes_back_at(db: Database, probe_id: int) -> str | None:
    """When this question's topic falls due, if it is going to."""
    topic_id = schedule.topic_of_probe(db, probe_id)
    if topic_id is None:
        return None
    return dict(scheduled(db, schedule.standings(db, [topic_id]))).get(topic_id)
