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
from grask_core.capture import finding, intake, queue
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
    is_file = transcript >= 0 and stat.S_ISREG(os.fstat(transcript).st_mode)
    try:
        with open_database(limits.WORKER_BUSY_SECONDS) as db:
            return handle(db, note_path, held, os.fdopen(transcript, "rb") if is_file else None)
    except StorageError as error:
        log.note(f"worker: {error} The session is kept for the next worker.")
        return True


def handle(db: Database, note_path: str, held: int, kept_open: BinaryIO | None = None) -> bool:
    def discard_note() -> None:
        if notes.is_current(note_path, held):
            notes.discard(note_path)

    # What a pause covers must be on record before any session is read, since forks share turns.
    take_in_lost(db, only_unsendable=True)
    note = notes.read(note_path)
    decision = _take_in(db, note, kept_open) if note else None
    queue.tidy(db)
    if note and decision and decision.skip is Skip.ASKED_TODAY:
        allowed = clock.parse(intake.next_idle_reading(db, session_id_of(note.transcript_path)))
        notes.add_to(held, not_before=(allowed or clock.now()).timestamp())
        return False
    if not (note and decision and _sets_off_calls(note, decision)):
        discard_note()
        return True
    if not holds.current(db):
        take_in_lost(db)
    # The note goes only once someone holds the lock, so the inbox always sees a live worker.
    with queue.calls_lock(db, on_wait=discard_note):
        discard_note()
        queue.drain(db, routes.of_hook(note.project), since=_stamp(note))
    return True


def take_in_lost(db: Database, only_unsendable: bool = False) -> None:
    """Deal with the notes of ended sessions whose worker died, or could not store them."""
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
        sightings.record(db, name, *(note.route or (None, None)))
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
    return decision.skip is None or (decision.skip is Skip.NOTHING_NEW and not note.through_sdk)


def _stamp(note: Note) -> str:
    return clock.stamp(datetime.fromtimestamp(note.at, timezone.utc))
