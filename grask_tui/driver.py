"""Runs Textual on a terminal that the early paint has already taken over.

Textual's own driver would switch screens a second time, query the terminal, wake ten times a
second and spin once the terminal is gone. It also hides which keys arrived together.
"""

from __future__ import annotations

import asyncio
import codecs
import os
import signal
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from textual import constants, events
from textual._xterm_parser import XTermParser
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from grask_core import limits
from grask_tui.terminal import INPUT, Terminal

if TYPE_CHECKING:
    from textual.app import App


class Burst(events.Event):
    """The keys in one read of the terminal."""

    def __init__(self, keys: list[events.Key]) -> None:
        super().__init__()
        self.keys = keys


class HandOverDriver(Driver):
    def __init__(self, app: App[Any], terminal: Terminal) -> None:
        super().__init__(app)
        self._terminal = terminal
        self._parser = XTermParser()
        self._decode = codecs.getincrementaldecoder(terminal.encoding)("replace").decode
        self._after_enter = False
        self._held: list[events.Key] = []
        self._release_timer: asyncio.TimerHandle | None = None

    def start_application_mode(self) -> None:
        self._loop.add_reader(INPUT, self._read)
        self._loop.add_signal_handler(signal.SIGWINCH, self._report_size)
        self._loop.add_signal_handler(signal.SIGCONT, self._resume)
        self._report_size()

    def disable_input(self) -> None:
        self._loop.remove_reader(INPUT)

    def stop_application_mode(self) -> None:
        self.disable_input()
        self._loop.remove_signal_handler(signal.SIGWINCH)
        self._loop.remove_signal_handler(signal.SIGCONT)
        self._terminal.give_back()

    def write(self, data: str) -> None:
        if self._terminal.taken:
            self._terminal.write(data)

    def _report_size(self) -> None:
        size = Size(*self._terminal.size())
        self.send_message(events.Resize(size, size))

    def _resume(self) -> None:
        """While the process was stopped, the shell had the terminal."""
        self._terminal.take()
        self._report_size()
        self._app.refresh(layout=True)

    def _read(self) -> None:
        try:
            data = os.read(INPUT, 65536)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self.disable_input()
            self._app.exit()
        elif text := self._decode(data):
            self._deliver(self._parser.feed(text))
            # A lone escape is known to be the Esc key only when nothing follows it.
            self._loop.call_later(constants.ESCAPE_DELAY + 0.01, self._tick)

    def _tick(self) -> None:
        self._deliver(self._parser.tick())

    def _deliver(self, parsed: Iterable[Message]) -> None:
        keys: list[events.Key] = []
        for message in parsed:
            if isinstance(message, events.Key):
                keys.append(message)
            else:
                self._send_keys(keys)
                keys = []
                self.process_message(message)
        self._send_keys(keys)

    def _send_keys(self, keys: list[events.Key]) -> None:
        if all(key.key == "enter" for key in keys):
            for key in keys:
                self._send_enter(key)
        else:
            self._release()
            self._after_enter = keys[-1].key == "enter"
            self.process_message(Burst(keys))

    def _send_enter(self, key: events.Key) -> None:
        """Enter twice skips, so a second one waits to see whether the key is just held down."""
        if not self._after_enter:
            self._after_enter = True
            self.process_message(Burst([key]))
            return
        self._held = [*self._held[:1], key]
        if self._release_timer:
            self._release_timer.cancel()
        self._release_timer = self._loop.call_later(limits.REPEAT_SECONDS, self._release)

    def _release(self) -> None:
        held, self._held = self._held, []
        if len(held) == 1:
            self.process_message(Burst(held))
