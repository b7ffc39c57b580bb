"""Queueing a new question on a stored seed: a topic's follow-up, or a retry."""

from __future__ import annotations

from grask_core import clock
from grask_core.capture.routing import Sendable
from grask_core.claude.route import Route
from grask_core.stages.evidence import excerpt_from_json
from grask_core.stages.work import Work
from grask_core.states import Angle, CaptureKind, Stage, Trigger
from grask_core.storage import captures, holds, schedule, seeds, topics
from grask_core.storage.captures import Capture
from grask_core.storage.database import Database
from grask_core.storage.exclusions import Excluded


def due_for(db: Database, reading: Capture, route: Route) -> tuple[seeds.StoredSeed, Angle] | None:
    """The most overdue topic that may take this reading's place. A catch-up brings none."""
    if reading.kind is not CaptureKind.SESSION or reading.trigger is Trigger.CATCH_UP:
        return None
    sendable, in_hand = Sendable(db, route), captures.topics_in_hand(db)
    for topic in schedule.overdue(db):
        stored = None if topic.seed_id is None else seeds.load(db, topic.seed_id)
        if (
            stored
            and stored.topic_folded not in in_hand
            and stored.session_id in sendable
            and not seeds.was_refused(db, stored)
        ):
            return stored, Angle(topic.angle)
    return None


def queue_in_place_of(db: Database, reading: Capture, route: Route) -> None:
    if not holds.current(db) and (due := due_for(db, reading, route)):
        _enqueue(db, CaptureKind.FOLLOW_UP, *due, in_place_of=reading.id)


def retriable(db: Database) -> list[seeds.StoredSeed]:
    """Seeds with no question, one for each topic that is open to a new one."""
    excluded, in_hand = Excluded(db), captures.topics_in_hand(db)
    found = []
    for seed_id in seeds.without_a_question(db):
        stored = seeds.load(db, seed_id)
        if stored is None or stored.topic_folded in in_hand or topics.is_muted(db, stored.topic_id):
            continue
        topic = schedule.standing_of(db, stored.topic_id)
        is_closed = topic.pending or topic.passed_lately or seeds.was_refused(db, stored)
        if not (is_closed or excluded.has_session(stored.session_id)):
            in_hand.add(stored.topic_folded)
            found.append(stored)
    return found


def queue_retry(db: Database, seed_id: int) -> int | None:
    with db.transaction():
        stored = next((stored for stored in retriable(db) if stored.id == seed_id), None)
        return _enqueue(db, CaptureKind.RETRY, stored) if stored else None


def why_unwanted(db: Database, capture: Capture) -> str | None:
    """Why a follow-up or a retry has lost its point since it was queued, if it has."""
    stored = None if capture.seed_id is None else seeds.load(db, capture.seed_id)
    if stored is None or capture.probe_id:
        return None
    topic = schedule.standing_of(db, stored.topic_id)
    if topic.pending:
        return "its topic has a question pending"
    if (topic.last_answered_at or "") > capture.created_at:
        return "its topic has been answered since"
    is_due = topic.due_at and topic.due_at <= clock.stamp()
    if capture.kind is CaptureKind.FOLLOW_UP and not is_due:
        return "its topic is no longer due"
    return None


def _enqueue(
    db: Database,
    kind: CaptureKind,
    stored: seeds.StoredSeed,
    angle: Angle | None = None,
    in_place_of: int | None = None,
) -> int:
    excerpt = excerpt_from_json(stored.excerpt)
    work = Work(stage=Stage.PROBE, seed=stored.seed, excerpt=excerpt, angle=angle)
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
        in_place_of=in_place_of,
    )
