"""The detached process that the hook starts. Nobody watches it, so every failure is logged."""

from __future__ import annotations

import os
import stat
from typing import BinaryIO

from grask_core import limits, log
from grask_core.capture import dispatch, spool
from grask_core.capture.intake import Ending
from grask_core.claude.call import Claude
from grask_core.errors import StorageError
from grask_core.storage import captures, holds
from grask_core.storage.database import Database, open_database
from grask_core.types import Model

_BUFFER_BYTES = 1 << 16


def main(note_path: str, transcript_fd: int) -> None:
    try:
        with open_database(limits.WORKER_BUSY_SECONDS) as db:
            handle_ending(db, Claude(), note_path, _regular_file(transcript_fd))
    except StorageError as error:
        log.note(f"worker: {error} The session is kept for the next worker.")
    except Exception as error:
        log.crash("worker", error)


def handle_ending(
    db: Database, model: Model, note_path: str, kept_open: BinaryIO | None = None
) -> None:
    ending = spool.read_note(note_path)
    spool.clear_unsendable(db)
    result = spool.take_in(db, note_path, kept_open)
    dispatch.tidy(db)
    if ending is None or not _sets_off_work(ending, result):
        return
    if not holds.current(db):
        for abandoned in spool.unattended():
            spool.take_in(db, abandoned)
        captures.wake_deferred(db, before=ending.at)
    dispatch.drain(db, model)


def _sets_off_work(ending: Ending, result: int | str) -> bool:
    """A script's run, or a session that is empty or switched off, must not lead to spending."""
    return isinstance(result, int) or (result in ("seen", "busy") and not ending.through_sdk)


def _regular_file(descriptor: int) -> BinaryIO | None:
    if descriptor < 0 or not stat.S_ISREG(os.fstat(descriptor).st_mode):
        return None
    return open(descriptor, "rb", buffering=_BUFFER_BYTES)
