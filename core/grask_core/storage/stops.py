"""The three things that stop all spending: a pause, a quiet week, and a user who is away."""

from __future__ import annotations

from typing import NamedTuple

from grask_core import clock, limits
from grask_core.states import Outcome, StopReason
from grask_core.storage import questions, settings
from grask_core.storage.controls import UNTIL_RESUMED, Kind
from grask_core.storage.database import Database
from grask_core.storage.settings import LAST_SEEN_QUESTION, QUIET_WEEK, RETURNED_AT


class Stop(NamedTuple):
    reason: StopReason
    until: str | None


def current(db: Database) -> Stop | None:
    paused = pause_at(db, clock.stamp())
    return paused or quiet_week(db) or (Stop(StopReason.AWAY, None) if _is_away(db) else None)


def pause_at(db: Database, when: str) -> Stop | None:
    ends = _pauses_over(db, when).values()
    if not ends:
        return None
    return Stop(StopReason.PAUSED, None if UNTIL_RESUMED in ends else max(ends))


def pauses(db: Database) -> list[tuple[str, str | None]]:
    """Each pause, ending on the whole second so that coarser timestamps compare fairly."""
    every = db.controls.listing(Kind.PAUSE).items()
    return sorted((start, None if end == UNTIL_RESUMED else end[:19]) for start, end in every)


def pause(db: Database, until: str | None) -> None:
    now = clock.stamp()
    # The new pause starts before the old one ends, so that no session is read between them.
    replaced = _pauses_over(db, now).keys() - {now}
    db.controls.put(Kind.PAUSE, [now], until or UNTIL_RESUMED)
    db.controls.put(Kind.PAUSE, replaced, now)


def resume(db: Database) -> None:
    now = clock.stamp()
    with db.transaction():
        if quiet_week(db):
            settings.write(db, QUIET_WEEK, {"after_ask": _last_id(db, "asks")})
        record_activity(db)
        every = db.controls.listing(Kind.PAUSE).items()
        db.controls.put(Kind.PAUSE, [start for start, end in every if _lasts_past(end, now)], now)


def _pauses_over(db: Database, when: str) -> dict[str, str]:
    every = db.controls.listing(Kind.PAUSE).items()
    return {start: end for start, end in every if start <= when and _lasts_past(end, when)}


def _lasts_past(end: str, when: str) -> bool:
    return end == UNTIL_RESUMED or end > when


def quiet_week(db: Database) -> Stop | None:
    until = settings.read(db, QUIET_WEEK, {}).get("until")
    return Stop(StopReason.QUIET, until) if until and until > clock.stamp() else None


def review_skips(db: Database) -> None:
    """Start a quiet week if the latest skips make a run, or call one off after a yes vote.

    Skips up to the answer `after_ask` no longer count: they began a quiet week, or fell in one.
    """
    quiet = settings.read(db, QUIET_WEEK, {})
    if quiet_week(db):
        worth = "SELECT 1 FROM votes WHERE probe_id = ? AND worth"
        if not any(db.row(worth, question_id) for question_id in quiet.get("skipped", ())):
            settings.write(db, QUIET_WEEK, {**quiet, "after_ask": _last_id(db, "asks")})
            return
        quiet = {"after_ask": quiet.get("began_after_ask", 0)}
        settings.write(db, QUIET_WEEK, quiet)
    latest = db.rows(
        """SELECT a.probe_id, a.outcome, a.asked_at, v.worth
           FROM asks a LEFT JOIN votes v USING (probe_id)
           WHERE a.id > ? AND a.outcome <> ? ORDER BY a.id DESC LIMIT ?""",
        quiet.get("after_ask", 0),
        Outcome.ERROR,
        limits.SKIPS_BEFORE_QUIET,
    )
    run = [r["probe_id"] for r in latest if r["outcome"] == Outcome.SKIPPED and not r["worth"]]
    if len(run) == limits.SKIPS_BEFORE_QUIET:
        week = {
            "until": clock.later(latest[0]["asked_at"], limits.QUIET_DAYS),
            "skipped": run,
            "began_after_ask": quiet.get("after_ask", 0),
            "after_ask": _last_id(db, "asks"),
        }
        settings.write(db, QUIET_WEEK, week)


def record_activity(db: Database) -> None:
    if _last_id(db, "probes") != settings.read(db, LAST_SEEN_QUESTION, 0):
        with db.transaction():
            if _is_away(db):
                settings.write(db, RETURNED_AT, clock.stamp())
            settings.write(db, LAST_SEEN_QUESTION, _last_id(db, "probes"))


def returned_at(db: Database) -> str:
    """When the user last came back after being away; empty if never."""
    return str(settings.read(db, RETURNED_AT, ""))


def _is_away(db: Database) -> bool:
    seen_through = settings.read(db, LAST_SEEN_QUESTION, 0)
    return questions.expired_after(db, seen_through, limits.UNSEEN_BEFORE_AWAY)


def _last_id(db: Database, table: str) -> int:
    return db.value(f"SELECT max(id) FROM {table}") or 0
