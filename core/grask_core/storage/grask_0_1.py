"""Taking over the rows that grask 0.1 wrote, so that nothing else need know who wrote them."""

from __future__ import annotations

from contextlib import suppress

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.storage import settings
from grask_core.storage.connection import Connection
from grask_core.text import fold, one_line

# Format 2 could share a file with grask 0.1, so its sessions are those that have no job.
_ITS_SESSION = """NOT EXISTS (SELECT 1 FROM captures c
    WHERE c.session_id = sessions.session_id AND c.kind = 'session')"""
# A silent session that cost nothing never reached a model. One with a claim did, even if it failed.
_WAS_READ = """(verdict IN ('ask', 'declined', 'unverified')
    OR (verdict = 'silent' AND cost_usd > 0)
    OR EXISTS (SELECT 1 FROM seeds s WHERE s.session_id = sessions.session_id))"""


def take_over(db: Connection) -> None:
    db.run(f"UPDATE sessions SET verdict = 'error' WHERE verdict = 'capturing' AND {_ITS_SESSION}")
    db.run(f"UPDATE sessions SET read_until = triaged_at WHERE {_ITS_SESSION} AND {_WAS_READ}")
    db.run("UPDATE probes SET closed = 1 WHERE id IN (SELECT probe_id FROM asks)")
    _record_turns(db)
    _give_topics(db)
    _count_answers_as_activity(db)


def _record_turns(db: Connection) -> None:
    """It kept only when it read a session, which does not cover a fork under another id."""
    for path, read_at in db.rows(
        "SELECT transcript_path, read_until FROM sessions WHERE read_until IS NOT NULL"
    ):
        # Every new database passes through this file, and most have nothing to read.
        from grask_core.session.reader import open_transcript

        with suppress(GraskError), open_transcript(str(path)) as transcript:
            names = [
                (name, read_at)
                for turn in transcript.turns
                if (turn.typed_at or "") <= read_at
                for name in (turn.identity, *turn.aliases)
            ]
            db.run_for_each(
                """INSERT OR IGNORE INTO turns (identity, withheld, edits_read_until)
                   VALUES (?, 0, ?)""",
                names,
            )


def _give_topics(db: Connection) -> None:
    for claim_id, wording, session_id, seen_at in db.rows(
        """SELECT id, CAST(topic AS TEXT), session_id, created_at FROM seeds s
           WHERE NOT EXISTS (SELECT 1 FROM occurrences o WHERE o.seed_id = s.id) ORDER BY id"""
    ):
        folded, name = fold(wording), one_line(wording)[: limits.TOPIC_CHARS]
        db.insert(
            "occurrences",
            topic_id=db.value("SELECT id FROM topics WHERE folded = ?", folded)
            or db.value("SELECT topic_id FROM occurrences WHERE folded = ? ORDER BY -id", folded)
            or db.insert("topics", name=name, folded=folded, named=False, muted=False),
            session_id=session_id,
            seed_id=claim_id,
            wording=wording,
            folded=folded,
            seen_at=seen_at,
        )


def _count_answers_as_activity(db: Connection) -> None:
    answered = db.value("SELECT max(probe_id) FROM asks WHERE outcome <> 'error'") or 0
    if answered > settings.read(db, settings.LAST_SEEN_QUESTION, 0):
        settings.write(db, settings.LAST_SEEN_QUESTION, answered)
