"""Running one job through the stages until it finishes or must wait."""

from __future__ import annotations

import contextlib
import zlib
from typing import NamedTuple

from grask_core import limits, log
from grask_core.claude.account import Account
from grask_core.errors import FAILURES, CallFailed, StorageError
from grask_core.jobs import calls, follow_ups, known, repository, supply
from grask_core.jobs.calls import OnCall
from grask_core.privacy.exclusions import Excluded
from grask_core.questions import pipeline
from grask_core.questions.pipeline import Conclusion, silent
from grask_core.questions.work import Work, unpack
from grask_core.states import Failure, JobKind, JobState, Silence, Stage, Trigger, Verdict
from grask_core.storage import claims, jobs, outcomes, stops, topics, turns
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job, JobGone
from grask_core.types import Model


class Report(NamedTuple):
    """`conclusion` is None if the job is waiting because of `failure`, or was forgotten."""

    conclusion: Conclusion | None = None
    failure: Failure | None = None

    @property
    def gave_question(self) -> bool:
        return self.conclusion is not None and self.conclusion.verdict is Verdict.QUESTION

    @property
    def blocks_others(self) -> bool:
        return self.failure is not None and calls.blocks_others(self.failure)


def run(
    db: Database,
    job_id: int,
    account: Account,
    on_call: OnCall | None = None,
    trigger: Trigger | None = None,
) -> Report:
    """The caller has the lock on calls, and has checked that the job belongs to `account`.

    `trigger` is given when the user asks for a job that was waiting.
    """
    try:
        job = jobs.begin(db, job_id, trigger)
        report = _run(db, job, account, calls.metered(db, account, job, on_call))
    except JobGone:
        return Report()
    fate = report.conclusion.verdict if report.conclusion else JobState.DEFERRED
    cause = f" because {FAILURES[report.failure]}" if report.failure else ""
    log.write(f"session {job.session_id}: {job.kind} job: {fate}{cause}")
    return report


def _run(db: Database, job: Job, account: Account, model: Model) -> Report:
    work = _saved_work(db, job)
    if work is None:
        return _finish(db, job, Work(), _error("its saved progress is unreadable"))
    if job.attempts > limits.JOB_ATTEMPTS:
        # Even storing its findings has failed, and it must not block the queue for ever.
        return _finish(db, job, Work(), _error("its findings could not be stored"))
    if job.is_overdue:
        return _finish(db, job, work, _overdue(job))
    if job.attempts == limits.JOB_ATTEMPTS:
        return _finish(db, job, work, _given_up(work, FAILURES[Failure.INTERRUPTED]))
    try:
        conclusion = _through_the_stages(db, job, work, model, account)
    except CallFailed as failure:
        return _after_failure(db, job, work, failure.kind)
    except KeyboardInterrupt:
        with contextlib.suppress(JobGone):
            # Someone who stops `grask ask` does not expect `grask retry` to go on with it.
            if job.trigger is Trigger.ASK:
                work.claim = None
                _finish(db, job, work, silent(Silence.CANCELLED))
            else:
                jobs.defer(db, job, Failure.INTERRUPTED)
        raise
    except (StorageError, JobGone):
        raise
    except Exception as error:
        log.crash(f"session {job.session_id}: {work.stage}", error)
        conclusion = _given_up(work, f"of an unexpected {type(error).__name__}")
    if conclusion.verdict is Verdict.UNREAD:
        supply.leave_unread(db, job, work)
        return Report(conclusion)
    gave_none = (
        conclusion.verdict is not Verdict.QUESTION and conclusion.silence is not Silence.EXCLUDED
    )
    # Choosing a follow-up can run git, so it is done before the write lock is taken.
    due = follow_ups.due_for(db, job, account) if gave_none and not stops.current(db) else None
    with db.transaction():
        report = _finish(db, job, work, conclusion)
        if due and claims.load(db, due[0].id):
            follow_ups.enqueue(db, JobKind.FOLLOW_UP, *due, in_place_of=job.id)
    return report


def _through_the_stages(
    db: Database, job: Job, work: Work, model: Model, account: Account
) -> Conclusion:
    """Triage, choose, look up, write and verify. Progress is saved after each step."""
    if_nothing = Silence.NOTHING_TO_ASK
    while not (conclusion := _no_longer_wanted(db, job, work)):
        if work.stage is Stage.TRIAGE:
            if_nothing = _settle_code(db, job, work, account)
        if work.look:
            job = repository.look_up(db, job, work)
        conclusion = pipeline.step(work, model, known.for_step(db, account, job, work))
        if not conclusion and (closed_because := known.join_known_topic(db, job, work)):
            conclusion = pipeline.drop_candidate(work, silent(Silence.TOPIC_CLOSED, closed_because))
        if conclusion:
            break
        topic = known.folded_topic(db, work.candidate) if work.candidate else None
        jobs.save_progress(db, job.id, work.stage, work.packed(), topic)
    return silent(if_nothing) if conclusion.silence is Silence.NOTHING_TO_ASK else conclusion


