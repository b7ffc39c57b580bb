"""The script that the hook starts under `python -I`, where nothing is on the import path.

For an open session it restarts itself before it waits, because the wait can last for hours and
should use little memory.
"""

from __future__ import annotations

import os
import sys


def main(phase: str, event_path: str, event_lock: int, transcript: int = -1) -> None:
    """`phase` is `begin` or `wait`. `event_lock` and `transcript` are descriptors from the hook."""
    from grask_core import hook
    from grask_core.jobs import waiting

    # A child process would otherwise keep the event locked after this one has died.
    os.set_inheritable(event_lock, False)
    if transcript >= 0:
        os.set_inheritable(transcript, False)
    if phase == "begin":
        is_due = waiting.begin(event_path, event_lock)
    elif not (is_due := waiting.until_idle(event_path, event_lock)):
        return
    if is_due:
        from grask_core.jobs import worker

        if worker.main(event_path, event_lock, transcript):
            return
    os.set_inheritable(event_lock, True)
    os.execv(sys.executable, hook.worker_command("wait", event_path, event_lock))


if __name__ == "__main__":
    # Appended, so that nothing installed beside this package can shadow the standard library.
    sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    try:
        main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
    except Exception as error:
        from grask_core import log

        log.crash("worker", error)
