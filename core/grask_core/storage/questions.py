"""Reading questions, and the facts that explain an empty queue."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from sqlite3 import Row
from typing import Callable, NamedTuple

from grask_core import clock, limits
from grask_core.change.following import Follower
from grask_core.states import JobState, Outcome, Signal, Trigger, Verdict
from grask_core.storage.connection import batches, parsed, strings
from grask_core.storage.database import Database
from grask_core.text import printable, well_formed
from grask_core.types import Code, Origin, Place, Question

_HAPPENED_AT = "coalesce(s.happened_at, s.created_at, p.created_at)"
_COLUMNS = f"""p.id, p.question, p.options, p.correct_idx, p.explanation, p.reasons, p.unchecked,
    p.follow_up, p.code, p.created_at, s.topic, s.refs, s.session_id, s.signal,
    s.checkout, s.project, s.branch, n.cwd, n.git_branch,
    {_HAPPENED_AT} AS happened_at"""
_SESSION_OF_QUESTION = """LEFT JOIN seeds s ON s.id = p.seed_id
    LEFT JOIN sessions n ON n.session_id = s.session_id"""
_PAST = f"""SELECT {_COLUMNS}, a.outcome, a.asked_at, a.objection, v.worth,
        d.disputed_at, d.reason, (SELECT answer FROM answers WHERE ask_id = a.id) AS picked
    FROM probes p LEFT JOIN asks a ON a.probe_id = p.id {_SESSION_OF_QUESTION}
    LEFT JOIN votes v ON v.probe_id = p.id LEFT JOIN disputes d ON d.probe_id = p.id
    WHERE (a.outcome <> '{Outcome.ERROR}'
           OR a.id IS NULL AND p.created_at < ? AND NOT coalesce(p.unchecked, 0))"""
# A row in `asks` is what makes a question answered. `closed` only keeps it out of an index.
# A question that has not been checked is never served, so it neither waits nor expires unseen.
_UNANSWERED = """
    p.closed IS NULL AND p.options IS NOT NULL AND NOT coalesce(p.unchecked, 0)
    AND NOT EXISTS (SELECT 1 FROM asks a WHERE a.probe_id = p.id)
    AND NOT EXISTS (SELECT 1 FROM occurrences o JOIN topics t ON t.id = o.topic_id
                    WHERE o.seed_id = p.seed_id AND t.muted)
"""
_LARGEST_ID = 2**63 - 1


class StoredQuestion(NamedTuple):
    """`question` is None for a row too malformed to grade.

    One that `is_from_code` is served only while its lines are in the project.
    """

    id: int
    question: Question | None
    created_at: str
    happened_at: str
    session_id: str
    origin: Origin
    topic: str
    refs: tuple[str, ...]
    follow_up: bool
    is_from_code: bool

    @property
    def code(self) -> Code | None:
        return self.question.code if self.question else None


class StoredAnswer(NamedTuple):
    """What the developer did with a question. `objection` is their reason to reject or dispute.

    For an expired question, `answered_at` is when it expired.
    """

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
    """The questions that this session gave. A follow-up belongs to the job that it replaced."""
    return db.column(
        """SELECT c.probe_id FROM captures c
           CROSS JOIN captures own ON own.id = coalesce(c.in_place_of, c.id)
           WHERE c.probe_id IS NOT NULL AND own.session_id = ? ORDER BY c.id DESC""",
        well_formed(session_id),
    )


def from_last_now(db: Database) -> list[int]:
    """The question that the last `grask capture --now` gave, if it gave one."""
    return db.column(
        """SELECT probe_id FROM captures WHERE probe_id IS NOT NULL AND coalesce(in_place_of, id) =
           (SELECT max(id) FROM captures WHERE trigger = ? AND in_place_of IS NULL)""",
        Trigger.NOW,
    )


def follower(database: Callable[[], Database]) -> Follower:
    def finder() -> Callable[[str], str]:
        from grask_core.privacy import projects

        return projects.moves(database()).now

    return Follower(finder)


def count_waiting(db: Database) -> int:
    """How many questions could be served now. It may run git, so call it outside a transaction."""
    lines = follower(lambda: db)
    return sum(
        stored.question is not None
        and not _has_lost_its_lines(stored, partial(lines.find, seen_at=stored.happened_at))
        for stored in pending(db)
    )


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
    """None while the question still waits."""
    row = db.row(f"{_PAST} AND p.id = ?", clock.ago(days=limits.QUESTION_DAYS), question_id)
    return None if row is None else _answer(row)


def past(db: Database) -> Iterator[StoredAnswer]:
    """Every answered or expired question, newest first, fetched a batch at a time."""
    ids = db.column(
        """SELECT p.id FROM probes p LEFT JOIN asks a ON a.probe_id = p.id
           ORDER BY coalesce(julianday(a.asked_at), julianday(p.created_at) + ?) DESC,
                    a.id DESC, p.id DESC""",
        limits.QUESTION_DAYS,
    )
    expired_before = clock.ago(days=limits.QUESTION_DAYS)
    for batch in batches(ids):
        rows = {r["id"]: r for r in db.among(f"{_PAST} AND p.id IN (?*)", batch, expired_before)}
        yield from (_answer(rows[question_id]) for question_id in batch if question_id in rows)


def outcome_of(db: Database, question_id: int) -> str | None:
    outcome: str | None = db.value("SELECT outcome FROM asks WHERE probe_id = ?", question_id)
    return outcome


def latest_session(db: Database, verdict: Verdict) -> str:
    """When a session last got this verdict; empty if none ever did. `grask ask` does not count."""
    query = "SELECT max(triaged_at) FROM sessions WHERE verdict = ? AND session_id NOT LIKE 'ask-%'"
    return db.value(query, verdict) or ""


def latest_discard(db: Database) -> str:
    """When a question last failed its check. A follow-up's failure is stored only on its job."""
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
    """Whether at least `count` questions written after this one have expired unanswered.

    One whose lines have left their file may never have been shown, so it does not count. This
    runs under the write lock, and so looks only on disk.
    """
    expired = db.column(
        f"""SELECT p.id FROM probes p NOT INDEXED
            WHERE p.id > ? AND p.created_at < ? AND {_UNANSWERED}""",
        *(question_id, clock.ago(days=limits.QUESTION_DAYS)),
    )
    lines = follower(lambda: db)
    every = filter(None, (find(db, each) for each in expired))
    unseen = (stored for stored in every if not _has_lost_its_lines(stored, lines.on_disk))
    return len(list(islice(unseen, count))) == count


