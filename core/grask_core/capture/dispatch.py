"""Who runs what: a hook's worker empties the queue, and a command runs what it names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Callable

from grask_core.capture import runner, slots, spool
from grask_core.storage import captures, erasure, schedule, topics
from grask_core.storage.database import Database
from grask_core.types import Model


def tidy(db: Database) -> None:
    """Free housekeeping, done whenever work is about to be."""
    spool.clear_unsendable(db)
    topics.adopt(db)
    runner.close_overdue(db)
    schedule.drop_idle_excerpts(db)


def drain(db: Database, model: Model) -> None:
    """Run queued captures until none is left. With every slot taken, their holders will."""
    # Work queued just before a slot was released had no taker, so the queue is checked again.
    while _drain_in_a_free_slot(db, model) and captures.next_queued(db) is not None:
        pass


def _drain_in_a_free_slot(db: Database, model: Model) -> bool:
    for slot in reversed(slots.ALL):
        with slots.held(slot) as acquired:
            if acquired:
                while capture := _claim_next(db, slot):
                    if runner.run(db, capture, model).failure not in (None, *runner.OWN_FAILURES):
                        captures.let_deferred_sleep(db)
                erasure.empty_wal_if_idle(db)
                return True
    return False


def _claim_next(db: Database, slot: int) -> captures.Capture | None:
    _recover_orphans(db, slot)
    with db.transaction():
        capture_id = captures.next_queued(db)
        return None if capture_id is None else captures.claim(db, capture_id, slot)


@contextmanager
def in_foreground(
    db: Database, model: Model, on_wait: Callable[[], None] = lambda: None
) -> Iterator[Callable[[int], runner.Report | None]]:
    """Wait for a slot, and give a function that runs one capture; None if a worker has it."""

    def run(capture_id: int) -> runner.Report | None:
        capture = captures.claim(db, capture_id, slots.FOREGROUND)
        return runner.run(db, capture, model) if capture else None

    with slots.held(slots.FOREGROUND, wait=True, on_wait=on_wait):
        _recover_orphans(db, slots.FOREGROUND)
        tidy(db)
        try:
            yield run
        finally:
            # A worker that woke deferred work may have left it to us, and we run only our own.
            with db.without_waiting(), db.transaction():
                if not captures.busy_slots(db):
                    captures.let_deferred_sleep(db)
            erasure.empty_wal_if_idle(db)


def _recover_orphans(db: Database, own_slot: int) -> None:
    for slot in captures.busy_slots(db):
        if slot == own_slot:
            captures.requeue_orphans(db, slot)
            continue
        with slots.held(slot) as abandoned:
            if abandoned:
                captures.requeue_orphans(db, slot)
