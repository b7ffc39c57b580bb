"""Checks of the database, recent jobs and the excluded folders."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from grask_core import clock, limits, paths
from grask_core.errors import StorageError
from grask_core.inbox import outcome_words, reasons, why_waiting
from grask_core.privacy.exclusions import Excluded, cause, may_name, way_out
from grask_core.setup.check import RUN_AGAIN, Check, Status
from grask_core.states import Failure, JobState, Silence, Verdict
from grask_core.storage import damage, events, jobs, stops
from grask_core.storage.database import Database, database_path
from grask_core.storage.spend import daily_budget, spent_today
from grask_core.text import counted, one_line

_UNWRITABLE = "Make it writable, or set GRASK_HOME to another folder."


def database() -> Iterator[Check]:
    path = database_path()
    place = path
    while not os.path.lexists(place):
        place = os.path.dirname(place)
    if place != path and os.path.isdir(place) and os.access(place, os.W_OK | os.X_OK):
        yield Check("database", Status.OK, f"None yet. grask creates {path} when it is needed.")
    elif place != path:
        yield Check("database", Status.FAIL, f"{place} is not a writable folder.", _UNWRITABLE)
    else:
        with Database(path) as db:
            _require_sound(db)
            yield Check("database", Status.OK, db.path)
            yield from _other_folders(db)
            yield from _activity(db)


def spooled() -> Iterator[Check]:
    if count := events.tally(paths.data_dir()).unattended:
        detail = (
            f"{counted(count, 'session')} ended without reaching the database. "
            "Work resumes after a later session ends, or with `grask retry --go`."
        )
        yield Check("unread", Status.NOTE, detail)


def _require_sound(db: Database) -> None:
    for file in (db, db.controls.files[0]):
        if (verdict := file.value("PRAGMA integrity_check(1)")) != "ok":
            raise StorageError(damage.corrupt(file.path, one_line(verdict)))
        for place in (file.path, os.path.dirname(file.path)):
            if not os.access(place, os.W_OK):
                raise StorageError(f"{place} is read-only. {_UNWRITABLE}")
    # This fails if another program has the write lock, or if the disk is full.
    db.run(f"PRAGMA user_version = {db.value('PRAGMA user_version')}")


def _other_folders(db: Database) -> Iterator[Check]:
    for other in (each for each in db.linked if each.row("SELECT 1 FROM sessions LIMIT 1")):
        folder = os.path.dirname(other.path)
        detail = (
            f"{folder} has questions and history of its own. Your pauses, exclusions, budget "
            "and `grask forget` apply to both."
        )
        yield Check("other data", Status.NOTE, detail, f"Set GRASK_HOME={folder} to see them.")
    for error in db.unreachable:
        yield Check("other data", Status.FAIL, error, RUN_AGAIN)


def _activity(db: Database) -> Iterator[Check]:
    yield _last_jobs(db)
    underway = jobs.underway(db)
    if underway.running:
        yield Check("running", Status.OK, f"{counted(underway.running, 'job')} under way.")
    # `spooled` reports the sessions that have not reached the database.
    waiting_for = tuple(kind for kind in underway.waiting_for if kind != Failure.UNSTORED)
    if waiting := why_waiting.explain(db, waiting_for):
        yield Check("waiting", Status.NOTE, waiting.message)
    if why := reasons.why_app_unread(db):
        yield Check("unread", Status.NOTE, why)
    yield from _exclusions(db)
    if stop := stops.current(db):
        yield Check("hold", Status.NOTE, reasons.describe_stop(stop))
    yield _spend(db)


def _last_jobs(db: Database) -> Check:
    rows = db.rows(
        """SELECT CASE state WHEN ?1 THEN ?2 ELSE verdict END AS verdict, silence, detail,
                  updated_at
           FROM captures WHERE state IN (?1, ?3) AND silence IS NOT ?5
           ORDER BY updated_at DESC, id DESC LIMIT ?4""",
        *(JobState.UNREAD, Verdict.UNREAD, JobState.FINISHED, limits.DOCTOR_JOBS),
        # The job that waits with this one's code is counted in its place.
        Silence.CODE_SET_ASIDE,
    )
    if not rows:
        return Check("captures", Status.OK, "No job has finished yet.")
    outcomes = Counter(outcome_words.describe(row["verdict"], row["silence"]) for row in rows)
    tally = "; ".join(f"{words} ({counted(count, 'job')})" for words, count in outcomes.items())
    when = clock.local(rows[0]["updated_at"], "%Y-%m-%d %H:%M")
    detail = f"{counted(len(rows), 'recent job')}, up to {when}: {tally}."
    failed = [row["verdict"] == Verdict.ERROR for row in rows]
    if not any(failed):
        return Check("captures", Status.OK, detail)
    latest = rows[failed.index(True)]["detail"] or "no cause was stored"
    keeps_failing = (
        sum(failed[: limits.DOCTOR_FAILURES_IN_A_ROW]) == limits.DOCTOR_FAILURES_IN_A_ROW
    )
    return Check(
        "captures",
        Status.FAIL if keeps_failing else Status.NOTE,
        f"{detail} The latest failure: {latest}.",
        "If calls fail, check that `claude -p hello` answers. `grask retry` lists what can be "
        f"tried again. The log is {os.path.join(paths.data_dir(), paths.LOG)}.",
    )


def _spend(db: Database) -> Check:
    spent, budget = spent_today(db), daily_budget(db)
    detail = f"${spent:.2f} today, of a daily budget of ${budget:.2f}."
    if spent < budget:
        return Check("spend", Status.OK, detail)
    return Check("spend", Status.NOTE, f"{detail} Jobs wait.", "`grask budget USD` changes it.")


def _exclusions(db: Database) -> Iterator[Check]:
    excluded = Excluded(db)
    by_command = excluded.by_command()
    for folder in dict.fromkeys([*by_command, *excluded.by_file()]):
        detail = f"Some sessions are not read, because {cause(db, folder)}."
        if folder not in by_command:
            # A checkout that has been deleted, with its `.graskignore`, needs no attention.
            if os.path.isdir(folder) or any(excluded.disk.checkouts(folder)):
                yield Check("exclusion", Status.NOTE, detail, way_out(db, folder))
        elif os.path.exists(folder):
            yield Check("exclusion", Status.OK, detail)
        else:
            name = one_line(folder) if may_name(folder) else "A folder"
            fix = (
                "If it has moved, exclude its new path. If it is gone, use `grask exclude --undo`."
            )
            yield Check("exclusion", Status.NOTE, f"{name} is excluded, but cannot be found.", fix)
