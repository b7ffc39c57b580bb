"""Stage 0: decide which of a session's turns may be sent and are new, and queue them. Free."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock, log
from grask_core.capture import screening
from grask_core.capture.screening import Screened
from grask_core.masking.secrets import mask
from grask_core.stages import material
from grask_core.stages.work import Work
from grask_core.states import Skip
from grask_core.storage import captures, holds, turns
from grask_core.storage.database import Database
from grask_core.text import well_formed
from grask_core.transcript.reader import Transcript


class Ending(NamedTuple):
    """How a session reached us. `live` is true from the hook, and false in a catch-up.

    `headless` is `claude -p`. `through_sdk` may be a script, or a person in an editor.
    """

    path: str
    at: str
    live: bool
    cwd: str | None = None
    headless: bool = False
    through_sdk: bool = False


SKIPS = {
    "paused": "it ended while grask was paused",
    "excluded": "it is in an excluded folder",
    "no_turns": "nobody typed in it",
    "seen": "it has no new turns",
    "held": "grask is backing off",
}


def survey(
    db: Database, transcript: Transcript, ending: Ending, also_excluded: Sequence[str] = ()
) -> Screened:
    """What taking the session in would do. Nothing is marked as read."""
    found = screening.screen(db, transcript, ending.at, ending.cwd, ending.live, also_excluded)
    if found.skip in (None, Skip.NOTHING_NEW) and (ending.headless or not transcript.turns):
        return Screened(Skip.EMPTY, ending.at)
    return found if found.skip or found.new_turns else found._replace(skip=Skip.NOTHING_NEW)


def take_in(db: Database, transcript: Transcript, ending: Ending) -> int | str:
    """Queue the session's new turns. Returns the capture's id, or a key of SKIPS."""
    for reason, lines in transcript.skipped.items():
        log.note(f"session {transcript.session_id}: lines skipped, {reason}: {lines}")
    while True:
        revision = db.revision()
        found = survey(db, transcript, ending)
        if found.skip:
            _record_skip(db, transcript, ending, found)
            return found.skip
        # A pause that began after the session ended only delays it.
        hold = holds.current(db)
        if hold and hold.reason != "paused":
            return "held"
        work = Work(offers_slot=ending.live)
        work.material = material.gather(
            transcript, found.new_turns, found.withheld_turns, found.paused_at
        )
        progress = work.packed()
        with db.transaction():
            # Reading took time and no lock, so a second hook may have claimed these turns since.
            if db.revision() == revision or found == survey(db, transcript, ending):
                return _claim(db, transcript, ending, found, progress)


def ending_of_past(path: str, transcript: Transcript) -> Ending:
    return Ending(path, transcript.last_activity or clock.stamp(), live=False)


def _claim(
    db: Database, transcript: Transcript, ending: Ending, found: Screened, progress: bytes
) -> int:
    _mark(db, transcript, ending, "capturing")
    capture_id = captures.enqueue(
        db,
        session_id=transcript.session_id,
        kind="session",
        stage="triage",
        progress=progress,
        paths=found.paths,
        happened_at=ending.at,
        turns=found.new_turns,
        context_from=found.context_from,
    )
    screening.claim(db, transcript, found, capture_id)
    return capture_id


def _record_skip(db: Database, transcript: Transcript, ending: Ending, found: Screened) -> None:
    if found.doubt:
        log.note(f"session {transcript.session_id}: {found.doubt}")
    with db.transaction():
        screening.record_skip(db, transcript, found)
        if (
            found.skip in (Skip.EMPTY, Skip.NOTHING_NEW)
            and not found.withheld_turns
            and ending.live
            and not captures.has_session(db, transcript.session_id)
            and not turns.forgotten_at(db, [transcript.session_id])
        ):
            _mark(db, transcript, ending, "silent")


def _mark(db: Database, transcript: Transcript, ending: Ending, verdict: str) -> None:
    cwd = transcript.cwd or (ending.cwd and well_formed(ending.cwd))
    branch = transcript.git_branch and mask(transcript.git_branch)
    captures.mark_session(db, transcript.session_id, well_formed(ending.path), cwd, branch, verdict)
