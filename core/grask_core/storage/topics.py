"""Topic identity. A topic is a name; each occurrence keeps its session and original wording."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grask_core import limits
from grask_core.errors import GraskError, QuestionGone
from grask_core.states import JobState
from grask_core.storage import schedule, settings
from grask_core.storage.controls import hashed
from grask_core.storage.database import Database
from grask_core.text import fold, one_line


class Topic(NamedTuple):
    id: int
    name: str
    muted: bool


class Occurrence(NamedTuple):
    """One time that a topic came up, as it was worded then."""

    id: int
    session_id: str
    wording: str
    seen_at: str
    cwd: str | None


def listing(db: Database) -> list[Topic]:
    """Every topic, the most recently seen first."""
    rows = db.rows(
        """SELECT t.id, t.name, t.muted, max(o.seen_at) AS seen
           FROM topics t JOIN occurrences o ON o.topic_id = t.id
           GROUP BY t.id ORDER BY seen DESC, t.id DESC"""
    )
    return [Topic(row[0], row[1], bool(row[2])) for row in rows]


def occurrences(db: Database, topic_id: int) -> list[Occurrence]:
    rows = db.rows(
        """SELECT o.id, o.session_id, o.wording, o.seen_at, n.cwd FROM occurrences o
           LEFT JOIN sessions n USING (session_id) WHERE o.topic_id = ? ORDER BY o.seen_at, o.id""",
        topic_id,
    )
    return [Occurrence(*row) for row in rows]


def identify(db: Database, wording: str, claimed_id: int | None = None) -> int | None:
    """The topic that the model pointed to, or else the one already known by this exact wording."""
    # A job that was waiting during a merge still has the id of the topic that was merged away.
    while claimed_id and (kept := settings.read(db, f"topic_{claimed_id}_merged_into")):
        claimed_id = kept
    claimed: int | None = db.value("SELECT id FROM topics WHERE id = ?", claimed_id)
    return claimed or _by_wording(db, fold(wording)) or _by_heading(db, fold(wording))


def _by_wording(db: Database, folded: str) -> int | None:
    """`forget` keeps a hash of each wording of a muted topic, so that it stays muted."""
    found: int | None = db.value("SELECT id FROM topics WHERE folded = ?", folded) or db.value(
        "SELECT topic_id FROM occurrences WHERE folded IN (?, ?) ORDER BY id DESC LIMIT 1",
        *(folded, hashed(folded)),
    )
    return found


def _by_heading(db: Database, folded: str) -> int | None:
    """A claim can reword its topic. That wording heads the question, so it is a name too."""
    # SQLite folds ASCII only. Text with anything else in it is compared here.
    rows = db.rows(
        """SELECT o.topic_id, s.topic FROM seeds s CROSS JOIN occurrences o ON o.seed_id = s.id
           WHERE (lower(s.topic) = ? OR length(s.topic) < length(CAST(s.topic AS BLOB)))
           AND s.topic <> o.wording ORDER BY s.id DESC""",
        folded,
    )
    return next((topic_id for topic_id, heading in rows if fold(heading) == folded), None)


def find(db: Database, given: str) -> int | None:
    """The topic that a user means: by id, name, any wording, or the heading of a question."""
    is_id = given.isascii() and given.isdigit() and len(given) < 19
    if is_id and db.row("SELECT 1 FROM topics WHERE id = ?", int(given)):
        return int(given)
    wanted = fold(one_line(given))
    # A long name is listed cut short, so that form is accepted as well.
    listed = (id_ for id_, name in db.rows("SELECT id, name FROM topics") if fold(name) == wanted)
    return (next(listed, None) or identify(db, wanted)) if wanted else None


def name_of(db: Database, topic_id: int) -> str:
    return str(db.value("SELECT name FROM topics WHERE id = ?", topic_id))


def add_occurrence(
    db: Database,
    topic_id: int | None,
    wording: str,
    session_id: str,
    seen_at: str,
    claim_id: int | None = None,
) -> None:
    db.insert(
        "occurrences",
        topic_id=topic_id or _create(db, wording),
        session_id=session_id,
        seed_id=claim_id,
        wording=wording,
        folded=fold(wording),
        seen_at=seen_at,
    )


def _create(db: Database, name: str, named_by_user: bool = False) -> int:
    shown = one_line(name)[: limits.TOPIC_CHARS]
    return db.insert("topics", name=shown, folded=fold(name), named=named_by_user, muted=False)


def of_question(db: Database, question_id: int) -> int:
    topic_id = schedule.topic_of_question(db, question_id)
    if topic_id is None:
        raise QuestionGone(f"There is no question {question_id}.")
    return topic_id


def named_in(db: Database, topic_id: int) -> str:
    """The session that the topic took its name from, or failing that its first one."""
    session_id = db.value(
        """SELECT o.session_id FROM occurrences o JOIN topics t ON t.id = o.topic_id
           WHERE t.id = ? ORDER BY o.folded <> t.folded, o.id LIMIT 1""",
        topic_id,
    )
    return str(session_id)


def folded_name(db: Database, topic_id: int) -> str:
    return str(db.value("SELECT folded FROM topics WHERE id = ?", topic_id))


def is_muted(db: Database, topic_id: int | None) -> bool:
    return bool(db.value("SELECT muted FROM topics WHERE id = ?", topic_id))


def set_muted(db: Database, topic_id: int, muted: bool) -> None:
    db.update("topics", topic_id, muted=muted)


def merge(db: Database, kept: int, absorbed: Sequence[int]) -> None:
    """If any of the topics was muted, the merged one is muted."""
    if kept in absorbed:
        raise GraskError("A topic cannot be merged into itself.")
    with db.transaction():
        for topic_id in set(absorbed):
            if is_muted(db, topic_id):
                set_muted(db, kept, True)
            db.run("UPDATE occurrences SET topic_id = ? WHERE topic_id = ?", kept, topic_id)
            db.run(
                "UPDATE captures SET topic = ? WHERE state <> ? AND topic = ?",
                *(folded_name(db, kept), JobState.FINISHED, folded_name(db, topic_id)),
            )
            db.run("DELETE FROM topics WHERE id = ?", topic_id)
            settings.write(db, f"topic_{topic_id}_merged_into", kept)


def split(db: Database, topic_id: int, moved: Sequence[int], name: str | None) -> int:
    """Move some of a topic's occurrences, with their questions, to a new topic."""
    with db.transaction():
        wordings = {each.id: each.wording for each in occurrences(db, topic_id)}
        if not set(moved) < set(wordings):
            raise GraskError(f"That is every occurrence of topic {topic_id}. Leave at least one.")
        given = one_line(name or "")
        name = given or wordings[moved[0]]
        if db.row("SELECT 1 FROM topics WHERE folded = ?", fold(name)):
            raise GraskError(f"A topic named “{one_line(name)}” exists. Give another with --name.")
        created = _create(db, name, named_by_user=bool(given))
        for occurrence_id in moved:
            db.update("occurrences", occurrence_id, topic_id=created)
        return created
