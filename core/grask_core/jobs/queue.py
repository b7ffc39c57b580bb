"""The queue of jobs. Only the process that has its lock may call a model, for one job at a time."""

from __future__ import annotations

import contextlib
import fcntl
import os
from collections.abc import Iterator
from typing import Callable

from grask_core import files, paths
from grask_core.claude.account import Account
from grask_core.jobs import runner
from grask_core.privacy.account_rules import Sendable
from grask_core.states import Failure, JobState
from grask_core.storage import jobs, schedule
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job, JobGone


@contextlib.contextmanager
def at_work() -> Iterator[None]:
    """Enter this before queueing a job, or the inbox will report the job as interrupted."""
    with _lock_file(paths.WORKERS) as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


@contextlib.contextmanager
def calls_lock(db: Database, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    with _lock_file(paths.CALLS) as lock:
        if not files.lock(lock):
            on_wait()
            files.lock(lock, wait=True)
        yield


@contextlib.contextmanager
def _lock_file(name: str) -> Iterator[int]:
    """The kernel frees a lock when its file is closed, and so when its process dies."""
    folder = paths.private_dir(os.path.join(paths.data_dir(), paths.LOCKS))
    with open(os.path.join(folder, name), "r+b", opener=paths.open_private) as file:
        yield file.fileno()


def tidy(db: Database) -> None:
    """Erase what is no longer needed. It costs nothing, so every worker does it."""
    runner.close_overdue(db)
    schedule.drop_idle_excerpts(db)


def drain(db: Database, account: Account, since: str) -> None:
    """Run this account's jobs in the background. Other accounts' jobs wait for their own worker.

    New jobs go first. Jobs that failed earlier are not retried after a failure that they would meet
    too, nor if a call has failed `since`. So a session that fires two hooks costs one try.
    """
    account = account._replace(is_automatic=True)
    tried: set[int] = set()
    is_blocked = any(_has_failed(c) and c.updated_at > since for c in _on_account(db, account))
    while ready := [
        job
        for job in _on_account(db, account)
        if job.id not in tried and not (is_blocked and _has_failed(job))
    ]:
        # A worker can wait a long time for the lock, and for the jobs before this one.
        if paths.is_uninstalled():
            return
        job = min(ready, key=_place_in_line)
        tried.add(job.id)
        is_blocked = runner.run(db, job.id, account).blocks_others or is_blocked
    sendable = Sendable(db, account)
    for job in jobs.for_hooks(db):
        if job.state is JobState.QUEUED and not sendable.is_on_account(job.session_id):
            with contextlib.suppress(JobGone):
                jobs.defer(db, job, Failure.OTHER_ACCOUNT)


def _on_account(db: Database, account: Account) -> list[Job]:
    sendable = Sendable(db, account)
    return [each for each in jobs.for_hooks(db) if sendable.is_on_account(each.session_id)]


def _place_in_line(job: Job) -> tuple[bool, bool, int]:
    """A job that is stored as running may be what killed its last worker, so it goes later."""
    return _has_failed(job), job.state is JobState.RUNNING, job.attempts


def _has_failed(job: Job) -> bool:
    is_deferred = job.state is JobState.DEFERRED
    return is_deferred and job.waiting_for not in (Failure.OTHER_ACCOUNT, Failure.UNKNOWN_ACCOUNT)
