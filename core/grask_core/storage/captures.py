"""The work queue: one row for each capture, from queued through running or deferred to finished.

A capture's `kind` is session (new turns), follow_up (a topic come due) or retry (a seed that has
no question). Only the first kind moves its session's `capturing` marker.
"""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Sequence
from sqlite3 import Row
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.storage.database import Database
from grask_core.storage.questions import strings

_OPEN = "FROM captures INDEXED BY captures_open WHERE state <> 'finished'"


class Capture(NamedTuple):
    """`faults` counts those of its `attempts` in which the request or its reply was at fault."""

    id: int
    session_id: str
    kind: str
    state: str
    stage: str
    waiting_for: str | None
    attempts: int
    faults: int
    paths: tuple[str, ...]
    seed_id: int | None
    happened_at: str
    created_at: str


class CaptureGone(Exception):
    """The capture was forgotten while a worker was running it."""


def mark_session(
    db: Database, session_id: str, path: str, cwd: str | None, branch: str | None, verdict: str
) -> None:
    db.run(
        """INSERT INTO sessions (session_id, transcript_path, cwd, git_branch, verdict, triaged_at)
           VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (session_id) DO UPDATE SET
           transcript_path = excluded.transcript_path, cwd = coalesce(cwd, excluded.cwd),
           git_branch = coalesce(git_branch, excluded.git_branch), verdict = excluded.verdict,
           discard_reason = NULL, triaged_at = excluded.triaged_at""",
        *(session_id, path, cwd, branch, verdict, clock.stamp()),
    )


def has_session(db: Database, session_id: str) -> bool:
    return db.row("SELECT 1 FROM sessions WHERE session_id = ?", session_id) is not None


def enqueue(
    db: Database,
    *,
    session_id: str,
    kind: str,
    stage: str,
    progress: bytes,
    paths: Sequence[str],
    happened_at: str,
    turns: Sequence[int] = (),
    context_from: Collection[int] = (),
    seed_id: int | None = None,
    topic: str | None = None,
) -> int:
    """`context_from` are the captures that read this session's earlier turns."""
    now = clock.stamp()
    return db.insert(
        "captures",
        session_id=session_id,
        kind=kind,
        turns=json.dumps(list(turns), separators=(",", ":")),
        context_from=json.dumps(sorted(context_from)) if context_from else None,
        paths=json.dumps(list(paths)),
        state="queued",
        stage=stage,
        pid=os.getpid(),
        attempts=0,
        topic=topic,
        cost_usd=0.0,
        seed_id=seed_id,
        happened_at=happened_at,
        created_at=now,
        updated_at=now,
        progress=progress,
    )


def unfinished(db: Database) -> list[Capture]:
    return [_capture(row) for row in db.rows(f"SELECT {_COLUMNS} {_OPEN} ORDER BY id")]


def next_queued(db: Database) -> int | None:
    """Fresh work goes first: how it fares says whether deferred work is worth an attempt.

    Then the least tried, so that one capture that always fails cannot hold up the rest.
    """
    found: int | None = db.value(
        f"""SELECT id {_OPEN} AND state = 'queued' AND (waiting_for IS NULL OR NOT EXISTS
                (SELECT 1 {_OPEN} AND state = 'running' AND waiting_for IS NULL))
            ORDER BY CASE WHEN waiting_for IS NULL THEN -1 ELSE attempts END, id LIMIT 1"""
    )
    return found


def claim(db: Database, capture_id: int, slot: int) -> Capture | None:
    """Take a capture that nobody is running. Of any number of racing workers, one gets it."""
    with db.transaction():
        if not db.run(
            """UPDATE captures SET state = 'running', slot = ?, pid = ?, updated_at = ?
               WHERE id = ? AND state IN ('queued', 'deferred')""",
            *(slot, os.getpid(), clock.stamp(), capture_id),
        ):
            return None
        capture = _capture(db.rows(f"SELECT {_COLUMNS} FROM captures WHERE id = ?", capture_id)[0])
        set_session_verdict(db, capture, "capturing")
        return capture


def require_open(db: Database, capture_id: int) -> None:
    if db.value("SELECT state FROM captures WHERE id = ?", capture_id) in (None, "finished"):
        raise CaptureGone


def progress_of(db: Database, capture_id: int) -> bytes:
    progress: bytes | None = db.value("SELECT progress FROM captures WHERE id = ?", capture_id)
    if progress is None:
        raise CaptureGone
    return progress


