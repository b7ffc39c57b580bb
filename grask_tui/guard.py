"""Telling a deliberate key from typing that was meant for another pane.

A key is deliberate if it stands alone: none came just before it, and none follows while it is
held. The guard knows no screen, and is given its clock.
"""

from __future__ import annotations

import time
from enum import Enum, auto
from typing import Callable

from grask_core import limits
from grask_core.inbox.result import WRONG_COMMAND

_NEVER = float("-inf")


class Role(Enum):
    """What a key would do on the screen that is showing."""

    ACTS = auto()
    MOVES = auto()
    LEAVES = auto()
    EDITS = auto()


class Ruling(Enum):
    PASS = auto()
    # It acts if `release` gives it back.
    HOLD = auto()
    DROP = auto()
    # It is part of what may become `/wrong`, so far `spelled`.
    SPELL = auto()
    # It is the space or the Enter after `/wrong`.
    COMMAND = auto()


class Guard:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.now = now
        self.spelled = ""
        self._held: str | None = None
        self._in_command = False
        self._last_key = ""
        self._last_at = self._stray_at = self._deaf_until = _NEVER

    def press(self, key: str, role: Role) -> Ruling:
        """`key` is the character typed, or else the key's name."""
        gap, is_retry = self.now() - self._last_at, key == self._last_key
        self._last_key, self._last_at = key, self.now()
        if gap > limits.COMMAND_SECONDS:
            self.spelled, self._in_command = "", False
        if self.spelled:
            return self._spell(key)
        if self._held:
            # The key that was held turns out to be the first of a word.
            self.stray()
            return self._drop(key)
        is_deaf, is_alone = self.now() < self._deaf_until, gap >= limits.LONE_KEY_SECONDS
        if role is Role.EDITS:
            return self._edit(key, is_deaf, is_alone)
        self._in_command = False
        if role is Role.MOVES and not (is_deaf and len(key) == 1):
            return Ruling.PASS
        if is_alone and (role is Role.LEAVES or not is_deaf):
            if key == "/":
                return self._spell(key)
            self._held = key
            return Ruling.HOLD
        # Someone who tries one key again and again must get through in the end.
        return Ruling.DROP if is_alone and is_retry else self._drop(key)

    def release(self) -> str | None:
        """The key that was held, once it has stood alone for long enough."""
        if self.now() - self._last_at < limits.LONE_KEY_SECONDS:
            return None
        key, self._held = self._held, None
        return key

    def stray(self) -> None:
        """Note input that meant nothing here. Once is a slip; twice is text, which has pauses."""
        is_text = self.now() - self._stray_at < limits.TEXT_PAUSE_SECONDS
        self._stray_at = self.now()
        self.disturb(limits.TEXT_PAUSE_SECONDS if is_text else limits.ARRIVAL_GUARD_SECONDS)

    def disturb(self, seconds: float = limits.ARRIVAL_GUARD_SECONDS) -> None:
        """Take no key for a moment, as when the screen has changed under the user's fingers."""
        self._held, self.spelled, self._in_command = None, "", False
        self._deaf_until = max(self._deaf_until, self.now() + seconds)

    def _drop(self, key: str) -> Ruling:
        if key == "enter":
            # The line is over, so there is no next word to wait for.
            self._stray_at = self._deaf_until = _NEVER
            self.disturb()
        else:
            self.stray()
        return Ruling.DROP

    def _spell(self, key: str) -> Ruling:
        if self.spelled == WRONG_COMMAND and key in (" ", "enter"):
            self.spelled, self._in_command = "", key == " "
            return Ruling.COMMAND
        spelled = self.spelled[:-1] if key == "backspace" else self.spelled + key.lower()
        if not WRONG_COMMAND.startswith(spelled):
            self.stray()
            return self._drop(key)
        self.spelled = spelled
        return Ruling.SPELL

    def _edit(self, key: str, is_deaf: bool, is_alone: bool) -> Ruling:
        """Any text can land in an open reason box, so its Enter must stand alone too."""
        if key != "enter":
            return Ruling.DROP if is_deaf and len(key) == 1 else Ruling.PASS
        if self._in_command:
            self.disturb()
            return Ruling.PASS
        if not is_alone:
            return self._drop(key)
        self._held = key
        return Ruling.HOLD
