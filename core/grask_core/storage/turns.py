"""Which developer turns have been triaged, and which may never be sent. Only hashes are kept."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from grask_core import clock, limits
from grask_core.storage.database import Database

EVERYTHING = "everything"
# Old SQLite takes at most 999 values in a statement.
_BATCH = 500

_Item = TypeVar("_Item")


class Known(NamedTuple):
    """`unread` marks a turn whose capture gave up before any model could be reached."""

    withheld: bool
    capture_id: int | None
    unread: bool


def batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        yield batch


def known(db: Database, batch: list[str]) -> dict[str, Known]:
    rows = db.rows(
        f"""SELECT identity, withheld, capture_id,
                   c.verdict = 'error' AND c.stage = 'triage' AND NOT c.faults
            FROM turns LEFT JOIN captures c ON c.id = capture_id WHERE {_among(batch)}""",
        *batch,
    )
    return {row[0]: Known(bool(row[1]), row[2], bool(row[3])) for row in rows}


def claim(db: Database, identities: Iterable[str], capture_id: int | None) -> None:
    """Record turns as seen. One that is already on record stays as it is."""
    for batch in batches(identities):
        listed = f"VALUES {', '.join(['(?)'] * len(batch))}"
        db.run(
            f"""INSERT OR IGNORE INTO turns (identity, capture_id, withheld)
                SELECT column1, ?, 0 FROM ({listed})""",
            *(capture_id, *batch),
        )


def release(db: Database, capture_id: int) -> None:
    db.run("DELETE FROM turns WHERE capture_id = ? AND NOT withheld", capture_id)


def withhold(db: Database, identities: Iterable[str]) -> None:
    db.run_for_each(
        """INSERT INTO turns (identity, withheld) VALUES (?, 1)
           ON CONFLICT (identity) DO UPDATE SET withheld = 1""",
        zip(identities),
    )


def mark_excluded(db: Database, identities: Iterable[str], folder: str) -> None:
    name = digest(folder)
    db.run_for_each(
        "INSERT OR REPLACE INTO excluded_turns (identity, folder) VALUES (?, ?)",
        ((each, name) for each in identities),
    )


def put_back_as_excluded(db: Database, capture_id: int, folder: str) -> None:
    """No model has read this capture's turns, so they are new again once the folder is open."""
    with db.transaction():
        claimed = db.column("SELECT identity FROM turns WHERE capture_id = ?", capture_id)
        mark_excluded(db, claimed, folder)
        release(db, capture_id)


def excluded_by(db: Database, identities: Iterable[str]) -> set[str]:
    """The digest of each folder whose exclusion has kept any of these turns from being read."""
    if not db.row("SELECT 1 FROM excluded_turns LIMIT 1"):
        return set()
    return {
        folder
        for batch in batches(identities)
        for folder in db.column(f"SELECT folder FROM excluded_turns WHERE {_among(batch)}", *batch)
    }


def lift_exclusion(db: Database, folder: str) -> None:
    db.run("DELETE FROM excluded_turns WHERE folder = ?", digest(folder))


def read_by_grask_0_1(db: Database, session_id: str) -> str | None:
    """When grask 0.1 finished reading this session, if it did. It keeps no record of turns."""
    finished: str | None = db.value(
        f"SELECT triaged_at {_READ_BY_0_1} AND session_id = ?", session_id
    )
    return finished


def read_by_grask_0_1_since(db: Database, cwd: str, since: str, most: int) -> list[tuple[str, str]]:
    """The transcript and time of the first sessions that it read in this folder after `since`."""
    rows = db.rows(
        f"""SELECT transcript_path, triaged_at {_READ_BY_0_1} AND cwd = ? AND triaged_at >= ?
            ORDER BY triaged_at LIMIT ?""",
        *(cwd, since, most),
    )
    return [(path, triaged_at) for path, triaged_at in rows]


def last_failed_in_grask_0_1(db: Database) -> str:
    """When it last failed to capture a session; empty if it never did."""
    return db.value(f"SELECT max(triaged_at) {_ONLY_0_1} AND verdict = 'error'") or ""


def is_held_by_grask_0_1(db: Database, session_id: str) -> bool:
    fresh = clock.ago(minutes=limits.CAPTURE_STALE_MINUTES)
    marker = f"SELECT 1 {_ONLY_0_1} AND verdict = 'capturing' AND triaged_at >= ?"
    return db.row(f"{marker} AND session_id = ?", fresh, session_id) is not None


_ONLY_0_1 = """FROM sessions n WHERE NOT EXISTS
    (SELECT 1 FROM captures c WHERE c.session_id = n.session_id AND kind = 'session')"""
# A row of ours with no capture is silent and has no cost. An error with a seed got past triage.
_READ_BY_0_1 = f"""{_ONLY_0_1} AND (
    verdict IN ('ask', 'declined', 'unverified') OR (verdict = 'silent' AND cost_usd > 0)
    OR (verdict = 'error' AND EXISTS (SELECT 1 FROM seeds s WHERE s.session_id = n.session_id)))"""


def mark_forgotten(db: Database, name: str) -> None:
    """`name` is a session id, a project's path or EVERYTHING."""
    db.run(
        "INSERT OR REPLACE INTO forgotten (digest, forgotten_at) VALUES (?, ?)",
        digest(name),
        clock.stamp(),
    )


def forgotten_at(db: Database, names: Iterable[str]) -> str | None:
    """The latest time at which any of these was forgotten."""
    query = "SELECT forgotten_at FROM forgotten WHERE digest = ?"
    return max(filter(None, (db.value(query, digest(name)) for name in names)), default=None)


def mark_passed_over(db: Database, first_turn: str) -> None:
    """Note that a session ended unread, so that forgetting its project covers it as well."""
    mark_forgotten(db, f"passed over {first_turn}")


def was_passed_over(db: Database, first_turn: str) -> bool:
    return forgotten_at(db, [f"passed over {first_turn}"]) is not None


def digest(name: str) -> str:
    return hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:32]


def _among(batch: list[str]) -> str:
    return f"identity IN ({', '.join('?' * len(batch))})"
