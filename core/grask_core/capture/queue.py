"""One queue and one lock: its holder alone may call a model, for one capture at a time."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Callable

from grask_core import files, paths
from grask_core.capture import runner
from grask_core.capture.routing import Sendable
from grask_core.claude.route import Route
from grask_core.states import CaptureState, Failure
from grask_core.storage import captures, erasure, schedule
from grask_core.storage.captures import Capture, CaptureGone
from grask_core.storage.database import Database


@contextlib.contextmanager
def calls_lock(db: Database, on_wait: Callable[[], None]) -> Iterator[None]:
    """The kernel frees the lock if its holder dies."""
    folder = paths.private_dir(os.path.join(paths.data_dir(), paths.LOCKS))
    lock = paths.open_private(os.path.join(folder, paths.CALLS), os.O_RDWR)
    try:
        if not files.lock(lock):
            on_wait()
            files.lock(lock, wait=True)
        yield
        erasure.empty_wal_if_idle(db)
    finally:
        os.close(lock)


def tidy(db: Database) -> None:
    """Erase what has outlived its use. It costs nothing, so every worker does it."""
    runner.close_overdue(db)
    schedule.drop_idle_excerpts(db)


def drain(db: Database, route: Route, since: str) -> None:
    """Run every capture that belongs on this route. The others wait for a worker of their own.

    New work goes first, and how it fares says whether deferred work is worth an attempt. That is
    also left alone if a call has failed `since`, so one ending that fires two hooks is one retry.
    """
    tried: set[int] = set()
    is_blocked = any(_has_failed(c) and c.updated_at > since for c in _on_route(db, route))
    while ready := [
        capture
        for capture in _on_route(db, route)
        if capture.id not in tried and not (is_blocked and _has_failed(capture))
    ]:
        capture = min(ready, key=lambda each: (_has_failed(each), each.attempts))
        tried.add(capture.id)
        is_blocked = runner.run(db, capture.id, route).blocks_others or is_blocked
    sendable = Sendable(db, route)
    for capture in captures.unfinished(db):
        if capture.state is CaptureState.QUEUED and not sendable.is_on_route(capture.session_id):
            with contextlib.suppress(CaptureGone):
                captures.defer(db, capture, Failure.OTHER_ACCOUNT)


def _on_route(db: Database, route: Route) -> list[Capture]:
    sendable = Sendable(db, route)
    return [each for each in captures.unfinished(db) if sendable.is_on_route(each.session_id)]


def _has_failed(capture: Capture) -> bool:
    is_deferred = capture.state is CaptureState.DEFERRED
    return is_deferred and capture.waiting_for is not Failure.OTHER_ACCOUNT
