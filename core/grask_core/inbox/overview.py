"""What grask has been doing, so that silence does not look like breakage.

What a model thought of a session is never shown, so none of that is read here.
"""

from __future__ import annotations

from itertools import islice, takewhile
from sqlite3 import Row
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.errors import FAILURES
from grask_core.inbox import follow_ups, outcome_words, past
from grask_core.inbox.inbox import Inbox
from grask_core.states import JobKind, JobState, Silence, Verdict
from grask_core.storage import reports, schedule, spend, topics
from grask_core.storage.database import Database
from grask_core.text import folder_name, one_line

_FOLLOW_UP_VERDICTS: dict[str, str] = {
    Verdict.QUESTION: "gave a follow-up",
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
    """`jobs` are newest first. `due` names the topics whose follow-up is longest overdue."""

    jobs: tuple[RecentJob, ...] = ()
    spent_today_usd: float = 0.0
    daily_budget_usd: float = limits.DAILY_BUDGET_USD
    due: tuple[str, ...] = ()
    todos_here: int = 0
    todos_elsewhere: int = 0


def overview_of(inbox: Inbox) -> Overview:
    """Finding the to-dos' lines may run git."""
    db = inbox.existing()
    if db is None:
        return Overview()
    spent, budget = spend.spent_today(db), spend.daily_budget(db)
    is_here = [inbox.is_here(item.project) for item in past.todo(inbox)]
    return Overview(_recent_jobs(db), spent, budget, _due(db), sum(is_here), is_here.count(False))


def _recent_jobs(db: Database) -> tuple[RecentJob, ...]:
    recent = [
        RecentJob(
            job["created_at"], folder_name(job["project"] or ""), _outcome(job), job["cost_usd"]
        )
        for job in reports.last_jobs(db, 2 * limits.OVERVIEW_JOBS)
        # A job that only handed its work to another, at no cost, would be listed twice.
        if job["cost_usd"]
        or job["silence"] not in (Silence.CODE_SET_ASIDE, Silence.FOLLOW_UP_FIRST)
    ]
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
