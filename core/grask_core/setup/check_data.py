"""Checks of the database, and of what the worker has been doing."""

from __future__ import annotations

import os
from collections.abc import Iterator

from grask_core import clock, limits, paths
from grask_core.delivery import reasons
from grask_core.errors import FAILURES, StorageError
from grask_core.setup.check import Check
from grask_core.storage import holds, notes, questions, turns
from grask_core.storage.database import IF_CORRUPT, Database, database_path
from grask_core.storage.reports import last_finished
from grask_core.storage.spend import daily_cap, spent_today
from grask_core.text import counted, one_line

_VERDICTS = {
    "ask": "gave a question",
    "silent": "had nothing to ask",
    "declined": "declined",
    "unverified": "failed verification",
    "error": "failed",
}
_UNWRITABLE = "Make it writable, or set GRASK_HOME to another folder."


def database() -> Iterator[Check]:
    path = database_path()
    place = path
    while not os.path.lexists(place):
        place = os.path.dirname(place)
    if place != path:
        if os.path.isdir(place) and os.access(place, os.W_OK | os.X_OK):
            yield Check("database", "ok", f"None yet. The first capture creates {path}.")
        else:
            yield Check("database", "fail", f"{place} is not a writable folder.", _UNWRITABLE)
        return
    try:
        with Database(path) as db:
            integrity = _integrity(db)
            yield integrity
            if integrity.status == "ok":
                yield from _activity(db)
    except StorageError as error:
        # A storage error states the fault, and then the way out.
        fault, _, fix = str(error).replace(path, "\0").partition(". ")
        yield Check("database", "fail", f"{fault}.".replace("\0", path), fix.replace("\0", path))


def spooled() -> Iterator[Check]:
    if count := notes.tally(paths.data_dir()).unattended:
        detail = (
            f"{counted(count, 'session')} ended without reaching the database. "
            "Work resumes after a later session ends, or with `grask retry --go`."
        )
        yield Check("unread", "note", detail)


def _integrity(db: Database) -> Check:
    verdict = db.value("PRAGMA integrity_check(1)")
    if verdict != "ok":
        return Check("database", "fail", f"{db.path} is corrupt ({one_line(verdict)}).", IF_CORRUPT)
    for place in (db.path, os.path.dirname(db.path)):
        if not os.access(place, os.W_OK):
            return Check("database", "fail", f"{place} is read-only.", _UNWRITABLE)
    # Taking the write lock is the only way to learn that another program is sitting on it.
    with db.transaction():
        return Check("database", "ok", db.path)


def _activity(db: Database) -> Iterator[Check]:
    yield _last_captures(db)
    unfinished = questions.unfinished(db)
    if unfinished.running:
        yield Check("running", "ok", f"{counted(unfinished.running, 'capture')} under way.")
    # Unread sessions have a check of their own, which needs no database.
    if waiting_for := tuple(kind for kind in unfinished.waiting_for if kind != "unread"):
        yield Check("waiting", "note", reasons.describe_waiting(waiting_for))
    if hold := holds.current(db):
        yield Check("hold", "note", reasons.describe_hold(hold))
    yield _spend(db)


def _last_captures(db: Database) -> Check:
    rows = last_finished(db, limits.DOCTOR_CAPTURES)
    rows.sort(key=lambda row: str(row["updated_at"]), reverse=True)
    log = os.path.join(paths.data_dir(), paths.LOG)
    failed_at = turns.last_failed_in_grask_0_1(db)
    if failed_at > max(clock.ago(days=limits.QUESTION_DAYS), rows[0]["updated_at"] if rows else ""):
        detail = f"grask 0.1 failed to capture a session on {clock.local(failed_at)}. See {log}."
        return Check("captures", "note", detail, "`grask capture --recent 7` lists what is unread.")
    if not rows:
        return Check("captures", "ok", "grask-tui has finished none yet.")
    verdicts = [row["verdict"] for row in rows]
    tally = ", ".join(
        f"{verdicts.count(verdict)} {_VERDICTS.get(verdict, verdict)}"
        for verdict in dict.fromkeys(verdicts)
    )
    when = clock.local(rows[0]["updated_at"], "%Y-%m-%d %H:%M")
    detail = f"The last {counted(len(rows), 'capture')}, up to {when}: {tally}."
    if "error" not in verdicts:
        return Check("captures", "ok", detail)
    cause = rows[verdicts.index("error")]["detail"] or "no cause was stored"
    broken = (
        verdicts[: limits.DOCTOR_FAILURES_IN_A_ROW].count("error")
        == limits.DOCTOR_FAILURES_IN_A_ROW
    )
    calls_failed = any(failure in cause for failure in FAILURES.values())
    first = "Check that `claude -p hello` answers. " if calls_failed else ""
    return Check(
        "captures",
        "fail" if broken else "note",
        f"{detail} The latest failure: {cause}.",
        f"{first}`grask retry` lists anything that can be tried again. The log is {log}.",
    )


def _spend(db: Database) -> Check:
    spent, cap = spent_today(db), daily_cap(db)
    detail = f"${spent:.2f} today, of a daily cap of ${cap:.2f}."
    if spent < cap:
        return Check("spend", "ok", detail)
    return Check("spend", "note", f"{detail} Captures wait.", "`grask budget USD` changes the cap.")
