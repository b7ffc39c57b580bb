"""Choosing the evidence around one candidate: what the later stages see, and what is stored."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from grask_core import limits
from grask_core.change.hunks import Hunk
from grask_core.questions.evidence import Excerpt, Quote, Speaker, find_added_line
from grask_core.questions.material import Material
from grask_core.questions.prompting import is_quoted_from
from grask_core.text import GAP, clip
from grask_core.types import Candidate

_TAG_CHARS = 40


def excerpt_around(material: Material, candidate: Candidate) -> Excerpt:
    return (
        _around_code(material, candidate) if candidate.file else _around_words(material, candidate)
    )


def _around_code(material: Material, candidate: Candidate) -> Excerpt:
    """The candidate's own lines, as much of the rest as fits, and the request that led to them."""
    words = material.said(Speaker.DEVELOPER)
    asked = [turn for turn in words if turn <= candidate.turn][-1:] or list(words)[:1]
    quotes = [
        _quote(material, turn, Speaker.DEVELOPER, limits.NEARBY_WORDS_CHARS) for turn in asked
    ]
    in_file = [hunk for hunk in material.code if hunk.path == candidate.file]
    own = [found[0]] if (found := find_added_line(in_file, candidate.quote)) else []
    rest = (hunk for hunk in dict.fromkeys([*in_file, *material.code]) if hunk not in own)
    room = limits.WRITER_CODE_CHARS - sum(len(hunk.text) for hunk in own)
    return Excerpt(tuple(quotes), (*own, *_fitting(rest, room)))


def _around_words(material: Material, candidate: Candidate) -> Excerpt:
    terms = _terms(f"{candidate.quote} {candidate.topic} {candidate.shows}")

    def bearing(hunk: Hunk) -> float:
        nearness = 3 / (1 + abs(hunk.turn - candidate.turn))
        return len(terms & _terms(f"{hunk.path} {hunk.text}")) + nearness

    code = sorted((*material.code, *material.earlier_code), key=bearing, reverse=True)
    hunks = _fitting((_part_about(hunk, terms) for hunk in code), limits.WORDS_CODE_CHARS)
    room = limits.EXCERPT_CHARS - sum(len(hunk.text) + _TAG_CHARS for hunk in hunks)
    quotes = []
    for quote in _by_importance(material, candidate, terms):
        room -= _TAG_CHARS
        if room < min(len(quote.text), limits.SHORTEST_QUOTE_CHARS):
            break
        if quote.text:
            quotes.append(quote._replace(text=clip(quote.text, room)))
            room -= len(quotes[-1].text)
    quotes.sort(key=lambda quote: (quote.turn, list(Speaker).index(quote.speaker)))
    return Excerpt(tuple(quotes), hunks)


def _by_importance(material: Material, candidate: Candidate, terms: set[str]) -> Iterator[Quote]:
    words = material.said(Speaker.DEVELOPER)
    first, last = candidate.turn - limits.EXCHANGES_BEFORE, candidate.turn + limits.EXCHANGES_AFTER
    nearby = [turn for turn in words if first <= turn <= last and turn != candidate.turn]
    # Stage 2 declines when the developer later gets it right, so it needs their later words.
    later = sorted((t for t in words if t > last), key=lambda t: -len(terms & _terms(words[t])))

    own = _quote(material, candidate.turn, Speaker.DEVELOPER, limits.CANDIDATE_WORDS_CHARS)
    if not is_quoted_from(candidate.quote, own.text):
        own = own._replace(text=own.text.replace(GAP, f"{GAP}{candidate.quote}{GAP}", 1))
    yield own
    for turns, speaker, limit in (
        ([candidate.turn], Speaker.AGENT, limits.CANDIDATE_REPLIES_CHARS),
        (nearby, Speaker.DEVELOPER, limits.NEARBY_WORDS_CHARS),
        ([candidate.turn - 1, candidate.turn], Speaker.EDIT, limits.WORDS_CODE_CHARS // 2),
        ([t for t in nearby if t < candidate.turn], Speaker.AGENT, limits.NEARBY_REPLIES_CHARS),
        (later[: limits.LATER_TURNS], Speaker.DEVELOPER, limits.LATER_WORDS_CHARS),
        ([t for t in nearby if t > candidate.turn], Speaker.AGENT, limits.NEARBY_REPLIES_CHARS),
    ):
        yield from (_quote(material, turn, speaker, limit) for turn in turns)


def _quote(material: Material, turn: int, speaker: Speaker, limit: int) -> Quote:
    return Quote(turn, speaker, clip(material.said(speaker).get(turn, ""), limit))


def _part_about(hunk: Hunk, terms: set[str]) -> Hunk:
    """A long hunk, cut down to the lines around the written one that has most of these terms."""
    if len(hunk.text) <= limits.HUNK_CHARS:
        return hunk
    centre = max(hunk.added, key=lambda place: len(terms & _terms(hunk.lines[place])))
    reach = limits.CONTEXT_LINES[1]
    start, end = max(centre - reach, 0), centre + reach + 1
    added = tuple(place - start for place in hunk.added if start <= place < end)
    return Hunk(*hunk.part(start, end), added, hunk.turn)


def _fitting(hunks: Iterable[Hunk], room: int) -> tuple[Hunk, ...]:
    fitted = []
    for hunk in hunks:
        if (size := len(hunk.path) + len(hunk.text) + _TAG_CHARS) <= room:
            fitted.append(hunk)
            room -= size
    return tuple(fitted)


def _terms(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]{4,}|[^\x00-\x7f]{2}", text.casefold()))
