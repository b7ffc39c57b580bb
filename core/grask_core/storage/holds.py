"""The three things that stop all spending: a pause, a quiet week, and a user who is away."""

from __future__ import annotations

from typing import NamedTuple

from grask_core import clock, limits
from grask_core.storage import settings
from grask_core.storage.database import Database


class Hold(NamedTuple):
    reason: str
    until: str | None


def current(db: Database) -> Hold | None:
    paused = pause_at(db, clock.stamp())
    return paused or quiet_week(db) or (Hold("away", None) if _is_away(db) else None)


def pause_at(db: Database, moment: str) -> Hold | None:
    row = db.row(
        "SELECT ends_at FROM pauses WHERE started_at <= ?1 AND (ends_at IS NULL OR ends_at > ?1)",
        moment,
    )
    return None if row is None else Hold("paused", row["ends_at"])


def pauses(db: Database) -> list[tuple[str, str | None]]:
    """Each pause, ending on the whole second so that coarser timestamps compare fairly."""
    rows = db.rows("SELECT started_at, substr(ends_at, 1, 19) FROM pauses")
    return [(started_at, ends_at) for started_at, ends_at in rows]


def pause(db: Database, until: str | None) -> None:
    with db.transaction():
        db.insert("pauses", started_at=_end_pause(db), ends_at=until)


def resume(db: Database) -> None:
    with db.transaction():
        _end_pause(db)
        _start_counting_skips(db, until=None, skipped=[])
        note_visit(db)


def _end_pause(db: Database) -> str:
    now = clock.stamp()
    db.run("UPDATE pauses SET ends_at = ?1 WHERE ends_at IS NULL OR ends_at > ?1", now)
    return now


def quiet_week(db: Database) -> Hold | None:
    until = settings.read(db, "quiet", {}).get("until")
    return Hold("quiet", until) if until and until > clock.stamp() else None


def note_skip(db: Database) -> None:
    """Start a quiet week if this skip completes a run. A skip counts towards one week only."""
    counted_until = settings.read(db, "quiet", {}).get("after_ask", 0)
    latest = db.rows(
        """SELECT a.probe_id, a.outcome, v.worth FROM asks a LEFT JOIN votes v USING (probe_id)
           WHERE a.id > ? AND a.outcome <> 'error' ORDER BY a.id DESC LIMIT ?""",
        counted_until,
        limits.SKIPS_BEFORE_QUIET,
    )
    skipped = [
        row["probe_id"] for row in latest if row["outcome"] == "skipped" and not row["worth"]
    ]
    if len(skipped) == limits.SKIPS_BEFORE_QUIET and not quiet_week(db):
        _start_counting_skips(db, clock.later(clock.stamp(), limits.QUIET_DAYS), skipped)


def note_yes_vote(db: Database, probe_id: int) -> None:
    """The vote comes after the skip, so a yes calls off the week that the skip began."""
    quiet = settings.read(db, "quiet", {})
    if probe_id in quiet.get("skipped", ()):
        vote_ask = db.value("SELECT id FROM asks WHERE probe_id = ?", probe_id)
        settings.write(db, "quiet", {"until": None, "skipped": [], "after_ask": vote_ask})


def _start_counting_skips(db: Database, until: str | None, skipped: list[int]) -> None:
    last_ask = db.value("SELECT max(id) FROM asks") or 0
    settings.write(db, "quiet", {"until": until, "skipped": skipped, "after_ask": last_ask})


def note_visit(db: Database) -> None:
    newest = db.value("SELECT max(id) FROM probes") or 0
    if newest != settings.read(db, "visited_through_probe", 0):
        settings.write(db, "visited_through_probe", newest)


def _is_away(db: Database) -> bool:
    # An answer given through grask 0.1 is a visit too, though it leaves no mark in settings.
    seen_through = max(
        settings.read(db, "visited_through_probe", 0),
        db.value("SELECT max(probe_id) FROM asks WHERE outcome <> 'error'") or 0,
    )
    unseen = db.rows(
        """SELECT 1 FROM probes NOT INDEXED WHERE id > ? AND created_at < ? AND closed IS NULL
           AND options IS NOT NULL LIMIT ?""",
        seen_through,
        clock.ago(days=limits.QUESTION_DAYS),
        limits.UNSEEN_BEFORE_AWAY,
    )
    return len(unseen) == limits.UNSEEN_BEFORE_AWAY


def rewind_marks(db: Database) -> None:
    """SQLite reuses the ids of erased rows, so no mark may stay ahead of its table."""
    note_visit(db)
    quiet = settings.read(db, "quiet")
    if quiet:
        last_ask = db.value("SELECT max(id) FROM asks") or 0
        quiet.update(skipped=[], after_ask=min(quiet["after_ask"], last_ask))
        settings.write(db, "quiet", quiet)
