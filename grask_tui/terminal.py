"""Owning the terminal until Textual has loaded, and giving it back if the process is ended."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import sys
import termios
import time
from typing import Callable

INPUT, OUTPUT = 0, 1

# The alternate screen, no cursor, no line wrap, and bracketed paste.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
# The same undone, with Textual's mouse and focus reports.
_LEAVE = "\x1b[0m\x1b[?1000;1003;1004;1006;1015l\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[?25h"


class Terminal:
    def __init__(self) -> None:
        self._found_as = termios.tcgetattr(INPUT)
        self.is_ours = False
        self.before_end: Callable[[], object] = lambda: None
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
            signal.signal(number, self._end)

    def take(self, paint: str) -> bool:
        """Show `paint`. Keys typed so far are dropped; says whether there were any."""
        modes = termios.tcgetattr(INPUT)
        modes[0] &= ~(termios.IXON | termios.ICRNL)
        modes[3] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
        modes[6][termios.VMIN], modes[6][termios.VTIME] = 1, 0
        self.is_ours = True
        termios.tcsetattr(INPUT, termios.TCSANOW, modes)
        typed_ahead = self.has_input()
        termios.tcflush(INPUT, termios.TCIFLUSH)
        sys.stdout.write(_ENTER + paint)
        sys.stdout.flush()
        return typed_ahead

    def has_input(self) -> bool:
        return bool(select.select([INPUT], [], [], 0)[0])

    def hand_over(self) -> None:
        """Textual restores the modes that it finds, for an editor and at exit."""
        termios.tcsetattr(INPUT, termios.TCSANOW, self._found_as)
        self.is_ours = False

    def give_back(self) -> None:
        with contextlib.suppress(OSError, termios.error):
            os.write(OUTPUT, _LEAVE.encode())
            # Keys meant for the inbox must not reach the shell.
            termios.tcflush(INPUT, termios.TCIFLUSH)
            self.hand_over()

    def end_when_closed(self) -> None:
        """Run in a thread. Without a SIGHUP, Textual would read a closed terminal for ever."""
        while os.isatty(INPUT):
            time.sleep(1)
        os.kill(os.getpid(), signal.SIGHUP)

    def _end(self, number: int, _: object) -> None:
        self.before_end()
        self.give_back()
        os._exit(128 + number)
