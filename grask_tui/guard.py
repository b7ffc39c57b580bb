"""Telling a deliberate key from one that was meant for something else."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from grask_core import limits
from grask_tui import keys

if TYPE_CHECKING:
    from textual.events import Key


class Guard:
    """Drops keys for a moment after the screen changes by itself, or someone types text."""

    def __init__(self) -> None:
        self._until = float("-inf")
        self._seconds = 0.0
        self._dropped = ""
        self._foreign = 0
        self._foreign_at = float("-inf")

    @property
    def is_up(self) -> bool:
        return now() < self._until

    @property
    def is_up_for_text(self) -> bool:
        return self.is_up and self._seconds == limits.TEXT_PAUSE_SECONDS

    def raise_(self, seconds: float = limits.ARRIVAL_GUARD_SECONDS) -> None:
        self._seconds = max(seconds, self._seconds) if self.is_up else seconds
        self._until = now() + self._seconds

    def raise_for_foreign_key(self) -> None:
        """One may be a slip of the finger, so only several hold up the next key for long."""
        is_recent = now() - self._foreign_at < limits.TEXT_PAUSE_SECONDS
        self._foreign, self._foreign_at = self._foreign + 1 if is_recent else 1, now()
        is_slip = self._foreign < limits.TEXT_CHARS
        self.raise_(limits.TYPING_GAP_SECONDS if is_slip else limits.TEXT_PAUSE_SECONDS)

    def drops_key(self, name: str) -> bool:
        """A dropped key keeps the guard up, so the rest of a word or a held key goes too."""
        if not self.is_up:
            return False
        if self.is_up_for_text and name == self._dropped and name in keys.BOUND:
            # Someone who tries one key again and again must get through in the end.
            self._until = max(self._until, now() + limits.ARRIVAL_GUARD_SECONDS)
        else:
            self.raise_(self._seconds)
        self._dropped = name
        return True


def now() -> float:
    return time.monotonic()


def is_foreign(key: Key) -> bool:
    return key.is_printable and key.key not in keys.BOUND


def is_text(burst: Sequence[Key]) -> bool:
    """Whether keys that came in one read are a paste that the terminal did not mark as one.

    Whatever follows an opening `w` or `/` is a reason, however fast it comes.
    """
    if len(burst) < 2 or burst[0].key in keys.OBJECTING:
        return False
    foreign = any(map(is_foreign, burst))
    return foreign or len({key.key for key in burst} & keys.ANSWERING) > limits.ANSWERS_AT_ONCE
