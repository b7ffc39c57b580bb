"""Running one claimed capture until it finishes or is deferred, saving after every step."""

from __future__ import annotations

import contextlib
import zlib
from typing import NamedTuple

from grask_core import limits, log
from grask_core.capture import second_look
from grask_core.capture.exclusion import Excluded
from grask_core.capture.memory import StoredMemory
from grask_core.capture.metering import metered
from grask_core.errors import FAILURES, CallFailed, StorageError
from grask_core.stages.pipeline import NO_CALL_MADE, Outcome, Pipeline, give_up
from grask_core.stages.work import Work, unpack
from grask_core.storage import captures, outcomes, topics, turns
from grask_core.storage.captures import Capture, CaptureGone
from grask_core.storage.database import Database
from grask_core.types import Model

# Failures of one request, which say nothing about how the next will fare.
OWN_FAILURES = ("bad_reply", "too_long")
_EXCLUDED = Outcome("silent", "its folder was excluded")


class Report(NamedTuple):
    """`verdict` is a session's, or deferred, excluded or forgotten. `failure` is in FAILURES."""

    verdict: str
    failure: str | None = None


def run(db: Database, capture: Capture, model: Model) -> Report:
    try:
        report = _run(db, capture, model)
    except CaptureGone:
        return Report("forgotten")
    cause = f" because {FAILURES[report.failure]}" if report.failure else ""
    log.note(f"session {capture.session_id}: {capture.kind} capture: {report.verdict}{cause}")
    return report


def close_overdue(db: Database) -> None:
    """End what has waited out its seven days, which also erases its copy of the session."""
    with db.transaction():
        for capture in captures.unfinished(db):
            if capture.state != "running" and captures.is_overdue(capture):
                _finish(db, capture, _saved_work(db, capture) or Work(), _overdue(capture))


def _overdue(capture: Capture) -> Outcome:
    cause = FAILURES.get(capture.waiting_for or "", FAILURES["interrupted"])
    return Outcome("error", f"still waiting after {limits.QUESTION_DAYS} days because {cause}")


def _run(db: Database, capture: Capture, model: Model) -> Report:
    work = _saved_work(db, capture)
    if work is None:
        return _finish(db, capture, Work(), Outcome("error", "its saved progress is unreadable"))
    if capture.attempts > limits.PASSING_FAILURE_ATTEMPTS:
        # Even storing its findings has failed, and it must not block the queue for ever.
        return _finish(db, capture, Work(), Outcome("error", "its findings could not be stored"))
    if captures.is_overdue(capture):
        return _finish(db, capture, work, _overdue(capture))
    if capture.attempts == limits.PASSING_FAILURE_ATTEMPTS:
        return _finish(db, capture, work, give_up(work, FAILURES["interrupted"]))
    try:
        while (outcome := _step(db, capture, work, metered(db, model, capture.id))) is None:
            pass
    except CallFailed as failure:
        return _defer(db, capture, work, failure)
    except KeyboardInterrupt:
        with contextlib.suppress(CaptureGone):
            captures.defer(db, capture, "interrupted")
        raise
    except (StorageError, CaptureGone):
        raise
    except Exception as error:
        log.crash(f"session {capture.session_id}: {work.stage}", error)
        outcome = give_up(work, f"of an unexpected {type(error).__name__}")
    with db.transaction():
        report = _finish(db, capture, work, outcome)
        if work.offers_slot and outcome.verdict != "ask":
            second_look.queue_follow_up(db)
        captures.answer_for_queue(db)
    return report


def _step(db: Database, capture: Capture, work: Work, model: Model) -> Outcome | None:
    memory = StoredMemory(db, capture.happened_at, capture.seed_id)
    if folder := Excluded(db).holding(capture.paths):
        if work.stage == "triage":
            turns.put_back_as_excluded(db, capture.id, folder)
        work.moments, work.moment, work.seed, work.offers_slot = [], None, None, False
        return _EXCLUDED
    if topics.is_muted(db, memory.topic_of(work)):
        return Outcome("silent", "its topic was muted")
    if reason := second_look.why_unwanted(db, capture):
        return Outcome("silent", reason)

    def advance() -> Outcome | None:
        is_seeding = work.stage == "seed"
        outcome = Pipeline(model, memory).step(work)
        if outcome is None and is_seeding:
            outcome = _join_topic_of_heading(db, memory, work)
        if outcome is None:
            topic = memory.topic_key(work.moment) if work.moment else None
            captures.save_progress(db, capture.id, work.stage, work.packed(), topic)
        return outcome

    if work.stage != "select":
        return advance()
    # Selection calls no model. Under the write lock, two workers cannot choose the same topic.
    with db.transaction():
        return advance()


def _join_topic_of_heading(db: Database, memory: StoredMemory, work: Work) -> Outcome | None:
    """Stage 2 can give a topic that triage took for new the very name of a known one."""
    assert work.moment and work.seed
    topic_id = None if memory.topic_of(work) else topics.identify(db, work.seed.topic)
    if topic_id is None:
        return None
    joined = work.moment._replace(topic_id=topic_id)
    work.moments = [joined if moment == work.moment else moment for moment in work.moments]
    work.moment = joined
    if reason := memory.topic_state(joined).gives_way:
        work.seed = None
        return Outcome("silent", reason)
    return None


def _defer(db: Database, capture: Capture, work: Work, failure: CallFailed) -> Report:
    capture = capture._replace(
        attempts=capture.attempts + (failure.kind not in NO_CALL_MADE),
        faults=capture.faults + (failure.kind in OWN_FAILURES),
    )
    if (
        capture.attempts >= limits.PASSING_FAILURE_ATTEMPTS
        or capture.faults >= limits.OTHER_FAILURE_ATTEMPTS
    ):
        outcome = give_up(work, FAILURES[failure.kind])
        return _finish(db, capture, work, outcome)._replace(failure=failure.kind)
    with db.transaction():
        captures.defer(db, capture, failure.kind)
        captures.answer_for_queue(db)
    return Report("deferred", failure.kind)


def _finish(db: Database, capture: Capture, work: Work, outcome: Outcome) -> Report:
    findings = outcomes.Findings(
        verdict=outcome.verdict,
        detail=outcome.detail,
        rejections=work.rejections,
        moments=work.moments,
        chosen=work.moment,
        seed=work.seed if capture.seed_id is None else None,
        excerpt=work.excerpt,
        probe=work.probe if outcome.verdict == "ask" else None,
        angle=work.angle,
    )
    outcomes.finish(db, capture, findings)
    return Report("excluded" if outcome is _EXCLUDED else outcome.verdict)


def _saved_work(db: Database, capture: Capture) -> Work | None:
    try:
        return unpack(captures.progress_of(db, capture.id))
    except (zlib.error, ValueError, TypeError, KeyError):
        return None
