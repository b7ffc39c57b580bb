"""The digest: the part of a session's shipped code that is likeliest to hold a question."""

from __future__ import annotations

import os
import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from grask_core import limits
from grask_core.privacy.masking.secrets import mask
from grask_core.questions.evidence import Hunk
from grask_core.session.reader import Transcript
from grask_core.text import one_line
from grask_core.types import ShippedLine

# Prose, data, lock files and generated files. Nothing in them is asked about, so none is sent.
_NOT_CODE = re.compile(
    r"\.(?:mdx?|markdown|rst|txt|adoc|org|csv|tsv|jsonl|log|svg|po|snap|map|lock|lockb|sum)$"
    r"|[-.]lock\.\w+$|\.min\.\w+$|\.(?:pb|gen|generated|g)\.\w+$|_(?:pb2|generated)\.\w+$"
    r"|(?:^|/)(?:node_modules|vendor|dist|_*generated_*|\.git|\.venv)/"
    r"|(?:^|/)(?:license|changelog|readme|notice|authors)$",
    re.IGNORECASE,
)
_GENERATED = re.compile(r"@generated|(?:auto-?|code )generated|do not edit", re.IGNORECASE)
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
# Where code meets the world, and so where it does other than it reads.
_HAS_EFFECTS = re.compile(
    r"regex|\bre\.|replace|split|slice|trim|parse|sort|order by|join|round|time|date|retr[yi]|cache"
    r"|lock|mutex|thread|signal|abort|cancel|close|exec|spawn|write|read|delete|remove|rename|path"
    r"|fetch|request|query|insert|update|transaction|env|hash|encod|decod|auth|token|exit",
    re.IGNORECASE,
)
_HEADING_CHARS = 30


class _Piece(NamedTuple):
    hunk: Hunk
    is_test: bool
    promise: float


def digest_of(
    transcript: Transcript,
    edits: Iterable[int],
    withheld: Collection[int] = (),
    room: int = limits.CODE_CHARS,
) -> tuple[Hunk, ...]:
    """What these edits left in the project, within `room`. The most promising file comes first."""
    candidates = []
    for path, name, wanted in _files(transcript, edits):
        for run in transcript.shipped(path, withheld):
            if run[0].number == 1 and any(_GENERATED.search(line.text) for line in run[:3]):
                break
            for piece in _pieces(run, wanted):
                hunk = _hunk(transcript, name, piece, wanted)
                candidates.append(_Piece(hunk, bool(_TESTS.search(name)), _promise(hunk)))
    return _in_reading_order(_best(candidates, room), [each.hunk for each in candidates])


def _files(transcript: Transcript, edits: Iterable[int]) -> Iterator[tuple[str, str, set[int]]]:
    """Each path, its name in the project and its edits. Of too many, those edited most are kept."""
    by_path: dict[str, array[int]] = defaultdict(lambda: array("i"))
    for edit in edits:
        by_path[transcript.edits[edit].path].append(edit)

    def rank(file: tuple[str, str]) -> tuple[bool, bool, int]:
        path, name = file
        return bool(_TESTS.search(name)), bool(_LOOKS_AND_DATA.search(name)), -len(by_path[path])

    named = ((path, _name_in_project(transcript, path)) for path in by_path)
    code = ((path, name) for path, name in named if name and not _NOT_CODE.search(name))
    for path, name in nsmallest(limits.CODE_FILES, code, key=rank):
        yield path, mask(one_line(name))[-limits.PATH_CHARS :], set(by_path[path])


def _name_in_project(transcript: Transcript, path: str) -> str:
    """Empty for a scratch file, which is in no folder that the session worked in."""
    for folder in transcript.folders:
        if path.startswith(folder.rstrip(os.sep) + os.sep):
            name = os.path.relpath(path, transcript.cwd)
            is_scratch = name.startswith(os.pardir) and folder in limits.SCRATCH_FOLDERS
            return "" if is_scratch else name
    return ""


def _pieces(run: Sequence[ShippedLine], edits: Collection[int]) -> Iterator[Sequence[ShippedLine]]:
    """The written lines with the blocks around them, in pieces small enough to choose among."""
    spans: list[list[int]] = []
    for place, line in enumerate(run):
        if line.edit in edits and line.text.strip():
            start, end = _around(run, place)
            if spans and start <= spans[-1][1]:
                spans[-1][1] = max(end, spans[-1][1])
            else:
                spans.append([start, end])
    for start, end in spans:
        while start < end:
            cut = _cut(run, start, end)
            piece = run[start:cut]
            start = cut
            # A line too long to read is minified or data, and cannot be shown in part.
            if len(piece[0].text) > limits.CODE_LINE_CHARS:
                continue
            if any(line.edit in edits and line.text.strip() for line in piece):
                yield piece


def _around(run: Sequence[ShippedLine], place: int) -> tuple[int, int]:
    """A few lines on each side, and as many more as reach the edges of its function."""
    least, most = limits.CONTEXT_LINES
    before = range(max(place - least, 0), max(place - most, 0) - 1, -1)
    after = range(min(place + least, len(run) - 1), min(place + most, len(run) - 1) + 1)
    start, end = (min(side, key=lambda at: _depth(run[at].text)) for side in (before, after))
    return start, end + 1


def _cut(run: Sequence[ShippedLine], start: int, end: int) -> int:
    """Where the piece from `start` ends: if it must be cut, before the outermost block."""
    size = 0
    for place in range(start, end):
        if len(run[place].text) > limits.CODE_LINE_CHARS:
            return max(place, start + 1)
        size += len(run[place].text) + 2
        if size > limits.HUNK_CHARS:
            later_cuts = range(place, start + (place - start) // 3, -1)
            return min(
                later_cuts, key=lambda at: (bool(run[at - 1].text.strip()), _depth(run[at].text))
            )
    return end


def _depth(line: str) -> float:
    return len(line) - len(line.lstrip()) if line.strip() else float("inf")


def _hunk(transcript: Transcript, name: str, piece: Sequence[ShippedLine], edits: set[int]) -> Hunk:
    written = [place for place, line in enumerate(piece) if line.edit in edits]
    turn = transcript.edits[max(edits.intersection(line.edit for line in piece))].turn
    return Hunk(name, piece[0].number, tuple(line.text for line in piece), tuple(written), turn)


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


def _best(candidates: list[_Piece], room: int) -> list[Hunk]:
    """Tests come last and get little room, since they matter mostly as a record of intent."""
    chosen, test_room = [], limits.TEST_CODE_CHARS
    for hunk, is_test, _ in sorted(candidates, key=lambda each: (each.is_test, -each.promise)):
        if _size(hunk) <= (min(room, test_room) if is_test else room):
            chosen.append(hunk)
            room -= _size(hunk)
            test_room -= _size(hunk) * is_test
    return chosen


def _in_reading_order(chosen: list[Hunk], in_file_order: list[Hunk]) -> tuple[Hunk, ...]:
    """By file, with pieces that were cut apart joined again."""
    files = list(dict.fromkeys(hunk.path for hunk in chosen))
    joined: list[Hunk] = []
    for hunk in sorted(chosen, key=lambda h: (files.index(h.path), in_file_order.index(h))):
        last = joined[-1] if joined else None
        if last and last.line and (last.path, last.line + len(last.lines)) == hunk[:2]:
            added = (*last.added, *(len(last.lines) + place for place in hunk.added))
            lines, turn = last.lines + hunk.lines, max(last.turn, hunk.turn)
            joined[-1] = last._replace(lines=lines, added=added, turn=turn)
        else:
            joined.append(hunk)
    return tuple(joined)
