"""The work queue: one row for each job, from queued through running or deferred to finished."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Sequence
from sqlite3 import Row
from typing import NamedTuple

from grask_core import clock, files, limits
from grask_core.paths import LOCKS, WORKERS
from grask_core.states import Failure, JobKind, JobState, Signal, Stage, Trigger, Verdict
from grask_core.storage import events
from grask_core.storage.connection import IN_MEMORY, strings
from grask_core.storage.database import Database
from grask_core.storage.turns import IS_EDIT

_OPEN = "FROM captures INDEXED BY captures_open WHERE state <> 'finished'"


class Job(NamedTuple):
    """`faults` counts the `attempts` that failed because of the request or the reply itself.

    An unfinished job has a `question_id` only if it is to check a question that is stored already.
    `code_size` is set once a limit on questions has delayed its code.
    """

    id: int
    session_id: str
    kind: JobKind
    trigger: Trigger | None
    state: JobState
    stage: Stage
    waiting_for: Failure | None
    attempts: int
    faults: int
    paths: tuple[str, ...]
    claim_id: int | None
    question_id: int | None
    happened_at: str
    created_at: str
    updated_at: str
    code_size: int | None

    @property
    def code_was_delayed(self) -> bool:
        return bool(self.code_size)

    @property
    def is_asked_for(self) -> bool:
        return self.trigger in (Trigger.NOW, Trigger.CATCH_UP, Trigger.ASK)

    @property
    def is_overdue(self) -> bool:
        return self.created_at < clock.ago(days=limits.QUESTION_DAYS)


class Underway(NamedTuple):
    """How many jobs a live worker is working on, and why each of the others is waiting."""

    running: int
    waiting_for: tuple[Failure, ...]


class JobGone(Exception):
    """The job was forgotten while a worker was running it."""


def record_session(
    db: Database, session_id: str, path: str, cwd: str | None, branch: str | None, verdict: Verdict
) -> None:
    db.run(
        """INSERT INTO sessions (session_id, transcript_path, cwd, git_branch, verdict, triaged_at)
           VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (session_id) DO UPDATE SET
           transcript_path = excluded.transcript_path, cwd = coalesce(cwd, excluded.cwd),
           git_branch = coalesce(git_branch, excluded.git_branch), verdict = excluded.verdict,
           triaged_at = excluded.triaged_at""",
        *(session_id, path, cwd, branch, verdict, clock.stamp()),
    )


def has_session(db: Database, session_id: str) -> bool:
    return db.row("SELECT 1 FROM sessions WHERE session_id = ?", session_id) is not None


def enqueue(
    db: Database,
    *,
    session_id: str,
    kind: JobKind,
    stage: Stage,
    progress: bytes,
    paths: Sequence[str],
    happened_at: str,
    context_from: Collection[int] = (),
    claim_id: int | None = None,
    topic: str | None = None,
    trigger: Trigger | None = None,
    in_place_of: int | None = None,
) -> int:
    """`context_from` are the jobs that read this session's earlier turns.

    A follow-up is `in_place_of` the job that gave no question of its own.
    """
    now = clock.stamp()
    return db.insert(
        "captures",
        session_id=session_id,
        kind=kind,
        context_from=json.dumps(sorted(context_from)) if context_from else None,
        paths=json.dumps(list(paths)),
        trigger=trigger,
        in_place_of=in_place_of,
        state=JobState.QUEUED,
        stage=stage,
        attempts=0,
        topic=topic,
        seed_id=claim_id,
        happened_at=happened_at,
        created_at=now,
        updated_at=now,
        progress=progress,
    )


def unfinished(db: Database) -> list[Job]:
    """Those that are queued, running or deferred."""
    query = f"SELECT {_COLUMNS} {_OPEN} AND state <> ? ORDER BY id"
    return [_job(row) for row in db.rows(query, JobState.UNREAD)]


def for_hooks(db: Database) -> list[Job]:
    """The unfinished jobs that a hook may run. That of a `grask ask` runs only on request."""
    return [job for job in unfinished(db) if job.trigger is not Trigger.ASK]


def unread(db: Database) -> list[Job]:
    """Those whose code a limit on questions has delayed, the largest first."""
    query = f"SELECT {_COLUMNS} {_OPEN} AND state = ? ORDER BY code_size DESC, id DESC"
    return [_job(row) for row in db.rows(query, JobState.UNREAD)]


def leave_unread(db: Database, job: Job, progress: bytes, code_size: int) -> None:
    with db.transaction():
        require_open(db, job.id)
        changes = {"progress": progress, "code_size": code_size, "waiting_for": None}
        db.update("captures", job.id, state=JobState.UNREAD, **changes)
        set_session_verdict(db, job, Verdict.UNREAD)


def split_off(db: Database, job: Job, with_turns: bool) -> Job:
    """A copy of the job, which takes over its edits and, `with_turns`, its turns too."""
    require_open(db, job.id)
    row = dict(db.rows("SELECT * FROM captures WHERE id = ?", job.id)[0])
    read_before = json.dumps([*json.loads(row["context_from"] or "[]"), row.pop("id")])
    copy_id = db.insert("captures", **{**row, "context_from": read_before})
    db.run(
        f"UPDATE turns SET capture_id = ? WHERE capture_id = ? AND (? OR {IS_EDIT})",
        *(copy_id, job.id, with_turns),
    )
    return job._replace(id=copy_id)


def add_paths(db: Database, job: Job, paths: Sequence[str]) -> Job:
    """Excluding any of these files later will stop the job, and its follow-ups."""
    job = job._replace(paths=tuple(dict.fromkeys([*job.paths, *paths])))
    db.update("captures", job.id, paths=json.dumps(job.paths))
    return job


def question_of(db: Database, job_id: int) -> int | None:
    found: int | None = db.value("SELECT probe_id FROM captures WHERE id = ?", job_id)
    return found


def folder_of(db: Database, job: Job) -> str:
    return str(db.value("SELECT cwd FROM sessions WHERE session_id = ?", job.session_id) or os.sep)


def underway(db: Database) -> Underway:
    if db.path == IN_MEMORY:
        return Underway(0, ())
    home = os.path.dirname(db.path)
    workers = os.path.join(home, LOCKS, WORKERS)
    # A session moves from its event to a row, so looking in that order cannot miss it.
    spooled = events.tally(home)
    had_worker = files.is_locked(workers)
    current = [job for job in unfinished(db) if not job.is_overdue]
    active = [job for job in current if job.state is not JobState.DEFERRED]
    # A worker can start or leave while the rows are read, so it is looked for on both sides.
    if not (spooled.attended or had_worker or files.is_locked(workers)):
        active = []
    # `grask ask` has reported its own failure, and no hook will take that job up.
    waiting_for = [
        (job.state is JobState.DEFERRED and job.waiting_for) or Failure.INTERRUPTED
        for job in current
        if job not in active and job.trigger is not Trigger.ASK
    ]
    return Underway(
        spooled.attended + len(active), (*waiting_for, *[Failure.UNSTORED] * spooled.unattended)
    )


def begin(db: Database, job_id: int, trigger: Trigger | None = None) -> Job:
    """Start running a job. `trigger` is given when the user asks for one that was waiting.

    The caller has the lock on calls, so if the job is running already, its worker has died.
    That uses up an attempt.
    """
    with db.transaction():
        require_open(db, job_id)
        db.run(
            """UPDATE captures SET attempts = attempts + (state = 'running'), state = 'running',
               updated_at = ?, trigger = coalesce(?, trigger) WHERE id = ?""",
            *(clock.stamp(), trigger, job_id),
        )
        job = _job(db.rows(f"SELECT {_COLUMNS} FROM captures WHERE id = ?", job_id)[0])
        set_session_verdict(db, job, Verdict.CAPTURING)
        return job


def require_open(db: Database, job_id: int) -> None:
    state = db.value("SELECT state FROM captures WHERE id = ?", job_id)
    if state in (None, JobState.FINISHED):
        raise JobGone


def progress_of(db: Database, job_id: int) -> bytes:
    progress: bytes | None = db.value("SELECT progress FROM captures WHERE id = ?", job_id)
    if progress is None:
        raise JobGone
    return progress


def save_progress(
    db: Database, job_id: int, stage: Stage, progress: bytes, topic: str | None
) -> None:
    if not db.run(
        """UPDATE captures SET stage = ?, progress = ?, topic = coalesce(?, topic), updated_at = ?
           WHERE id = ? AND state = 'running'""",
        *(stage, progress, topic, clock.stamp(), job_id),
    ):
        raise JobGone


def defer(db: Database, job: Job, waiting_for: Failure) -> None:
    with db.transaction():
        if not db.run(
            """UPDATE captures SET state = 'deferred', waiting_for = ?, attempts = ?, faults = ?,
               updated_at = ? WHERE id = ? AND state <> 'finished'""",
            *(waiting_for, job.attempts, job.faults, clock.stamp(), job.id),
        ):
            raise JobGone
        set_session_verdict(db, job, Verdict.ERROR)


def code_questions_today(db: Database) -> int:
    """How many questions the hooks wrote today that were not about the developer's words."""
    rows = db.column(
        """SELECT s.signal FROM probes p CROSS JOIN seeds s ON s.id = p.seed_id
           CROSS JOIN captures c ON c.session_id = s.session_id AND c.probe_id = p.id
           WHERE p.created_at >= ? AND c.trigger IN (?, ?)""",
        *(clock.start_of_today(), Trigger.ENDED, Trigger.IDLE),
    )
    return sum(not Signal(signal).is_from_words for signal in rows)


