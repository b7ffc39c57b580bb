"""Reading questions, and the facts that explain an empty queue."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from sqlite3 import Row
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.states import Outcome, Trigger, Verdict
from grask_core.storage.connection import batches
from grask_core.storage.database import Database
from grask_core.text import printable, well_formed
from grask_core.types import Code, Question

_HAPPENED_AT = "coalesce(s.happened_at, s.created_at, p.created_at)"
_COLUMNS = f"""p.id, p.question, p.options, p.correct_idx, p.explanation, p.reasons, p.unchecked,
    p.follow_up, p.code, p.created_at, s.topic, s.refs, s.session_id, n.cwd,
    {_HAPPENED_AT} AS happened_at"""
_SESSION_OF_QUESTION = """LEFT JOIN seeds s ON s.id = p.seed_id
    LEFT JOIN sessions n ON n.session_id = s.session_id"""
_SETTLED = f"""SELECT {_COLUMNS}, a.outcome, a.asked_at, a.objection, v.worth,
        d.disputed_at, d.reason, (SELECT answer FROM answers WHERE ask_id = a.id) AS picked
    FROM asks a CROSS JOIN probes p ON p.id = a.probe_id {_SESSION_OF_QUESTION}
    LEFT JOIN votes v ON v.probe_id = p.id LEFT JOIN disputes d ON d.probe_id = p.id
    WHERE a.outcome <> '{Outcome.ERROR}'"""
# A row in `asks` is what makes a question answered. `closed` only keeps it out of an index.
# A question whose key is unchecked is never served, so it neither waits nor expires unseen.
_UNANSWERED = """
    p.closed IS NULL AND p.options IS NOT NULL AND NOT coalesce(p.unchecked, 0)
    AND NOT EXISTS (SELECT 1 FROM asks a WHERE a.probe_id = p.id)
    AND NOT EXISTS (SELECT 1 FROM occurrences o JOIN topics t ON t.id = o.topic_id
                    WHERE o.seed_id = p.seed_id AND t.muted)
"""
_LARGEST_ID = 2**63 - 1


class StoredQuestion(NamedTuple):
    """`probe` is None for a row too malformed to grade."""

    id: int
    question: Question | None
    created_at: str
    happened_at: str
    session_id: str
    cwd: str
    topic: str
    refs: tuple[str, ...]
    follow_up: bool


class StoredAnswer(NamedTuple):
    """What the developer did with a question. `objection` is their reason to reject or dispute."""

    stored: StoredQuestion
    outcome: str
    picked: int | None
    answered_at: str
    worth: bool | None
    disputed: bool
    objection: str


def pending(db: Database, first: Sequence[int] = ()) -> Iterator[StoredQuestion]:
    """Checked, unanswered, unexpired questions, fetched one at a time.

    The newest session's comes first, whenever it was read. A follow-up is as new as its writing.
    Any of `first` that are pending go before them all.
    """
    waiting = db.column(
        f"""SELECT p.id FROM probes p INDEXED BY probes_open LEFT JOIN seeds s ON s.id = p.seed_id
            WHERE {_UNANSWERED} AND p.created_at >= ?
            ORDER BY CASE WHEN p.follow_up IS NULL THEN {_HAPPENED_AT} ELSE p.created_at END DESC,
                     p.id DESC""",
        clock.ago(days=limits.QUESTION_DAYS),
    )
    ordered = dict.fromkeys([*(each for each in first if each in waiting), *waiting])
    return filter(None, (find(db, question_id) for question_id in ordered))


def from_session(db: Database, session_id: str) -> list[int]:
    """The questions that this session's readings gave, then that of the last one asked for.

    A follow-up belongs to the reading whose place it took.
    """
    return db.column(
        """SELECT c.probe_id FROM captures c
           CROSS JOIN captures reading ON reading.id = coalesce(c.in_place_of, c.id)
           WHERE c.probe_id IS NOT NULL AND (reading.session_id = ?1
               OR reading.id = (SELECT max(id) FROM captures WHERE trigger = ?2
                                AND in_place_of IS NULL))
           ORDER BY reading.session_id = ?1 DESC, c.id DESC""",
        *(well_formed(session_id), Trigger.NOW),
    )


def count_waiting(db: Database) -> int:
    """How many questions a surface could serve now."""
    return sum(stored.question is not None for stored in pending(db))


def find(db: Database, question_id: int) -> StoredQuestion | None:
    if abs(question_id) > _LARGEST_ID:
        return None
    row = db.row(
        f"""SELECT {_COLUMNS} FROM probes p {_SESSION_OF_QUESTION}
            WHERE p.id = ? AND p.options IS NOT NULL""",
        question_id,
    )
    return None if row is None else _stored(row)


def answer_to(db: Database, question_id: int) -> StoredAnswer | None:
    row = db.row(f"{_SETTLED} AND a.probe_id = ?", question_id)
    return None if row is None else _answer(row)


def settled(db: Database) -> Iterator[StoredAnswer]:
    """Every answer, newest first, fetched a page at a time."""
    newest_first = db.column("SELECT probe_id FROM asks ORDER BY asked_at DESC, id DESC")
    query = f"{_SETTLED} AND a.probe_id IN (?*) ORDER BY a.asked_at DESC, a.id DESC"
    for page in batches(newest_first, limits.PAGE_ROWS):
        yield from map(_answer, db.among(query, page))


def outcome_of(db: Database, question_id: int) -> str | None:
    outcome: str | None = db.value("SELECT outcome FROM asks WHERE probe_id = ?", question_id)
    return outcome


def latest_session(db: Database, verdict: Verdict) -> str:
    """When a session last got this verdict; empty if none ever did."""
    return db.value("SELECT max(triaged_at) FROM sessions WHERE verdict = ?", verdict) or ""


def latest_discard(db: Database) -> str:
    """When the verifier last threw a question away. A follow-up's leaves no mark on a session."""
    of_a_job = db.value(
        """SELECT max(updated_at) FROM captures
           WHERE id > (SELECT max(id) FROM captures) - ? AND verdict = ?""",
        *(limits.DISCARD_JOBS, Verdict.UNVERIFIED),
    )
    return max(latest_session(db, Verdict.UNVERIFIED), of_a_job or "")


