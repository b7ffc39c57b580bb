"""The true reason that the inbox is empty, and what else the user should know."""

from __future__ import annotations

from grask_core import clock, limits
from grask_core.errors import FAILURES
from grask_core.states import EmptyReason, Failure, HoldReason, Verdict
from grask_core.storage import captures, holds, questions
from grask_core.storage.database import Database
from grask_core.text import counted
from grask_core.types import Empty

NEVER = Empty(
    EmptyReason.NEVER,
    "No question yet. For one about a session's work, type `/grask now` in it. "
    "To catch up on the past week, run `grask capture --recent 7`.",
)
OVER_CAP = Empty(
    EmptyReason.OVER_CAP,
    "A question is waiting, with more options than this picker can show. "
    "Run `grask` or `grask-tui` in a terminal.",
)
OTHER_ACCOUNT = Empty(
    EmptyReason.OTHER_ACCOUNT,
    "A question is waiting, from a session of another Claude account. "
    "Answer it in one of those, or run `grask` or `grask-tui` in a terminal.",
)
_READING = Empty(
    EmptyReason.CAPTURING, "Reading a session. If it gives a question, it takes about a minute."
)
_UNVERIFIED = Empty(
    EmptyReason.UNVERIFIED, "The last question failed its check, so it was thrown away."
)
_FAILED = Empty(
    EmptyReason.FAILED, "The last reading of a session failed. `grask doctor` says why."
)
_EXPIRED = Empty(
    EmptyReason.EXPIRED,
    f"Nothing is waiting. A question expired unanswered after {limits.QUESTION_DAYS} days. "
    "`/grask now` reads a session for a new one.",
)
_RETURNED = Empty(
    EmptyReason.RETURNED,
    f"Capture stopped when {limits.UNSEEN_BEFORE_AWAY} questions in a row expired unseen, and is "
    "now on again. To catch up on the past week, run `grask capture --recent 7`.",
)
_CAUGHT_UP = Empty(
    EmptyReason.CAUGHT_UP,
    "You're caught up. A session is read when it ends or goes idle, or when you type `/grask now`.",
)
_ANY_RETRY = "Work resumes when a later session is read, or with `grask retry --go`."
# How to finish a capture, where trying again is not enough.
_WAYS_OUT = {
    Failure.OTHER_ACCOUNT: "For another account or provider, run `grask retry --go` in a shell "
    "set up like that session.",
    Failure.OLD_CLI: "Run `claude update`, then `grask retry --go`.",
    Failure.NO_CLI: "Install Claude Code or put `claude` on PATH, then run `grask retry --go`.",
    Failure.NO_LOGIN: "Log in with `claude auth login`, then run `grask retry --go`.",
    Failure.CLOUD_LOGIN: "After that login, run `grask retry --go`.",
    Failure.BUDGET: "The budget starts afresh tomorrow, or `grask budget` raises it; then run "
    "`grask retry --go`.",
    Failure.HELD: "Run `grask resume` if that is still so, then `grask retry --go`.",
}


def why_empty(db: Database) -> Empty:
    underway = captures.underway(db)
    if underway.running:
        return _READING
    stopped = why_stopped(db, underway)
    if stopped:
        return stopped
    newest_question = questions.latest_question(db)
    since = max(newest_question, clock.ago(days=limits.QUESTION_DAYS))
    discarded, failed = questions.latest_discard(db), questions.latest_session(db, Verdict.ERROR)
    quiet = max(
        questions.latest_session(db, verdict) for verdict in (Verdict.SILENT, Verdict.DECLINED)
    )
    expired = questions.expired_lately(db)
    if holds.returned_at(db) > max(since, discarded, failed, quiet):
        # Programs written for grask 0.1 know `expired`, so it is kept wherever it is true.
        return _RETURNED._replace(reason=EmptyReason.EXPIRED) if expired else _RETURNED
    if failed > max(since, discarded, quiet):
        return _FAILED
    if discarded > since:
        return _UNVERIFIED
    if expired:
        return _EXPIRED
    return _CAUGHT_UP if newest_question else NEVER


def why_stopped(db: Database, underway: captures.Underway) -> Empty | None:
    """Why no new question is on its way, if something is in the way."""
    hold = holds.current(db)
    if hold:
        return Empty(hold.reason, describe_hold(hold))
    if underway.waiting_for:
        return Empty(EmptyReason.DEFERRED, describe_waiting(underway.waiting_for))
    return None


def describe_hold(hold: holds.Hold) -> str:
    if hold.reason == HoldReason.PAUSED:
        until = f" until {clock.local(hold.until, '%Y-%m-%d %H:%M')}" if hold.until else ""
        return f"Capture is paused{until}. `grask resume` turns it back on."
    if hold.reason == HoldReason.QUIET:
        return (
            f"A quiet week, after {limits.SKIPS_BEFORE_QUIET} skips in a row: no new questions "
            f"until {clock.local(hold.until or '')}. `grask resume` ends it."
        )
    return (
        f"{limits.UNSEEN_BEFORE_AWAY} questions in a row expired unseen, so nothing is being "
        "spent. Capture starts again when you next ask for a question."
    )


def describe_waiting(waiting_for: tuple[Failure, ...]) -> str:
    """Why captures wait, and how to finish each kind."""
    kinds, count = dict.fromkeys(waiting_for), len(waiting_for)
    *others, last = (FAILURES[kind] for kind in kinds)
    causes = f"{', '.join(others)} and {last}" if others else last
    ways_out = dict.fromkeys(_WAYS_OUT.get(kind, _ANY_RETRY) for kind in kinds)
    waiting = f"{counted(count, 'capture')} {'is' if count == 1 else 'are'} waiting"
    return " ".join([f"{waiting} because {causes}.", *ways_out])
