"""What grask has been doing, so that silence does not look like breakage.

Every sentence is ours. Nothing that a model wrote about a session is read here.
"""

from __future__ import annotations

from itertools import islice, takewhile
from sqlite3 import Row
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.errors import FAILURES
from grask_core.inbox import follow_ups, outcome_words
from grask_core.states import JobKind, JobState, Silence, Verdict
from grask_core.storage import reports, schedule, spend, topics
from grask_core.storage.database import Database
from grask_core.text import folder_name, one_line

_FOLLOW_UP_VERDICTS: dict[str, str] = {
    Verdict.ASK: "gave a follow-up",
    Verdict.UNVERIFIED: "a follow-up failed the check",
    Verdict.ERROR: "a follow-up failed",
}


class RecentJob(NamedTuple):
    """`at` is a timestamp. `outcome` is a lower-case phrase, with any command in backticks."""

    at: str
    project: str
    outcome: str
    cost_usd: float


class Overview(NamedTuple):
    """`readings` are newest first. `due` names the topics whose follow-up is longest overdue.

    `open_sessions` counts the sessions that will be read once they end or go idle.
    """

    readings: tuple[RecentJob, ...]
    spent_today_usd: float
    daily_cap_usd: float
    due: tuple[str, ...]
    open_sessions: int = 0


NOTHING_YET = Overview((), 0.0, limits.DAILY_BUDGET_USD, ())


def overview_of(db: Database) -> Overview:
    return Overview(_recent_jobs(db), spend.spent_today(db), spend.daily_cap(db), _due(db))


def _recent_jobs(db: Database) -> tuple[RecentJob, ...]:
    """A follow-up that took a job's place is shown as what came of that job."""
    rows = reports.last_jobs(db, 3 * limits.OVERVIEW_JOBS)
    ids = {row["id"] for row in rows}
    stand_ins = {row["in_place_of"]: row for row in rows if row["in_place_of"] in ids}
    recent = []
    for row in rows:
        stand_in = stand_ins.get(row["id"])
        cost = row["cost_usd"] + (stand_in["cost_usd"] if stand_in else 0)
        # Code that was set aside has a job of its own, which says all that there is to say.
        is_repeat = row["silence"] == Silence.CODE_SET_ASIDE and not (cost or stand_in)
        if row["in_place_of"] not in ids and not is_repeat:
            project = folder_name(str(row["project"] or ""))
            recent.append(RecentJob(row["created_at"], project, _outcome(stand_in or row), cost))
    return tuple(recent[: limits.OVERVIEW_JOBS])


def _outcome(job: Row) -> str:
    is_follow_up = job["kind"] == JobKind.FOLLOW_UP
    if job["state"] == JobState.DEFERRED:
        return f"waiting: {FAILURES.get(job['waiting_for'], 'a model call failed')}"
    if job["state"] == JobState.QUEUED:
        return "waiting for its turn"
    if job["state"] == JobState.UNREAD:
        return outcome_words.describe(Verdict.UNREAD)
    if job["state"] == JobState.RUNNING:
        return "writing a follow-up" if is_follow_up else outcome_words.describe(Verdict.CAPTURING)
    if is_follow_up:
        outcome = _FOLLOW_UP_VERDICTS.get(job["verdict"], "a follow-up was called off")
    else:
        outcome = outcome_words.describe(job["verdict"], job["silence"])
    return f"{outcome}; `grask doctor` says why" if job["verdict"] == Verdict.ERROR else outcome


def _due(db: Database) -> tuple[str, ...]:
    now = clock.stamp()
    planned = follow_ups.scheduled(db, schedule.of_topics(db))
    due = islice(takewhile(lambda topic: topic[1] <= now, planned), limits.OVERVIEW_FOLLOW_UPS)
    return tuple(one_line(topics.name_of(db, topic_id)) for topic_id, _ in due)
