"""Stage 1: list every moment, and hold each to the evidence rule."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grask_core import limits
from grask_core.errors import CallFailed
from grask_core.stages import language
from grask_core.stages.material import Material, fair_share
from grask_core.stages.prompting import block, field, inline, instructions, is_quoted_from
from grask_core.text import clip, one_line
from grask_core.types import SIGNALS, Exchange, Moment, Request

_FILES_NAMED = 4


def request(material: Material, known_topics: Sequence[tuple[int, str]] = ()) -> Request:
    parts = [
        block("earlier", clip(material.exchanges[turn].words, limits.EARLIER_TURN_CHARS), turn)
        for turn in material.earlier
    ]
    notes = _agent_notes(material)
    for turn, words in _shown_words(material).items():
        parts.append(block("turn", words, turn))
        if turn in notes:
            parts.append(inline("agent", notes[turn]))
    if known_topics:
        parts.append(block("topics", "\n".join(f"{id_}: {name}" for id_, name in known_topics)))
    return Request("triage", instructions("triage"), "\n".join(parts))


def read_moments(
    reply: dict[str, Any], material: Material, known_topics: Sequence[tuple[int, str]] = ()
) -> tuple[list[Moment], list[str]]:
    """The moments that stand, and a reason for each that does not."""
    proposed = reply.get("moments")
    if not isinstance(proposed, list):
        raise CallFailed("bad_reply", "the reply has no list of moments")
    shown, known_ids = _shown_words(material), {id_ for id_, _ in known_topics}
    moments, rejections = [], []
    for item in proposed[: limits.MOMENTS]:
        moment = _as_moment(item, known_ids)
        if moment is None:
            rejections.append("a moment is malformed")
        elif fault := _fault(moment, material, shown):
            rejections.append(f"turn {moment.turn}: {fault}")
        elif moment.signal == "explained_it_back" and language.is_question(moment.quote):
            moments.append(moment._replace(signal="asked_why", relabelled_from=moment.signal))
        else:
            moments.append(moment)
    rejections += ["too many moments"] * len(proposed[limits.MOMENTS :])
    return moments, rejections


def _as_moment(item: object, known_ids: set[int]) -> Moment | None:
    turn = _whole_number(item.get("turn")) if isinstance(item, dict) else None
    if not isinstance(item, dict) or turn is None:
        return None
    topic_id = _whole_number(item.get("topic_id"))
    return Moment(
        turn=turn,
        quote=field(item.get("quote")),
        signal=field(item.get("signal")),
        topic=one_line(field(item.get("topic"), limits.TOPIC_CHARS)),
        shows=field(item.get("shows")),
        topic_id=topic_id if topic_id in known_ids else None,
    )


def _fault(moment: Moment, material: Material, shown: dict[int, str]) -> str | None:
    if moment.signal not in SIGNALS:
        return "unknown signal"
    if moment.turn not in shown:
        return "not a turn under review"
    sources = (material.exchanges[moment.turn].words, shown[moment.turn])
    if not any(is_quoted_from(moment.quote, source) for source in sources):
        return "the quote is not in that turn"
    if not moment.topic:
        return "no topic"
    if moment.signal == "asked_why" and not language.asks_something(moment.quote):
        return "asked_why, but the quote asks nothing"
    if moment.signal == "explained_it_back" and not (
        moment.shows or language.is_question(moment.quote)
    ):
        return "explained_it_back, but nothing is named as wrong"
    return None


def _whole_number(value: object) -> int | None:
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10:
        return int(value)
    return value if type(value) is int and abs(value) < 10**9 else None


def _shown_words(material: Material) -> dict[int, str]:
    words = {turn: material.exchanges[turn].words for turn in material.shown}
    floor, ceiling = limits.TRIAGE_TURN_CHARS
    share = fair_share([len(text) for text in words.values()], limits.TRIAGE_CHARS)
    return {turn: clip(text, max(floor, min(share, ceiling))) for turn, text in words.items()}


def _agent_notes(material: Material) -> dict[int, str]:
    """What the agent did after each turn, with no contents. A file is named once."""
    notes, named, room = {}, set[str](), limits.TRIAGE_NOTES_CHARS
    for turn in material.shown:
        note = _agent_note(material.exchanges[turn], named)
        if note and len(note) <= room:
            notes[turn] = note
            room -= len(note) + len(inline("agent", ""))
    return notes


def _agent_note(exchange: Exchange, named: set[str]) -> str:
    facts = []
    if any(language.word_count(reply) >= limits.LONG_REPLY_WORDS for reply in exchange.replies):
        facts.append("long reply")
    files = [path for path in dict.fromkeys(e.path for e in exchange.edits) if path not in named]
    if files:
        named.update(files[:_FILES_NAMED])
        facts.append("edited " + ", ".join(files[:_FILES_NAMED]))
    return "; ".join(facts)
