"""Figures for `grask stats` and the overview."""

from __future__ import annotations

from sqlite3 import Row
from typing import Any

from grask_core.states import JobKind, Outcome, Signal, Verdict
from grask_core.storage import schedule, spend
from grask_core.storage.database import Database


def stats(db: Database, scheduled_topics: int) -> dict[str, Any]:
    by_outcome = f"SELECT {schedule.COUNTS_AS}, count(*) FROM asks a GROUP BY 1"
    stored = [outcome for outcome in Outcome if outcome is not Outcome.EXPIRED]
    outcomes = _tally(db, [*stored, schedule.DISPUTED], by_outcome)
    answered = sum(outcomes.values()) - outcomes[Outcome.ERROR]
    sessions = _tally(db, [*Verdict], "SELECT verdict, count(*) FROM sessions GROUP BY 1")
    votes = _votes(db)
    cast = votes["yes"] + votes["no"]
    return {
        "votes": votes,
        "yes_rate": votes["yes"] / cast if cast else None,
        "votes_by_signal": {signal: _votes(db, signal) for signal in Signal},
        "questions": db.value("SELECT count(*) FROM probes"),
        "answered": answered,
        "outcomes": outcomes,
        "skip_rate": outcomes[Outcome.SKIPPED] / answered if answered else None,
        "premise_rejected_rate": outcomes[Outcome.PREMISE_REJECTED] / answered
        if answered
        else None,
        "sessions": sessions,
        "discards": _discards(db),
        "spend_usd": round(db.value("SELECT total(cost_usd) FROM calls"), 4),
        "discarded_usd": round(db.value("SELECT total(discarded_usd) FROM sessions"), 4),
        "spent_today_usd": round(spend.spent_today(db), 4),
        "topics": {**_topic_counts(db), "scheduled": scheduled_topics},
    }


def last_jobs(db: Database, count: int) -> list[Row]:
    """The latest jobs, newest first, each with its project's folder and its cost so far."""
    return db.rows(
        """SELECT c.id, c.kind, c.state, c.verdict, c.silence, c.waiting_for, c.in_place_of,
                  c.created_at,
                  coalesce((SELECT project FROM seeds WHERE id = c.seed_id), n.cwd) AS project,
                  (SELECT total(cost_usd) FROM calls WHERE capture_id = c.id) AS cost_usd
           FROM captures c LEFT JOIN sessions n USING (session_id) ORDER BY c.id DESC LIMIT ?""",
        count,
    )


def _tally(db: Database, names: list[str], query: str) -> dict[str, int]:
    return {**dict.fromkeys(names, 0), **{str(row[0]): row[1] for row in db.rows(query)}}


def _votes(db: Database, signal: str | None = None) -> dict[str, int]:
    yes, cast = db.rows(
        """SELECT total(v.worth), count(*) FROM votes v JOIN probes p ON p.id = v.probe_id
           JOIN seeds s ON s.id = p.seed_id WHERE ?1 IS NULL OR s.signal = ?1""",
        signal,
    )[0]
    return {"yes": int(yes), "no": cast - int(yes)}


def _discards(db: Database) -> int:
    """grask 0.1 made no jobs, and recorded a discarded question on its session."""
    return int(
        db.value(
            """SELECT (SELECT count(*) FROM captures WHERE verdict = ?1)
               + (SELECT count(*) FROM sessions n
                  WHERE (verdict = ?1 OR verdict = ?2 AND discard_reason IS NOT NULL)
                  AND NOT EXISTS (SELECT 1 FROM captures c
                                  WHERE c.session_id = n.session_id AND kind = ?3))""",
            *(Verdict.UNVERIFIED, Verdict.QUESTION, JobKind.SESSION),
        )
    )


def _topic_counts(db: Database) -> dict[str, int]:
    histories = [
        [asked.outcome for asked in questions_asked]
        for questions_asked in schedule.asked_by_topic(db).values()
    ]
    after_a_miss = [
        past[past.index(Outcome.FAILED) :] for past in histories if Outcome.FAILED in past
    ]
    return {
        "known": db.value("SELECT count(*) FROM topics"),
        "muted": db.value("SELECT count(*) FROM topics WHERE muted"),
        "missed": len(after_a_miss),
        "missed_then_correct": sum(Outcome.PASSED in since for since in after_a_miss),
    }
