"""The code of a change, as it leaves this package."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import limits
from grask_core.privacy.masking.secrets import mask
from grask_core.types import Code, Origin


class Hunk(NamedTuple):
    """Consecutive masked lines of a file: those that a change added, and those around them.

    `line` is the number of the first, `added` has the positions of the added ones, and `turn`
    is the one that the latest of those followed. What a look-up found has no added line.
    """

    path: str
    line: int | None
    lines: tuple[str, ...]
    added: tuple[int, ...]
    turn: int

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def marked(self) -> str:
        """Each added line starts with +. The indent that all share is left out."""
        added, lines = set(self.added), textwrap.dedent(self.text).split("\n")
        signed = (("+" if place in added else " ") + line for place, line in enumerate(lines))
        return "\n".join(map(str.rstrip, signed))

    def part(self, start: int, end: int) -> Code:
        return Code(self.path, self.line and self.line + start, self.lines[start:end])


class Change(NamedTuple):
    """`earlier` is the session's code that was read before. `left_out` is for the user to read.

    `origin` is None if the code came from a transcript alone.
    """

    hunks: tuple[Hunk, ...] = ()
    earlier: tuple[Hunk, ...] = ()
    origin: Origin | None = None
    left_out: tuple[str, ...] = ()


NO_CHANGE = Change()


def masked_part(lines: Sequence[str], start: int, end: int) -> tuple[str, ...]:
    """The lines around the part are masked with it, since a secret can span several."""
    first, longest = max(start - limits.MASK_MARGIN_LINES, 0), limits.MASKED_LINE_CHARS
    around = "\n".join(line[:longest] for line in lines[first : end + limits.MASK_MARGIN_LINES])
    return tuple(mask(around).split("\n")[start - first : end - first])
