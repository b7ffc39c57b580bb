"""Finishing a job: its verdict, claim, question and topics, in one transaction."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock
from grask_core.states import Angle, JobKind, JobState, Silence, Stage, Verdict
from grask_core.storage import jobs, spend, topics
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job
from grask_core.types import Candidate, Claim, Origin, Question


class Findings(NamedTuple):
    """`claim` is a new one: a follow-up or a retry already has its claim stored."""

    verdict: Verdict
    detail: str | None = None
    silence: Silence | None = None
    candidates: Sequence[Candidate] = ()
    chosen: Candidate | None = None
    claim: Claim | None = None
    excerpt: str = ""
    question: Question | None = None
    angle: Angle | None = None
    origin: Origin | None = None


def finish(db: Database, job: Job, found: Findings) -> None:
    with db.transaction():
        jobs.require_open(db, job.id)
        claim_id, question_id, discarded = job.claim_id, None, 0.0
        if found.claim:
            claim_id = _add_claim(db, job, found)
        else:
            discarded += spend.cost_of(db, job.id, Stage.SEED)
        if found.question and job.question_id:
            question_id = job.question_id
            db.update(
                "probes", question_id, unchecked=None, reasons=json.dumps(found.question.reasons)
            )
        elif found.question and claim_id is not None:
            question_id = _add_question(db, claim_id, found.question, found.angle)
        else:
            discarded += spend.cost_of(db, job.id, Stage.PROBE, Stage.VERIFY)
        _add_occurrences(db, job, found, claim_id)
        _update_session(db, job, found, discarded)
        db.update(
            "captures",
            job.id,
            state=JobState.FINISHED,
            faults=job.faults,
            verdict=found.verdict,
            detail=found.detail,
            silence=found.silence,
            seed_id=claim_id,
            probe_id=question_id,
            updated_at=clock.stamp(),
            progress=None,
            topic=None,
            waiting_for=None,
        )


def _add_claim(db: Database, job: Job, found: Findings) -> int:
    claim = found.claim
    assert claim
    return db.insert(
        "seeds",
        session_id=job.session_id,
        turn=claim.turn,
        signal=claim.signal,
        topic=claim.topic,
        quotes=json.dumps(claim.quotes),
        refs=json.dumps(claim.refs),
        decision=claim.decision,
        hypothesis=claim.hypothesis,
        # The seven days in which a claim can be retried start when its job was queued.
        created_at=job.created_at,
        excerpt=found.excerpt,
        happened_at=job.happened_at,
        **(found.origin._asdict() if found.origin else {}),
    )


def _add_question(db: Database, claim_id: int, question: Question, angle: Angle | None) -> int:
    return db.insert(
        "probes",
        id=db.next_question_id(),
        seed_id=claim_id,
        question=question.stem,
        criteria="[]",
        options=json.dumps(question.options),
        correct_idx=question.right_index,
        explanation=question.explanation,
        created_at=clock.stamp(),
        reasons=json.dumps(question.reasons) if question.reasons else None,
        follow_up=angle,
        code=json.dumps(question.code._asdict()) if question.code else None,
    )


def _add_occurrences(db: Database, job: Job, found: Findings, claim_id: int | None) -> None:
    """Candidates of one session on one topic count once, and the chosen one carries the claim."""
    for candidate in sorted(
        dict.fromkeys(found.candidates), key=lambda candidate: candidate != found.chosen
    ):
        topic_id = topics.identify(db, candidate.topic, candidate.topic_id)
        carried = claim_id if found.claim and candidate == found.chosen else None
        counted = "SELECT 1 FROM occurrences WHERE topic_id = ? AND session_id = ?"
        if carried or not db.row(counted, topic_id, job.session_id):
            topics.add_occurrence(
                db, topic_id, candidate.topic, job.session_id, job.happened_at, carried
            )


def _update_session(db: Database, job: Job, found: Findings, discarded: float) -> None:
    db.run(
        "UPDATE sessions SET discarded_usd = coalesce(discarded_usd, 0) + ? WHERE session_id = ?",
        *(discarded, job.session_id),
    )
    jobs.set_session_verdict(db, job, found.verdict)
    if job.kind is JobKind.RETRY and found.question and jobs.is_latest_of_session(db, job):
        db.run(
            """UPDATE sessions SET verdict = 'ask'
               WHERE session_id = ? AND verdict IN ('error', 'unverified')""",
            job.session_id,
        )
