"""Which topics will come back: the schedule, less the follow-ups that cannot be sent."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from grask_core import clock
from grask_core.states import Obstacle
from grask_core.storage import schedule, seeds, sightings
from grask_core.storage.database import Database
from grask_core.storage.exclusions import Excluded
from grask_core.storage.schedule import Standing


class Obstacles:
    """What keeps each topic's follow-up from being written. Make one for each listing."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._excluded = Excluded(db)

    def to(self, topic: Standing) -> Obstacle | None:
        stored = None if topic.seed_id is None else seeds.load(self._db, topic.seed_id)
        if stored is None:
            return None
        if self._excluded.has_session(stored.session_id):
            return Obstacle.EXCLUDED
        if seeds.was_refused(self._db, stored):
            return Obstacle.REFUSED
        if topic.due_at and self._is_off_route(stored.session_id, topic.due_at):
            return Obstacle.OTHER_ACCOUNT
        return None

    def _is_off_route(self, session_id: str, due_at: str) -> bool:
        """Whether every session seen since it fell due took some other route than its own."""
        route = sightings.route_of(self._db, session_id)
        # A result asks this about a date still to come, and must not wait for all the routes.
        if (route and due_at > clock.stamp()) or len(self._last_seen) < 2:
            return False
        # An older release stored no route, and what it stored is sent only while one is known.
        if route is None:
            return True
        return self._last_seen.get(route.id, due_at) < due_at < max(self._last_seen.values())

    @cached_property
    def _last_seen(self) -> dict[str, str]:
        return sightings.routes_last_seen(self._db)


def scheduled(db: Database, standings: dict[int, Standing]) -> Iterator[tuple[int, str]]:
    """Each of these topics that has a follow-up coming, and when it falls due, soonest first."""
    obstacles = Obstacles(db)
    planned = sorted((t.due_at, topic_id) for topic_id, t in standings.items() if t.due_at)
    for due_at, topic_id in planned:
        if not obstacles.to(standings[topic_id]):
            yield topic_id, due_at


def comes_back_at(db: Database, probe_id: int) -> str | None:
    """When this question's topic falls due, if it is going to."""
    topic_id = schedule.topic_of_probe(db, probe_id)
    if topic_id is None:
        return None
    return dict(scheduled(db, schedule.standings(db, [topic_id]))).get(topic_id)
