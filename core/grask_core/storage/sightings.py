"""Which sessions a hook has seen, and the route that each one's own requests took.

Only a hash of the session's id is kept, so an excluded or forgotten session leaves no name here.
"""

from __future__ import annotations

from grask_core import clock, limits
from grask_core.storage.controls import digest
from grask_core.storage.database import Database
from grask_core.storage.notes import SeenRoute


def record(db: Database, session_id: str, route: SeenRoute | None = None) -> None:
    """With no route, the one on record stays."""
    db.run(
        """INSERT INTO sightings (session, route, route_name, seen_at) VALUES (?, ?, ?, ?)
           ON CONFLICT (session) DO UPDATE SET route = coalesce(excluded.route, route),
           route_name = coalesce(excluded.route_name, route_name), seen_at = excluded.seen_at""",
        *(digest(session_id), *(route or (None, None)), clock.stamp()),
    )


def seen_at(db: Database, session_id: str) -> str | None:
    """When a hook or a catch-up last dealt with the session, whatever came of that."""
    found: str | None = db.value(
        "SELECT seen_at FROM sightings WHERE session = ?", digest(session_id)
    )
    return found


def route_of(db: Database, session_id: str) -> SeenRoute | None:
    row = db.row(
        "SELECT route, route_name FROM sightings WHERE session = ? AND route IS NOT NULL",
        digest(session_id),
    )
    return None if row is None else SeenRoute(*row)


def has_other_route(db: Database, route: str) -> bool:
    return db.row("SELECT 1 FROM sightings WHERE route <> ? LIMIT 1", route) is not None


def routes_last_seen(db: Database) -> dict[str, str]:
    """When a session last took each route."""
    rows = db.rows("SELECT route, max(seen_at) FROM sightings WHERE route NOTNULL GROUP BY route")
    return {row[0]: row[1] for row in rows}


def place_of(db: Database, session_id: str) -> tuple[str, str | None]:
    """A stored session's transcript, and the folder that it began in."""
    row = db.row("SELECT transcript_path, cwd FROM sessions WHERE session_id = ?", session_id)
    return ("", None) if row is None else (row["transcript_path"], row["cwd"])


def routes_in(db: Database, project: str | None) -> set[str]:
    """The routes that the latest sessions in this folder took."""
    latest = db.column(
        "SELECT session_id FROM sessions WHERE cwd = ? ORDER BY triaged_at DESC LIMIT ?",
        *(project, limits.PROJECT_SESSIONS),
    )
    return {route.id for session_id in latest if (route := route_of(db, session_id))}
