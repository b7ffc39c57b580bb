"""Queueing a new question on a stored seed: a topic's follow-up, or a retry."""

from __future__ import annotations

from grask_core import clock
from grask_core.capture.exclusion import Excluded
from grask_core.stages.work import Work
from grask_core.storage import captures, holds, schedule, seeds, topics
from grask_core.storage.captures import Capture
from grask_core.storage.database import Database


def queue_follow_up(db: Database) -> int | None:
    """Give one slot to the most overdue topic that may be sent."""
    if holds.current(db):
        return None
    excluded, in_hand = Excluded(db), captures.topics_in_hand(db)
    for topic in schedule.overdue(db):
        stored = None if topic.seed_id is None else seeds.load(db, topic.seed_id)
        if (
            stored
            and stored.topic_folded not in in_hand
            and not excluded.has_session(stored.session_id)
        ):
            return _enqueue(db, "follow_up", stored, topic.angle)
    return None


def retriable(db: Database) -> list[seeds.StoredSeed]:
    """Seeds with no question, one for each topic that is open to a new one."""
    excluded, in_hand = Excluded(db), captures.topics_in_hand(db)
    found = []
    for seed_id in seeds.without_a_question(db):
        stored = seeds.load(db, seed_id)
        if stored is None or stored.topic_folded in in_hand or topics.is_muted(db, stored.topic_id):
            continue
        topic = schedule.standing_of(db, stored.topic_id)
        if not (topic.pending or topic.passed_lately or excluded.has_session(stored.session_id)):
            in_hand.add(stored.topic_folded)
            found.append(stored)
    return found


def queue_retry(db: Database, seed_id: int) -> int | None:
    with db.transaction():
        stored = next((stored for stored in retriable(db) if stored.id == seed_id), None)
        return _enqueue(db, "retry", stored, None) if stored else None


def why_unwanted(db: Database, capture: Capture) -> str | None:
    """Why a follow-up or a retry has lost its point since it was queued, if it has."""
    stored = None if capture.seed_id is None else seeds.load(db, capture.seed_id)
    if stored is None:
        return None
    topic = schedule.standing_of(db, stored.topic_id)
    if topic.pending:
        return "its topic has a question pending"
    if (topic.last_answered_at or "") > capture.created_at:
        return "its topic has been answered since"
    if capture.kind == "follow_up" and not (topic.due_at and topic.due_at <= clock.stamp()):
        return "its topic is no longer due"
    return None


def _enqueue(db: Database, kind: str, stored: seeds.StoredSeed, angle: str | None) -> int:
    work = Work(stage="probe", seed=stored.seed, excerpt=stored.excerpt, angle=angle)
    return captures.enqueue(
        db,
        session_id=stored.session_id,
        kind=kind,
        stage=work.stage,
        progress=work.packed(),
        paths=captures.paths_of_session(db, stored.session_id),
        happened_at=clock.stamp(),
        seed_id=stored.id,
        topic=stored.topic_folded,
    )