def _no_longer_wanted(db: Database, job: Job, work: Work) -> Conclusion | None:
    """What the user has excluded, muted or answered meanwhile is checked before every call."""
    if folder := Excluded(db).containing(job.paths, job.created_at):
        if work.stage is Stage.TRIAGE:
            turns.put_back_as_excluded(db, job.id, folder)
        work.candidates, work.candidate, work.claim = [], None, None
        return silent(Silence.EXCLUDED, "its folder was excluded")
    if topics.is_muted(db, known.topic_of(db, job, work)):
        return silent(Silence.TOPIC_CLOSED, "its topic was muted")
    if reason := follow_ups.why_unwanted(db, job):
        return silent(Silence.TOPIC_CLOSED, reason)
    # A job can wait for days between two calls, and the inbox can fill meanwhile.
    is_from_code = work.candidate and not work.candidate.signal.is_from_words
    is_on_code = job.code_was_delayed or is_from_code
    is_limited = is_on_code and not job.is_asked_for and work.stage is not Stage.VERIFY
    return Conclusion(Verdict.UNREAD) if is_limited and not supply.has_room(db) else None


def _settle_code(db: Database, job: Job, work: Work, account: Account) -> Silence:
    """Decide which code triage sees. Returns how the job ends if triage then finds nothing."""
    repository.drop_lines_asked_about(db, work)
    had_code = bool(work.material and work.material.code)
    if not (job.is_asked_for or job.code_was_delayed):
        is_full = not supply.has_room(db)
        if is_full or (had_code and follow_ups.due_for(db, job, account)):
            supply.set_code_aside(db, job, work, is_full)
            return Silence.CODE_SET_ASIDE if had_code else Silence.NOTHING_TO_ASK
    if job.code_was_delayed or job.waiting_for:
        repository.read_again(db, job, work)
    is_gone = had_code and not (work.material and work.material.code)
    return Silence.CODE_GONE if is_gone else Silence.NOTHING_TO_ASK


def _after_failure(db: Database, job: Job, work: Work, failure: Failure) -> Report:
    job = job._replace(
        attempts=job.attempts + (failure not in calls.USE_NO_ATTEMPT),
        faults=job.faults + (failure in calls.OWN_FAULTS),
    )
    if (
        failure in calls.FINAL
        or job.attempts >= limits.JOB_ATTEMPTS
        or job.faults >= limits.BAD_REPLY_ATTEMPTS
    ):
        report = _finish(db, job, work, _given_up(work, FAILURES[failure]))
        return report._replace(failure=failure)
    jobs.defer(db, job, failure)
    return Report(failure=failure)


def _finish(db: Database, job: Job, work: Work, conclusion: Conclusion) -> Report:
    findings = outcomes.Findings(
        *conclusion,
        candidates=work.candidates,
        chosen=work.candidate,
        claim=work.claim if job.claim_id is None else None,
        excerpt=work.excerpt.as_json(),
        question=work.question if conclusion.verdict is Verdict.QUESTION else None,
        angle=work.angle,
        origin=work.origin,
    )
    outcomes.finish(db, job, findings)
    return Report(conclusion)


def close_overdue(db: Database) -> None:
    """End what has waited out its seven days, which also erases its copy of the session."""
    with db.transaction():
        for job in (*jobs.unfinished(db), *jobs.unread(db)):
            if job.is_overdue:
                _finish(db, job, _saved_work(db, job) or Work(), _overdue(job))


def cancel(db: Database, job: Job) -> None:
    """End a job, and keep nothing of what it found."""
    with contextlib.suppress(JobGone):
        _finish(db, job, Work(), silent(Silence.CANCELLED))


def _saved_work(db: Database, job: Job) -> Work | None:
    try:
        return unpack(jobs.progress_of(db, job.id))
    except (zlib.error, ValueError, TypeError, KeyError):
        return None


def _overdue(job: Job) -> Conclusion:
    if job.code_was_delayed and not job.waiting_for:
        return silent(Silence.NO_ROOM)
    cause = FAILURES[job.waiting_for or Failure.INTERRUPTED]
    return _error(f"still waiting after {limits.QUESTION_DAYS} days because {cause}")


def _given_up(work: Work, cause: str) -> Conclusion:
    """A question that was written and could not be checked is dropped too."""
    return _error(f"gave up at {work.stage} because {cause}")


def _error(detail: str) -> Conclusion:
    return Conclusion(Verdict.ERROR, detail)
