"""Which sessions a hook has seen, and the route that each one's own requests took.

Only a hash of the session's id is kept, so an excluded or forgotten session leaves no name here.
Routes are kept with the controls, or a new database would send a session by any route.
"""

from __future__ import annotations

from grask_core import clock, limits
from grask_core.storage.controls import Kind, hashed
from grask_core.storage.database import Database
from grask_core.storage.events import SeenAccount


def record(db: Database, session_id: str, account: SeenAccount | None = None) -> None:
    """With no route, the one on record stays."""
    if account:
        db.controls.put(Kind.ACCOUNT, [hashed(session_id)], " ".join(account))
    db.run(
        "INSERT OR REPLACE INTO sightings (session, seen_at) VALUES (?, ?)",
        *(hashed(session_id), clock.stamp()),
    )


def seen_at(db: Database, session_id: str) -> str | None:
    """When a hook or a catch-up last dealt with the session, whatever came of that."""
    found: str | None = db.value(
        "SELECT seen_at FROM sightings WHERE session = ?", hashed(session_id)
    )
    return found


def account_of(db: Database, session_id: str) -> SeenAccount | None:
    return next(
        map(_account, db.controls.lookup(Kind.ACCOUNT, [hashed(session_id)]).values()), None
    )


def has_other_account(db: Database, account: str) -> bool:
    return any(each != account for each in accounts_last_seen(db))


def accounts_last_seen(db: Database) -> dict[str, str]:
    """When a session last took each route."""
    accounts = db.controls.listing(Kind.ACCOUNT)
    rows = db.rows("SELECT session, seen_at FROM sightings ORDER BY seen_at")
    return {_account(accounts[session]).id: time for session, time in rows if session in accounts}


def place_of(db: Database, session_id: str) -> tuple[str, str | None]:
    """A stored session's transcript, and the folder that it began in."""
    row = db.row("SELECT transcript_path, cwd FROM sessions WHERE session_id = ?", session_id)
    return ("", None) if row is None else (row["transcript_path"], row["cwd"])


def accounts_in(db: Database, project: str | None) -> set[str]:
    """The routes that the latest sessions in this folder took."""
    latest = db.column(
        "SELECT session_id FROM sessions WHERE cwd = ? ORDER BY triaged_at DESC LIMIT ?",
        *(project, limits.PROJECT_SESSIONS),
    )
    return {account.id for session_id in latest if (account := account_of(db, session_id))}


def _account(stored: str) -> SeenAccount:
    fingerprint, _, name = stored.partition(" ")
    return SeenAccount(fingerprint, name)
