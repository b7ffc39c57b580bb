"""Whether a session is read now and, if it is, queueing what is new in it. This costs nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock, limits, log
from grask_core.capture import routing, screening
from grask_core.capture.screening import Screened
from grask_core.masking.secrets import mask
from grask_core.stages import material
from grask_core.stages.material import Material
from grask_core.stages.work import Work
from grask_core.states import CaptureKind, HoldReason, Skip, Stage, Trigger, Verdict
from grask_core.storage import captures, holds, sightings
from grask_core.storage.database import Database
from grask_core.storage.notes import SeenRoute
from grask_core.text import well_formed
from grask_core.transcript.reader import Transcript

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


class Reading(NamedTuple):
    """An occasion to read a session. `at` is when it ended or went idle, or was asked for.

    `route` is the one that a hook saw. `headless` is `claude -p`.
    """

    trigger: Trigger
    path: str
    at: str
    cwd: str | None = None
    route: SeenRoute | None = None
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
    screened: Screened
    capture_id: int | None = None

    @property
    def why_not(self) -> str:
        return self.screened.doubt or (SKIPS[self.skip] if self.skip else "")


def decide(
    db: Database, transcript: Transcript, reading: Reading, also_excluded: Sequence[str] = ()
) -> Decision:
    """Every reason not to read a session now. It marks nothing as read."""
    live = reading.trigger is not Trigger.CATCH_UP
    screened = screening.screen(db, transcript, reading.at, reading.cwd, live, also_excluded)
    if reading.headless and screened.skip in (None, Skip.NOTHING_NEW):
        return Decision(Skip.EMPTY, screened)
    if screened.skip:
        return Decision(screened.skip, screened)
    if not reading.is_from_a_hook:
        route = routing.for_command(db, transcript.session_id, reading.path, transcript.cwd)
        return Decision(None if route else Skip.OTHER_ACCOUNT, screened)
    # A pause that began after the session ended only delays its calls.
    if (hold := holds.current(db)) and hold.reason != HoldReason.PAUSED:
        return Decision(Skip.BACKING_OFF, screened)
    if reading.trigger is Trigger.IDLE and next_idle_reading(db, transcript.session_id):
        return Decision(Skip.ASKED_TODAY, screened)
    return Decision(None, screened)


def next_idle_reading(db: Database, session_id: str) -> str | None:
    """When idling may next give the session a question, if that is still to come."""
    last = captures.last_idle_question(db, session_id)
    allowed = last and clock.later(last, limits.IDLE_QUESTION_DAYS)
    return allowed if allowed and allowed > clock.stamp() else None


def take_in(db: Database, transcript: Transcript, reading: Reading) -> Decision:
    """Act on the decision: queue a capture, or record why there is none."""
    for reason, lines in transcript.skipped.items():
        log.note(f"session {transcript.session_id}: lines skipped, {reason}: {lines}")
    while True:
        revision = db.revision()
        decision = decide(db, transcript, reading)
        work = None if decision.skip else Work(material=gather(transcript, decision.screened))
        with db.transaction():
            # Gathering took time and no lock, so a second hook may have claimed these turns since.
            if db.revision() != revision and decide(db, transcript, reading) != decision:
                continue
            # A session that was only opened again has sent nothing by its new route.
            is_unmoved = decision.skip is Skip.NOTHING_NEW
            earlier = sightings.route_of(db, transcript.session_id) if is_unmoved else None
            sightings.record(db, transcript.session_id, earlier or reading.route)
            if work is None:
                _record_skip(db, transcript, reading, decision)
                return decision
            return decision._replace(capture_id=_enqueue(db, transcript, reading, decision, work))


def gather(transcript: Transcript, screened: Screened) -> Material:
    return material.gather(
        transcript,
        screened.new_turns,
        screened.new_edits,
        screened.withheld_turns,
        screened.withheld_edits,
        screened.paused_at,
    )


def _enqueue(
    db: Database, transcript: Transcript, reading: Reading, decision: Decision, work: Work
) -> int:
    screened = decision.screened
    _mark(db, transcript, reading, Verdict.CAPTURING)
    capture_id = captures.enqueue(
        db,
        session_id=transcript.session_id,
        kind=CaptureKind.SESSION,
        trigger=reading.trigger,
        stage=Stage.TRIAGE,
        progress=work.packed(),
        paths=screened.paths,
        happened_at=reading.at,
        turns=screened.new_turns,
        context_from=screened.context_from,
    )
    screening.claim(db, transcript, screened, capture_id)
    return capture_id


def _record_skip(
    db: Database, transcript: Transcript, reading: Reading, decision: Decision
) -> None:
    skip, screened, _ = decision
    # Backing off, the daily limit and another account are passing reasons, and leave no mark.
    if skip is screened.skip:
        screening.record_skip(db, transcript, screened, ended=reading.is_over)
    # A session with nothing to read gets a row too: it shows that the hook works.
    if (
        skip in (Skip.EMPTY, Skip.NOTHING_NEW)
        and reading.is_from_a_hook
        and not screened.withheld_turns
        and not captures.has_session(db, transcript.session_id)
        and not db.controls.forgotten_at([transcript.session_id])
    ):
        _mark(db, transcript, reading, Verdict.SILENT)


def _mark(db: Database, transcript: Transcript, reading: Reading, verdict: Verdict) -> None:
    cwd = transcript.cwd or (reading.cwd and well_formed(reading.cwd))
    branch = transcript.git_branch and mask(transcript.git_branch)
    captures.mark_session(
        db, transcript.session_id, well_formed(reading.path), cwd, branch, verdict
    )
