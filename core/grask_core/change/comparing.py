"""Which lines of a file are new. A line that was only moved or reformatted is not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from grask_core.change.source_text import unformatted

# A formatter changes spacing, quotes, brackets and commas, and a script escapes some of them.
_ESCAPE = re.compile(r"\\+[nrt]")
_TOKEN = re.compile(r"""\w+|[^\w\s"'`\\,;()\[\]{}]""")


class NewLine(NamedTuple):
    """`replaced` is the line that it took the place of, where that is plain."""

    place: int
    tokens: str
    replaced: str


def tokens_of(text: str) -> str:
    """The text's words and operators, each with a space before it."""
    return " ".join(["", *_TOKEN.findall(_ESCAPE.sub(" ", text))])


def new_lines(
    before: dict[str, list[str]], after: dict[str, list[str]]
) -> dict[str, list[NewLine]]:
    """For each file of `after`. A line that left one of the files may have moved to another."""
    removed: set[str] = set()
    arrived: dict[str, list[NewLine]] = {path: [] for path in after}
    for path in {*before, *after}:
        old, new = before.get(path, []), after.get(path, [])
        for old_places, new_places in _differences(old, new):
            was = [tokens_of(old[place]) for place in old_places]
            removed.update(_wording(old[place]) for place in old_places)
            is_paired, joined = len(was) == len(new_places), "".join([*was, " "])
            for number, place in enumerate(new_places):
                tokens = tokens_of(new[place])
                is_rewrapped = tokens and not is_paired and f"{tokens} " in joined
                if not is_rewrapped:
                    arrived[path].append(NewLine(place, tokens, was[number] if is_paired else ""))
    # A short line such as `else:` leaves one place and arrives at another without being moved.
    return {path: _with_short_lines(lines, after[path], removed) for path, lines in arrived.items()}


def _with_short_lines(lines: list[NewLine], file: list[str], removed: set[str]) -> list[NewLine]:
    places = (line.place for line in lines if line.tokens)
    return beside(lines, {place for place in places if _wording(file[place]) not in removed})


def _wording(line: str) -> str:
    return unformatted(line).rstrip(",;")


def beside(lines: Sequence[NewLine], chosen: set[int]) -> list[NewLine]:
    """The chosen lines, and the short ones that adjoin them and could be anybody's."""
    kept = set(chosen)
    for step, ordered in ((1, lines), (-1, lines[::-1])):
        for line in ordered:
            if is_short(line) and line.place - step in kept:
                kept.add(line.place)
    return [line for line in lines if line.place in kept]


def is_short(line: NewLine) -> bool:
    return line.tokens.count(" ") <= 2 and len(line.tokens) <= len(" continue :")


def places_now(then: Sequence[str], now: Sequence[str]) -> dict[int, int]:
    """For each line of `then` that is still in the file, its position now."""
    blocks = _matcher(then, now).get_matching_blocks()
    return {was + step: at + step for was, at, size in blocks for step in range(size)}


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[range, range]]:
    for tag, start, end, new_start, new_end in _matcher(old, new).get_opcodes():
        if tag != "equal":
            yield range(start, end), range(new_start, new_end)


def _matcher(old: Sequence[str], new: Sequence[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, list(map(unformatted, old)), list(map(unformatted, new)))