def last_idle_question(db: Database, session_id: str) -> str | None:
    """When an idle job of the session last gave a question, or began one that may yet come."""
    found: str | None = db.value(
        """SELECT max(CASE WHEN c.state = 'finished' THEN c.updated_at ELSE c.created_at END)
           FROM captures idle CROSS JOIN captures c
           ON c.id = idle.id OR (c.id > idle.id AND c.in_place_of = idle.id)
           WHERE idle.session_id = ? AND idle.trigger = ? AND idle.updated_at >= ?
           AND (c.probe_id IS NOT NULL OR c.state NOT IN ('finished', 'unread'))""",
        *(session_id, Trigger.IDLE, clock.ago(days=limits.QUESTION_DAYS)),
    )
    return found


def topics_in_hand(db: Database, besides: int = 0) -> set[str]:
    """The folded names of topics that an unfinished job is writing a question about."""
    query = f"SELECT topic {_OPEN} AND topic IS NOT NULL AND id <> ? AND trigger IS NOT ?"
    return set(db.column(query, besides, Trigger.ASK))


def is_latest_of_session(db: Database, job: Job) -> bool:
    later = "SELECT 1 FROM captures WHERE session_id = ? AND kind = 'session' AND id > ?"
    return db.row(later, job.session_id, job.id) is None


def set_session_verdict(db: Database, job: Job, verdict: Verdict) -> None:
    """A session has the verdict of the latest job that read it."""
    if job.kind is JobKind.SESSION and is_latest_of_session(db, job):
        db.run(
            "UPDATE sessions SET verdict = ?, triaged_at = ? WHERE session_id = ?",
            *(verdict, clock.stamp(), job.session_id),
        )


_STORED_AS = {"claim_id": "seed_id", "question_id": "probe_id"}
_COLUMNS = ", ".join(_STORED_AS.get(name, name) for name in Job._fields)


def _job(row: Row) -> Job:
    return Job(*row)._replace(
        kind=JobKind(row["kind"]),
        trigger=row["trigger"] and Trigger(row["trigger"]),
        state=JobState(row["state"]),
        stage=Stage(row["stage"]),
        waiting_for=row["waiting_for"] and Failure(row["waiting_for"]),
        paths=strings(row["paths"]),
    )
