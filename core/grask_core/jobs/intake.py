"""Whether a session is read now and, if it is, queueing what is new in it. This costs nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock, limits, log
from grask_core.privacy import account_rules, permission
from grask_core.privacy.masking.secrets import mask
from grask_core.privacy.permission import Permitted
from grask_core.questions import material
from grask_core.questions.material import Material
from grask_core.questions.work import Work
from grask_core.session.reader import Transcript
from grask_core.states import JobKind, Skip, Stage, StopReason, Trigger, Verdict
from grask_core.storage import jobs, last_seen, stops
from grask_core.storage.database import Database
from grask_core.storage.events import SeenAccount
from grask_core.text import well_formed

# Each reads as the end of "It was not read because ...".
SKIPS = {
    Skip.PAUSED: "grask was paused",
    Skip.EXCLUDED: "it ran in, or used files from, an excluded folder",
    Skip.EMPTY: "no person typed or edited in it",
    Skip.NOTHING_NEW: "it has no new turns or edits",
    Skip.BACKING_OFF: "grask is backing off",
    Skip.ASKED_TODAY: "it has given a question today",
    Skip.OTHER_ACCOUNT: "it used another Claude account or provider",
}


class JobRequest(NamedTuple):
    """An occasion to read a session. `at` is when it ended or went idle, or was asked for.

    `route` is the one that a hook saw. `headless` is `claude -p`.
    """

    trigger: Trigger
    path: str
    at: str
    cwd: str | None = None
    account: SeenAccount | None = None
    headless: bool = False

    @property
    def is_from_a_hook(self) -> bool:
        return self.trigger in (Trigger.ENDED, Trigger.IDLE)

    @property
    def is_over(self) -> bool:
        return self.trigger in (Trigger.ENDED, Trigger.CATCH_UP)


class Decision(NamedTuple):
    """The session is read unless `skip` says why not. `capture_id` is set once it is queued."""

    skip: Skip | None
    permitted: Permitted
    job_id: int | None = None

    @property
    def why_not(self) -> str:
        return self.permitted.doubt or (SKIPS[self.skip] if self.skip else "")


def decide(
    db: Database, transcript: Transcript, request: JobRequest, also_excluded: Sequence[str] = ()
) -> Decision:
    """Every reason not to read a session now. It marks nothing as read."""
    live = request.trigger is not Trigger.CATCH_UP
    permitted = permission.screen(db, transcript, request.at, request.cwd, live, also_excluded)
    if request.headless and permitted.skip in (None, Skip.NOTHING_NEW):
        return Decision(Skip.EMPTY, permitted)
    if permitted.skip:
        return Decision(permitted.skip, permitted)
    if not request.is_from_a_hook:
        account = account_rules.for_command(db, transcript.session_id, request.path, transcript.cwd)
        return Decision(None if account else Skip.OTHER_ACCOUNT, permitted)
    # A pause that began after the session ended only delays its calls.
    if (stop := stops.current(db)) and stop.reason != StopReason.PAUSED:
        return Decision(Skip.BACKING_OFF, permitted)
    if request.trigger is Trigger.IDLE and next_idle_job(db, transcript.session_id):
        return Decision(Skip.ASKED_TODAY, permitted)
    return Decision(None, permitted)


def next_idle_job(db: Database, session_id: str) -> str | None:
    """When idling may next give the session a question, if that is still to come."""
    last = jobs.last_idle_question(db, session_id)
    allowed = last and clock.later(last, limits.IDLE_QUESTION_DAYS)
    return allowed if allowed and allowed > clock.stamp() else None


def take_in(db: Database, transcript: Transcript, request: JobRequest) -> Decision:
    """Act on the decision: queue a capture, or record why there is none."""
    for reason, lines in transcript.skipped.items():
        log.write(f"session {transcript.session_id}: lines skipped, {reason}: {lines}")
    while True:
        revision = db.revision()
        decision = decide(db, transcript, request)
        work = None if decision.skip else Work(material=gather(transcript, decision.permitted))
        with db.transaction():
            # Gathering took time and no lock, so a second hook may have claimed these turns since.
            if db.revision() != revision and decide(db, transcript, request) != decision:
                continue
            # A session that was only opened again has sent nothing by its new route.
            is_unmoved = decision.skip is Skip.NOTHING_NEW
            earlier = last_seen.account_of(db, transcript.session_id) if is_unmoved else None
            last_seen.record(db, transcript.session_id, earlier or request.account)
            if work is None:
                _record_skip(db, transcript, request, decision)
                return decision
            return decision._replace(job_id=_enqueue(db, transcript, request, decision, work))


def gather(transcript: Transcript, permitted: Permitted) -> Material:
    return material.gather(
        transcript,
        permitted.new_turns,
        permitted.new_edits,
        permitted.withheld_turns,
        permitted.withheld_edits,
        permitted.paused_at,
    )


def _enqueue(
    db: Database, transcript: Transcript, request: JobRequest, decision: Decision, work: Work
) -> int:
    permitted = decision.permitted
    _mark(db, transcript, request, Verdict.CAPTURING)
    job_id = jobs.enqueue(
        db,
        session_id=transcript.session_id,
        kind=JobKind.SESSION,
        trigger=request.trigger,
        stage=Stage.TRIAGE,
        progress=work.packed(),
        paths=permitted.paths,
        happened_at=request.at,
        context_from=permitted.context_from,
    )
    permission.assign(db, transcript, permitted, job_id)
    return job_id


def _record_skip(
    db: Database, transcript: Transcript, request: JobRequest, decision: Decision
) -> None:
    skip, permitted, _ = decision
    # Backing off, the daily limit and another account are passing reasons, and leave no mark.
    if skip is permitted.skip:
        permission.record_skip(db, transcript, permitted, ended=request.is_over)
    # A session with nothing to read gets a row too: it shows that the hook works.
    if (
        skip in (Skip.EMPTY, Skip.NOTHING_NEW)
        and request.is_from_a_hook
        and not permitted.withheld_turns
        and not jobs.has_session(db, transcript.session_id)
        and not db.controls.forgotten_at([transcript.session_id])
    ):
        _mark(db, transcript, request, Verdict.SILENT)


def _mark(db: Database, transcript: Transcript, request: JobRequest, verdict: Verdict) -> None:
    cwd = transcript.cwd or (request.cwd and well_formed(request.cwd))
    branch = transcript.git_branch and mask(transcript.git_branch)
    jobs.record_session(db, transcript.session_id, well_formed(request.path), cwd, branch, verdict)
