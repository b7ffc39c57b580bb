"""Running one capture through the stages until it finishes or must wait, saving after each step."""

from __future__ import annotations

import contextlib
import re
import zlib
from typing import Callable, NamedTuple

from grask_core import limits, log
from grask_core.capture import follow_ups
from grask_core.capture.memory import StoredMemory
from grask_core.claude.call import Claude
from grask_core.claude.route import Route
from grask_core.errors import FAILURES, CallFailed, StorageError
from grask_core.stages.pipeline import Conclusion, Pipeline, silent
from grask_core.stages.work import Work, unpack
from grask_core.states import CaptureState, Failure, Silence, Stage, Verdict
from grask_core.storage import captures, holds, outcomes, spend, topics, turns
from grask_core.storage.captures import Capture, CaptureGone
from grask_core.storage.database import Database
from grask_core.storage.exclusions import Excluded
from grask_core.types import Model, Reply, Request

# These use up no attempt: the capture waits for a new day, or for something that the user does.
_FREE_OF_ATTEMPTS = (Failure.BUDGET, Failure.HELD, Failure.OTHER_ACCOUNT, Failure.OLD_CLI)
# The same request would be billed, and would fail, again.
_FINAL = (Failure.REFUSED, Failure.TOO_COSTLY, Failure.TOO_LONG)
# Here the request or its reply is at fault, which says nothing of how another will fare.
_OWN_FAULTS = (*_FINAL, Failure.BAD_REPLY)
_LIMIT_PASSED = re.compile(r"over [\d,]{1,12} (?:bytes of output|levels deep)$")

OnCall = Callable[[Stage], None]


class Report(NamedTuple):
    """`conclusion` is None if the capture is waiting because of `failure`, or was forgotten."""

    conclusion: Conclusion | None = None
    failure: Failure | None = None

    @property
    def gave_question(self) -> bool:
        return self.conclusion is not None and self.conclusion.verdict is Verdict.ASK

    @property
    def blocks_others(self) -> bool:
        return self.failure is not None and blocks_others(self.failure)


def blocks_others(failure: Failure) -> bool:
    """Whether the next capture would meet the same failure."""
    return failure not in _OWN_FAULTS


def run(db: Database, capture_id: int, route: Route, on_call: OnCall | None = None) -> Report:
    """The caller holds the lock on calls, and has checked that the capture belongs on `route`."""
    try:
        capture = captures.begin(db, capture_id)
        report = _run(db, capture, route, metered(db, route, capture_id, on_call))
    except CaptureGone:
        return Report()
    fate = report.conclusion.verdict if report.conclusion else CaptureState.DEFERRED
    cause = f" because {FAILURES[report.failure]}" if report.failure else ""
    log.note(f"session {capture.session_id}: {capture.kind} capture: {fate}{cause}")
    return report


def _run(db: Database, capture: Capture, route: Route, model: Model) -> Report:
    work = _saved_work(db, capture)
    if work is None:
        return _finish(db, capture, Work(), _error("its saved progress is unreadable"))
    if capture.attempts > limits.PASSING_FAILURE_ATTEMPTS:
        # Even storing its findings has failed, and it must not block the queue for ever.
        return _finish(db, capture, Work(), _error("its findings could not be stored"))
    if capture.is_overdue:
        return _finish(db, capture, work, _overdue(capture))
    if capture.attempts == limits.PASSING_FAILURE_ATTEMPTS:
        return _finish(db, capture, work, _given_up(work, FAILURES[Failure.INTERRUPTED]))
    try:
        while (conclusion := _step(db, capture, work, model, route)) is None:
            pass
    except CallFailed as failure:
        return _after_failure(db, capture, work, failure.kind)
    except KeyboardInterrupt:
        with contextlib.suppress(CaptureGone):
            captures.defer(db, capture, Failure.INTERRUPTED)
        raise
    except (StorageError, CaptureGone):
        raise
    except Exception as error:
        log.crash(f"session {capture.session_id}: {work.stage}", error)
        conclusion = _given_up(work, f"of an unexpected {type(error).__name__}")
    with db.transaction():
        report = _finish(db, capture, work, conclusion)
        if not report.gave_question and conclusion.silence is not Silence.EXCLUDED:
            follow_ups.queue_in_place_of(db, capture, route)
    return report


