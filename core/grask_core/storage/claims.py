"""Reading back claims and their questions, for follow-ups and retries."""

from __future__ import annotations

from typing import NamedTuple

from grask_core import clock, limits
from grask_core.states import Failure, JobKind, Signal
from grask_core.storage import questions
from grask_core.storage.connection import strings
from grask_core.storage.database import Database
from grask_core.types import Claim, Question


class StoredClaim(NamedTuple):
    id: int
    claim: Claim
    excerpt: str
    session_id: str
    topic_id: int
    topic_folded: str


def load(db: Database, claim_id: int) -> StoredClaim | None:
    row = db.row(
        """SELECT s.*, o.topic_id, t.folded FROM seeds s JOIN occurrences o ON o.seed_id = s.id
           JOIN topics t ON t.id = o.topic_id WHERE s.id = ?""",
        claim_id,
    )
    if row is None:
        return None
    claim = Claim(
        turn=row["turn"],
        signal=Signal(row["signal"]),
        topic=row["topic"],
        hypothesis=row["hypothesis"],
        quotes=strings(row["quotes"]),
        refs=strings(row["refs"]),
        decision=row["decision"],
    )
    excerpt = row["excerpt"] or ""
    return StoredClaim(claim_id, claim, excerpt, row["session_id"], row["topic_id"], row["folded"])


def without_a_question(db: Database) -> list[int]:
    """Recent claims whose question was discarded or never written, and that have tries left."""
    return db.column(
        """SELECT id FROM seeds s WHERE created_at >= ?
           AND NOT EXISTS (SELECT 1 FROM probes p WHERE p.seed_id = s.id)
           AND (SELECT count(*) FROM captures c WHERE c.session_id = s.session_id
                AND c.seed_id = s.id AND c.kind = ?) < ?
           ORDER BY id DESC""",
        clock.ago(days=limits.QUESTION_DAYS),
        JobKind.RETRY,
        limits.CLAIM_RETRIES,
    )


def was_refused(db: Database, stored: StoredClaim) -> bool:
    """Sending a claim that a model has refused would only pay for another refusal."""
    refusal = """SELECT 1 FROM captures c JOIN calls l ON l.capture_id = c.id
                 WHERE c.session_id = ? AND c.seed_id = ? AND l.failure = ?"""
    return db.row(refusal, stored.session_id, stored.id, Failure.REFUSED) is not None


def questions_on(db: Database, topic_id: int | None) -> list[tuple[str, Question]]:
    """Each question on the topic with its session, newest first. Disputed ones are left out."""
    rows = db.rows(
        """SELECT o.session_id, p.id FROM occurrences o JOIN probes p USING (seed_id)
           WHERE o.topic_id = ? AND p.id NOT IN (SELECT probe_id FROM disputes)
           ORDER BY p.id DESC""",
        topic_id,
    )
    return [
        (session, question)
        for session, question_id in rows
        if (question := _question(db, question_id))
    ]


def recent_questions(db: Database) -> list[Question]:
    ids = db.column("SELECT id FROM probes ORDER BY id DESC LIMIT ?", limits.RECENT_ANSWERS)
    return [question for question_id in ids if (question := _question(db, question_id))]


def _question(db: Database, question_id: int) -> Question | None:
    stored = questions.find(db, question_id)
    return stored.question if stored else None


def lines_asked_about(db: Database, project: str) -> set[tuple[str, str]]:
    """The path and text of each line of the project that a question showed or was about."""
    found: set[tuple[str, str]] = set()
    for quotes, refs, question_id in db.rows(
        """SELECT s.quotes, s.refs, p.id FROM seeds s JOIN probes p ON p.seed_id = s.id
           WHERE s.project = ?""",
        project,
    ):
        paths = (ref.rpartition(":")[0] or ref for ref in strings(refs))
        found.update(zip(paths, strings(quotes)))
        if (asked := _question(db, question_id)) and asked.code:
            found.update((asked.code.path, line) for line in asked.code.lines)
    return found
