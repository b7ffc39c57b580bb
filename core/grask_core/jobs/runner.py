"""Running one capture through the stages until it finishes or must wait, saving after each step."""

from __future__ import annotations

import contextlib
import zlib
from typing import NamedTuple

from grask_core import limits, log
from grask_core.claude.account import Account
from grask_core.errors import FAILURES, CallFailed, StorageError
from grask_core.jobs import calls, follow_ups
from grask_core.jobs.calls import OnCall
from grask_core.jobs.memory import StoredMemory
from grask_core.privacy.exclusions import Excluded
from grask_core.questions.pipeline import Conclusion, Pipeline, silent
from grask_core.questions.work import Work, unpack
from grask_core.states import Failure, JobState, Silence, Stage, Verdict
from grask_core.storage import jobs, outcomes, topics, turns
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job, JobGone
from grask_core.types import Model


class Report(NamedTuple):
    """`conclusion` is None if the capture is waiting because of `failure`, or was forgotten."""

    conclusion: Conclusion | None = None
    failure: Failure | None = None

    @property
    def gave_question(self) -> bool:
        return self.conclusion is not None and self.conclusion.verdict is Verdict.ASK

    @property
    def blocks_others(self) -> bool:
        return self.failure is not None and calls.blocks_others(self.failure)


def run(db: Database, job_id: int, account: Account, on_call: OnCall | None = None) -> Report:
    """The caller holds the lock on calls, and has checked that the capture belongs on `route`."""
    try:
        job = jobs.begin(db, job_id)
        report = _run(db, job, account, calls.metered(db, account, job, on_call))
    except JobGone:
        return Report()
    fate = report.conclusion.verdict if report.conclusion else JobState.DEFERRED
    cause = f" because {FAILURES[report.failure]}" if report.failure else ""
    log.write(f"session {job.session_id}: {job.kind} capture: {fate}{cause}")
    return report


def _run(db: Database, job: Job, account: Account, model: Model) -> Report:
    work = _saved_work(db, job)
    if work is None:
        return _finish(db, job, Work(), _error("its saved progress is unreadable"))
    if job.attempts > limits.PASSING_FAILURE_ATTEMPTS:
        # Even storing its findings has failed, and it must not block the queue for ever.
        return _finish(db, job, Work(), _error("its findings could not be stored"))
    if job.is_overdue:
        return _finish(db, job, work, _overdue(job))
    if job.attempts == limits.PASSING_FAILURE_ATTEMPTS:
        return _finish(db, job, work, _given_up(work, FAILURES[Failure.INTERRUPTED]))
    try:
        while (conclusion := _step(db, job, work, model, account)) is None:
            pass
    except CallFailed as failure:
        return _after_failure(db, job, work, failure.kind)
    except KeyboardInterrupt:
        with contextlib.suppress(JobGone):
            jobs.defer(db, job, Failure.INTERRUPTED)
        raise
    except (StorageError, JobGone):
        raise
    except Exception as error:
        log.crash(f"session {job.session_id}: {work.stage}", error)
        conclusion = _given_up(work, f"of an unexpected {type(error).__name__}")
    with db.transaction():
        report = _finish(db, job, work, conclusion)
        if not report.gave_question and conclusion.silence is not Silence.EXCLUDED:
            follow_ups.queue_in_place_of(db, job, account)
    return report


def _step(db: Database, job: Job, work: Work, model: Model, account: Account) -> Conclusion | None:
    """What the user has excluded, muted or answered meanwhile is checked before every call."""
    memory = StoredMemory(db, account, job)
    if folder := Excluded(db).containing(job.paths):
        if work.stage is Stage.TRIAGE:
            turns.put_back_as_excluded(db, job.id, folder)
        work.candidates, work.candidate, work.claim = [], None, None
        return silent(Silence.EXCLUDED, "its folder was excluded")
    if topics.is_muted(db, memory.topic_of(work)):
        return silent(Silence.TOPIC_CLOSED, "its topic was muted")
    if reason := follow_ups.why_unwanted(db, job):
        return silent(Silence.TOPIC_CLOSED, reason)
    was_unread = work.stage is Stage.TRIAGE
    conclusion = Pipeline(model, memory).step(work)
    if conclusion is None:
        topic = memory.topic_key(work.candidate) if work.candidate else None
        with db.transaction():
            jobs.save_progress(db, job.id, work.stage, work.packed(), topic)
            if was_unread and not work.code_was_read:
                turns.release_edits(db, job.id)
    return conclusion


def _after_failure(db: Database, job: Job, work: Work, failure: Failure) -> Report:
    job = job._replace(
        attempts=job.attempts + (failure not in calls.FREE_OF_ATTEMPTS),
        faults=job.faults + (failure in calls.OWN_FAULTS),
    )
    if (
        failure in calls.FINAL
        or job.attempts >= limits.PASSING_FAILURE_ATTEMPTS
        or job.faults >= limits.OTHER_FAILURE_ATTEMPTS
    ):
        report = _finish(db, job, work, _given_up(work, FAILURES[failure]))
        return report._replace(failure=failure)
    jobs.defer(db, job, failure)
    return Report(failure=failure)


def _finish(db: Database, job: Job, work: Work, conclusion: Conclusion) -> Report:
    findings = outcomes.Findings(
        *conclusion,
        rejections=work.rejections,
        candidates=work.candidates,
        chosen=work.candidate,
        claim=work.claim if job.claim_id is None else None,
        excerpt=work.excerpt.as_json(),
        question=work.question if conclusion.verdict is Verdict.ASK else None,
        angle=work.angle,
    )
    outcomes.finish(db, job, findings)
    return Report(conclusion)


def close_overdue(db: Database) -> None:
    """End what has waited out its seven days, which also erases its copy of the session."""
    with db.transaction():
        for job in jobs.unfinished(db):
            if job.is_overdue:
                _finish(db, job, _saved_work(db, job) or Work(), _overdue(job))


def _saved_work(db: Database, job: Job) -> Work | None:
    try:
        return unpack(jobs.progress_of(db, job.id))
    except (zlib.error, ValueError, TypeError, KeyError):
        return None


def _overdue(job: Job) -> Conclusion:
    cause = FAILURES[job.waiting_for or Failure.INTERRUPTED]
    return _error(f"still waiting after {limits.QUESTION_DAYS} days because {cause}")


def _given_up(work: Work, cause: str) -> Conclusion:
    """A question that was written and could not be checked is dropped too."""
    return _error(f"gave up at {work.stage} because {cause}")


def _error(detail: str) -> Conclusion:
    return Conclusion(Verdict.ERROR, detail)
