"""The script that the hook starts under `python -I`, where nothing is on the import path.

It begins with a new note. For an open session it then starts afresh to wait, because that can
last for hours and should hold little memory.
"""

from __future__ import annotations

import os
import sys


def main(phase: str, note_path: str, held: int, transcript: int = -1) -> None:
    """`phase` is `begin` or `wait`. `held` and `transcript` are descriptors from the hook."""
    from grask_core import hook
    from grask_core.capture import waiting

    # A process that this one starts would otherwise hold its note, and make it look attended.
    os.set_inheritable(held, False)
    if transcript >= 0:
        os.set_inheritable(transcript, False)
    if phase == "begin":
        is_due = waiting.begin(note_path, held)
    elif not (is_due := waiting.until_idle(note_path, held)):
        return
    if is_due:
        from grask_core.capture import worker

        if worker.main(note_path, held, transcript):
            return
    os.set_inheritable(held, True)
    os.execv(sys.executable, hook.worker_command("wait", note_path, held))


if __name__ == "__main__":
    # Appended, so that nothing installed beside this package can shadow the standard library.
    sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    try:
        main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
    except Exception as error:
        from grask_core import log

        log.crash("worker", error)
