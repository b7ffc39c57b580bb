"""Queueing a new question on a stored claim: a topic's follow-up, or a retry."""

from __future__ import annotations

import json

from grask_core import clock
from grask_core.claude.account import Account
from grask_core.privacy.account_rules import Sendable
from grask_core.privacy.exclusions import Excluded
from grask_core.questions.evidence import excerpt_from
from grask_core.questions.work import Work
from grask_core.states import Angle, JobKind, Stage
from grask_core.storage import claims, jobs, schedule, sessions, topics
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job


def due_for(db: Database, job: Job, account: Account) -> tuple[claims.StoredClaim, Angle] | None:
    """The most overdue topic that may take this job's place.

    None takes the place of what the user asked for, or of code that has waited its turn already.
    """
    if job.kind is not JobKind.SESSION or job.is_asked_for or job.code_was_delayed:
        return None
    sendable, in_hand = Sendable(db, account), jobs.topics_in_hand(db)
    for topic in schedule.overdue(db):
        stored = None if topic.claim_id is None else claims.load(db, topic.claim_id)
        if (
            stored
            and stored.topic_folded not in in_hand
            and stored.session_id in sendable
            and not claims.was_refused(db, stored)
        ):
            return stored, Angle(topic.angle)
    return None


def retriable(db: Database) -> list[claims.StoredClaim]:
    """Claims with no question, one for each topic that is open to a new one."""
    excluded, in_hand = Excluded(db), jobs.topics_in_hand(db)
    found = []
    for claim_id in claims.without_a_question(db):
        stored = claims.load(db, claim_id)
        if stored is None or stored.topic_folded in in_hand or topics.is_muted(db, stored.topic_id):
            continue
        topic = schedule.of_topic(db, stored.topic_id)
        is_closed = topic.pending or topic.passed_lately or claims.was_refused(db, stored)
        if not (is_closed or excluded.has_session(stored.session_id)):
            in_hand.add(stored.topic_folded)
            found.append(stored)
    return found


def queue_retry(db: Database, claim_id: int) -> int | None:
    with db.transaction():
        stored = next((stored for stored in retriable(db) if stored.id == claim_id), None)
        return enqueue(db, JobKind.RETRY, stored) if stored else None


def why_unwanted(db: Database, job: Job) -> str | None:
    """Why a follow-up or a retry has lost its point since it was queued, if it has."""
    stored = None if job.claim_id is None else claims.load(db, job.claim_id)
    if stored is None or job.question_id:
        return None
    topic = schedule.of_topic(db, stored.topic_id)
    if topic.pending:
        return "its topic has a question pending"
    if (topic.last_answered_at or "") > job.created_at:
        return "its topic has been answered since"
    is_due = topic.due_at and topic.due_at <= clock.stamp()
    if job.kind is JobKind.FOLLOW_UP and not is_due:
        return "its topic is no longer due"
    return None


def enqueue(
    db: Database,
    kind: JobKind,
    stored: claims.StoredClaim,
    angle: Angle | None = None,
    in_place_of: int | None = None,
) -> int:
    excerpt = excerpt_from(json.loads(stored.excerpt or "{}"))
    work = Work(stage=Stage.PROBE, claim=stored.claim, excerpt=excerpt, angle=angle)
    return jobs.enqueue(
        db,
        session_id=stored.session_id,
        kind=kind,
        stage=work.stage,
        progress=work.packed(),
        paths=sessions.paths_of(db, stored.session_id),
        happened_at=clock.stamp(),
        claim_id=stored.id,
        topic=stored.topic_folded,
        in_place_of=in_place_of,
    )
