"""Erasing sessions so that nothing of them can be read back from the file or its WAL."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence

from grask_core.errors import StorageError
from grask_core.storage import holds, turns
from grask_core.storage.database import Database

_SEEDS = "SELECT id FROM seeds WHERE session_id = ?"
_PROBES = f"SELECT id FROM probes WHERE seed_id IN ({_SEEDS})"
_ASKS = f"SELECT id FROM asks WHERE probe_id IN ({_PROBES})"
_CAPTURES = "SELECT id FROM captures WHERE session_id = ?"
_STATEMENTS = (
    f"DELETE FROM answers WHERE ask_id IN ({_ASKS})",
    f"DELETE FROM asks WHERE probe_id IN ({_PROBES})",
    f"DELETE FROM votes WHERE probe_id IN ({_PROBES})",
    f"DELETE FROM probes WHERE seed_id IN ({_SEEDS})",
    "DELETE FROM seeds WHERE session_id = ?",
    "DELETE FROM occurrences WHERE session_id = ?",
    f"UPDATE calls SET capture_id = NULL WHERE capture_id IN ({_CAPTURES})",
    "DELETE FROM captures WHERE session_id = ?",
    "DELETE FROM sessions WHERE session_id = ?",
)


def transcripts(db: Database) -> dict[str, str]:
    """The transcript's path for each stored session."""
    rows = db.rows("SELECT session_id, transcript_path FROM sessions ORDER BY triaged_at")
    return {str(session_id): str(path) for session_id, path in rows}


def relatives(db: Database, sessions: Collection[str], holding_turns: Collection[int]) -> list[str]:
    """Other sessions that share turns with these. `holding_turns` are captures that read any."""
    rows = db.rows("SELECT id, session_id, context_from FROM captures ORDER BY id")
    own = {row["id"] for row in rows if row["session_id"] in sessions}
    related = (
        row["session_id"]
        for row in rows
        if row["id"] in holding_turns or own.intersection(json.loads(row["context_from"] or "[]"))
    )
    return [session_id for session_id in dict.fromkeys(related) if session_id not in sessions]


def erase(db: Database, sessions: Sequence[str], also_forgotten: Sequence[str] = ()) -> None:
    """`also_forgotten` names what catch-up must not read again: projects, or everything."""
    with db.transaction():
        db.run("PRAGMA defer_foreign_keys = ON")
        for session_id in sessions:
            for statement in _STATEMENTS:
                db.run(statement, session_id)
        for name in (*sessions, *also_forgotten):
            turns.mark_forgotten(db, name)
        db.run(
            """UPDATE turns SET withheld = 1, capture_id = NULL
               WHERE capture_id NOT IN (SELECT id FROM captures)"""
        )
        _erase_old_judgements(db)
        _erase_topic_names(db)
        holds.rewind_marks(db)


def scrub(db: Database) -> None:
    """Rewrite the file. Free pages from before `secure_delete`, and the WAL, still hold text."""
    db.run("VACUUM")
    if db.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise StorageError(f"Another program is reading {db.path}. Close it.")


def empty_wal_if_idle(db: Database) -> None:
    """While an inbox is open the WAL is never deleted, and holds each finished capture's copy."""
    with db.without_waiting():
        db.run("PRAGMA wal_checkpoint(TRUNCATE)")


def _erase_old_judgements(db: Database) -> None:
    """Very old grask files hold a table of graded answers that nothing reads any more."""
    if db.row("SELECT 1 FROM sqlite_master WHERE name = 'criterion_results'"):
        for link in db.rows("PRAGMA foreign_key_list(criterion_results)"):
            db.run(
                f"""DELETE FROM criterion_results WHERE "{link["from"]}" NOT IN
                    (SELECT "{link["to"] or "rowid"}" FROM "{link["table"]}")"""
            )
        if not db.row("SELECT 1 FROM asks LIMIT 1"):
            db.run("DELETE FROM criterion_results")


def _erase_topic_names(db: Database) -> None:
    """A topic goes with its last occurrence, and is renamed if its name came from an erased one."""
    unused = "FROM topics WHERE id NOT IN (SELECT topic_id FROM occurrences)"
    db.run(f"UPDATE captures SET topic = NULL WHERE topic IN (SELECT folded {unused})")
    db.run(f"DELETE {unused}")
    for topic_id, erased in db.rows(
        """SELECT id, folded FROM topics t WHERE NOT named AND NOT EXISTS
           (SELECT 1 FROM occurrences o WHERE o.topic_id = t.id AND o.folded = t.folded)"""
    ):
        wording, folded = db.rows(
            "SELECT wording, folded FROM occurrences WHERE topic_id = ? ORDER BY id LIMIT 1",
            topic_id,
        )[0]
        if db.row("SELECT 1 FROM topics WHERE folded = ?", folded):
            folded = f"{folded} {topic_id}"
        db.update("topics", topic_id, name=wording, folded=folded)
        db.run("UPDATE captures SET topic = ? WHERE topic = ?", folded, erased)
