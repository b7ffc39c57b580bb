"""Running `grask ask` for the inbox. The inbox itself never calls a model."""

from __future__ import annotations

import json
import signal
import subprocess
from typing import Callable

from grask_core.setup import programs


class Asking:
    """One run of `grask ask`, about the current folder. It may raise GraskError or OSError."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [*programs.invocation("grask"), "ask", "--json"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            # A hang-up would kill it before it could stop its model call, so it gets only `stop`.
            start_new_session=True,
        )

    def wait(self, on_progress: Callable[[str], object]) -> str:
        """Why no question was written, or "" if one was."""
        line = ""
        with self._child as child:
            assert child.stdout and child.stderr
            for line in child.stderr:
                on_progress(line.strip())
            printed = child.stdout.read()
        try:
            reply = json.loads(printed)
        except ValueError:
            return f"`grask ask` ended with status {child.returncode}. {line.strip()}"
        return "" if "probe_id" in reply else str(reply.get("error") or reply["note"])

    def stop(self) -> None:
        self._child.send_signal(signal.SIGINT)
