"""What a question rests on: words that were said, and code that was shipped, all masked."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from grask_core.change.hunks import Hunk
from grask_core.states import State
from grask_core.types import Code


class Speaker(State):
    DEVELOPER = "developer"
    AGENT = "agent"
    # A diff in an excerpt of format 2. Later edits may have replaced it, so it is never shown.
    EDIT = "edit"


class Quote(NamedTuple):
    turn: int
    speaker: Speaker
    text: str


class Excerpt(NamedTuple):
    """The evidence around one candidate. It is stored with the claim, for follow-ups.

    `searches` says what was looked up, and how much of it is among the `hunks`.
    """

    quotes: tuple[Quote, ...] = ()
    hunks: tuple[Hunk, ...] = ()
    searches: str = ""

    def as_json(self) -> str:
        quotes, hunks = ([each._asdict() for each in part] for part in (self.quotes, self.hunks))
        fields = {"quotes": quotes, "hunks": hunks, "searches": self.searches}
        return json.dumps(fields, ensure_ascii=False)


def excerpt_from(stored: dict[str, Any]) -> Excerpt:
    quotes, hunks = quotes_from(stored.get("quotes", ())), hunks_from(stored.get("hunks", ()))
    return Excerpt(quotes, hunks, stored.get("searches", ""))


def quotes_from(stored: Iterable[dict[str, Any]]) -> tuple[Quote, ...]:
    return tuple(Quote(each["turn"], Speaker(each["speaker"]), each["text"]) for each in stored)


def hunks_from(stored: Iterable[dict[str, Any]]) -> tuple[Hunk, ...]:
    return tuple(
        Hunk(each["path"], each["line"], tuple(each["lines"]), tuple(each["added"]), each["turn"])
        for each in stored
    )


def find_added_line(hunks: Iterable[Hunk], quote: str) -> tuple[Hunk, int] | None:
    """Where the session wrote this line, or a line of which it is a part."""
    hunks = list(hunks)
    for wanted in _versions(quote.splitlines()):
        if not any(map(str.isalnum, "".join(wanted))):
            return None
        for hunk, start, end in _occurrences(hunks, wanted):
            return hunk, next(place for place in hunk.added if start <= place < end)
        for hunk in hunks if len(wanted) == 1 else ():
            for place in hunk.added:
                if wanted[0] in _squeezed(hunk.lines[place]):
                    return hunk, place
    return None


def find_shipped_lines(hunks: Iterable[Hunk], copied: Sequence[str]) -> Code | None:
    """The shipped lines that a model copied. They come back as the session wrote them."""
    hunks = list(hunks)
    for wanted in _versions(copied):
        for hunk, start, end in _occurrences(hunks, wanted):
            return hunk.part(start, end)
    return None


def _versions(copied: Sequence[str]) -> Iterator[list[str]]:
    """A copy as it stands, then without the + that marks a written line in a prompt."""
    for lines in (copied, [line.lstrip().removeprefix("+") for line in copied]):
        yield [line for line in map(_squeezed, lines) if line]


def _occurrences(hunks: Iterable[Hunk], wanted: list[str]) -> Iterator[tuple[Hunk, int, int]]:
    """Each run of these lines that has a written one in it. Blank lines need not be copied."""
    for hunk in hunks if wanted else ():
        places = [place for place, line in enumerate(hunk.lines) if line.strip()]
        lines = [_squeezed(hunk.lines[place]) for place in places]
        for first in range(len(lines) - len(wanted) + 1):
            if lines[first : first + len(wanted)] == wanted:
                start, end = places[first], places[first + len(wanted) - 1] + 1
                if any(start <= place < end for place in hunk.added):
                    yield hunk, start, end


def _squeezed(line: str) -> str:
    return " ".join(line.split())
