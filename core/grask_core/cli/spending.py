"""What `grask capture` and `grask retry` share: the go-ahead, and reporting each capture."""

from __future__ import annotations

import sys

from grask_core.capture.runner import OWN_FAILURES, Report
from grask_core.delivery.reasons import describe_hold
from grask_core.errors import FAILURES, GraskError
from grask_core.storage import holds, spend
from grask_core.storage.database import Database

_VERDICTS = {
    "ask": "a question is waiting",
    "silent": "nothing to ask",
    "declined": "nothing to ask, on a closer look",
    "unverified": "its question failed the check and was thrown away",
    "error": "no usable question",
    "excluded": "dropped, because its folder is now excluded",
    "forgotten": "forgotten meanwhile",
}


def require_go_ahead(db: Database) -> None:
    """Typing `--go` is asking for a question, which ends an absence. It does not end a pause."""
    holds.note_visit(db)
    hold = holds.current(db)
    if hold:
        raise GraskError(describe_hold(hold))


def say_waiting() -> None:
    print("Waiting for a capture that is under way.", file=sys.stderr, flush=True)


def describe(report: Report | None) -> str:
    if report is None:
        return "a background worker has it"
    if report.failure and report.verdict == "ask":
        return f"{_VERDICTS['ask']}, unchecked because {FAILURES[report.failure]}"
    if report.failure:
        fate = "deferred" if report.verdict == "deferred" else "given up"
        return f"{fate}, because {FAILURES[report.failure]}"
    return _VERDICTS[report.verdict]


def stop_if_blocked(failure: str | None, command: str) -> None:
    """The next capture would meet the same failure, unless it was this reply or prompt's own."""
    if failure not in (None, *OWN_FAILURES):
        fix = "Raise it with `grask budget`, or wait a day; " if failure == "budget" else "Later, "
        cause = FAILURES[failure or ""]
        raise GraskError(f"Stopped because {cause}. {fix}{command} carries on with what is left.")


def budget_line(db: Database) -> str:
    return f"Spent today: ${spend.spent_today(db):.2f} of ${spend.daily_cap(db):.2f}."
