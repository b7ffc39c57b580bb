"""Erasing sessions so that nothing of them can be read back from the file.

What is forgotten goes on record in the controls first. A database that missed the erasing, such as
a restored backup, catches up from that record when it is next opened.
"""

from __future__ import annotations

import json
import time
from collections.abc import Collection, Iterable
from sqlite3 import Row
from typing import Any

from grask_core import clock, limits
from grask_core.errors import StorageError
from grask_core.folders import lineage
from grask_core.states import JobKind, JobState, Verdict
from grask_core.storage import settings
from grask_core.storage.connection import Connection
from grask_core.storage.controls import (
    EVERYTHING,
    LAST_FORGET,
    LAST_QUESTION,
    Controls,
    Kind,
    hashed,
)
from grask_core.storage.sessions import places_worked_in

# What a muted topic is called once every wording of it is erased.
FORGOTTEN_TOPIC = "(a forgotten topic)"

_QUESTIONS = "SELECT id FROM probes WHERE seed_id IN (?*)"
_ABOUT_A_QUESTION = ("asks", "votes", "disputes", "todos")
_ERASING_CLAIMS = (
    f"DELETE FROM answers WHERE ask_id IN (SELECT id FROM asks WHERE probe_id IN ({_QUESTIONS}))",
    *(f"DELETE FROM {t} WHERE probe_id IN ({_QUESTIONS})" for t in _ABOUT_A_QUESTION),
    "DELETE FROM probes WHERE seed_id IN (?*)",
    "DELETE FROM seeds WHERE id IN (?*)",
)


def record(controls: Controls, names: Iterable[str], turn_ids: Iterable[str]) -> None:
    """`names` are sessions' ids, projects' paths or EVERYTHING. `turn_ids` include edits'."""
    controls.put(Kind.WITHHELD_TURN, turn_ids, Kind.FORGOTTEN)
    controls.put(Kind.FORGOTTEN, map(hashed, names), clock.stamp())
    controls.put(Kind.SETTING, [LAST_FORGET], str(time.time_ns()))


def turn_ids_of(db: Connection, sessions: Iterable[str]) -> list[str]:
    """The ids of the turns and edits that these sessions' jobs read."""
    query = """SELECT identity FROM captures c JOIN turns t ON t.capture_id = c.id
               WHERE c.session_id IN (?*)"""
    return _ids(db.among(query, sessions))


def erase(
    db: Connection, controls: Controls, sessions: Collection[str], turn_ids: Iterable[str]
) -> list[str]:
    """Call `record` first. Returns the sessions that stay, and had copies of what is erased."""
    with db.transaction():
        db.run("PRAGMA defer_foreign_keys = ON")
        # With the usual cache, the same pages would be read and written many times.
        db.run(f"PRAGMA cache_size = -{limits.ERASING_CACHE_KB}")
        _record_highest_question_id(db, controls)
        # The earliest files of grask 0.1 have this table of graded answers, which nothing reads.
        db.run("DROP TABLE IF EXISTS criterion_results")
        of_sessions = "WHERE session_id IN (?*)"
        _erase_claims(db, _ids(db.among(f"SELECT id FROM seeds {of_sessions}", sessions)))
        _erase_occurrences(db, "session_id", sessions)
        jobs = _ids(db.among(f"SELECT id FROM captures {of_sessions}", sessions))
        _erase_jobs(db, jobs)
        db.among(f"DELETE FROM sessions {of_sessions}", sessions)
        with_copies = _erase_copies(db, list(turn_ids))
        _erase_topic_names(db)
        _drop_erased_ids_from_quiet_week(db)
        settings.write(db, LAST_FORGET, controls.setting(LAST_FORGET))
    return with_copies


def catch_up(db: Connection, controls: Controls) -> None:
    """Erase whatever was forgotten after this database had stored it."""
    with db.transaction():
        # The command that was erasing it may have finished while this waited for the write lock.
        if settings.read(db, LAST_FORGET) == controls.setting(LAST_FORGET):
            return
        # In format 2, `forget` meant one data folder, so what it recorded erases nothing elsewhere.
        forgotten = controls.listing(Kind.FORGOTTEN, only_put=True)
        last_read = db.rows(
            """SELECT session_id, coalesce((SELECT max(created_at) FROM captures c
               WHERE c.session_id = n.session_id AND kind = ?), triaged_at) FROM sessions n""",
            JobKind.SESSION,
        )
        places, sessions = places_worked_in(db), []
        for session_id, read_at in last_read:
            above = {folder for path in places[session_id] for folder in lineage(path)}
            names = map(hashed, (EVERYTHING, session_id, *above))
            if any(forgotten.get(name, "") >= read_at for name in names):
                sessions.append(session_id)
        withheld = controls.listing(Kind.WITHHELD_TURN)
        turn_ids = [name for name, why in withheld.items() if why == Kind.FORGOTTEN]
        with_copies = erase(db, controls, sessions, turn_ids)
    if sessions or with_copies:
        # If another reader prevents this, the rows are still gone, and the next `forget` does it.
        with db.without_waiting():
            scrub(db)


def scrub(db: Connection) -> None:
    """Rewrite the file. Unused space in its pages still contains text."""
    db.run("VACUUM")
    # A file from an earlier release keeps its WAL for as long as another program has it open.
    if db.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise StorageError(f"Another program is reading {db.path}. Close it.")


def _record_highest_question_id(db: Connection, controls: Controls) -> None:
    highest = db.value("SELECT max(id) FROM probes") or 0
    if highest > controls.setting(LAST_QUESTION, 0):
        controls.put(Kind.SETTING, [LAST_QUESTION], str(highest))