def save_progress(
    db: Database, capture_id: int, stage: str, progress: bytes, topic: str | None
) -> None:
    if not db.run(
        """UPDATE captures SET stage = ?, progress = ?, topic = coalesce(?, topic), updated_at = ?
           WHERE id = ? AND state = 'running'""",
        *(stage, progress, topic, clock.stamp(), capture_id),
    ):
        raise CaptureGone


def defer(db: Database, capture: Capture, waiting_for: str) -> None:
    with db.transaction():
        if not db.run(
            """UPDATE captures SET state = 'deferred', waiting_for = ?, attempts = ?, faults = ?,
               updated_at = ? WHERE id = ? AND state <> 'finished'""",
            *(waiting_for, capture.attempts, capture.faults, clock.stamp(), capture.id),
        ):
            raise CaptureGone
        set_session_verdict(db, capture, "error")


def wake_deferred(db: Database, before: str) -> None:
    """Queue deferred work, unless a call has failed since this session ended.

    So one end that fires two hooks is one retry.
    """
    db.run(
        f"""UPDATE captures SET state = 'queued', pid = ?
            WHERE id IN (SELECT id {_OPEN} AND state = 'deferred') AND NOT EXISTS
            (SELECT 1 {_OPEN} AND state = 'deferred' AND updated_at > ? AND updated_at <= ?)""",
        *(os.getpid(), before, clock.stamp()),
    )


def answer_for_queue(db: Database) -> None:
    """Put a live process on the next capture, or between two the inbox would say interrupted."""
    db.run("UPDATE captures SET pid = ? WHERE id = ?", os.getpid(), next_queued(db))


def let_deferred_sleep(db: Database) -> None:
    """A call has just failed, so woken captures would only use up their attempts."""
    db.run(
        f"""UPDATE captures SET state = 'deferred'
            WHERE id IN (SELECT id {_OPEN} AND state = 'queued' AND waiting_for IS NOT NULL)"""
    )


def busy_slots(db: Database) -> list[int]:
    return db.column(f"SELECT DISTINCT slot {_OPEN} AND state = 'running'")


def requeue_orphans(db: Database, slot: int) -> None:
    """The caller holds this slot, so any capture still running in it has lost its worker."""
    db.run(
        f"""UPDATE captures SET state = 'queued', attempts = attempts + 1, waiting_for = NULL
            WHERE id IN (SELECT id {_OPEN} AND state = 'running' AND slot = ?)""",
        slot,
    )


def topics_in_hand(db: Database) -> set[str]:
    """The folded names of topics that an unfinished capture is writing a question about."""
    return set(db.column(f"SELECT topic {_OPEN} AND topic IS NOT NULL"))


def is_overdue(capture: Capture) -> bool:
    return capture.created_at < clock.ago(days=limits.QUESTION_DAYS)


def is_latest_of_session(db: Database, capture: Capture) -> bool:
    later = "SELECT 1 FROM captures WHERE session_id = ? AND kind = 'session' AND id > ?"
    return db.row(later, capture.session_id, capture.id) is None


def set_session_verdict(db: Database, capture: Capture, verdict: str) -> None:
    if capture.kind == "session" and is_latest_of_session(db, capture):
        db.run(
            "UPDATE sessions SET verdict = ?, triaged_at = ? WHERE session_id = ?",
            *(verdict, clock.stamp(), capture.session_id),
        )


def paths_of_session(db: Database, session_id: str) -> list[str]:
    """Every folder that the session ran in, and every file that it is known to have edited."""
    cwd = db.value("SELECT cwd FROM sessions WHERE session_id = ?", session_id)
    found = [cwd] if cwd else []
    recorded = db.column("SELECT paths FROM captures WHERE session_id = ?", session_id)
    for stored in recorded:
        found += strings(stored)
    if cwd and not recorded:
        # All that grask 0.1 kept of the edits is each seed's `file:line` references.
        for stored in db.column("SELECT refs FROM seeds WHERE session_id = ?", session_id):
            found += [os.path.join(cwd, ref.split(":")[0]) for ref in strings(stored)]
    return list(dict.fromkeys(found))


_COLUMNS = ", ".join(Capture._fields)


def _capture(row: Row) -> Capture:
    return Capture(*row)._replace(paths=strings(row["paths"]))
