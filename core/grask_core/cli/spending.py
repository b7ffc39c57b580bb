"""What `grask capture` and `grask retry` share: the go-ahead, and reporting each capture."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from grask_core import limits
from grask_core.claude import account
from grask_core.errors import FAILURES, GraskError
from grask_core.inbox.reasons import describe_stop
from grask_core.jobs import queue, worker
from grask_core.jobs.calls import blocks_others
from grask_core.jobs.runner import Report
from grask_core.setup import sandbox
from grask_core.states import Failure, Silence, Verdict
from grask_core.storage import spend, stops
from grask_core.storage.database import Database, open_database

_CONCLUSIONS: dict[str, str] = {
    Verdict.ASK: "a question is waiting",
    Verdict.DECLINED: "nothing to ask, on a closer look",
    Verdict.UNVERIFIED: "its question failed the check and was thrown away",
    Verdict.ERROR: "no usable question",
    Silence.NOTHING_TO_ASK: "nothing to ask",
    Silence.ENOUGH_WAITING: "its code was left unread, since enough questions are waiting",
    Silence.ENOUGH_TODAY: "its code was left unread, since code has given enough questions today",
    Silence.TOPIC_CLOSED: "nothing to ask but on topics that are muted, waiting or lately passed",
    Silence.FOLLOW_UP_FIRST: "a follow-up comes first",
    Silence.EXCLUDED: "dropped, because its folder is now excluded",
}
_REMEDIES = {
    Failure.BUDGET: "Raise it with `grask budget`, or wait a day; ",
    Failure.OLD_CLI: "After `claude update`, ",
}


def open_for(go: bool) -> Database:
    """The database, for a run that spends or for one that only lists."""
    if go and (cause := sandbox.confinement()):
        raise sandbox.NeedsTerminal(cause)
    return open_database(limits.WORKER_BUSY_SECONDS if go else limits.BUSY_SECONDS)


def require_go_ahead(db: Database) -> None:
    """Typing `--go` is asking for a question, which ends an absence. It does not end a pause."""
    stops.record_activity(db)
    stop = stops.current(db)
    if stop:
        raise GraskError(describe_stop(stop))


@contextmanager
def calls_lock(db: Database) -> Iterator[None]:
    def say_waiting() -> None:
        print("Waiting for a capture that is under way.", file=sys.stderr, flush=True)

    with queue.at_work(), queue.calls_lock(db, say_waiting):
        worker.take_in_lost(db, only_unsendable=True)
        queue.tidy(db)
        yield


def describe(report: Report) -> str:
    if report.failure:
        fate = "given up" if report.conclusion else "deferred"
        return f"{fate}, because {FAILURES[report.failure]}"
    if report.conclusion is None:
        return "forgotten meanwhile"
    return _CONCLUSIONS[report.conclusion.silence or report.conclusion.verdict]


def stop_if_blocked(failure: Failure | None, command: str) -> None:
    if failure is Failure.OTHER_ACCOUNT and account.of_shell(os.curdir).hidden:
        cause = "Claude Code keeps its credential from the commands that it runs."
        raise sandbox.NeedsTerminal(cause)
    if failure and blocks_others(failure):
        remedy = _REMEDIES.get(failure, "Later, ")
        raise GraskError(
            f"Stopped because {FAILURES[failure]}. {remedy}{command} carries on with what is left."
        )


def budget_line(db: Database) -> str:
    return f"Spent today: ${spend.spent_today(db):.2f} of ${spend.daily_cap(db):.2f}."
