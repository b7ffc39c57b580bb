"""Running `grask ask` about the current folder. The inbox itself never calls a model."""

from __future__ import annotations

import json
import signal
import subprocess
from threading import Thread
from typing import Callable

from grask_core.errors import GraskError


class Asking:
    """`on_change` is called, from another thread, when `progress` or `why_none` changes."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self.progress: list[str] = []
        # Why the last run wrote no question. If it wrote one, the inbox finds it as usual.
        self.why_none = ""
        self._on_change = on_change
        self._child: subprocess.Popen[str] | None = None

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def start(self) -> None:
        from grask_core.setup import programs

        self.progress, self.why_none = [], ""
        try:
            self._child = subprocess.Popen(
                [*programs.invocation("grask"), "ask", "--json"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                # Out of reach of a hang-up, which would kill it before it could stop its call.
                start_new_session=True,
            )
        except (GraskError, OSError) as error:
            self.why_none = str(error)
        else:
            Thread(target=self._follow, args=[self._child], daemon=True).start()

    def stop(self) -> None:
        if child := self._child:
            child.send_signal(signal.SIGINT)

    def _follow(self, child: subprocess.Popen[str]) -> None:
        assert child.stdout and child.stderr
        with child:
            for line in child.stderr:
                self.progress.append(line.strip())
                self._on_change()
            printed = child.stdout.read()
        try:
            reply = json.loads(printed)
        except ValueError:
            ended = f"`grask ask` ended with status {child.returncode}."
            reply = {"error": " ".join([ended, *self.progress[-1:]])}
        self.why_none = "" if "probe_id" in reply else reply.get("error") or reply["note"]
        self._child = None
        self._on_change()