def _step(
    db: Database, capture: Capture, work: Work, model: Model, route: Route
) -> Conclusion | None:
    """What the user has excluded, muted or answered meanwhile is checked before every call."""
    memory = StoredMemory(db, route, capture)
    if folder := Excluded(db).holding(capture.paths):
        if work.stage is Stage.TRIAGE:
            turns.put_back_as_excluded(db, capture.id, folder)
        work.moments, work.moment, work.seed = [], None, None
        return silent(Silence.EXCLUDED, "its folder was excluded")
    if topics.is_muted(db, memory.topic_of(work)):
        return silent(Silence.TOPIC_CLOSED, "its topic was muted")
    if reason := follow_ups.why_unwanted(db, capture):
        return silent(Silence.TOPIC_CLOSED, reason)
    was_unread = work.stage is Stage.TRIAGE
    conclusion = Pipeline(model, memory).step(work)
    if conclusion is None:
        topic = memory.topic_key(work.moment) if work.moment else None
        with db.transaction():
            captures.save_progress(db, capture.id, work.stage, work.packed(), topic)
            if was_unread and not work.code_was_read:
                turns.release_edits(db, capture.id)
    return conclusion


def metered(
    db: Database, route: Route, capture_id: int | None, on_call: OnCall | None = None
) -> Model:
    """`claude`, behind the holds and the budget, with each call entered in the ledger."""
    claude = Claude(route)

    def call(request: Request) -> Reply:
        with db.transaction():
            if capture_id is not None:
                captures.require_open(db, capture_id)
            if holds.current(db):
                raise CallFailed(Failure.HELD)
            left = spend.daily_cap(db) - spend.spent_today(db)
            if left <= 0:
                raise CallFailed(Failure.BUDGET)
            call_id = spend.reserve(db, capture_id, request.stage)
        if on_call:
            on_call(request.stage)
        try:
            reply = claude(request._replace(most_usd=left))
        except CallFailed as failure:
            spend.settle(db, call_id, failure.cost_usd, failure.duration_ms, failure.kind)
            # The detail can quote the reply, so only a limit that was passed is taken from it.
            limit = "".join(f" ({found})" for found in _LIMIT_PASSED.findall(failure.detail))
            log.note(f"a {request.stage} call failed: {FAILURES[failure.kind]}{limit}")
            raise
        spend.settle(db, call_id, reply.cost_usd, reply.duration_ms, None)
        return reply

    return call


def _after_failure(db: Database, capture: Capture, work: Work, failure: Failure) -> Report:
    capture = capture._replace(
        attempts=capture.attempts + (failure not in _FREE_OF_ATTEMPTS),
        faults=capture.faults + (failure in _OWN_FAULTS),
    )
    if (
        failure in _FINAL
        or capture.attempts >= limits.PASSING_FAILURE_ATTEMPTS
        or capture.faults >= limits.OTHER_FAILURE_ATTEMPTS
    ):
        report = _finish(db, capture, work, _given_up(work, FAILURES[failure]))
        return report._replace(failure=failure)
    captures.defer(db, capture, failure)
    return Report(failure=failure)


def _finish(db: Database, capture: Capture, work: Work, conclusion: Conclusion) -> Report:
    findings = outcomes.Findings(
        *conclusion,
        rejections=work.rejections,
        moments=work.moments,
        chosen=work.moment,
        seed=work.seed if capture.seed_id is None else None,
        excerpt=work.excerpt.as_json(),
        probe=work.probe if conclusion.verdict is Verdict.ASK else None,
        angle=work.angle,
    )
    outcomes.finish(db, capture, findings)
    return Report(conclusion)


def close_overdue(db: Database) -> None:
    """End what has waited out its seven days, which also erases its copy of the session."""
    with db.transaction():
        for capture in captures.unfinished(db):
            if capture.is_overdue:
                _finish(db, capture, _saved_work(db, capture) or Work(), _overdue(capture))


def _saved_work(db: Database, capture: Capture) -> Work | None:
    try:
        return unpack(captures.progress_of(db, capture.id))
    except (zlib.error, ValueError, TypeError, KeyError):
        return None


def _overdue(capture: Capture) -> Conclusion:
    cause = FAILURES[capture.waiting_for or Failure.INTERRUPTED]
    return _error(f"still waiting after {limits.QUESTION_DAYS} days because {cause}")


def _given_up(work: Work, cause: str) -> Conclusion:
    """A question that was written and could not be checked is dropped too."""
    return _error(f"gave up at {work.stage} because {cause}")


def _error(detail: str) -> Conclusion:
    return Conclusion(Verdict.ERROR, detail)