def latest_question(db: Database) -> str:
    return db.value("SELECT max(created_at) FROM probes") or ""


def expired_lately(db: Database) -> bool:
    """Whether a question expired within the notice period, with no answer given since."""
    written = db.value(
        f"""SELECT p.created_at FROM probes p INDEXED BY probes_open
            WHERE {_UNANSWERED} AND p.created_at >= ? AND p.created_at < ?
            ORDER BY p.created_at DESC LIMIT 1""",
        clock.ago(days=limits.QUESTION_DAYS + limits.EXPIRED_NOTICE_DAYS),
        clock.ago(days=limits.QUESTION_DAYS),
    )
    if written is None:
        return False
    answered = db.value(
        "SELECT asked_at FROM asks WHERE outcome <> ? ORDER BY id DESC LIMIT 1", Outcome.ERROR
    )
    return (answered or "") <= clock.later(written, limits.QUESTION_DAYS)


def expired_after(db: Database, question_id: int, count: int) -> bool:
    """Whether at least `count` questions written after this one have expired unanswered."""
    expired = db.rows(
        f"""SELECT 1 FROM probes p NOT INDEXED
            WHERE p.id > ? AND p.created_at < ? AND {_UNANSWERED} LIMIT ?""",
        *(question_id, clock.ago(days=limits.QUESTION_DAYS), count),
    )
    return len(expired) == count


def strings(stored: object) -> tuple[str, ...]:
    """A stored JSON list of strings; empty if it is anything else."""
    return _strings(_parsed(stored))


def _stored(row: Row) -> StoredQuestion:
    return StoredQuestion(
        id=row["id"],
        question=_gradable(row),
        created_at=str(row["created_at"]),
        happened_at=str(row["happened_at"]),
        session_id=str(row["session_id"] or ""),
        cwd=str(row["cwd"] or ""),
        topic=str(row["topic"] or ""),
        refs=strings(row["refs"]),
        follow_up=row["follow_up"] is not None,
    )


def _answer(row: Row) -> StoredAnswer:
    stored = _stored(row)
    options = stored.question.options if stored.question else ()
    return StoredAnswer(
        stored=stored,
        outcome=str(row["outcome"]),
        picked=options.index(row["picked"]) if row["picked"] in options else None,
        answered_at=str(row["asked_at"]),
        worth=None if row["worth"] is None else bool(row["worth"]),
        disputed=row["disputed_at"] is not None,
        objection=str(row["objection"] or row["reason"] or ""),
    )


def _gradable(row: Row) -> Question | None:
    options, key = strings(row["options"]), row["correct_idx"]
    fewest, most = limits.STORED_OPTIONS
    texts, code = (row["question"], row["explanation"], *options), _code(row["code"])
    if not (
        fewest <= len(options) <= most
        and isinstance(key, int)
        and 0 <= key < len(options)
        and all(isinstance(text, str) and printable(text).strip() for text in texts)
        # A question about code cannot be answered without it.
        and (code or row["code"] is None)
    ):
        return None
    reasons, unchecked = strings(row["reasons"]), bool(row["unchecked"])
    return Question(row["question"], options, key, row["explanation"], reasons, unchecked, code)


def _code(stored: object) -> Code | None:
    fields = _parsed(stored)
    if not isinstance(fields, dict):
        return None
    path, line, lines = fields.get("path"), fields.get("line"), _strings(fields.get("lines"))
    is_number = type(line) is int and 0 < line <= _LARGEST_ID
    if isinstance(path, str) and path and lines and (line is None or is_number):
        return Code(path, line, lines)
    return None


def _parsed(stored: object) -> object:
    try:
        return json.loads(stored) if isinstance(stored, str) else None
    except (ValueError, RecursionError):
        return None


def _strings(items: object) -> tuple[str, ...]:
    if isinstance(items, list) and set(map(type, items)) <= {str}:
        return tuple(items)
    return ()
