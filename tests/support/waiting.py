"""Waiting on a condition, never for a length of time. The bound only ends a test that hangs."""

import time

WAIT_SECONDS = 90


def wait_until(condition, describe=lambda: "", seconds=WAIT_SECONDS):
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, f"gave up waiting\n{describe()}"
        time.sleep(0.02)
    return found
