"""What grask has been doing, so that silence does not look like breakage.

Every sentence is ours. Nothing that a model wrote about a session is read here.
"""

from __future__ import annotations

from itertools import islice, takewhile
from sqlite3 import Row
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.errors import FAILURES
from grask_core.inbox import follow_ups
from grask_core.states import JobKind, JobState, Silence, Verdict
from grask_core.storage import reports, schedule, spend, topics
from grask_core.storage.database import Database
from grask_core.text import folder_name, one_line

_SILENCES: dict[str, str] = {
    Silence.NOTHING_TO_ASK: "nothing worth asking",
    Silence.ENOUGH_WAITING: "enough questions were waiting",
    Silence.ENOUGH_TODAY: "enough questions for one day",
    Silence.TOPIC_CLOSED: "its topic was muted or already asked",
    Silence.FOLLOW_UP_FIRST: "a follow-up took its turn",
    Silence.EXCLUDED: "its folder is excluded",
}
_VERDICTS: dict[str, str] = {
    Verdict.ASK: "gave a question",
    Verdict.DECLINED: "nothing worth asking, on a closer look",
    Verdict.UNVERIFIED: "its question failed the check",
    Verdict.ERROR: "failed; `grask doctor` says why",
}
_FOLLOW_UP_VERDICTS: dict[str, str] = {
    Verdict.ASK: "gave a follow-up",
    Verdict.UNVERIFIED: "a follow-up failed the check",
    Verdict.ERROR: "a follow-up failed; `grask doctor` says why",
}


class RecentJob(NamedTuple):
    """`at` is a timestamp. `outcome` is a lower-case phrase, with any command in backticks."""

    at: str
    project: str
    outcome: str
    cost_usd: float


class Overview(NamedTuple):
    """`readings` are newest first. `due` names the topics whose follow-up is longest overdue."""

    readings: tuple[RecentJob, ...]
    spent_today_usd: float
    daily_cap_usd: float
    due: tuple[str, ...]


NOTHING_YET = Overview((), 0.0, limits.DAILY_BUDGET_USD, ())


def overview_of(db: Database) -> Overview:
    return Overview(_readings(db), spend.spent_today(db), spend.daily_cap(db), _due(db))


def _readings(db: Database) -> tuple[RecentJob, ...]:
    """A follow-up that took a reading's place is shown as what came of that reading."""
    rows = reports.last_jobs(db, 2 * limits.OVERVIEW_JOBS)
    ids = {row["id"] for row in rows}
    stand_ins = {row["in_place_of"]: row for row in rows if row["in_place_of"] in ids}
    readings = []
    for row in rows:
        if row["in_place_of"] not in ids:
            stand_in = stand_ins.get(row["id"])
            cost = row["cost_usd"] + (stand_in["cost_usd"] if stand_in else 0)
            project = folder_name(str(row["cwd"] or ""))
            readings.append(RecentJob(row["created_at"], project, _outcome(stand_in or row), cost))
    return tuple(readings[: limits.OVERVIEW_JOBS])


def _outcome(job: Row) -> str:
    is_follow_up = job["kind"] == JobKind.FOLLOW_UP
    if job["state"] == JobState.DEFERRED:
        return f"waiting: {FAILURES.get(job['waiting_for'], 'a model call failed')}"
    if job["state"] == JobState.QUEUED:
        return "waiting for its turn"
    if job["state"] == JobState.RUNNING:
        return "writing a follow-up" if is_follow_up else "being read"
    if is_follow_up:
        return _FOLLOW_UP_VERDICTS.get(job["verdict"], "a follow-up was called off")
    return _VERDICTS.get(job["verdict"]) or _SILENCES.get(job["silence"], "no question")


def _due(db: Database) -> tuple[str, ...]:
    now = clock.stamp()
    planned = follow_ups.scheduled(db, schedule.of_topics(db))
    due = islice(takewhile(lambda topic: topic[1] <= now, planned), limits.OVERVIEW_FOLLOW_UPS)
    return tuple(one_line(topics.name_of(db, topic_id)) for topic_id, _ in due)
