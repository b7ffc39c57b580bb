"""Putting questions in the test user's database, and reading back what was stored."""

import json
import uuid

from grask_core import clock
from grask_core.storage import topics
from grask_core.storage.database import open_database
from grask_core.types import Code

STEM = "A script runs `false | tee log` under `set -e`. Why does it carry on?"
OPTIONS = (
    "`set -e` ignores commands that print nothing",
    "A pipeline reports its last command's status",
    "`tee` retries until its input ends cleanly",
    "Each side of a pipe clears `set -e` on start",
)
EXPLANATION = "Without `pipefail`, a pipeline's exit status is that of its last command."
CODE = Code(
    "scripts/deploy.sh", 11, ("set -e", "make build | tee build.log", "rsync -a dist/ web:")
)


def add_session(db, verdict="ask", cwd="/home/dev/shop", at=None):
    session_id = str(uuid.uuid4())
    db.insert(
        "sessions",
        session_id=session_id,
        transcript_path=f"/home/dev/{session_id}.jsonl",
        cwd=cwd,
        verdict=verdict,
        triaged_at=at or clock.stamp(),
    )
    return session_id


def add_job(db, cost=0.0, **columns):
    """A finished job with one call, unless `columns` say otherwise. Returns its id."""
    now = clock.stamp()
    fields = {
        "session_id": add_session(db),
        "kind": "session",
        "state": "finished",
        "stage": "triage",
        "turns": "[]",
        "paths": "[]",
        "attempts": 1,
        "cost_usd": cost,
        "detail": "The developer believes",
        **dict.fromkeys(("happened_at", "created_at", "updated_at"), now),
    }
    job_id = db.insert("captures", **{**fields, **columns})
    db.insert(
        "calls", capture_id=job_id, stage="triage", cost_usd=cost, estimated=0, started_at=now
    )
    return job_id


def add_question(
    stem=STEM,
    options=OPTIONS,
    key=1,
    explanation=EXPLANATION,
    topic="pipeline exit status",
    days_old=0,
    cwd="/home/dev/shop",
    signal="asked_why",
    code=None,
    origin=None,
    **question_columns,
):
    """Store a question and return its id. `code` is a Code, or the column's raw value."""
    at = clock.ago(days=days_old)
    with open_database() as db, db.transaction():
        session_id = add_session(db, cwd=cwd, at=at)
        claim_id = db.insert(
            "seeds",
            session_id=session_id,
            turn=0,
            signal=signal,
            topic=topic,
            quotes='["why did it keep going?"]',
            refs='["deploy.sh:12"]',
            decision="Piped the build into tee.",
            hypothesis="The developer believes that any failing command stops the script.",
            created_at=at,
            **(origin._asdict() if origin else {}),
        )
        topics.add_occurrence(db, topics.identify(db, topic), topic, session_id, at, claim_id)
        return db.insert(
            "probes",
            id=db.next_question_id(),
            seed_id=claim_id,
            question=stem,
            criteria="[]",
            options=options if options is None or isinstance(options, str) else json.dumps(options),
            correct_idx=key,
            explanation=explanation,
            code=json.dumps(code._asdict()) if isinstance(code, Code) else code,
            created_at=at,
            **question_columns,
        )


def rows(sql, *values):
    with open_database() as db:
        return [tuple(row) for row in db.rows(sql, *values)]


def column(sql, *values):
    return [row[0] for row in rows(sql, *values)]


def outcomes():
    return column("SELECT outcome FROM asks ORDER BY id")
