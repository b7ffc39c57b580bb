"""Where and when each stored session ran, which decides what an exclusion or `forget` covers."""

from __future__ import annotations

import os
from collections import defaultdict

from grask_core import clock, limits
from grask_core.states import JobKind
from grask_core.storage.connection import Connection, strings


def paths_of(db: Connection, session_id: str) -> list[str]:
    """Every path that the session ran in, edited or looked at."""
    found = _paths(db, "paths", "session_id = ?", session_id).get(session_id, [])
    return list(dict.fromkeys(found))


def places_worked_in(db: Connection) -> dict[str, list[str]]:
    """For each session, the folders that it ran in, starting with its first, and its edits."""
    # A follow-up or a retry has a copy of all of its session's paths.
    edited = f"""CASE WHEN kind NOT IN ('{JobKind.FOLLOW_UP}', '{JobKind.RETRY}')
                 THEN coalesce(worked_in, paths) END"""
    return _paths(db, edited, "1")


def _paths(db: Connection, of_job: str, where: str, *values: str) -> dict[str, list[str]]:
    cwds = dict(map(tuple, db.rows(f"SELECT session_id, cwd FROM sessions WHERE {where}", *values)))
    found = defaultdict(list, {name: [cwd] if cwd else [] for name, cwd in cwds.items()})
    for name, paths in db.rows(f"SELECT session_id, {of_job} FROM captures WHERE {where}", *values):
        found[name] += strings(paths)
    for name, checkout, project, refs in db.rows(
        f"SELECT session_id, checkout, project, refs FROM seeds WHERE {where}", *values
    ):
        found[name] += filter(None, (checkout, project))
        # All that grask 0.1 kept of the edits is each claim's `file:line` references.
        if cwds.get(name) and not checkout:
            found[name] += [os.path.join(cwds[name], ref.split(":")[0]) for ref in strings(refs)]
    return found


def last_read_at(db: Connection, session_id: str) -> str | None:
    found: str | None = db.value("SELECT triaged_at FROM sessions WHERE session_id = ?", session_id)
    return found


def is_latest(db: Connection, at: str) -> bool:
    """Whether that time is recent, and no session has been read since."""
    is_recent = at >= clock.ago(days=limits.QUESTION_DAYS)
    return is_recent and not db.row("SELECT 1 FROM sessions WHERE triaged_at > ? LIMIT 1", at)


def latest_folders(db: Connection) -> list[str]:
    query = "SELECT cwd FROM sessions WHERE cwd <> '' ORDER BY rowid DESC LIMIT ?"
    return db.column(query, limits.SESSIONS_SEARCHED)
