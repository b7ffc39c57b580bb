"""Where and when each stored session ran, which decides what an exclusion or `forget` covers."""

from __future__ import annotations

import os

from grask_core import limits
from grask_core.states import JobKind
from grask_core.storage.connection import Connection, strings


def paths_of(db: Connection, session_id: str, only_worked_in: bool = False) -> list[str]:
    """The folder that the session began in, and then every other path that it is known to use.

    `only_worked_in` leaves out what it only looked at.
    """
    cwd = db.value("SELECT cwd FROM sessions WHERE session_id = ?", session_id)
    found = [cwd]
    for kind, paths, worked_in in db.rows(
        "SELECT kind, paths, worked_in FROM captures WHERE session_id = ?", session_id
    ):
        if not only_worked_in:
            found += strings(paths)
        elif kind not in (JobKind.FOLLOW_UP, JobKind.RETRY):
            found += strings(worked_in or paths)
    for checkout, project, refs in db.rows(
        "SELECT checkout, project, refs FROM seeds WHERE session_id = ?", session_id
    ):
        found += [checkout, project]
        # All that grask 0.1 kept of the edits is each claim's `file:line` references.
        if cwd and not checkout:
            found += [os.path.join(cwd, ref.split(":")[0]) for ref in strings(refs)]
    return list(dict.fromkeys(filter(None, found)))


def places_worked_in(db: Connection) -> dict[str, list[str]]:
    ids = db.column("SELECT session_id FROM sessions")
    return {each: paths_of(db, each, only_worked_in=True) for each in ids}


def last_read_at(db: Connection, session_id: str) -> str | None:
    found: str | None = db.value("SELECT triaged_at FROM sessions WHERE session_id = ?", session_id)
    return found


def latest_folders(db: Connection) -> list[str]:
    query = "SELECT cwd FROM sessions WHERE cwd <> '' ORDER BY rowid DESC LIMIT ?"
    return db.column(query, limits.SESSIONS_SEARCHED)
