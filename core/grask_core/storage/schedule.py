"""When a topic comes back.

The schedule is worked out from the answers each time and never stored, so votes, disputes, merges
and splits cannot leave it out of date.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.states import Angle, JobKind, Outcome, Verdict
from grask_core.storage.database import Database

DISPUTED = "disputed"
# What an answer, the row `a` of asks, counts as. A disputed one is neither pass nor miss.
COUNTS_AS = f"""CASE WHEN a.probe_id IN (SELECT probe_id FROM disputes) THEN '{DISPUTED}'
                ELSE a.outcome END"""


class Asked(NamedTuple):
    """One question on a topic. `outcome` is None while it is unanswered."""

    claim_id: int
    written_at: str
    follow_up: bool
    outcome: str | None
    answered_at: str | None
    worth: int | None


class Schedule(NamedTuple):
    """A topic's state. `angle` and `claim_id` say what a follow-up due at `due_at` asks."""

    pending: bool = False
    last_outcome: str | None = None
    last_answered_at: str | None = None
    retired: bool = False
    due_at: str | None = None
    angle: Angle | None = None
    claim_id: int | None = None

    @property
    def passed_lately(self) -> bool:
        since = clock.ago(days=limits.PASSED_DAYS)
        return self.last_outcome == Outcome.PASSED and (self.last_answered_at or "") > since


def work_out(questions_asked: Sequence[Asked], failed_attempts: Sequence[str] = ()) -> Schedule:
    """`failed_attempts` are the times at which a follow-up was tried and gave no question."""
    live_since = clock.ago(days=limits.QUESTION_DAYS)
    unanswered = [asked for asked in questions_asked if asked.outcome is None]
    pending = any(asked.written_at >= live_since for asked in unanswered)
    answered = sorted(
        (asked for asked in questions_asked if asked.outcome not in (None, Outcome.ERROR)),
        key=lambda asked: asked.answered_at or "",
    )
    if not answered:
        return Schedule(pending)
    last, answered_at = answered[-1], answered[-1].answered_at or ""
    outcomes = [asked.outcome for asked in answered]
    known = Schedule(
        pending, last.outcome, answered_at, retired=outcomes[-2:] == [Outcome.PASSED] * 2
    )

    days = _days_until_next(last)
    unseen = [a.written_at for a in unanswered if a.follow_up and a.written_at >= answered_at]
    failures = sum(time >= answered_at for time in failed_attempts)
    if (
        days is None
        or pending
        or known.retired
        or len(unseen) >= limits.FOLLOW_UPS_UNSEEN
        or failures >= limits.FOLLOW_UP_FAILURES
    ):
        return known
    expiries = [clock.later(written, limits.QUESTION_DAYS) for written in unseen]
    due_at = max([clock.later(answered_at, days), *expiries])
    return known._replace(due_at=due_at, angle=_angle(outcomes), claim_id=last.claim_id)


def _angle(outcomes: Sequence[str | None]) -> Angle:
    if outcomes[-1] == Outcome.PASSED:
        return Angle.WHAT_BREAKS
    misses = 0
    for outcome in outcomes:
        misses = 0 if outcome == Outcome.PASSED else misses + (outcome == Outcome.FAILED)
    return Angle.UNDERNEATH if misses > 1 else Angle.ANOTHER_ANGLE


def _days_until_next(last: Asked) -> int | None:
    if last.worth == 0:
        return None
    if last.outcome == Outcome.PASSED:
        return limits.PASSED_DAYS
    if last.outcome == Outcome.FAILED or (last.outcome == Outcome.SKIPPED and last.worth):
        return limits.MISSED_DAYS
    return None


def asked_by_topic(db: Database, only: Collection[int] | None = None) -> dict[int, list[Asked]]:
    questions_asked = defaultdict(list)
    for topic_id, *fields in db.rows(
        f"""SELECT o.topic_id, p.seed_id, p.created_at, p.follow_up IS NOT NULL, {COUNTS_AS},
                   a.asked_at, v.worth
            FROM occurrences o JOIN probes p ON p.seed_id = o.seed_id
            LEFT JOIN asks a ON a.probe_id = p.id LEFT JOIN votes v ON v.probe_id = p.id
            WHERE {_among("o.topic_id", only)} ORDER BY a.id"""
    ):
        questions_asked[topic_id].append(Asked(*fields))
    return questions_asked


def of_topics(db: Database, only: Collection[int] | None = None) -> dict[int, Schedule]:
    """The schedule of each topic that has had a question. A muted topic is never due."""
    failures = defaultdict(list)
    # A follow-up that ran out of time because of a pause, the budget or an outage is no attempt.
    for topic_id, time in db.rows(
        f"""SELECT o.topic_id, c.updated_at FROM occurrences o
            CROSS JOIN captures c ON c.session_id = o.session_id AND c.seed_id = o.seed_id
            WHERE {_among("o.topic_id", only)} AND c.kind = ? AND c.verdict IN (?, ?)
            AND EXISTS (SELECT 1 FROM calls l WHERE l.capture_id = c.id
                        AND (l.failure IS NULL OR l.cost_usd > 0 OR c.faults))""",
        *(JobKind.FOLLOW_UP, Verdict.ERROR, Verdict.UNVERIFIED),
    ):
        failures[topic_id].append(time)
    muted = set(db.column(f"SELECT id FROM topics WHERE muted AND {_among('id', only)}"))
    found = {}
    for topic_id, questions_asked in asked_by_topic(db, only).items():
        topic = work_out(questions_asked, failures[topic_id])
        found[topic_id] = topic._replace(due_at=None) if topic_id in muted else topic
    return found


def of_topic(db: Database, topic_id: int) -> Schedule:
    return of_topics(db, [topic_id]).get(topic_id, Schedule())


def overdue(db: Database) -> list[Schedule]:
    """The topics whose follow-up is due, the most overdue first."""
    now = clock.stamp()
    due = [topic for topic in of_topics(db).values() if topic.due_at and topic.due_at <= now]
    return sorted(due, key=lambda topic: topic.due_at or "")


def topic_of_question(db: Database, question_id: int) -> int | None:
    topic_id: int | None = db.value(
        "SELECT topic_id FROM occurrences JOIN probes p USING (seed_id) WHERE p.id = ?", question_id
    )
    return topic_id


def drop_idle_excerpts(db: Database) -> None:
    """Erase old excerpts that no follow-up is going to use."""
    old, lately = clock.ago(days=limits.IDLE_EXCERPT_DAYS), clock.ago(days=limits.QUESTION_DAYS)
    with db.transaction():
        aged = db.rows(
            """SELECT s.id, o.topic_id FROM seeds s CROSS JOIN occurrences o ON o.seed_id = s.id
               WHERE s.created_at < ? AND s.excerpt IS NOT NULL""",
            old,
        )
        topics = of_topics(db, {topic_id for _, topic_id in aged})
        for claim_id, topic_id in aged:
            topic = topics.get(topic_id, Schedule())
            # A fresh answer can still be voted on, and the vote can bring the topic back.
            fresh = (topic.last_answered_at or "") >= lately
            if not (topic.pending or fresh or (topic.due_at and topic.claim_id == claim_id)):
                db.update("seeds", claim_id, excerpt=None)


def _among(column: str, ids: Collection[int] | None) -> str:
    return "1" if ids is None else f"{column} IN ({','.join(map(str, ids))})"
