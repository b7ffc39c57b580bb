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
        # Screens ask this, and must not wait for git.
        self._excluded = Excluded(db, only_look=True)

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
        """Whether it is due, and the latest session used another account than its own."""
        account = last_seen.account_of(self._db, session_id)
        if account is None:
            # An older release stored no account. Such text is sent only while just one is known.
            return len(set(self._order)) > 1
        # The date is tested first, because a result screen must not wait for the list of sessions.
        is_due = due_at <= clock.stamp()
        return is_due and self._order[-1] != last_seen.merged_id(self._db, account.id)

    @cached_property
    def _order(self) -> list[str]:
        return last_seen.order_of_use(self._db)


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
