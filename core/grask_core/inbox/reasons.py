"""The true reason that the inbox is empty, and what else the user should know.

Modules are imported late here, so that a waiting question does not wait for them.
"""

from __future__ import annotations

from grask_core import clock, limits
from grask_core.states import EmptyReason, StopReason, Verdict
from grask_core.storage import questions, sessions, settings, stops
from grask_core.storage.database import Database
from grask_core.text import counted
from grask_core.types import Empty

NEVER = Empty(
    EmptyReason.NEVER,
    "No question yet. Run `grask ask` in a repository, or type `/grask now` in a session. "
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
EXCLUDED = Empty(
    EmptyReason.EXCLUDED,
    "A question is waiting, from an excluded project, so it is not shown inside Claude Code. "
    "Run `grask` or `grask-tui` in a terminal.",
)
CODE_GONE = Empty(
    EmptyReason.CODE_GONE,
    "A question was set aside, because its lines are now neither on disk nor on any branch. "
    "It comes back if they do.",
)
SEARCHING = Empty(EmptyReason.CAPTURING, "Looking for a question's lines, which have moved.")
_SESSION_OPEN = (
    "A session is open. It will be read when it ends or goes idle, or when you type `/grask now`."
)
_FROM_AN_APP = (
    "Your last session was not read, because it ran through the SDK, which does not say whether a "
    "person typed. To have its code read, run `grask capture --now --go` in its folder."
)
_JOB_RUNNING = Empty(
    EmptyReason.CAPTURING, "Reading a session. If it gives a question, it takes about a minute."
)
_UNVERIFIED = Empty(
    EmptyReason.UNVERIFIED, "The last question failed its check, so it was thrown away."
)
_FAILED = Empty(EmptyReason.FAILED, "The last session could not be read. `grask doctor` says why.")
_EXPIRED = Empty(
    EmptyReason.EXPIRED,
    f"Nothing is waiting. A question expired unanswered after {limits.QUESTION_DAYS} days. "
    "`grask history` shows it, and `/grask now` reads a session for a new one.",
)
_RETURNED = Empty(
    EmptyReason.RETURNED,
    f"grask stopped reading sessions when {limits.UNSEEN_BEFORE_AWAY} questions in a row expired "
    "unseen, and has now started again. To catch up on the past week, run "
    "`grask capture --recent 7`.",
)
_CAUGHT_UP = Empty(
    EmptyReason.CAUGHT_UP,
    "You're caught up. For a new question, run `grask ask`, or type `/grask now` in a session.",
)


def why_empty(db: Database | None, open_sessions: int, has_lost_lines: bool) -> Empty:
    """`has_lost_lines` says that a question would be waiting if its lines were not gone."""
    reason = NEVER if db is None else _stored_reason(db, has_lost_lines)
    if reason.reason not in (EmptyReason.NEVER, EmptyReason.CAUGHT_UP):
        return reason
    if db and (why := why_app_unread(db)):
        return reason._replace(message=why)
    return reason._replace(message=_SESSION_OPEN) if open_sessions else reason


def why_app_unread(db: Database) -> str | None:
    at = settings.read(db, settings.LAST_FROM_AN_APP, "")
    return _FROM_AN_APP if sessions.is_latest(db, at) else None


def _stored_reason(db: Database, has_lost_lines: bool) -> Empty:
    from grask_core.inbox import why_excluded
    from grask_core.storage import jobs

    if jobs.underway(db).running:
        return _JOB_RUNNING
    if stopped := why_stopped(db):
        return stopped
    if has_lost_lines:
        return CODE_GONE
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
    if unread := questions.count_unread(db):
        return Empty(
            EmptyReason.UNREAD,
            f"The code of {counted(unread, 'session')} is unread, because of the limits on "
            "questions. grask reads it when a later session ends or goes idle and there is room. "
            "For a question now, run `grask ask`.",
        )
    if discarded > since:
        return _UNVERIFIED
    if expired:
        return _EXPIRED
    return _CAUGHT_UP if newest_question else NEVER


def why_stopped(db: Database) -> Empty | None:
    """Why no new question is on its way, if something is in the way."""
    from grask_core.inbox import why_waiting
    from grask_core.storage import jobs

    if stop := stops.current(db):
        return Empty(stop.reason, describe_stop(stop))
    return why_waiting.explain(db, jobs.underway(db).waiting_for)


def describe_stop(stop: stops.Stop) -> str:
    if stop.reason == StopReason.PAUSED:
        until = f" until {clock.local(stop.until, '%Y-%m-%d %H:%M')}" if stop.until else ""
        return f"grask is paused{until}. `grask resume` turns it back on."
    if stop.reason == StopReason.QUIET:
        return (
            f"A quiet week, after {limits.SKIPS_BEFORE_QUIET} skips in a row: no new questions "
            f"until {clock.local(stop.until or '')}. `grask resume` ends it."
        )
    return (
        f"{limits.UNSEEN_BEFORE_AWAY} questions in a row expired unseen, so nothing is being "
        "spent. grask reads sessions again when you next ask for a question."
    )
