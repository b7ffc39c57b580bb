"""Wrapping a question or a result into rows, the same way on every terminal surface.

Text is never markup here. Only code spans and fenced code are recognised, and with
`backticks=False` their delimiters are left out, for a surface that can colour them instead.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grask_core import limits
from grask_core.delivery.result import LETTERS
from grask_core.text import one_line, printable
from grask_core.types import Code, Line, Question

FOLD_MARK = "↪"
_TAB = 2
_CODE_INDENT = "  "
# Japanese and Chinese break between any two characters, except before or after these.
_CLOSERS = "、。，．・：；？！）」』】〉》〕ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ,.:;?!)]}"
_OPENERS = "（「『【〈《〔([{"
_JOINER, _EMOJI_STYLE = "\u200d", "\ufe0f"


class Span(NamedTuple):
    text: str
    code: bool = False


class Row(NamedTuple):
    """One line of the screen. `lead` is an option's letter, or the indent that hangs under it.

    `kind` is context, stem, option, blank, or the kind of a result's `Line`.
    """

    kind: str
    lead: str = ""
    spans: tuple[Span, ...] = ()
    option: int | None = None

    @property
    def text(self) -> str:
        return self.lead + "".join(span.text for span in self.spans)


BLANK = Row("blank")


class CodePart(NamedTuple):
    """A row of a code block: what stands before it, and which stretch of which line it shows."""

    gutter: str
    line: int
    start: int
    end: int


class _Glyph(NamedTuple):
    text: str
    cells: int
    code: bool


def question_rows(question: Question, columns: int, backticks: bool = True) -> list[Row]:
    rows = [*wrap(question.context, columns, "context"), BLANK]
    if question.code:
        rows += [*code_rows(question.code, columns), BLANK]
    rows += [*wrap(question.stem, columns, "stem", backticks=backticks), BLANK]
    for index, option in enumerate(question.options):
        wrapped = wrap(option, columns, "option", f"{LETTERS[index]}) ", backticks)
        rows += [row._replace(option=index) for row in wrapped]
    return rows


def code_rows(code: Code, columns: int) -> list[Row]:
    """The place, then each line beside its number."""
    lines = code_lines(code)
    rows = wrap(place_of(code), columns, "place")
    for part in fold_code(lines, code.line, columns):
        rows.append(Row("code", part.gutter, (Span(lines[part.line][part.start : part.end]),)))
    return rows


def place_of(code: Code) -> str:
    return one_line(code.path) + (f":{code.line}" if code.line else "")


def code_lines(code: Code) -> list[str]:
    """The lines as they are shown: safe to print, and without the indent that they share."""
    lines = [printable(line.expandtabs(_TAB)).replace("\n", " ").rstrip() for line in code.lines]
    shared = min((_depth(line) for line in lines if line), default=0)
    return [line[shared:] for line in lines]


def fold_code(lines: list[str], first: int | None, columns: int) -> Iterator[CodePart]:
    """A line that is too long goes on under a mark and no number, and loses no character."""
    digits = len(str(first + len(lines) - 1)) if first else 0
    for index, line in enumerate(lines):
        gutter = f"{first + index:>{digits}} │ " if first else "│ "
        start = 0
        while True:
            end = start + _fitting(line[start:], columns - len(gutter))
            if end < len(line):
                seams = range(end, (start + end) // 2, -1)
                end = next((at for at in seams if line[at - 1] in " ,(["), end)
            yield CodePart(gutter, index, start, end)
            if end == len(line):
                break
            hanging = " " * min(_depth(line), columns // 4)
            gutter, start = f"{'│':>{digits + 2 if first else 1}} {hanging}{FOLD_MARK} ", end


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _fitting(text: str, room: int) -> int:
    """How many characters fit in `room` cells. One always does."""
    used = 0
    for count, character in enumerate(text):
        used += cell_width(character)
        if count and used > room:
            return count
    return len(text)


def result_rows(lines: Iterable[Line], columns: int, backticks: bool = True) -> list[Row]:
    rows: list[Row] = []
    for kind, text in lines:
        lead = ""
        if kind in ("picked", "answer"):
            lead, text = text[:3], text[3:]
        elif rows:
            rows.append(BLANK)
        rows += wrap(text, columns, kind, lead, backticks)
    return rows


def plain(rows: Iterable[Row]) -> list[str]:
    return [row.text.rstrip() for row in rows]


def wrap(
    text: str, columns: int, kind: str = "text", lead: str = "", backticks: bool = True
) -> list[Row]:
    """Rows of at most `columns` cells, or the readable measure if that is less."""
    hanging = " " * cell_width(lead)
    room = max(min(columns, limits.MEASURE_COLUMNS) - len(hanging), 2)
    rows: list[Row] = []
    for spans in _source_lines(printable(text), backticks):
        for glyphs in _fill(_glyphs(spans), room):
            rows.append(Row(kind, hanging if rows else lead, _joined(glyphs)))
    return rows or [Row(kind, lead)]


def cell_width(text: str) -> int:
    return len(text) if text.isascii() else sum(glyph.cells for glyph in _glyphs([Span(text)]))


def _source_lines(text: str, backticks: bool) -> Iterator[list[Span]]:
    fence = ""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        bare = line.strip()
        ticks = bare[: len(bare) - len(bare.lstrip("`"))]
        opens = not fence and len(ticks) >= 3 and "`" not in bare[len(ticks) :]
        if opens or (fence and bare == ticks and len(ticks) >= len(fence)):
            fence = ticks if opens else ""
            if backticks:
                yield [Span(line, True)]
            elif 0 < number < len(lines) - 1 and lines[number + (-1 if opens else 1)].strip():
                yield []
        elif fence:
            yield [Span(line if backticks else _CODE_INDENT + line, True)]
        else:
            yield _code_spans(line, backticks)


def _code_spans(line: str, backticks: bool) -> list[Span]:
    """As in CommonMark, a run of backticks is closed by the next run of the same length."""
    runs = []
    start = line.find("`")
    while start >= 0:
        end = start + 1
        while line[end : end + 1] == "`":
            end += 1
        runs.append((start, end))
        start = line.find("`", end)
    closers: dict[int, tuple[int, int] | None] = {}
    nearest: dict[int, tuple[int, int]] = {}
    for start, end in reversed(runs):
        closers[start] = nearest.get(end - start)
        nearest[end - start] = (start, end)
    spans, done = [], 0
    for start, end in runs:
        closer = closers[start]
        if closer and start >= done:
            inner = line[end : closer[0]]
            # Colour cannot show a space at the edge of a span, so such a span keeps its backticks.
            visible = inner == inner.strip() and not backticks
            spans += [
                Span(line[done:start]),
                Span(inner if visible else line[start : closer[1]], True),
            ]
            done = closer[1]
    return [*spans, Span(line[done:])]


def _glyphs(spans: Iterable[Span]) -> list[_Glyph]:
    """What the eye takes for one character: a base with its accents, or a joined emoji."""
    glyphs: list[_Glyph] = []
    for text, code in spans:
        for character in text:
            cells = 1 if character < "\u0300" else _cells(character)
            if glyphs and (cells == 0 or (cells == 2 and glyphs[-1].text[-1] == _JOINER)):
                base = glyphs[-1]
                widest = 2 if character == _EMOJI_STYLE else max(base.cells, cells)
                glyphs[-1] = _Glyph(base.text + character, widest, base.code)
            else:
                glyphs.append(_Glyph(character, cells, code))
    return glyphs


def _cells(character: str) -> int:
    import unicodedata

    if (
        unicodedata.category(character) in ("Mn", "Me", "Cf")
        or "\u1160" <= character <= "\u11ff"  # the vowel or final of a decomposed Hangul syllable
        or "\U0001f3fb" <= character <= "\U0001f3ff"  # a skin tone
    ):
        return 0
    # An older Python does not know the newest emoji.
    emoji = "\U0001f90c" <= character <= "\U0001faff"
    return 2 if emoji or unicodedata.east_asian_width(character) in "WF" else 1


def _fill(glyphs: list[_Glyph], room: int) -> Iterator[list[_Glyph]]:
    """Break one source line. Its later rows keep its indent, and go deeper if it is all code."""
    while glyphs and glyphs[-1].text == " ":
        glyphs.pop()
    depth = next((index for index, glyph in enumerate(glyphs) if glyph.text != " "), 0)
    if depth and all(glyph.code for glyph in glyphs):
        depth += len(_CODE_INDENT)
    hanging = [_Glyph(" ", 1, False)] * min(depth, room // 2)
    indent: list[_Glyph] = []
    start = 0
    while True:
        end = _break_after(glyphs, start, room - len(indent))
        row = indent + glyphs[start:end]
        while row and row[-1].text == " ":
            row.pop()
        yield row
        while end < len(glyphs) and glyphs[end].text == " ":
            end += 1
        if end == len(glyphs):
            return
        start, indent = end, hanging


def _break_after(glyphs: list[_Glyph], start: int, room: int) -> int:
    """Where the row that begins at `start` ends. Code is kept whole unless that wastes the row."""
    full, used = start, 0
    while full < len(glyphs) and (full == start or used + glyphs[full].cells <= room):
        used += glyphs[full].cells
        full += 1
    if full == len(glyphs):
        return full
    first = next((index for index in range(start, full) if glyphs[index].text != " "), full)
    breaks = [end for end in range(full, first, -1) if _may_break(glyphs[end - 1], glyphs[end])]
    for end in breaks:
        if end - start > (full - start) // 2 and not (glyphs[end - 1].code and glyphs[end].code):
            return end
    slashes = [end for end in range(full, first + 1, -1) if glyphs[end - 1].text == "/"]
    return (breaks or slashes or [full])[0]


def _may_break(before: _Glyph, after: _Glyph) -> bool:
    if " " in (before.text, after.text):
        return True
    if after.text in _CLOSERS or before.text in _OPENERS:
        return False
    # Korean is wide too, but it has spaces to break at.
    return any(glyph.cells == 2 and not "가" <= glyph.text <= "힣" for glyph in (before, after))


def _joined(glyphs: list[_Glyph]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for text, _, code in glyphs:
        if spans and spans[-1].code == code:
            spans[-1] = Span(spans[-1].text + text, code)
        else:
            spans.append(Span(text, code))
    return tuple(spans)
