"""Checks of the database, and of what the worker has been doing."""

from __future__ import annotations

import os
from collections.abc import Iterator

from grask_core import clock, limits, paths
from grask_core.errors import FAILURES, StorageError
from grask_core.inbox import reasons, why_waiting
from grask_core.setup import check_exclusions
from grask_core.setup.check import Check, Status
from grask_core.states import Failure, Verdict
from grask_core.storage import damage, events, jobs, stops
from grask_core.storage.database import Database, database_path
from grask_core.storage.reports import last_finished
from grask_core.storage.spend import daily_cap, spent_today
from grask_core.text import counted, one_line

_VERDICTS: dict[str, str] = {
    Verdict.ASK: "gave a question",
    Verdict.SILENT: "had nothing to ask",
    Verdict.DECLINED: "declined",
    Verdict.UNVERIFIED: "failed verification",
    Verdict.ERROR: "failed",
}
_UNWRITABLE = "Make it writable, or set GRASK_HOME to another folder."


def database() -> Iterator[Check]:
    path = database_path()
    place = path
    while not os.path.lexists(place):
        place = os.path.dirname(place)
    if place != path:
        if os.path.isdir(place) and os.access(place, os.W_OK | os.X_OK):
            yield Check("database", Status.OK, f"None yet. The first capture creates {path}.")
        else:
            yield Check("database", Status.FAIL, f"{place} is not a writable folder.", _UNWRITABLE)
        return
    try:
        with Database(path) as db:
            integrity = _integrity(db)
            yield integrity
            if integrity.status == Status.OK:
                yield from _other_folders(db)
                yield from _activity(db)
    except StorageError as error:
        yield _failure("database", str(error))


def spooled() -> Iterator[Check]:
    if count := events.tally(paths.data_dir()).unattended:
        detail = (
            f"{counted(count, 'session')} ended without reaching the database. "
            "Work resumes after a later session ends, or with `grask retry --go`."
        )
        yield Check("unread", Status.NOTE, detail)


def _failure(name: str, error: str) -> Check:
    """A storage error names a file and its fault, and then the way out."""
    end = error.find(". ", error.find(".db")) + 1 or len(error)
    return Check(name, Status.FAIL, error[:end], error[end:].strip())


def _integrity(db: Database) -> Check:
    for file in (db, db.controls.files[0]):
        if (verdict := file.value("PRAGMA integrity_check(1)")) != "ok":
            return _failure("database", damage.corrupt(file.path, one_line(verdict)))
        for place in (file.path, os.path.dirname(file.path)):
            if not os.access(place, os.W_OK):
                return Check("database", Status.FAIL, f"{place} is read-only.", _UNWRITABLE)
    # Taking the write lock is the only way to learn that another program is sitting on it.
    with db.transaction():
        return Check("database", Status.OK, db.path)


def _other_folders(db: Database) -> Iterator[Check]:
    for other in (each for each in db.linked if each.row("SELECT 1 FROM sessions LIMIT 1")):
        folder = os.path.dirname(other.path)
        detail = (
            f"{folder} has questions and history of its own. Your controls, and `grask forget`, "
            "cover both."
        )
        yield Check("other data", Status.NOTE, detail, f"Set GRASK_HOME={folder} to see them.")
    for error in db.unreachable:
        yield _failure("other data", error)


def _activity(db: Database) -> Iterator[Check]:
    yield _last_jobs(db)
    underway = jobs.underway(db)
    if underway.running:
        yield Check("running", Status.OK, f"{counted(underway.running, 'capture')} under way.")
    # Unread sessions have a check of their own, which needs no database.
    waiting_for = tuple(kind for kind in underway.waiting_for if kind != Failure.UNSTORED)
    if waiting := why_waiting.explain(db, waiting_for):
        yield Check("waiting", Status.NOTE, waiting.message)
    yield from check_exclusions.exclusions(db)
    if stop := stops.current(db):
        yield Check("hold", Status.NOTE, reasons.describe_stop(stop))
    yield _spend(db)


def _last_jobs(db: Database) -> Check:
    rows = last_finished(db, limits.DOCTOR_JOBS)
    rows.sort(key=lambda row: str(row["updated_at"]), reverse=True)
    log = os.path.join(paths.data_dir(), paths.LOG)
    if not rows:
        return Check("captures", Status.OK, "None has finished yet.")
    verdicts = [row["verdict"] for row in rows]
    tally = ", ".join(
        f"{verdicts.count(verdict)} {_VERDICTS.get(verdict, verdict)}"
        for verdict in dict.fromkeys(verdicts)
    )
    when = clock.local(rows[0]["updated_at"], "%Y-%m-%d %H:%M")
    detail = f"{counted(len(rows), 'recent capture')}, up to {when}: {tally}."
    if Verdict.ERROR not in verdicts:
        return Check("captures", Status.OK, detail)
    cause = rows[verdicts.index(Verdict.ERROR)]["detail"] or "no cause was stored"
    broken = (
        verdicts[: limits.DOCTOR_FAILURES_IN_A_ROW].count(Verdict.ERROR)
        == limits.DOCTOR_FAILURES_IN_A_ROW
    )
    calls_failed = any(failure in cause for failure in FAILURES.values())
    first = "Check that `claude -p hello` answers. " if calls_failed else ""
    return Check(
        "captures",
        Status.FAIL if broken else Status.NOTE,
        f"{detail} The latest failure: {cause}.",
        f"{first}`grask retry` lists anything that can be tried again. The log is {log}.",
    )


def _spend(db: Database) -> Check:
    spent, cap = spent_today(db), daily_cap(db)
    detail = f"${spent:.2f} today, of a daily cap of ${cap:.2f}."
    if spent < cap:
        return Check("spend", Status.OK, detail)
    return Check(
        "spend", Status.NOTE, f"{detail} Captures wait.", "`grask budget USD` changes the cap."
    )
