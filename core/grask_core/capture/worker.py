"""The detached process that takes a note's session in, and then runs what is queued.

Nobody watches it, so every failure is logged. A note is deleted only once it has been dealt with.
"""

from __future__ import annotations

import contextlib
import os
import stat
import time
from datetime import datetime, timezone
from typing import BinaryIO

from grask_core import clock, limits, log, paths
from grask_core.capture import finding, intake, queue, waiting
from grask_core.capture.intake import Decision, Reading
from grask_core.claude import route as routes
from grask_core.errors import GraskError, StorageError
from grask_core.states import Skip, Trigger
from grask_core.storage import holds, notes, sightings
from grask_core.storage.database import Database, open_database
from grask_core.storage.notes import Note
from grask_core.transcript.reader import open_transcript, session_id_of


def main(note_path: str, held: int, transcript: int = -1) -> bool:
    """`held` and `transcript` are descriptors from the hook. False means: wait, and come again."""
    if paths.is_uninstalled():
        # Opening the database would make it again after a purge.
        notes.release(note_path, held)
        return True
    is_file = transcript >= 0 and stat.S_ISREG(os.fstat(transcript).st_mode)
    try:
        with open_database(limits.WORKER_BUSY_SECONDS) as db:
            return handle(db, note_path, held, os.fdopen(transcript, "rb") if is_file else None)
    except StorageError as error:
        log.note(f"worker: {error} The session is kept for the next worker.")
        return True


@queue.at_work()
def handle(db: Database, note_path: str, held: int, kept_open: BinaryIO | None = None) -> bool:
    # What a pause covers must be on record before any session is read, since forks share turns.
    take_in_lost(db, only_unsendable=True)
    began = clock.now().timestamp()
    note = notes.read(note_path)
    decision = _take_in(db, note, kept_open) if note else None
    queue.tidy(db)
    if note is None or decision is None:
        notes.release(note_path, held)
        return True
    is_put_off = decision.skip is Skip.ASKED_TODAY
    if not is_put_off:
        notes.release(note_path, held)
    if not (note.is_idle or note.headless) and decision.skip is not Skip.PAUSED:
        _dismiss_late_stop(note, began)
    if _sets_off_calls(note, decision):
        if not holds.current(db):
            take_in_lost(db)
        with queue.calls_lock(db):
            queue.drain(db, routes.of_hook(note.project), since=_stamp(note))
    if is_put_off:
        allowed = clock.parse(intake.next_idle_reading(db, session_id_of(note.transcript_path)))
        notes.add_to(held, not_before=(allowed or clock.now()).timestamp())
    return not is_put_off


def _dismiss_late_stop(ended: Note, read_at: float) -> None:
    """Stop is asynchronous, so its note can land after the end, with nothing left to wait for."""
    late = notes.open_sessions(paths.data_dir()).get(session_id_of(ended.transcript_path))
    if late and waiting.last_write(ended.transcript_path) <= read_at:
        notes.discard(late)


def take_in_lost(db: Database, only_unsendable: bool = False) -> None:
    """Deal with the notes of ended sessions whose worker died, or could not store them.

    With `only_unsendable`, it takes only those that ended in a pause or too long ago.
    """
    home = paths.data_dir()
    for path in notes.listing(home):
        if (held := notes.hold(path)) is None:
            continue
        try:
            note = notes.read(path)
            if note and only_unsendable and _is_sendable(db, note):
                continue
            if note:
                _take_in(db, note)
            notes.discard(path)
        finally:
            os.close(held)
    for draft in notes.listing(home, notes.DRAFT):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - os.path.getmtime(draft) > limits.DRAFT_NOTE_SECONDS:
                os.unlink(draft)


def _is_sendable(db: Database, note: Note) -> bool:
    return not (_is_overdue(note) or holds.pause_at(db, _stamp(note)))


def _is_overdue(note: Note) -> bool:
    return _stamp(note) < clock.ago(days=limits.QUESTION_DAYS)


def _take_in(db: Database, note: Note, kept_open: BinaryIO | None = None) -> Decision | None:
    """None if the session could not be read."""
    name, path = session_id_of(note.transcript_path), note.transcript_path
    if _is_overdue(note) and not holds.pause_at(db, _stamp(note)):
        sightings.record(db, name, note.route)
        log.note(f"session {name}: not read: still waiting after {limits.QUESTION_DAYS} days")
        return None
    if kept_open is None:
        path = finding.located(path)
    trigger = Trigger.IDLE if note.is_idle else Trigger.ENDED
    at = clock.stamp() if note.is_idle else _stamp(note)
    try:
        with open_transcript(path, kept_open) as transcript:
            transcript.require_records()
            reading = Reading(trigger, path, at, note.cwd, note.route, note.headless)
            decision = intake.take_in(db, transcript, reading)
    except StorageError:
        raise
    except GraskError as error:
        log.note(f"session {name}: not read: {str(error).replace(path, 'its file')}")
    except Exception as error:
        log.crash(f"session {name}: reading", error)
    else:
        if decision.skip:
            log.note(f"session {name}: not read: {decision.why_not}")
        return decision
    return None


def _sets_off_calls(note: Note, decision: Decision) -> bool:
    """A script's run, or a session that is empty or switched off, must not lead to spending."""
    if decision.skip in (Skip.NOTHING_NEW, Skip.ASKED_TODAY):
        return not note.through_sdk
    return decision.skip is None


def _stamp(note: Note) -> str:
    return clock.stamp(datetime.fromtimestamp(note.at, timezone.utc))
