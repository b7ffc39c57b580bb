"""The true reason that the inbox is empty, and what else the user should know."""

from __future__ import annotations

from grask_core import clock, limits
from grask_core.inbox import why_excluded, why_waiting
from grask_core.states import EmptyReason, StopReason, Verdict
from grask_core.storage import jobs, questions, stops
from grask_core.storage.database import Database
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


def why_empty(db: Database) -> Empty:
    underway = jobs.underway(db)
    if underway.running:
        return _READING
    stopped = why_stopped(db, underway)
    if stopped:
        return stopped
    if excluded := why_excluded.explain(db):
        return excluded
    newest_question = questions.latest_question(db)
    since = max(newest_question, clock.ago(days=limits.QUESTION_DAYS))
    discarded, failed = questions.latest_discard(db), questions.latest_session(db, Verdict.ERROR)
    quiet = max(
        questions.latest_session(db, verdict) for verdict in (Verdict.SILENT, Verdict.DECLINED)
    )
    expired = questions.expired_lately(db)
    if stops.returned_at(db) > max(since, discarded, failed, quiet):
        # Programs written for grask 0.1 know `expired`, so it is kept wherever it is true.
        return _RETURNED._replace(reason=EmptyReason.EXPIRED) if expired else _RETURNED
    if failed > max(since, discarded, quiet):
        return _FAILED
    if discarded > since:
        return _UNVERIFIED
    if expired:
        return _EXPIRED
    return _CAUGHT_UP if newest_question else NEVER


def why_stopped(db: Database, underway: jobs.Underway) -> Empty | None:
    """Why no new question is on its way, if something is in the way."""
    stop = stops.current(db)
    if stop:
        return Empty(stop.reason, describe_stop(stop))
    return why_waiting.explain(db, underway.waiting_for)


def describe_stop(stop: stops.Stop) -> str:
    if stop.reason == StopReason.PAUSED:
        until = f" until {clock.local(stop.until, '%Y-%m-%d %H:%M')}" if stop.until else ""
        return f"Capture is paused{until}. `grask resume` turns it back on."
    if stop.reason == StopReason.QUIET:
        return (
            f"A quiet week, after {limits.SKIPS_BEFORE_QUIET} skips in a row: no new questions "
            f"until {clock.local(stop.until or '')}. `grask resume` ends it."
        )
    return (
        f"{limits.UNSEEN_BEFORE_AWAY} questions in a row expired unseen, so nothing is being "
        "spent. Capture starts again when you next ask for a question."
    )
