"""Telling a deliberate key from typing that was meant for another pane.

The rule: a key counts only if no other key comes within a second of it. So the guard keeps each
key for that second, and gives it back if none followed. `Role` lists the keys that need less.
"""

from __future__ import annotations

import time
from enum import Enum, auto
from typing import Callable

from grask_core import limits
from grask_core.inbox.result import WRONG_COMMAND

_NEVER = float("-inf")


class Role(str, Enum):
    """How long a key must wait. A binding gives its role as its `id`; the default is ACTS."""

    # It stores, copies, opens or spends something, so it waits for the whole second.
    ACTS = "acts"
    # It only changes the screen, so it waits for a third of a second.
    SHOWS = "shows"
    # People vote and leave straight after answering (`b`, `y`, `q`), so these two may follow a
    # deliberate key after only a third of a second.
    VOTES = "votes"
    LEAVES = "leaves"
    # Scrolling, and typing in the reason box, do not wait.
    MOVES = "moves"
    EDITS = "edits"


class Ruling(Enum):
    """What to do with a key."""

    # It counts at once.
    PASS = auto()
    # It counts if `release` gives it back.
    WAIT = auto()
    # It is typing, and so are the keys that were waiting.
    DROP = auto()
    # It may be part of `/wrong`. `spelled` is what has been typed of that.
    SPELL = auto()
    # It is the space or the Enter after `/wrong`.
    COMMAND = auto()


class Guard:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.now = now
        self.spelled = self._dropped = ""
        # Whether the last key, given back or not, could still turn out to be typing.
        self.is_waiting = False
        self._keys: list[str] = []
        self._is_quick = self._in_command = False
        self._last_at = self._arrow_at = self._ignore_until = _NEVER

    def press(self, key: str, role: Role) -> Ruling:
        """`key` is the character typed, or else the key's name."""
        now = self.now()
        if role is Role.MOVES and len(key) > 1:
            self._arrow_at = now
            return Ruling.PASS
        # Arrows are not typing, but an arrow and then Enter is how a shell repeats a command.
        gap = now - max(self._last_at, self._arrow_at if key == "enter" else _NEVER)
        self._last_at = now
        if gap > limits.COMMAND_SECONDS:
            self.spelled, self._in_command = "", False
        if self.spelled:
            return self._spell(key)
        if role is Role.EDITS and key != "enter":
            return Ruling.DROP if now < self._ignore_until and len(key) == 1 else Ruling.PASS
        if role is Role.EDITS and self._in_command:
            self.ignore_keys()
            return Ruling.PASS
        self._in_command = False
        is_typing = now < self._ignore_until or (self.is_waiting and gap < limits.QUICK_KEY_SECONDS)
        if role is Role.MOVES and not is_typing:
            return Ruling.PASS
        is_alone = gap >= limits.KEY_PAUSE_SECONDS and not (is_typing or self.is_waiting)
        if is_alone and key == "/":
            return self._spell(key)
        may_follow = role is Role.LEAVES or (role is Role.VOTES and not is_typing)
        if is_alone or (may_follow and gap >= limits.QUICK_KEY_SECONDS):
            self._is_quick = role in (Role.SHOWS, Role.LEAVES) and not (
                is_typing or self.is_waiting
            )
            self._keys.append(key)
            self.is_waiting = True
            return Ruling.WAIT
        # People hesitate in the middle of a line, so there a longer pause is needed. Someone who
        # tries the same key again must still get through.
        is_mid_line = key not in ("enter", self._dropped)
        self._dropped = key
        self._ignore_until = _NEVER
        self.ignore_keys(limits.TEXT_PAUSE_SECONDS if is_mid_line else limits.KEY_PAUSE_SECONDS)
        return Ruling.DROP

    def release(self) -> list[str]:
        """The keys that have now waited for long enough."""
        quiet = self.now() - self._last_at
        self.is_waiting &= quiet < limits.KEY_PAUSE_SECONDS
        if quiet < (limits.QUICK_KEY_SECONDS if self._is_quick else limits.KEY_PAUSE_SECONDS):
            return []
        keys, self._keys = self._keys, []
        return keys

    def ignore_keys(self, seconds: float = limits.KEY_PAUSE_SECONDS) -> None:
        """Drop the keys that are waiting, and take those of the next `seconds` for typing."""
        self._keys, self.spelled = [], ""
        self.is_waiting = self._in_command = False
        self._ignore_until = max(self._ignore_until, self.now() + seconds)

    def _spell(self, key: str) -> Ruling:
        if self.spelled == WRONG_COMMAND and key in (" ", "enter"):
            self.spelled, self._in_command = "", key == " "
            return Ruling.COMMAND
        spelled = self.spelled[:-1] if key == "backspace" else self.spelled + key
        if not WRONG_COMMAND.startswith(spelled):
            self.ignore_keys(limits.TEXT_PAUSE_SECONDS)
            return Ruling.DROP
        self.spelled = spelled
        return Ruling.SPELL
