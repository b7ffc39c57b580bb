"""Laying a question and its code out in rows of a given width. Text is never markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple
from unicodedata import category, east_asian_width

from grask_core import limits
from grask_core.inbox.result import LETTERS, location
from grask_core.text import blocks, code_spans, printable
from grask_core.types import Code, ShownQuestion

FOLD_SIGN = "↪"

# Japanese and Chinese break between any two characters, except before or after these.
_CLOSERS = "、。，．・：；？！）」』】〉》〕ーっゃゅょッャュョ"
_OPENERS = "（「『【〈《〔"
# Unicode gives these no width, yet a soft hyphen is drawn, and the selector widens its emoji.
_WIDENERS = "\N{SOFT HYPHEN}\N{VARIATION SELECTOR-16}"


class CodePart(NamedTuple):
    """A row of a code block: its left margin, and which part of which line it shows."""

    gutter: str
    line: int
    start: int
    end: int


def question_rows(question: ShownQuestion, columns: int) -> list[str]:
    rows = [*wrap(question.context, columns), ""]
    if question.code:
        rows += [*code_rows(question.code, columns), ""]
    rows += [*wrap(question.stem, columns), ""]
    for letter, option in zip(LETTERS, question.options):
        rows += wrap(option, columns, lead=f"{letter}) ")
    return rows


def code_rows(code: Code, columns: int) -> list[str]:
    """The place, then each line beside its number."""
    lines = code_lines(code)
    return [location(code)] + [
        (gutter + lines[index][start:end]).rstrip()
        for gutter, index, start, end in fold_code(lines, code.line, columns, rule="│ ")
    ]


def paragraphs(texts: Iterable[str], columns: int = limits.MEASURE_COLUMNS) -> str:
    room = min(columns, limits.MEASURE_COLUMNS)
    return "\n\n".join("\n".join(fill(printable(text), room)) for text in texts if text)


def wrap(text: str, columns: int, lead: str = "") -> list[str]:
    """Rows of at most `columns` cells, and no wider than is easy to read."""
    room = min(columns, limits.MEASURE_COLUMNS) - cell_width(lead)
    return [row.rstrip() for row in hang(lead, list(fill(printable(text), room)))]


def hang(lead: str, rows: list[str]) -> list[str]:
    return [lead + rows[0], *(" " * cell_width(lead) + row for row in rows[1:])]


def fill(text: str, room: int) -> Iterator[str]:
    """Break prose between words. A word that is longer than a row is cut where the row ends."""
    for line in text.split("\n"):
        line = line.rstrip()
        while (full := _fitting(line, room)) < len(line):
            end = _last_break(line, full)
            yield line[:end].rstrip()
            line = line[end:].lstrip()
        yield line


def code_lines(code: Code) -> list[str]:
    """The lines without the indent that they share."""
    shared = min((_depth(line) for line in code.lines if line), default=0)
    return [line[shared:] for line in code.lines]


def fold_code(
    lines: list[str], first: int | None, columns: int, rule: str = ""
) -> Iterator[CodePart]:
    """A line that is too long continues on the next row, after an arrow and with no number."""
    margin = len(f"{first + len(lines) - 1} ") if first else 0
    for index, line in enumerate(lines):
        number = f"{first + index} " if first else ""
        gutter, start = number.rjust(margin) + rule, 0
        while True:
            end = start + _fitting(line[start:], columns - len(gutter))
            if end < len(line):
                breaks = range(end, (max(start, min(_depth(line), end)) * 2 + end) // 3, -1)
                end = next((at for at in breaks if _may_break_code(line[at - 1], line[at])), end)
            yield CodePart(gutter, index, start, end)
            if end == len(line):
                break
            hanging = " " * min(_depth(line), columns // 4)
            gutter, start = f"{' ' * margin}{rule}{hanging}{FOLD_SIGN} ", end


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """For a screen with colour: each piece of prose without backticks, and whether it is code."""
    lines = [(is_block, line) for is_block, block in blocks(text) for line in block]
    for number, (is_block, line) in enumerate(lines):
        yield "\n" if number else "", False
        if is_block:
            yield f"  {line}", True
            continue
        done = 0
        for start, end, ticks in code_spans(line):
            inner = line[start + ticks : end - ticks]
            yield line[done:start], False
            # Colour cannot show a space at the edge of a span, so such a span keeps its backticks.
            yield inner if inner == inner.strip() else line[start:end], True
            done = end
        yield line[done:], False


def cell_width(text: str) -> int:
    return sum(map(_cells, text))


@cache
def _cells(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cf", "Cc") and character not in _WIDENERS:
        return 0
    return 2 if east_asian_width(character) in "WF" else 1


def _fitting(text: str, room: int) -> int:
    """How many characters fit in `room` cells. One always does."""
    # Counting cells is slow over a year of history, and most text does not need it.
    if 2 * len(text) <= room or (text.isascii() and text.isprintable()):
        return min(len(text), max(room, 1))
    used = 0
    for count, character in enumerate(text):
        used += _cells(character)
        if count and used > room:
            return count
    return len(text)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _last_break(line: str, full: int) -> int:
    # Most text breaks only at spaces, and this is much quicker over a year of history.
    if line.isascii() and (space := line.rfind(" ", _depth(line), full + 1)) > 0:
        return space
    breaks = range(full, _depth(line), -1)
    return next((at for at in breaks if _may_break(line[at - 1], line[at])), full)


def _may_break(before: str, after: str) -> bool:
    if " " in (before, after):
        return True
    if after in _CLOSERS + _WIDENERS or before in _OPENERS or not _cells(after):
        return False
    # Korean is wide too, but it has spaces to break at.
    return any(_cells(side) == 2 and not "가" <= side <= "힣" for side in (before, after))


def _may_break_code(before: str, after: str) -> bool:
    return before in " ,([" and after not in " )]}"
