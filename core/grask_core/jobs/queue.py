"""One queue and one lock: its holder alone may call a model, for one capture at a time."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Callable

from grask_core import files, paths
from grask_core.claude.account import Account
from grask_core.jobs import runner
from grask_core.privacy.account_rules import Sendable
from grask_core.states import Failure, JobState
from grask_core.storage import erasure, jobs, schedule
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job, JobGone


@contextlib.contextmanager
def at_work() -> Iterator[None]:
    """Hold this from before queueing a capture, so that no surface takes it for abandoned."""
    with _lock_file(paths.WORKERS) as lock:
        files.share(lock)
        yield


@contextlib.contextmanager
def calls_lock(db: Database, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    with _lock_file(paths.CALLS) as lock:
        if not files.lock(lock):
            on_wait()
            files.lock(lock, wait=True)
        yield
        erasure.empty_wal_if_idle(db)


@contextlib.contextmanager
def _lock_file(name: str) -> Iterator[int]:
    """The kernel frees a lock when its file is closed, and so when its holder dies."""
    folder = paths.private_dir(os.path.join(paths.data_dir(), paths.LOCKS))
    with open(os.path.join(folder, name), "r+b", opener=paths.open_private) as file:
        yield file.fileno()


def tidy(db: Database) -> None:
    """Erase what has outlived its use. It costs nothing, so every worker does it."""
    runner.close_overdue(db)
    schedule.drop_idle_excerpts(db)


def drain(db: Database, account: Account, since: str) -> None:
    """Run every capture that belongs on this route. The others wait for a worker of their own.

    New work goes first. If it meets a failure that deferred work would meet too, that work is not
    tried. Nor is it if a call has failed `since`, so an ending that fires two hooks costs one try.
    """
    tried: set[int] = set()
    is_blocked = any(_has_failed(c) and c.updated_at > since for c in _on_account(db, account))
    while ready := [
        job
        for job in _on_account(db, account)
        if job.id not in tried and not (is_blocked and _has_failed(job))
    ]:
        # A worker can wait a long time for the lock, and for the captures before this one.
        if paths.is_uninstalled():
            return
        job = min(ready, key=_place_in_line)
        tried.add(job.id)
        is_blocked = runner.run(db, job.id, account).blocks_others or is_blocked
    sendable = Sendable(db, account)
    for job in jobs.unfinished(db):
        if job.state is JobState.QUEUED and not sendable.is_on_account(job.session_id):
            with contextlib.suppress(JobGone):
                jobs.defer(db, job, Failure.OTHER_ACCOUNT)


def _on_account(db: Database, account: Account) -> list[Job]:
    sendable = Sendable(db, account)
    return [each for each in jobs.unfinished(db) if sendable.is_on_account(each.session_id)]


def _place_in_line(job: Job) -> tuple[bool, bool, int]:
    """One that is marked as running has lost its worker, and may be what killed it."""
    return _has_failed(job), job.state is JobState.RUNNING, job.attempts


def _has_failed(job: Job) -> bool:
    is_deferred = job.state is JobState.DEFERRED
    return is_deferred and job.waiting_for is not Failure.OTHER_ACCOUNT
