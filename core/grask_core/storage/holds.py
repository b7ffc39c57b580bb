"""The three things that stop all spending: a pause, a quiet week, and a user who is away."""

from __future__ import annotations

from typing import NamedTuple

from grask_core import clock, limits
from grask_core.storage import questions, settings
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
        if quiet_week(db):
            settings.write(db, "quiet", {"after_ask": _last_id(db, "asks")})
        note_visit(db)


def _end_pause(db: Database) -> str:
    now = clock.stamp()
    db.run("UPDATE pauses SET ends_at = ?1 WHERE ends_at IS NULL OR ends_at > ?1", now)
    return now


def quiet_week(db: Database) -> Hold | None:
    until = settings.read(db, "quiet", {}).get("until")
    return Hold("quiet", until) if until and until > clock.stamp() else None


def review_skips(db: Database) -> None:
    """Start a quiet week if the latest skips make a run, or call one off after a yes vote.

    Skips up to `after_ask` are used up: they began a week, or fell in one.
    """
    quiet = settings.read(db, "quiet", {})
    if quiet_week(db):
        worth = "SELECT 1 FROM votes WHERE probe_id = ? AND worth"
        if not any(db.row(worth, probe_id) for probe_id in quiet.get("skipped", ())):
            settings.write(db, "quiet", {**quiet, "after_ask": _last_id(db, "asks")})
            return
        quiet = {"after_ask": quiet.get("began_after_ask", 0)}
        settings.write(db, "quiet", quiet)
    latest = db.rows(
        """SELECT a.probe_id, a.outcome, a.asked_at, v.worth
           FROM asks a LEFT JOIN votes v USING (probe_id)
           WHERE a.id > ? AND a.outcome <> 'error' ORDER BY a.id DESC LIMIT ?""",
        quiet.get("after_ask", 0),
        limits.SKIPS_BEFORE_QUIET,
    )
    run = [row["probe_id"] for row in latest if row["outcome"] == "skipped" and not row["worth"]]
    if len(run) == limits.SKIPS_BEFORE_QUIET:
        week = {
            "until": clock.later(latest[0]["asked_at"], limits.QUIET_DAYS),
            "skipped": run,
            "began_after_ask": quiet.get("after_ask", 0),
            "after_ask": _last_id(db, "asks"),
        }
        settings.write(db, "quiet", week)


def note_visit(db: Database) -> None:
    if _last_id(db, "probes") != settings.read(db, "visited_through_probe", 0):
        with db.transaction():
            if _is_away(db):
                settings.write(db, "returned_at", clock.stamp())
            settings.write(db, "visited_through_probe", _last_id(db, "probes"))


def returned_at(db: Database) -> str:
    """When a visit last ended an absence; empty if none has."""
    return str(settings.read(db, "returned_at", ""))


def _is_away(db: Database) -> bool:
    # An answer given through grask 0.1 is a visit too, though it leaves no mark in settings.
    seen_through = max(
        settings.read(db, "visited_through_probe", 0),
        db.value("SELECT max(probe_id) FROM asks WHERE outcome <> 'error'") or 0,
    )
    return questions.expired_after(db, seen_through, limits.UNSEEN_BEFORE_AWAY)


def rewind_marks(db: Database) -> None:
    """SQLite reuses the ids of erased rows, so no mark may stay ahead of its table."""
    from grask_core.storage import shortlists

    shortlists.discard_all(db)
    if settings.read(db, "visited_through_probe", 0) > _last_id(db, "probes"):
        settings.write(db, "visited_through_probe", _last_id(db, "probes"))
    quiet = settings.read(db, "quiet")
    if quiet:
        for mark in {"after_ask", "began_after_ask"} & set(quiet):
            quiet[mark] = min(quiet[mark], _last_id(db, "asks"))
        quiet["skipped"] = [
            id_ for id_ in quiet.get("skipped", ()) if questions.outcome_of(db, id_)
        ]
        settings.write(db, "quiet", quiet)


def _last_id(db: Database, table: str) -> int:
    return db.value(f"SELECT max(id) FROM {table}") or 0