def count_unread(db: Database) -> int:
    """How many sessions have code that a limit on questions has delayed."""
    count: int = db.value(
        """SELECT count(DISTINCT session_id) FROM captures INDEXED BY captures_open
           WHERE state <> 'finished' AND state = ? AND created_at >= ?""",
        *(JobState.UNREAD, clock.ago(days=limits.QUESTION_DAYS)),
    )
    return count


def _has_lost_its_lines(
    stored: StoredQuestion, look: Callable[[Origin, Code], Place | None]
) -> bool:
    place = look(stored.origin, stored.code) if stored.is_from_code and stored.code else None
    return place is not None and place.is_gone


def _origin(row: Row) -> Origin:
    if row["checkout"]:
        return Origin(str(row["checkout"]), str(row["project"]), row["branch"])
    # Outside git, and on no branch, Claude Code records the branch as HEAD.
    cwd, branch = str(row["cwd"] or ""), row["git_branch"]
    return Origin(cwd, cwd, None if branch == "HEAD" else branch)


def _stored(row: Row) -> StoredQuestion:
    return StoredQuestion(
        id=row["id"],
        question=_gradable(row),
        created_at=str(row["created_at"]),
        happened_at=str(row["happened_at"]),
        session_id=str(row["session_id"] or ""),
        origin=_origin(row),
        topic=str(row["topic"] or ""),
        refs=strings(row["refs"]),
        follow_up=row["follow_up"] is not None,
        is_from_code=row["signal"] == Signal.NEW_PATTERN and row["follow_up"] is None,
    )


def _answer(row: Row) -> StoredAnswer:
    stored = _stored(row)
    options = stored.question.options if stored.question else ()
    return StoredAnswer(
        stored=stored,
        outcome=str(row["outcome"] or Outcome.EXPIRED),
        picked=options.index(row["picked"]) if row["picked"] in options else None,
        answered_at=str(row["asked_at"] or clock.later(stored.created_at, limits.QUESTION_DAYS)),
        worth=None if row["worth"] is None else bool(row["worth"]),
        disputed=row["disputed_at"] is not None,
        objection=str(row["objection"] or row["reason"] or ""),
    )


def _gradable(row: Row) -> Question | None:
    options, right = strings(row["options"]), row["correct_idx"]
    fewest, most = limits.STORED_OPTIONS
    texts, code = (row["question"], row["explanation"], *options), _code(row["code"])
    if not (
        fewest <= len(options) <= most
        and isinstance(right, int)
        and 0 <= right < len(options)
        and all(isinstance(text, str) and printable(text).strip() for text in texts)
        # A question about code cannot be answered without it.
        and (code or row["code"] is None)
    ):
        return None
    reasons, unchecked = strings(row["reasons"]), bool(row["unchecked"])
    return Question(row["question"], options, right, row["explanation"], reasons, unchecked, code)


def _code(stored: object) -> Code | None:
    fields = parsed(stored)
    if not isinstance(fields, dict):
        return None
    path, line = fields.get("path"), fields.get("line")
    lines = strings(json.dumps(fields.get("lines")))
    is_number = type(line) is int and 0 < line <= _LARGEST_ID
    if isinstance(path, str) and path and lines and (line is None or is_number):
        return Code(path, line, lines)
    return None
