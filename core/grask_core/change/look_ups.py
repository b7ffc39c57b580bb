"""Look-ups: the definitions and uses of a few names, so that a question need not guess at them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from grask_core import limits
from grask_core.change import kinds
from grask_core.change.hunks import Hunk, masked_part
from grask_core.change.reader import Reader
from grask_core.change.selection import depth, is_test, whole_file
from grask_core.folders import lineage

_DEFINES = (
    r"\b(?:def|fn|fun|func|function\*?|class|struct|enum|interface|trait|type|const|let|var|val|sub"
    r"|module|table)\s+(?:\([^()]*\)\s*|mut\s+)?{0}\b"
    r"|^\s*{0}\s*(?::[^=]*)?=(?!=)|^\s*(?!if\b|while\b|for\b)[\w<>\[\]*&, ]*\b{0}\(.*\{{$"
)
_MENTIONS_ONLY = re.compile(r"\s*(?:(?:import|from|use)\b|export \{|//|/?\*|#\s|\w+,?$)")


class Found(NamedTuple):
    """`summary` has a line for each name, which says how much of what exists is in `hunks`."""

    hunks: tuple[Hunk, ...] = ()
    summary: str = ""


class _Spot(NamedTuple):
    path: str
    start: int
    end: int


def look_up(reader: Reader, names: Sequence[str], shown: Sequence[Hunk]) -> Found:
    """`shown` is the code that the writer sees anyway. The search starts from its first file."""
    shown_paths = list(dict.fromkeys(hunk.path for hunk in shown))
    listing = [*shown_paths, *(reader.listing() if reader.has_git else ())]
    nearest = _nearest_first(listing, shown_paths)
    sources = (path for path in nearest if not kinds.why_not_by_name(reader.top, path))
    searched = list(islice(sources, limits.SEARCHED_FILES))
    is_whole = reader.has_git and len(searched) < limits.SEARCHED_FILES
    scope = "the project's source" if is_whole else "the nearest files only"
    asked = {name: _file_named(name, searched, listing) for name in names}
    words = {name: re.findall(r"[\w$]+", name)[-1:] for name in names if not asked[name]}
    files = reader.read(filter(None, asked.values()))
    if wanted := [word.encode() for word in chain(*words.values())]:
        files.update(reader.read(searched, wanted))

    hunks, summary, room = list(shown), [], limits.LOOK_UP_CHARS
    for number, (name, file) in enumerate(asked.items()):
        if file:
            spots = [_Spot(file, 0, limits.LOOKED_UP_FILE_LINES)] * (file in files)
        else:
            spots = [spot for word in words[name] for spot in _spots(word, files)]
        share = room // (len(asked) - number)
        room -= share
        given = 0
        for spot in spots[: limits.LOOKED_UP_PLACES]:
            if any(_covers(hunk, spot, files) for hunk in hunks):
                given += 1
            elif hunk := _within(spot, files[spot.path], share):
                hunks.append(hunk)
                share -= len(hunk.text) + len(hunk.path)
                given += 1
        room += share
        if file:
            summary.append(f"{name}: {'its first lines are shown' if given else 'not available'}")
        else:
            summary.append(f"{name}: {len(spots)} places in {scope}, {given} shown")
    return Found(tuple(hunks[len(shown) :]), "\n".join(summary))


def _nearest_first(listing: list[str], first: list[str]) -> Iterator[str]:
    seen = set(first)
    yield from first
    for folder in lineage(os.path.dirname(first[0]) if first else ""):
        prefix = os.path.join(folder, "")
        for path in listing:
            if path.startswith(prefix) and path not in seen:
                seen.add(path)
                yield path


def _file_named(name: str, *listings: list[str]) -> str | None:
    """The file that `name` stands for, or None if it looks like an identifier."""
    name = name.removeprefix("./")
    is_like_a_path = "." in name or "/" in name or name.endswith("file")
    paths = chain(*listings) if is_like_a_path else ()
    ending = [path for path in paths if path == name or path.endswith(f"/{name}")]
    return name if name in ending else next(iter(ending), name if "/" in name else None)


def _spots(word: str, files: dict[str, list[str]]) -> list[_Spot]:
    """Definitions come first, then uses, and last whatever is in tests."""
    escaped = re.escape(word)
    mentions, defines = re.compile(rf"(?<!\w){escaped}\b"), re.compile(_DEFINES.format(escaped))
    ranked = []
    for path, lines in files.items():
        end = 0
        for place, line in enumerate(lines):
            if word not in line or place < end or len(line) > limits.CODE_LINE_CHARS:
                continue
            if defines.search(line):
                end = _end_of_block(lines, place)
                ranked.append((is_test(path), False, _Spot(path, place, end)))
            elif mentions.search(line) and not _MENTIONS_ONLY.match(line):
                before, after = limits.USE_CONTEXT_LINES
                end = place + after + 1
                ranked.append((is_test(path), True, _Spot(path, max(place - before, 0), end)))
    return [spot for *_, spot in sorted(ranked, key=lambda entry: entry[:2])]


def _end_of_block(lines: list[str], start: int) -> int:
    last = min(start + limits.LOOKED_UP_FILE_LINES, len(lines))
    for place in range(start + 1, last):
        line = lines[place].strip()
        # A line such as `) -> int:` or `{` still belongs to the heading.
        goes_on = line.startswith((")", "}", "{")) and line.endswith(("{", ":", "=>"))
        if depth(lines[place]) <= depth(lines[start]) and not goes_on:
            return place + line.startswith((")", "]", "}", "end"))
    return last


def _covers(hunk: Hunk, spot: _Spot, files: dict[str, list[str]]) -> bool:
    start, end = (hunk.line or 0) - 1, min(spot.end, len(files[spot.path]))
    return hunk.path == spot.path and 0 <= start <= spot.start and end <= start + len(hunk.lines)


def _within(spot: _Spot, lines: list[str], room: int) -> Hunk | None:
    """As much of the spot as fits, unless that is too little to be of use."""
    end = spot.start
    for line in lines[spot.start : spot.end]:
        room -= len(line) + 1
        if room < 0 or len(line) > limits.CODE_LINE_CHARS:
            break
        end += 1
    if end - spot.start < min(len(lines[spot.start : spot.end]), sum(limits.USE_CONTEXT_LINES)):
        return None
    first = whole_file(spot.path, lines, {}).line
    return Hunk(
        spot.path, first and first + spot.start, masked_part(lines, spot.start, end), (), -1
    )
