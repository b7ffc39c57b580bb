"""Data folders for the start-up and idle benchmarks."""

import json
import uuid

from grask_core import clock, paths
from grask_core.storage.database import Database
from tests.support.questions import CODE, EXPLANATION, OPTIONS, STEM

SESSIONS, QUESTIONS = 100_000, 20_000
# The end of the last option: once it is on the screen, the whole question is.
LAST_WORDS = "on start"
# All rows fall within the week in which a question is live, so no query can pass them by age.
SPAN_DAYS = 6


def small(folder, pending=True):
    return _fill(folder, 5, 1, pending, by_0_1=False)


def large(folder, pending, by_0_1):
    """With `by_0_1`, rows have only what taking over a file of grask 0.1's leaves in them."""
    return _fill(folder, SESSIONS, QUESTIONS, pending, by_0_1)


def _fill(folder, sessions, questions, pending, by_0_1):
    with Database(str(folder / paths.DATABASE)) as db, db.transaction():
        for number in range(sessions):
            at = clock.ago(days=SPAN_DAYS * (1 - number / sessions))
            asks = (number + 1) % (sessions // questions) == 0
            session_id = str(uuid.uuid4())
            verdict = "ask" if asks else "silent"
            db.insert(
                "sessions",
                session_id=session_id,
                transcript_path=f"/home/dev/{session_id}.jsonl",
                cwd=str(folder),
                verdict=verdict,
                triaged_at=at,
            )
            if not by_0_1:
                _add_job(db, session_id, verdict, at)
            if asks:
                answered = not (pending and number == sessions - 1)
                _add_question(db, session_id, at, answered, by_0_1)
    return folder


def _add_job(db, session_id, verdict, at):
    db.insert(
        "captures",
        session_id=session_id,
        kind="session",
        turns="[]",
        paths="[]",
        state="finished",
        stage="triage",
        attempts=0,
        verdict=verdict,
        cost_usd=0.0,
        happened_at=at,
        created_at=at,
        updated_at=at,
    )


def _add_question(db, session_id, at, answered, by_0_1):
    claim_id = db.insert(
        "seeds",
        session_id=session_id,
        turn=0,
        signal="asked_why",
        topic=f"topic {session_id[:3]}",
        quotes="[]",
        refs='["deploy.sh:12"]',
        decision="Piped the build into tee.",
        hypothesis="The developer believes that any failing command stops the script.",
        created_at=at,
    )
    question_id = db.insert(
        "probes",
        seed_id=claim_id,
        question=STEM,
        criteria="[]",
        options=json.dumps(OPTIONS),
        code=None if by_0_1 else json.dumps(CODE._asdict()),
        correct_idx=1,
        explanation=EXPLANATION,
        created_at=at,
        closed=1 if answered else None,
    )
    if answered:
        db.insert("asks", probe_id=question_id, asked_at=at, outcome="passed", turns=1)
