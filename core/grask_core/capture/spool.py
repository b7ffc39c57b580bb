"""The notes that the hook leaves. One is deleted only once its session is in the database."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import time
from collections.abc import Iterator
from datetime import datetime, timezone
from typing import BinaryIO

from grask_core import clock, limits, log, paths
from grask_core.capture import intake, slots
from grask_core.capture.intake import Ending
from grask_core.errors import GraskError, StorageError
from grask_core.storage import holds, notes
from grask_core.storage.database import Database
from grask_core.transcript.reader import open_transcript, session_id_of


def unattended() -> Iterator[str]:
    """Notes whose worker died or could not store them. Each is locked until the next is taken."""
    for path in notes.listing(paths.data_dir()):
        with contextlib.suppress(FileNotFoundError, PermissionError), open(path, "rb") as note:
            if slots.try_lock(note.fileno()) and os.path.exists(path):
                yield path


def endings() -> dict[str, Ending]:
    """Every readable note, by its path."""
    return {path: ending for path in notes.listing(paths.data_dir()) if (ending := read_note(path))}


def read_note(path: str) -> Ending | None:
    try:
        with open(path, "rb") as file:
            note = json.load(file)
        return Ending(
            path=os.fspath(note["transcript_path"]),
            at=clock.stamp(datetime.fromtimestamp(note["ended_at"], timezone.utc)),
            live=True,
            cwd=note["cwd"],
            headless=note["headless"],
            through_sdk=note.get("through_sdk", False),
        )
    except (OSError, ValueError, KeyError, TypeError, OverflowError):
        return None


def take_in(db: Database, note_path: str, kept_open: BinaryIO | None = None) -> int | str:
    """Store the noted session. Returns its capture's id, or why there is none."""
    ending = read_note(note_path)
    result: int | str = "unreadable"
    if ending:
        name = session_id_of(ending.path)
        try:
            result = _take_in(db, ending, kept_open)
            if isinstance(result, str):
                log.note(f"session {name}: not captured: {intake.SKIPS[result]}")
        except StorageError:
            raise
        except GraskError as error:
            log.note(f"session {name}: not captured: {str(error).replace(ending.path, 'its file')}")
        except Exception as error:
            log.crash(f"session {name}: reading", error)
    # Once grask 0.1 has finished or its marker is stale, a later worker reads what is left.
    if result != "busy":
        discard(note_path)
    return result


def clear_unsendable(db: Database) -> None:
    """Deal with notes that may not lead to a call. A pause must be on record before any reading."""
    for path in unattended():
        ending = read_note(path)
        if ending is None or holds.pause_at(db, ending.at):
            take_in(db, path)
        elif ending.at < clock.ago(days=limits.QUESTION_DAYS):
            waited = f"still unread after {limits.QUESTION_DAYS} days"
            log.note(f"session {session_id_of(ending.path)}: not captured: {waited}")
            discard(path)
    for draft in notes.listing(paths.data_dir(), ".part"):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - os.path.getmtime(draft) > 60 * limits.CAPTURE_STALE_MINUTES:
                os.unlink(draft)


def discard(note_path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(note_path)


def located(path: str) -> str:
    """In a worktree, Claude Code can name a project folder that it never wrote to."""
    if os.path.exists(path) or "\x00" in path:
        return path
    folder, name = os.path.split(path)
    pattern = os.path.join(glob.escape(os.path.dirname(folder)), "*", glob.escape(name))
    return max(filter(os.path.isfile, glob.glob(pattern)), key=os.path.getmtime, default=path)


def _take_in(db: Database, ending: Ending, kept_open: BinaryIO | None) -> int | str:
    if kept_open is None:
        ending = ending._replace(path=located(ending.path))
    with open_transcript(ending.path, kept_open) as transcript:
        return intake.take_in(db, transcript, ending)
