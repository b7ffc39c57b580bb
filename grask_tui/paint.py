"""The first screen in plain escape codes, to be read while Textual loads.

It puts each word where the stylesheet will, so nothing jumps. A test checks that they agree.
"""

from __future__ import annotations

from grask_core import limits
from grask_core.inbox import layout, reasons
from grask_core.inbox.encounter import Encounter
from grask_core.inbox.result import LETTERS, location
from grask_core.types import Code

BADGE = " grask "
# Below the first height there is no heading, and below the second it has one row.
LOW_ROWS, USUAL_ROWS = 16, 22
# The message line and the footer.
_FOOT_ROWS = 2

# Each style is written as one control character, which takes no room when rows are measured,
# and is replaced by its escape code last.
_PLAIN, _BADGE, _KEY, _DIM, _CODE, _FRAME = map(chr, range(1, 7))
_LOOKS = {_PLAIN: "0", _BADGE: "1;7", _KEY: "1", _DIM: "2", _CODE: "0", _FRAME: "0"}
_COLOURS = {_BADGE: ";35", _KEY: ";35", _CODE: ";36", _FRAME: ";90"}


def heading_of(encounter: Encounter) -> str:
    question = encounter.question
    if question is None:
        return ""
    return f"example, not saved · {question.topic}" if encounter.example else question.context


def first_paint(encounter: Encounter, columns: int, rows: int, colour: bool) -> str:
    def prose(text: str, room: int) -> list[str]:
        spans = layout.pieces(text) if colour else [(text, False)]
        styled = "".join(_CODE + span + _PLAIN if code else span for span, code in spans)
        return list(layout.fill(styled, room))

    measure, lines = min(columns - 2, limits.MEASURE_COLUMNS), []
    if rows >= LOW_ROWS:
        heading = layout.fill(heading_of(encounter), columns - len(BADGE) - 3)
        lines = [
            *layout.hang(_BADGE + BADGE + _PLAIN + " ", [_DIM + row + _PLAIN for row in heading]),
            "",
        ]
        lines = lines if rows >= USUAL_ROWS else lines[:1]
    if question := encounter.question:
        width = min(columns - 2, limits.CODE_COLUMNS)
        page = _code_box(question.code, width) if question.code else []
        stem_at = len(page)
        page += prose(question.stem, measure)
        options = []
        for letter, option in zip(LETTERS, question.options):
            options += layout.hang(f"  {_KEY}{letter}){_PLAIN} ", prose(option, measure - 5))
        room = max(rows - len(lines) - len(options) - _FOOT_ROWS - 1, 1)
        top = max(min(stem_at, len(page) - room), 0)
        lines += [*page[top : top + room], _PLAIN, *options]
    elif encounter.empty != reasons.NEVER:
        lines += prose(encounter.empty.message, measure)
    paint = "".join(f"\x1b[{row};2H{line}" for row, line in enumerate(lines[:rows], start=1))
    for control, look in _LOOKS.items():
        paint = paint.replace(control, f"\x1b[{look}{_COLOURS.get(control, '') * colour}m")
    return f"\x1b[0m\x1b[2J{paint}\x1b[0m"


def _code_box(code: Code, width: int) -> list[str]:
    lines, side = layout.code_lines(code), f"{_FRAME}│{_PLAIN}"
    title = title_of(code, width)
    rule = "─" * (width - 5 - layout.cell_width(title))
    box = [f"{_FRAME}╭─{_PLAIN} {title} {_FRAME}{rule}╮{_PLAIN}"]
    for gutter, index, start, end in layout.fold_code(lines, code.line, width - 3):
        row = f"{_DIM}{gutter}{_PLAIN}{lines[index][start:end]}"
        box.append(f"{side} {row}{' ' * (width - 3 - layout.cell_width(row))}{side}")
    return [*box, f"{_FRAME}╰{'─' * (width - 2)}╯{_PLAIN}"]


def title_of(code: Code, width: int) -> str:
    """A path that is too long for the box loses its start, since its end says most."""
    title = location(code)
    while len(title) > 2 and layout.cell_width(title) > width - 6:
        title = "…" + title[2:]
    return title
