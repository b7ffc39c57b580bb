"""Whether a session is read now and, if it is, queueing what is new in it. This costs nothing."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock, limits, log
from grask_core.change import shipped
from grask_core.change.hunks import NO_CHANGE, Change
from grask_core.change.reader import Rules
from grask_core.claude.settings import session_denied
from grask_core.jobs import repository
from grask_core.privacy import account_rules, exclusions, permission
from grask_core.privacy.exclusions import Excluded
from grask_core.privacy.masking.secrets import mask
from grask_core.privacy.permission import Permitted
from grask_core.questions import material
from grask_core.questions.work import Work
from grask_core.session.reader import Transcript
from grask_core.states import JobKind, Skip, Stage, StopReason, Trigger, Verdict
from grask_core.storage import events, jobs, last_seen, settings, stops, turns
from grask_core.storage.connection import batches
from grask_core.storage.controls import LAST_FORGET
from grask_core.storage.database import Database
from grask_core.storage.events import SeenAccount
from grask_core.text import well_formed

# Each reads as the end of "It was not read because ...".
SKIPS = {
    Skip.PAUSED: "grask was paused",
    Skip.EXCLUDED: "it ran in, or used files from, an excluded folder",
    Skip.EMPTY: "no person typed or edited in it",
    Skip.NOTHING_NEW: "it has no new turns or code",
    Skip.BACKING_OFF: "grask is backing off",
    Skip.ASKED_TODAY: "it has given a question today",
    Skip.OTHER_ACCOUNT: "it used another Claude account or provider",
}
_DELETED = "No code was read, because the project's folder was deleted or cannot be found."
_FROM_AN_APP = (
    "it ran through the SDK, which does not say whether a person typed; "
    "`grask capture --now --go` reads its code"
)


class JobRequest(NamedTuple):
    """An occasion to read a session. `at` is when it ended or went idle, or was asked for.

    `account`, `main_checkout` and `denied` are those that a hook saw. `headless` is `claude -p`.
    """

    trigger: Trigger
    path: str
    at: str
    cwd: str | None = None
    account: SeenAccount | None = None
    headless: bool = False
    main_checkout: str | None = None
    denied: Sequence[str] = ()

    @property
    def is_from_a_hook(self) -> bool:
        return self.trigger in (Trigger.ENDED, Trigger.IDLE)

    @property
    def is_over(self) -> bool:
        return self.trigger in (Trigger.ENDED, Trigger.CATCH_UP)


class Decision(NamedTuple):
    """The session is read unless `skip` says why not. `why_not` says it in words."""

    skip: Skip | None
    permitted: Permitted
    change: Change = NO_CHANGE
    why_not: str = ""


def decide(
    db: Database, transcript: Transcript, request: JobRequest, also_excluded: Sequence[str] = ()
) -> Decision:
    """Check every reason not to read the session now, then read its code. Nothing is recorded."""
    permitted = check_permission(db, transcript, request, also_excluded)
    if skip := _reason_to_skip(db, transcript, request, permitted):
        return Decision(skip, permitted, why_not=why_not(db, transcript, skip, permitted))
    change = read_code(db, transcript, permitted, request)
    if permitted.new_turns or change.hunks:
        return Decision(None, permitted, change)
    # Edits that left no code stay unread, since the code may come back, as from a stash.
    skip = Skip.NOTHING_NEW if transcript.turns or transcript.touched else Skip.EMPTY
    return Decision(skip, permitted, change, SKIPS[skip])


def check_permission(
    db: Database, transcript: Transcript, request: JobRequest, also_excluded: Sequence[str] = ()
) -> Permitted:
    if request.trigger is Trigger.NOW and transcript.is_from_an_app:
        # Such a transcript looks like a script's, but a person has just asked for it to be read.
        transcript.is_scripted = False
    live = request.trigger is not Trigger.CATCH_UP
    return permission.screen(db, transcript, request.at, request.cwd, live, also_excluded)


def read_code(
    db: Database, transcript: Transcript, permitted: Permitted, request: JobRequest
) -> Change:
    excluded, denied = Excluded(db), _denied(transcript, request)
    rules = Rules(transcript.cwd or os.sep, excluded.containing, denied, excluded.moves.now)
    edits = permitted.new_edits, permitted.withheld_edits
    change = shipped.shipped_by(transcript, *edits, rules, request.main_checkout)
    # Without the folder, nothing says which of the recorded edits were ignored, denied or undone.
    if change.origin is None and any(map(excluded.moves.has_left, transcript.folders)):
        return Change(left_out=(_DELETED,))
    return change


def _denied(transcript: Transcript, request: JobRequest) -> list[str]:
    """The deny rules of the session's command line, as a hook or this process saw them."""
    event = events.of_open_session(transcript.session_id)
    return sorted({*request.denied, *(event.denied if event else ()), *session_denied()})


def why_not(db: Database, transcript: Transcript, skip: Skip, permitted: Permitted) -> str:
    if permitted.excluded_folder:
        return exclusions.cause(db, permitted.excluded_folder)
    if skip is Skip.EMPTY and transcript.is_scripted:
        return _FROM_AN_APP if transcript.is_from_an_app else "a script ran it"
    return permitted.doubt or SKIPS[skip]


