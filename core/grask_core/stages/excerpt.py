"""The window around the chosen moment: what stages 2 and 3 see, and what the seed keeps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from grask_core import limits
from grask_core.stages.material import Material, fair_share
from grask_core.stages.prompting import block, is_quoted_from
from grask_core.text import GAP, clip
from grask_core.types import Exchange, Moment

_SMALLEST_PIECE = 120
_TAG_CHARS = 40
_WORDS, _EDITS, _REPLIES = range(3)


class _Piece(NamedTuple):
    place: tuple[int, int, int]
    tag: str
    text: str


def excerpt_around(material: Material, moment: Moment) -> str:
    room = limits.EXCERPT_CHARS
    fitted = []
    for piece in _by_importance(material, moment):
        room -= _TAG_CHARS
        if room < min(len(piece.text), _SMALLEST_PIECE):
            break
        if piece.text:
            fitted.append(piece._replace(text=clip(piece.text, room)))
            room -= len(fitted[-1].text)
    return "\n".join(block(piece.tag, piece.text, piece.place[0]) for piece in sorted(fitted))


def _by_importance(material: Material, moment: Moment) -> Iterator[_Piece]:
    centre = material.exchanges[moment.turn]
    first, last = moment.turn - limits.EXCHANGES_BEFORE, moment.turn + limits.EXCHANGES_AFTER
    nearby = [
        e for turn, e in material.exchanges.items() if first <= turn <= last and e is not centre
    ]
    terms = _terms(f"{moment.quote} {moment.topic} {moment.shows}")

    words = _words(centre, limits.MOMENT_WORDS_CHARS)
    if not is_quoted_from(moment.quote, words.text):
        words = words._replace(text=words.text.replace(GAP, f"{GAP}{moment.quote}{GAP}", 1))
    yield words
    yield _replies(centre, limits.MOMENT_REPLIES_CHARS)
    yield from (_words(exchange, limits.NEARBY_WORDS_CHARS) for exchange in nearby)
    edits = _edits(material, moment.turn, terms)
    yield from edits[:1]
    yield from (_replies(e, limits.NEARBY_REPLIES_CHARS) for e in nearby if e.turn < moment.turn)
    # Stage 2 declines when the developer later gets it right, so it needs their later words.
    later = [exchange for turn, exchange in material.exchanges.items() if turn > last]
    later.sort(key=lambda exchange: -len(terms & _terms(exchange.words)))
    yield from (_words(e, limits.LATER_WORDS_CHARS) for e in later[: limits.LATER_TURNS])
    yield from edits[1:]
    yield from (_replies(e, limits.NEARBY_REPLIES_CHARS) for e in nearby if e.turn > moment.turn)


def _words(exchange: Exchange, limit: int) -> _Piece:
    return _Piece((exchange.turn, _WORDS, 0), "developer", clip(exchange.words, limit))


def _replies(exchange: Exchange, limit: int) -> _Piece:
    cap = fair_share([len(reply) for reply in exchange.replies], limit)
    text = "\n\n".join(clip(reply, cap) for reply in exchange.replies)
    return _Piece((exchange.turn, _REPLIES, 0), "agent", text)


def _edits(material: Material, turn: int, terms: set[str]) -> list[_Piece]:
    """The edits that share most words with the moment, with nearness counting too."""
    scored = []
    for exchange in material.exchanges.values():
        for order, edit in enumerate(exchange.edits):
            text = f"{edit.path}\n{clip(edit.diff, limits.EXCERPT_DIFF_CHARS)}"
            score = len(terms & _terms(text)) + 3 / (1 + abs(exchange.turn - turn))
            scored.append((-score, _Piece((exchange.turn, _EDITS, order), "edit", text)))
    return [piece for _, piece in sorted(scored)[: limits.EXCERPT_DIFFS]]


def _terms(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]{4,}|[^\x00-\x7f]{2}", text.casefold()))
