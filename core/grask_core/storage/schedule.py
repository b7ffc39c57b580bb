"""When a topic comes back.

The schedule is worked out from the answers each time and never stored, so votes, merges, splits
and answers given through grask 0.1 cannot leave it out of date.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.storage.database import Database


class Visit(NamedTuple):
    """One question on a topic. `outcome` is None while it is unanswered."""

    seed_id: int
    written_at: str
    follow_up: bool
    outcome: str | None
    answered_at: str | None
    worth: int | None


class Standing(NamedTuple):
    """Where a topic stands. `angle` and `seed_id` say what a follow-up due at `due_at` asks."""

    pending: bool = False
    last_outcome: str | None = None
    last_answered_at: str | None = None
    retired: bool = False
    due_at: str | None = None
    angle: str | None = None
    seed_id: int | None = None

    @property
    def passed_lately(self) -> bool:
        since = clock.ago(days=limits.PASSED_DAYS)
        return self.last_outcome == "passed" and (self.last_answered_at or "") > since


def standing(visits: Sequence[Visit], failed_attempts: Sequence[str] = ()) -> Standing:
    """`failed_attempts` holds the times at which a follow-up was tried and gave no question."""
    live_since = clock.ago(days=limits.QUESTION_DAYS)
    unanswered = [visit for visit in visits if visit.outcome is None]
    pending = any(visit.written_at >= live_since for visit in unanswered)
    answered = sorted(
        (visit for visit in visits if visit.outcome not in (None, "error")),
        key=lambda visit: visit.answered_at or "",
    )
    if not answered:
        return Standing(pending)
    last, answered_at = answered[-1], answered[-1].answered_at or ""
    twice = len(answered) > 1 and answered[-2].outcome == last.outcome
    known = Standing(pending, last.outcome, answered_at, retired=twice and last.outcome == "passed")

    days = _days_until_next(last)
    unseen = [v.written_at for v in unanswered if v.follow_up and v.written_at >= answered_at]
    failures = sum(time >= answered_at for time in failed_attempts)
    if (
        days is None
        or pending
        or known.retired
        or len(unseen) >= limits.FOLLOW_UPS_UNSEEN
        or failures >= limits.FOLLOW_UP_FAILURES
    ):
        return known
    if last.outcome == "passed":
        angle = "what_breaks"
    else:
        angle = "underneath" if twice and last.outcome == "failed" else "another_angle"
    expiries = [clock.later(written, limits.QUESTION_DAYS) for written in unseen]
    due_at = max([clock.later(answered_at, days), *expiries])
    return known._replace(due_at=due_at, angle=angle, seed_id=last.seed_id)


def _days_until_next(last: Visit) -> int | None:
    if last.worth == 0:
        return None
    if last.outcome == "passed":
        return limits.PASSED_DAYS
    if last.outcome == "failed" or (last.outcome == "skipped" and last.worth):
        return limits.MISSED_DAYS
    return None


def visits_by_topic(db: Database, only: int | None = None) -> dict[int, list[Visit]]:
    visits = defaultdict(list)
    for row in db.rows(
        f"""SELECT o.topic_id, p.seed_id, p.created_at, p.follow_up IS NOT NULL, a.outcome,
                   a.asked_at, v.worth
            FROM occurrences o JOIN probes p ON p.seed_id = o.seed_id
            LEFT JOIN asks a ON a.probe_id = p.id LEFT JOIN votes v ON v.probe_id = p.id
            WHERE {"?1 IS NULL" if only is None else "o.topic_id = ?1"} ORDER BY a.id""",
        only,
    ):
        visits[row[0]].append(Visit(*tuple(row)[1:]))
    return visits


def standings(db: Database) -> dict[int, Standing]:
    """The standing of every topic that has had a question. A muted topic is never due."""
    failures = defaultdict(list)
    for topic_id, time in db.rows(
        """SELECT o.topic_id, c.updated_at FROM captures c JOIN occurrences o USING (seed_id)
           WHERE c.kind = 'follow_up' AND c.verdict IN ('error', 'unverified')"""
    ):
        failures[topic_id].append(time)
    muted = set(db.column("SELECT id FROM topics WHERE muted"))
    found = {}
    for topic_id, visits in visits_by_topic(db).items():
        topic = standing(visits, failures[topic_id])
        found[topic_id] = topic._replace(due_at=None) if topic_id in muted else topic
    return found


def drop_excerpts_if_retired(db: Database, probe_id: int) -> None:
    topic_id = db.value(
        "SELECT topic_id FROM occurrences JOIN probes p USING (seed_id) WHERE p.id = ?", probe_id
    )
    if topic_id is not None and standing(visits_by_topic(db, topic_id)[topic_id]).retired:
        db.run(
            """UPDATE seeds SET excerpt = NULL
               WHERE id IN (SELECT seed_id FROM occurrences WHERE topic_id = ?)""",
            topic_id,
        )


def drop_idle_excerpts(db: Database) -> None:
    """Erase old excerpts that no follow-up is going to use."""
    with db.transaction():
        topics = standings(db)
        for seed_id, topic_id in db.rows(
            """SELECT s.id, o.topic_id FROM seeds s JOIN occurrences o ON o.seed_id = s.id
               WHERE s.excerpt IS NOT NULL AND s.created_at < ?""",
            clock.ago(days=limits.IDLE_EXCERPT_DAYS),
        ):
            topic = topics.get(topic_id, Standing())
            # A fresh answer can still be voted on, and the vote can bring the topic back.
            fresh = (topic.last_answered_at or "") >= clock.ago(days=limits.QUESTION_DAYS)
            if not (topic.pending or fresh or (topic.due_at and topic.seed_id == seed_id)):
                db.update("seeds", seed_id, excerpt=None)
