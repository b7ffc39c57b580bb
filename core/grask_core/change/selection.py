"""Choosing the parts of a change that are likeliest to give a question, within a size limit."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grask_core import limits
from grask_core.change.hunks import Hunk, masked_part
from grask_core.change.source_text import NOTEBOOK

_TESTS = re.compile(
    r"(?:^|/)(?:_*(?:tests?|specs?|e2e|mocks?|fixtures|testdata)_*/|test_|conftest\.)"
    r"|[._-](?:test|spec|stories)s?\.\w+$|(?-i:[a-z]Tests?)\.\w+$",
    re.IGNORECASE,
)
_LOOKS_AND_DATA = re.compile(r"\.(?:s?css|less|html?|json|xml|d\.ts)$", re.IGNORECASE)

_INERT_LINE = re.compile(r"\s*(?:\W*$|//|/?\*|#(?![!\[])|--\s|(?:import|from|use|package)\s|<)")
_DECIDES = re.compile(
    r"\b(?:if|else|elif|for|while|switch|match|case|select|where|return|try|catch|except|finally"
    r"|defer|await|throw|raise|yield)\b|&&|\|\||\?\?|[<>!=]=",
    re.IGNORECASE,
)
# Calls like these depend on things outside the code, so they most often surprise its reader.
_HAS_EFFECTS = re.compile(
    r"regex|\bre\.|replace|split|slice|trim|parse|sort|order by|join|round|time|date|retr[yi]|cache"
    r"|lock|mutex|thread|signal|abort|cancel|close|exec|spawn|write|read|delete|remove|rename|path"
    r"|fetch|request|query|insert|update|transaction|env|hash|encod|decod|auth|token|exit",
    re.IGNORECASE,
)
_HEADING_CHARS = 30


class Passage(NamedTuple):
    """Consecutive lines that are not masked yet, most often a whole file.

    `added` maps the position of each added line to the edit that wrote it, or the turn before that.
    """

    path: str
    line: int | None
    lines: Sequence[str]
    added: dict[int, int]


class _Piece(NamedTuple):
    """A part of the passage that has this number."""

    passage: int
    start: int
    end: int


def whole_file(path: str, lines: Sequence[str], added: dict[int, int]) -> Passage:
    """A notebook's lines have no numbers that an editor would know."""
    return Passage(path, None if path.lower().endswith(NOTEBOOK) else 1, lines, added)


def is_test(path: str) -> bool:
    return bool(_TESTS.search(path))


def best_of(passages: Iterable[Passage], room: int = limits.CODE_CHARS) -> tuple[Hunk, ...]:
    """The most promising file comes first. Tests get little room, as they mostly show intent."""

    def rank(passage: Passage) -> tuple[bool, bool, int]:
        path = passage.path
        return is_test(path), bool(_LOOKS_AND_DATA.search(path)), -len(passage.added)

    kept = sorted((each for each in passages if each.added), key=rank)[: limits.CODE_FILES]
    pieces = {
        piece: _hunk(passage, piece, passage.lines[piece.start : piece.end])
        for number, passage in enumerate(kept)
        for piece in _pieces(number, passage)
    }
    chosen, test_room = [], limits.TEST_CODE_CHARS
    for piece in sorted(pieces, key=lambda p: (is_test(pieces[p].path), -_promise(pieces[p]))):
        size, in_test = _size(pieces[piece]), is_test(pieces[piece].path)
        if size <= (min(room, test_room) if in_test else room):
            chosen.append(piece)
            room -= size
            test_room -= size * in_test
    return tuple(
        _hunk(kept[piece.passage], piece, masked_part(kept[piece.passage].lines, *piece[1:]))
        for piece in _joined(chosen)
    )


def _pieces(number: int, passage: Passage) -> Iterator[_Piece]:
    """The added lines with the blocks around them, in pieces small enough to choose among."""
    lines = passage.lines
    added = {place for place in sorted(passage.added)[: limits.NEW_LINES] if lines[place].strip()}
    spans: list[list[int]] = []
    for place in sorted(added):
        is_inside = place - 1 in added and place + 1 in added
        start, end = (place, place + 1) if is_inside else _around(lines, place)
        if spans and start <= spans[-1][1]:
            spans[-1][1] = max(end, spans[-1][1])
        else:
            spans.append([start, end])
    for start, end in spans:
        while start < end:
            cut = _cut(lines, start, end)
            # A line too long to read is minified or data, and cannot be shown in part.
            if len(lines[start]) <= limits.CODE_LINE_CHARS and added & set(range(start, cut)):
                yield _Piece(number, start, cut)
            start = cut


def _around(lines: Sequence[str], place: int) -> tuple[int, int]:
    """A few lines on each side, and as many more as reach the edges of its function."""
    least, most = limits.CONTEXT_LINES
    before = range(max(place - least, 0), max(place - most, 0) - 1, -1)
    after = range(min(place + least, len(lines) - 1), min(place + most, len(lines) - 1) + 1)
    start, end = (min(side, key=lambda at: depth(lines[at])) for side in (before, after))
    return start, end + 1


def _cut(lines: Sequence[str], start: int, end: int) -> int:
    """Where the piece from `start` ends: if it must be cut, before the outermost block."""
    size = 0
    for place in range(start, end):
        if len(lines[place]) > limits.CODE_LINE_CHARS:
            return max(place, start + 1)
        size += len(lines[place]) + 2
        if size > limits.HUNK_CHARS:
            later_cuts = range(place, start + (place - start) // 3, -1)
            return min(later_cuts, key=lambda at: (bool(lines[at - 1].strip()), depth(lines[at])))
    return end


def depth(line: str) -> float:
    return len(line) - len(line.lstrip()) if line.strip() else float("inf")


def _hunk(passage: Passage, piece: _Piece, lines: Sequence[str]) -> Hunk:
    places = [place for place in range(piece.start, piece.end) if place in passage.added]
    added = tuple(place - piece.start for place in places)
    turn = max(passage.added[place] for place in places)
    return Hunk(
        passage.path, passage.line and passage.line + piece.start, tuple(lines), added, turn
    )


def _promise(hunk: Hunk) -> float:
    """How much new behaviour there is for each character that the hunk would take."""
    lines = {hunk.lines[place].strip() for place in hunk.added}
    behaviour = sum(
        0.2 + bool(_DECIDES.search(line)) + ("(" in line) * (0.3 + bool(_HAS_EFFECTS.search(line)))
        for line in lines
        if not _INERT_LINE.match(line)
    )
    weight = 0.2 if _LOOKS_AND_DATA.search(hunk.path) else 1
    return weight * behaviour / (_size(hunk) + limits.HUNK_CHARS)


def _size(hunk: Hunk) -> int:
    return len(hunk.path) + _HEADING_CHARS + sum(len(line) + 2 for line in hunk.lines)


def _joined(chosen: list[_Piece]) -> list[_Piece]:
    """By passage, with pieces that were cut apart joined again."""
    order = list(dict.fromkeys(piece.passage for piece in chosen))
    joined: list[_Piece] = []
    for piece in sorted(chosen, key=lambda piece: (order.index(piece.passage), piece.start)):
        if joined and (joined[-1].passage, joined[-1].end) == (piece.passage, piece.start):
            joined[-1] = joined[-1]._replace(end=piece.end)
        else:
            joined.append(piece)
    return joined
