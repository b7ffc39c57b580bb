"""Which topics will come back: the schedule, less the follow-ups that cannot be sent."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from grask_core import clock
from grask_core.privacy.exclusions import Excluded
from grask_core.states import Obstacle
from grask_core.storage import claims, last_seen, schedule
from grask_core.storage.database import Database
from grask_core.storage.schedule import Schedule


class Obstacles:
    """What keeps each topic's follow-up from being written. Make one for each listing."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._excluded = Excluded(db)

    def to(self, topic: Schedule) -> Obstacle | None:
        stored = None if topic.claim_id is None else claims.load(self._db, topic.claim_id)
        if stored is None:
            return None
        if self._excluded.has_session(stored.session_id):
            return Obstacle.EXCLUDED
        if claims.was_refused(self._db, stored):
            return Obstacle.REFUSED
        if topic.due_at and self._is_other_account(stored.session_id, topic.due_at):
            return Obstacle.OTHER_ACCOUNT
        return None

    def _is_other_account(self, session_id: str, due_at: str) -> bool:
        """Whether every session seen since it fell due took some other route than its own."""
        account = last_seen.account_of(self._db, session_id)
        # A result asks this about a date still to come, and must not wait for all the routes.
        if (account and due_at > clock.stamp()) or len(self._last_seen) < 2:
            return False
        # An older release stored no route, and what it stored is sent only while one is known.
        if account is None:
            return True
        return self._last_seen.get(account.id, due_at) < due_at < max(self._last_seen.values())

    @cached_property
    def _last_seen(self) -> dict[str, str]:
        return last_seen.accounts_last_seen(self._db)


def scheduled(db: Database, of_topics: dict[int, Schedule]) -> Iterator[tuple[int, str]]:
    """Each of these topics that has a follow-up coming, and when it falls due, soonest first."""
    obstacles = Obstacles(db)
    planned = sorted((t.due_at, topic_id) for topic_id, t in of_topics.items() if t.due_at)
    for due_at, topic_id in planned:
        if not obstacles.to(of_topics[topic_id]):
            yield topic_id, due_at


def comes_back_at(db: Database, question_id: int) -> str | None:
    """When this question's topic falls due, if it is going to."""
    topic_id = schedule.topic_of_question(db, question_id)
    if topic_id is None:
        return None
    return dict(scheduled(db, schedule.of_topics(db, [topic_id]))).get(topic_id)
