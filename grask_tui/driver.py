"""Textual's driver, kept reading after a byte that is not UTF-8."""

from __future__ import annotations

from textual import events
from textual.drivers.linux_driver import LinuxDriver

_UNREADABLE = "\N{REPLACEMENT CHARACTER}"


class TolerantDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        while True:
            try:
                return super().run_input_thread()
            except UnicodeDecodeError:
                # It counts as a key, so that its neighbours do not seem to stand alone.
                self.process_message(events.Key(_UNREADABLE, _UNREADABLE))
