"""Storing outcomes, votes and disputes. An outcome is permanent; a vote can be changed."""

from __future__ import annotations

from grask_core import clock
from grask_core.errors import AlreadyAnswered, GraskError, QuestionGone
from grask_core.states import Outcome
from grask_core.storage import holds, questions, schedule
from grask_core.storage.database import Database

# The outcomes after which the key has been shown.
_KEY_SHOWN = (Outcome.PASSED, Outcome.FAILED, Outcome.SKIPPED)


def record(
    db: Database,
    stored: questions.StoredProbe,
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
            cost_usd=0.0,
            completed_at=now,
        )
        db.update("probes", stored.id, closed=1)
        if picked is not None and stored.probe:
            db.insert(
                "answers",
                ask_id=ask_id,
                turn=0,
                question=stored.probe.stem,
                answer=stored.probe.options[picked],
                created_at=now,
            )
        if outcome != Outcome.ERROR:
            holds.note_visit(db)
        if outcome == Outcome.SKIPPED:
            holds.review_skips(db)
        if outcome == Outcome.PASSED and (topic_id := schedule.topic_of_probe(db, stored.id)):
            schedule.drop_excerpts_if_retired(db, topic_id)


def vote(db: Database, probe_id: int, worth: bool) -> None:
    with db.transaction():
        _require_key_shown(db, probe_id, "voted on")
        db.run(
            "INSERT OR REPLACE INTO votes (probe_id, worth, voted_at) VALUES (?, ?, ?)",
            probe_id,
            worth,
            clock.stamp(),
        )
        holds.review_skips(db)


def dispute(db: Database, probe_id: int, reason: str | None) -> None:
    """A second dispute can change the reason, and keeps the first one if it gives none."""
    with db.transaction():
        _require_key_shown(db, probe_id, "disputed")
        db.run(
            """INSERT INTO disputes (probe_id, reason, disputed_at) VALUES (?, ?, ?)
               ON CONFLICT (probe_id) DO UPDATE SET reason = coalesce(excluded.reason, reason)""",
            *(probe_id, reason, clock.stamp()),
        )


def _require_key_shown(db: Database, probe_id: int, action: str) -> None:
    if questions.find(db, probe_id) is None:
        raise QuestionGone(f"There is no question {probe_id}.")
    if questions.outcome_of(db, probe_id) not in _KEY_SHOWN:
        raise GraskError(f"Question {probe_id} can be {action} only after a pick or a skip.")
