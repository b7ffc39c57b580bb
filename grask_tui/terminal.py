"""Taking over the terminal, painting it before Textual has loaded, and always giving it back."""

from __future__ import annotations

import codecs
import contextlib
import os
import select
import sys
import termios
from collections.abc import Iterable

from grask_tui.pages import PageLine

INPUT, OUTPUT = 0, 1

# The alternate screen, no cursor, no line wrap, marked pastes, and mouse buttons.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1006h"
_LEAVE = "\x1b[0m\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[?25h"
# inbox.tcss in escape codes, as (weight, colour). A test holds the two together.
_LOOKS = {
    "text": ("", ""),
    "strong": ("1", ""),
    "quiet": ("2", ""),
    "code": ("", "36"),
    "strong-code": ("1", "36"),
    "quiet-code": ("2", "36"),
    "accent": ("", "35"),
    "key": ("1", "35"),
    "good": ("1", "32"),
    "bad": ("1", "31"),
    "warn": ("1", "33"),
    "cursor": ("7", ""),
}
_FALLBACK_SIZE = (80, 24)


class Terminal:
    def __init__(self) -> None:
        self._found_as = termios.tcgetattr(INPUT)
        self.taken = False
        # ASCII here means that no locale was set, not that the terminal is ASCII-only.
        encoding = codecs.lookup(sys.stdout.encoding).name
        self.encoding = "utf-8" if encoding == "ascii" else encoding

    def take(self) -> bool:
        """Enter full-screen mode. Keys typed so far are dropped; says whether there were any."""
        modes = termios.tcgetattr(INPUT)
        modes[0] &= ~(termios.IXON | termios.ICRNL | termios.INLCR | termios.IGNCR)
        modes[3] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
        modes[6][termios.VMIN], modes[6][termios.VTIME] = 1, 0
        self.taken = True
        termios.tcsetattr(INPUT, termios.TCSANOW, modes)
        self.write(_ENTER)
        typed_ahead = self.has_input()
        termios.tcflush(INPUT, termios.TCIFLUSH)
        return typed_ahead

    def has_input(self) -> bool:
        return bool(select.select([INPUT], [], [], 0)[0])

    def give_back(self) -> None:
        if self.taken:
            self.taken = False
            self.write(_LEAVE)
            with contextlib.suppress(termios.error):
                # Keys meant for the inbox must not reach the shell.
                termios.tcflush(INPUT, termios.TCIFLUSH)
                termios.tcsetattr(INPUT, termios.TCSANOW, self._found_as)

    def size(self) -> tuple[int, int]:
        try:
            width, height = os.get_terminal_size(OUTPUT)
        except OSError:
            return _FALLBACK_SIZE
        return (width, height) if width and height else _FALLBACK_SIZE

    def write(self, text: str) -> None:
        data = text.encode(self.encoding, "replace")
        # A terminal that has gone is noticed where input ends.
        with contextlib.suppress(OSError):
            while data:
                try:
                    data = data[os.write(OUTPUT, data) :]
                except BlockingIOError:
                    select.select([], [OUTPUT], [])


def as_ansi(lines: Iterable[PageLine], colour: bool) -> str:
    parts = ["\x1b[0m\x1b[2J"]
    for number, line in enumerate(lines, start=1):
        parts.append(f"\x1b[{number};1H")
        for text, role in line.pieces:
            codes = ";".join(filter(None, _LOOKS[role][: 2 if colour else 1]))
            parts.append(f"\x1b[{codes}m{text}\x1b[0m" if codes else text)
    return "".join(parts)