def _reason_to_skip(
    db: Database, transcript: Transcript, request: JobRequest, permitted: Permitted
) -> Skip | None:
    if request.headless and permitted.skip in (None, Skip.NOTHING_NEW):
        return Skip.EMPTY
    session = transcript.session_id, request.path, transcript.cwd
    # Inside Claude Code, a command must not print another account's session.
    is_printed = not request.is_from_a_hook and permitted.skip in (None, Skip.NOTHING_NEW)
    if is_printed and account_rules.is_hidden(db, *session):
        return Skip.OTHER_ACCOUNT
    if permitted.skip:
        return permitted.skip
    if not request.is_from_a_hook:
        return None if account_rules.for_command(db, *session) else Skip.OTHER_ACCOUNT
    # A pause that began after the session ended only delays its calls.
    if (stop := stops.current(db)) and stop.reason != StopReason.PAUSED:
        return Skip.BACKING_OFF
    if request.trigger is Trigger.IDLE and next_idle_job(db, transcript.session_id):
        return Skip.ASKED_TODAY
    return None


def next_idle_job(db: Database, session_id: str) -> str | None:
    """When idling may next give the session a question, if that is still to come."""
    last = jobs.last_idle_question(db, session_id)
    allowed = last and clock.later(last, limits.IDLE_QUESTION_DAYS)
    return allowed if allowed and allowed > clock.stamp() else None


def take_in(db: Database, transcript: Transcript, request: JobRequest) -> Decision:
    """Act on the decision: queue a job, or record why there is none."""
    for reason, lines in transcript.skipped.items():
        log.write(f"session {transcript.session_id}: lines skipped, {reason}: {lines}")
    while True:
        before = _snapshot(db, transcript)
        decision = decide(db, transcript, request)
        work = None if decision.skip else work_from(transcript, request, decision)
        with db.transaction():
            # Deciding took time and no lock, so a second hook may have taken these turns since.
            if _snapshot(db, transcript) != before:
                continue
            # A session that was resumed with nothing new keeps the account recorded earlier.
            is_unchanged = decision.skip is Skip.NOTHING_NEW
            earlier = last_seen.account_of(db, transcript.session_id) if is_unchanged else None
            last_seen.record(db, transcript.session_id, earlier or request.account)
            if work is None:
                _record_skip(db, transcript, request, decision)
            else:
                _enqueue(db, transcript, request, decision, work)
            return decision


def work_from(transcript: Transcript, request: JobRequest, decision: Decision) -> Work:
    permitted, change = decision.permitted, decision.change
    said = material.conversation(
        transcript, permitted.new_turns, permitted.withheld_turns, permitted.paused_at
    )
    return Work(
        material=said._replace(code=change.hunks, earlier_code=change.earlier * bool(said.shown)),
        origin=change.origin,
        denied=_denied(transcript, request),
        # Nothing says for certain which files a paused or erased part of the session wrote.
        may_look_up=not permitted.withheld_edits,
    )


def _snapshot(db: Database, transcript: Transcript) -> object:
    """The stored facts behind a decision, to notice if another process has changed them."""
    ids = turns.names_of([*transcript.turns, *transcript.edits])
    known = [turns.known(db, batch) for batch in batches(ids)]
    return known, stops.pauses(db), db.controls.setting(LAST_FORGET)


def _enqueue(
    db: Database, transcript: Transcript, request: JobRequest, decision: Decision, work: Work
) -> None:
    permitted, change = decision.permitted, decision.change
    files = repository.paths_of(change.origin, (*change.hunks, *change.earlier))
    _record_session(db, transcript, request, Verdict.CAPTURING)
    job_id = jobs.enqueue(
        db,
        session_id=transcript.session_id,
        kind=JobKind.SESSION,
        trigger=request.trigger,
        stage=Stage.TRIAGE,
        progress=work.packed(),
        paths=list(dict.fromkeys([*permitted.paths, *files])),
        happened_at=request.at,
        context_from=permitted.context_from,
    )
    permitted = permitted._replace(worked_in=list(dict.fromkeys([*permitted.worked_in, *files])))
    permission.assign(db, transcript, permitted, job_id)
    if not change.hunks:
        turns.release_edits(db, job_id)


def _record_skip(
    db: Database, transcript: Transcript, request: JobRequest, decision: Decision
) -> None:
    skip, permitted = decision.skip, decision.permitted
    # Backing off, the daily limit and another account are temporary, and are not recorded.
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
        _record_session(db, transcript, request, Verdict.SILENT)
    if decision.why_not == _FROM_AN_APP and request.is_from_a_hook and not request.headless:
        settings.write(db, settings.LAST_FROM_AN_APP, clock.stamp())


def _record_session(
    db: Database, transcript: Transcript, request: JobRequest, verdict: Verdict
) -> None:
    cwd = transcript.cwd or (request.cwd and well_formed(request.cwd))
    branch = transcript.git_branch and mask(transcript.git_branch)
    jobs.record_session(db, transcript.session_id, well_formed(request.path), cwd, branch, verdict)
