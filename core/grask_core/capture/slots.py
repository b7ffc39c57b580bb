"""The right to call a model. A slot is a file lock, so the kernel frees a dead worker's."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Callable

from grask_core import limits, paths

ALL = range(limits.CALLS_AT_ONCE)
# Commands only ever wait for this one. The other is then free, or held by a worker that will
# empty the queue, so a hook's worker that finds none can safely leave.
FOREGROUND = 0


@contextmanager
def held(
    slot: int, wait: bool = False, on_wait: Callable[[], None] = lambda: None
) -> Iterator[bool]:
    folder = paths.private_dir(os.path.join(paths.data_dir(), paths.LOCKS))
    lock = paths.open_private(os.path.join(folder, f"slot-{slot}"), os.O_RDWR)
    try:
        acquired = try_lock(lock)
        if wait and not acquired:
            on_wait()
            acquired = try_lock(lock, wait=True)
        yield acquired
    finally:
        os.close(lock)


def try_lock(descriptor: int, wait: bool = False) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True
