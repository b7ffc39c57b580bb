"""The notes that the hook leaves. One is deleted only once its session is in the database."""

from __future__ import annotations

import contextlib
import glob
import json
import os
from collections.abc import Iterator
from datetime import datetime, timezone
from typing import BinaryIO, Callable

from grask_core import clock, log, paths
from grask_core.capture import intake, slots
from grask_core.capture.intake import Ending
from grask_core.errors import GraskError, StorageError
from grask_core.storage.database import Database
from grask_core.transcript.reader import open_transcript


def unattended() -> Iterator[str]:
    """Notes whose worker died or could not store them. Each is locked until the next is taken."""
    for path in _notes():
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as note:
            if slots.try_lock(note.fileno()) and os.path.exists(path):
                yield path


def read_note(path: str) -> Ending | None:
    try:
        with open(path, "rb") as file:
            note = json.load(file)
        ended_at = clock.stamp(datetime.fromtimestamp(note["ended_at"], timezone.utc))
        return Ending(note["transcript_path"], ended_at, True, note["cwd"], note["headless"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def take_in(db: Database, note_path: str, kept_open: BinaryIO | None = None) -> int | str:
    """Store the noted session. Returns its capture's id, or why there is none."""
    ending = read_note(note_path)
    result: int | str = "unreadable"
    if ending:
        name = _session_id(ending)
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


def discard(note_path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(note_path)


def discard_matching(is_forgotten: Callable[[str], bool]) -> None:
    for path in _notes():
        ending = read_note(path)
        if ending and is_forgotten(_session_id(ending)):
            discard(path)


def _notes() -> list[str]:
    folder = glob.escape(os.path.join(paths.data_dir(), paths.SPOOL))
    return sorted(glob.glob(os.path.join(folder, "*.json")))


def _session_id(ending: Ending) -> str:
    return os.path.basename(ending.path).removesuffix(".jsonl")


def _take_in(db: Database, ending: Ending, kept_open: BinaryIO | None) -> int | str:
    if kept_open is None and not os.path.exists(ending.path):
        ending = ending._replace(path=_in_sibling_project(ending.path) or ending.path)
    with open_transcript(ending.path, kept_open) as transcript:
        return intake.take_in(db, transcript, ending)


def _in_sibling_project(path: str) -> str | None:
    """In a worktree, Claude Code can name a project folder that it never wrote to."""
    folder, name = os.path.split(path)
    pattern = os.path.join(glob.escape(os.path.dirname(folder)), "*", glob.escape(name))
    return max(glob.glob(pattern), key=os.path.getmtime, default=None)
