"""Storing outcomes, votes and disputes. An outcome is permanent; a vote can be changed."""

from __future__ import annotations

from grask_core import clock
from grask_core.errors import AlreadyAnswered, GraskError, QuestionGone
from grask_core.states import Outcome
from grask_core.storage import questions, stops
from grask_core.storage.database import Database

# The outcomes after which the right answer has been shown.
_ANSWER_SHOWN = (Outcome.PASSED, Outcome.FAILED, Outcome.SKIPPED)


def record(
    db: Database,
    stored: questions.StoredQuestion,
    outcome: str,
    picked: int | None = None,
    objection: str | None = None,
) -> None:
    now = clock.stamp()
    with db.transaction():
        if questions.outcome_of(db, stored.id) is not None:
            raise AlreadyAnswered(f"Question {stored.id} has already been answered.")
        ask_id = db.insert(
            "asks",
            probe_id=stored.id,
            asked_at=now,
            outcome=outcome,
            objection=objection,
            turns=int(picked is not None),
        )
        db.update("probes", stored.id, closed=1)
        if picked is not None and stored.question:
            db.insert(
                "answers",
                ask_id=ask_id,
                turn=0,
                question=stored.question.stem,
                answer=stored.question.options[picked],
                created_at=now,
            )
        if outcome != Outcome.ERROR:
            stops.record_activity(db)
        if outcome == Outcome.SKIPPED:
            stops.review_skips(db)


def vote(db: Database, question_id: int, worth: bool) -> None:
    with db.transaction():
        _require_answer_shown(db, question_id, "voted on")
        db.run("INSERT OR REPLACE INTO votes (probe_id, worth) VALUES (?, ?)", question_id, worth)
        stops.review_skips(db)


def dispute(db: Database, question_id: int, reason: str | None) -> None:
    """A second dispute can change the reason, and keeps the first one if it gives none."""
    with db.transaction():
        _require_answer_shown(db, question_id, "disputed")
        db.run(
            """INSERT INTO disputes (probe_id, reason, disputed_at) VALUES (?, ?, ?)
               ON CONFLICT (probe_id) DO UPDATE SET reason = coalesce(excluded.reason, reason)""",
            *(question_id, reason, clock.stamp()),
        )


def _require_answer_shown(db: Database, question_id: int, action: str) -> None:
    if questions.find(db, question_id) is None:
        raise QuestionGone(f"There is no question {question_id}.")
    if questions.outcome_of(db, question_id) not in _ANSWER_SHOWN:
        raise GraskError(f"Question {question_id} can be {action} only after a pick or a skip.")