def _erase_claims(db: Connection, claims: list[int]) -> None:
    for statement in _ERASING_CLAIMS:
        db.among(statement, claims)


def _erase_jobs(db: Connection, jobs: list[int]) -> None:
    """The cost of their calls stays, so that the budget still counts it. So do their turns' ids."""
    db.among("UPDATE calls SET capture_id = NULL WHERE capture_id IN (?*)", jobs)
    db.among("DELETE FROM captures WHERE id IN (?*)", jobs)


def _erase_occurrences(db: Connection, column: str, values: Collection[object]) -> None:
    """An occurrence of a muted topic is blanked instead. The mute then matches on a hash."""
    for occurrence_id, folded in db.among(
        f"""SELECT o.id, o.folded FROM occurrences o CROSS JOIN topics t ON t.id = o.topic_id
            WHERE t.muted AND o.{column} IN (?*)""",
        values,
    ):
        blank = {"session_id": "", "seed_id": None, "wording": FORGOTTEN_TOPIC}
        db.update("occurrences", occurrence_id, folded=hashed(folded), **blank)
    db.among(f"DELETE FROM occurrences WHERE session_id <> '' AND {column} IN (?*)", values)


def _erase_copies(db: Connection, turn_ids: list[str]) -> list[str]:
    """Erase what forks made from their copies of these turns and edits. Returns those forks."""
    as_new = set(_ids(db.among("SELECT capture_id FROM turns WHERE identity IN (?*)", turn_ids)))
    db.among("UPDATE turns SET withheld = 1, capture_id = NULL WHERE identity IN (?*)", turn_ids)
    query = "SELECT id, session_id, seed_id FROM captures WHERE id IN (?*)"
    affected = db.among(query, as_new | _with_erased_context(db, as_new))
    for job_id, session_id, claim_id in affected:
        # An unfinished job's saved progress has a copy too. The fork's own turns are read again.
        unfinished = db.column(
            "SELECT id FROM captures WHERE state <> ? AND (id = ? OR seed_id = ?)",
            *(JobState.FINISHED, job_id, claim_id),
        )
        db.among("DELETE FROM turns WHERE capture_id IN (?*)", unfinished)
        _erase_jobs(db, unfinished)
        db.run(
            """UPDATE captures SET seed_id = NULL, probe_id = NULL, detail = NULL,
               rejections = NULL, context_from = NULL WHERE id = ? OR seed_id = ?""",
            *(job_id, claim_id),
        )
        db.run(
            """UPDATE sessions SET topic = NULL, discard_reason = NULL,
               verdict = CASE WHEN ? THEN ? ELSE verdict END WHERE session_id = ?""",
            *(job_id in unfinished, Verdict.SILENT, session_id),
        )
        if job_id in as_new:
            unchosen = "SELECT id FROM occurrences WHERE session_id = ? AND seed_id IS NULL"
            _erase_occurrences(db, "id", db.column(unchosen, session_id))
        _erase_claims(db, [claim_id])
        _erase_occurrences(db, "seed_id", [claim_id])
    return list(dict.fromkeys(job["session_id"] for job in affected))


def _with_erased_context(db: Connection, also_erased: set[int]) -> set[int]:
    """The jobs that were given, as context, the turns of a job that has been erased."""
    kept = set(db.column("SELECT id FROM captures")) - also_erased
    contexts = db.rows("SELECT id, context_from FROM captures WHERE context_from IS NOT NULL")
    return {job_id for job_id, stored in contexts if not kept.issuperset(json.loads(stored))}


def _erase_topic_names(db: Connection) -> None:
    """A topic goes with its last occurrence, and is renamed if its name came from an erased one.

    A name that the user gave stays for as long as any of its sessions does.
    """
    unused = "FROM topics WHERE id NOT IN (SELECT topic_id FROM occurrences)"
    db.run(f"UPDATE captures SET topic = NULL WHERE topic IN (SELECT folded {unused})")
    db.run(f"DELETE {unused}")
    for topic_id, erased in db.rows(
        """SELECT id, folded FROM topics t WHERE NOT EXISTS (SELECT 1 FROM occurrences o
           WHERE o.topic_id = t.id AND (o.folded = t.folded OR (t.named AND o.session_id <> '')))"""
    ):
        wording, folded = db.rows(
            """SELECT wording, folded FROM occurrences WHERE topic_id = ?
               ORDER BY session_id = '', id LIMIT 1""",
            topic_id,
        )[0]
        if db.row("SELECT 1 FROM topics WHERE folded = ? AND id <> ?", folded, topic_id):
            folded = f"{folded} {topic_id}"
        db.update("topics", topic_id, name=wording, folded=folded)
        db.run(
            "UPDATE captures SET topic = ? WHERE state <> ? AND topic = ?",
            *(folded, JobState.FINISHED, erased),
        )


def _drop_erased_ids_from_quiet_week(db: Connection) -> None:
    """SQLite reuses the ids of erased answers, so the quiet week must not refer to them."""
    if quiet := settings.read(db, settings.QUIET_WEEK):
        for name in {"after_ask", "began_after_ask"} & set(quiet):
            quiet[name] = min(quiet[name], db.value("SELECT max(id) FROM asks") or 0)
        settings.write(db, settings.QUIET_WEEK, quiet)


def _ids(rows: Iterable[Row]) -> list[Any]:
    return [row[0] for row in rows]
