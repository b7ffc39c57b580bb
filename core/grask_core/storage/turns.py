"""Which developer turns have been triaged, and which may never be sent. Only hashes are kept."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable

from grask_core import clock, limits
from grask_core.storage.database import Database

EVERYTHING = "everything"


def is_withheld(db: Database, identity: str) -> bool | None:
    """None for a turn that has not been seen."""
    withheld = db.value("SELECT withheld FROM turns WHERE identity = ?", identity)
    return None if withheld is None else bool(withheld)


def claim(db: Database, identities: Iterable[str], capture_id: int | None) -> None:
    for identity in identities:
        db.run("INSERT OR IGNORE INTO turns VALUES (?, ?, 0)", identity, capture_id)


def withhold(db: Database, identities: Iterable[str]) -> None:
    with db.transaction():
        for identity in identities:
            db.run("INSERT OR REPLACE INTO turns VALUES (?, NULL, 1)", identity)


def read_by_grask_0_1(db: Database, session_id: str) -> str | None:
    """When grask 0.1 finished reading this session, if it did. It keeps no record of turns."""
    finished: str | None = db.value(
        f"SELECT triaged_at {_ONLY_0_1} AND verdict NOT IN ('capturing', 'error')", session_id
    )
    return finished


def is_held_by_grask_0_1(db: Database, session_id: str) -> bool:
    fresh = clock.ago(minutes=limits.CAPTURE_STALE_MINUTES)
    marker = f"SELECT 1 {_ONLY_0_1} AND verdict = 'capturing' AND triaged_at >= ?"
    return db.row(marker, session_id, fresh) is not None


# A row of ours with no capture is a session with nothing to read, and has no cost.
_ONLY_0_1 = """FROM sessions n WHERE session_id = ?
    AND (verdict <> 'silent' OR cost_usd > 0)
    AND NOT EXISTS (SELECT 1 FROM captures c WHERE c.session_id = n.session_id
                    AND kind = 'session')"""


def mark_forgotten(db: Database, name: str) -> None:
    """`name` is a session id, a project's path or EVERYTHING."""
    db.run("INSERT OR REPLACE INTO forgotten VALUES (?, ?)", _digest(name), clock.stamp())


def forgotten_at(db: Database, names: Iterable[str]) -> str | None:
    """The latest time at which any of these was forgotten."""
    query = "SELECT forgotten_at FROM forgotten WHERE digest = ?"
    return max(filter(None, (db.value(query, _digest(name)) for name in names)), default=None)


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:32]
