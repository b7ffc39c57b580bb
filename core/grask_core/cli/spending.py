"""What the commands that call a model share: the checks before, and reporting each job."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from grask_core import limits
from grask_core.errors import FAILURES, GraskError
from grask_core.inbox import outcome_words, why_waiting
from grask_core.inbox.reasons import describe_stop
from grask_core.jobs import queue, worker
from grask_core.jobs.calls import blocks_others
from grask_core.jobs.runner import Report
from grask_core.setup import sandbox
from grask_core.states import Failure
from grask_core.storage import spend, stops
from grask_core.storage.database import Database, open_database

_REMEDIES = {
    Failure.BUDGET: "Raise it with `grask budget`, or wait a day; ",
    Failure.OLD_CLI: "After `claude update`, ",
}


def open_for(go: bool) -> Database:
    """The database, for a run that spends or for one that only lists."""
    if go and (cause := sandbox.confinement()):
        raise sandbox.NeedsTerminal(cause)
    return open_database(limits.WORKER_BUSY_SECONDS if go else limits.BUSY_SECONDS)


def require_not_paused(db: Database) -> None:
    """Asking for a question shows that the user is back. It does not end a pause."""
    stops.record_activity(db)
    stop = stops.current(db)
    if stop:
        raise GraskError(describe_stop(stop))


@contextmanager
def calls_lock(db: Database) -> Iterator[None]:
    def say_waiting() -> None:
        print("Waiting for a job that is under way.", file=sys.stderr, flush=True)

    with queue.at_work(), queue.calls_lock(db, say_waiting):
        worker.take_in_lost(db, only_paused_or_old=True)
        queue.tidy(db)
        yield


def describe(report: Report) -> str:
    if report.failure:
        fate = "given up" if report.conclusion else "waiting"
        return f"{fate}, because {FAILURES[report.failure]}"
    if report.conclusion is None:
        return "forgotten meanwhile"
    if report.gave_question:
        return "a question is waiting"
    return outcome_words.describe(report.conclusion.verdict, report.conclusion.silence)


def stop_if_blocked(failure: Failure | None, command: str) -> None:
    if failure is Failure.UNKNOWN_ACCOUNT:
        cause = "Claude Code keeps its account or credential from the commands that it runs."
        raise sandbox.NeedsTerminal(cause)
    if failure and blocks_others(failure):
        remedy = _REMEDIES.get(failure, "Later, ")
        raise GraskError(
            f"Stopped because {FAILURES[failure]}. {remedy}{command} carries on with what is left."
        )


def budget_line(db: Database) -> str:
    spent = f"Spent today: ${spend.spent_today(db):.2f} of ${spend.daily_budget(db):.2f}."
    return " ".join([spent, *why_waiting.describe_plans(db)])
