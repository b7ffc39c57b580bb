"""Which turns and edits have been read, and which may never be sent. Only hashes are kept.

A turn or an edit can have several ids. It is on record if any of them is.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grask_core.states import Stage, Verdict
from grask_core.storage.controls import YES, Kind, hashed
from grask_core.storage.database import Database
from grask_core.types import Edit, Turn

# A turn's id is 16 hex digits, and an edit's has an "e" before those.
IS_EDIT = "length(identity) > 16"


class Known(NamedTuple):
    """`given_up` means that its job ended before any model could be reached.

    `edits_read_until` is set on a turn that was read before edits had ids of their own.
    """

    withheld: bool
    job_id: int | None = None
    given_up: bool = False
    edits_read_until: str | None = None


def names_of(items: Iterable[Turn | Edit]) -> Iterator[str]:
    return (name for each in items for name in (each.identity, *each.aliases))


def known(db: Database, ids: list[str]) -> dict[str, Known]:
    """What an erased job had read is withheld. No other job is ever given that job's id."""
    found = {}
    for file in (*db.linked, db):
        for name, withheld, job_id, given_up, until in file.among(
            """SELECT identity, withheld OR (capture_id IS NOT NULL AND c.id IS NULL), capture_id,
                      c.verdict = ? AND c.stage = ? AND NOT c.faults, edits_read_until
               FROM turns LEFT JOIN captures c ON c.id = capture_id WHERE identity IN (?*)""",
            *(ids, Verdict.ERROR, Stage.TRIAGE),
        ):
            job_id = job_id if file is db else None
            found[name] = Known(bool(withheld), job_id, bool(given_up), until)
    return found | dict.fromkeys(db.controls.lookup(Kind.WITHHELD_TURN, ids), Known(True))


def read_until(db: Database, session_id: str) -> str:
    """The time up to which a session counts as read, with or without a record of its turns."""
    query = "SELECT read_until FROM sessions WHERE session_id = ?"
    return max(file.value(query, session_id) or "" for file in (db, *db.linked))


def assign(db: Database, ids: Iterable[str], job_id: int) -> None:
    db.run_for_each(
        """INSERT INTO turns (identity, capture_id, withheld) VALUES (?, ?, 0)
           ON CONFLICT (identity) DO UPDATE
           SET capture_id = excluded.capture_id, edits_read_until = NULL""",
        ((name, job_id) for name in ids),
    )


def record_read(db: Database, ids: Iterable[str]) -> None:
    """An id that is already on record stays as it is."""
    db.run_for_each("INSERT OR IGNORE INTO turns (identity, withheld) VALUES (?, 0)", zip(ids))


def release_edits(db: Database, job_id: int) -> None:
    """Make a job's edits unread again, because no model looked at them."""
    db.run(f"DELETE FROM turns WHERE capture_id = ? AND {IS_EDIT}", job_id)


def withhold(db: Database, ids: Iterable[str]) -> None:
    db.controls.add(Kind.WITHHELD_TURN, ((name, YES) for name in ids))


def record_excluded(db: Database, ids: Iterable[str], folder: str) -> None:
    db.controls.put(Kind.EXCLUDED_TURN, ids, hashed(folder))


def put_back_as_excluded(db: Database, job_id: int, folder: str) -> None:
    """No model has seen this job's turns, so they can be read if the exclusion is ended."""
    with db.transaction():
        assigned = db.column("SELECT identity FROM turns WHERE capture_id = ?", job_id)
        record_excluded(db, assigned, folder)
        db.run("DELETE FROM turns WHERE capture_id = ?", job_id)


def lift_exclusion(db: Database, folders: Iterable[str]) -> None:
    lifted, by_id = set(map(hashed, folders)), db.controls.listing(Kind.EXCLUDED_TURN)
    db.controls.put(Kind.EXCLUDED_TURN, (name for name in by_id if by_id[name] in lifted), None)
