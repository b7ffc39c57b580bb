"""Stage 1: list the candidates in the words and the code, and check each quote."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grask_core import limits
from grask_core.errors import CallFailed
from grask_core.questions import language
from grask_core.questions.evidence import Speaker, find_added_line
from grask_core.questions.material import Material, fair_share
from grask_core.questions.prompting import (
    block,
    code_block,
    copied,
    field,
    inline,
    instructions,
    is_quoted_from,
    quoted,
    strings_in,
)
from grask_core.states import Failure, Signal, Stage
from grask_core.text import clip, one_line
from grask_core.types import Candidate, Request

KnownTopics = Sequence[tuple[int, str]]


class _Unfounded(Exception):
    """Its argument says why a candidate is dropped."""


def request(material: Material, known_topics: KnownTopics = ()) -> Request:
    words, replies = material.said(Speaker.DEVELOPER), material.said(Speaker.AGENT)
    parts = [
        block("earlier", clip(words[turn], limits.EARLIER_TURN_CHARS), turn)
        for turn in material.earlier
    ]
    for turn, shown in _shown_words(material).items():
        parts.append(block("turn", shown, turn))
        if language.word_count(replies.get(turn, "")) >= limits.LONG_REPLY_WORDS:
            parts.append(inline("agent", "long reply"))
    parts += map(code_block, material.code)
    if known_topics:
        parts.append(block("topics", "\n".join(f"{id_}: {name}" for id_, name in known_topics)))
    sources = ["triage_words"] * bool(material.shown) + ["triage_code"] * bool(material.code)
    system = instructions("triage", *sources, "triage_reply")
    return Request(Stage.TRIAGE, system, "\n".join(parts))


def read_candidates(
    reply: dict[str, Any], material: Material, known_topics: KnownTopics = ()
) -> tuple[list[Candidate], list[str]]:
    """The candidates that are kept, and a reason for each that is not."""
    proposed = reply.get("moments")
    if not isinstance(proposed, list):
        raise CallFailed(Failure.BAD_REPLY, "the reply has no list of moments")
    candidates, rejections = [], []
    for item in proposed[: limits.CANDIDATES]:
        try:
            candidates.append(_as_candidate(item, material, dict(known_topics)))
        except _Unfounded as fault:
            rejections.append(str(fault))
    rejections += ["too many candidates"] * len(proposed[limits.CANDIDATES :])
    return candidates, rejections


def _as_candidate(item: object, material: Material, known_topics: dict[int, str]) -> Candidate:
    if not isinstance(item, dict):
        raise _Unfounded("a candidate is malformed")
    try:
        signal = Signal(field(item.get("signal")))
    except ValueError:
        raise _Unfounded("unknown signal") from None
    turn, topic_id = _whole_number(item.get("turn")), _whole_number(item.get("topic_id"))
    candidate = Candidate(
        turn=-1 if turn is None else turn,
        quote=quoted(item.get("quote")),
        signal=signal,
        topic=one_line(field(item.get("topic"), limits.TOPIC_CHARS)),
        shows=field(item.get("shows")),
        topic_id=topic_id if topic_id in known_topics else None,
        look=tuple(map(one_line, strings_in(item.get("look"), quoted)))[: limits.LOOK_UPS],
    )
    if not candidate.topic:
        raise _Unfounded("no topic")
    if item.get("file") and not signal.is_from_words:
        return _in_the_code(candidate, copied(item["file"]), copied(item.get("quote")), material)
    return _in_the_words(candidate, material)


def _in_the_code(candidate: Candidate, file: str, quote: str, material: Material) -> Candidate:
    in_file = [hunk for hunk in material.code if hunk.path == file.strip().removeprefix("./")]
    found = find_added_line(in_file, quote)
    if found is None:
        raise _Unfounded("the quote is not a line that was added to that file")
    if not candidate.shows:
        raise _Unfounded("nothing is said of the line")
    hunk, place = found
    line = hunk.lines[place].strip()
    return candidate._replace(turn=hunk.turn, quote=line, signal=Signal.NEW_PATTERN, file=hunk.path)


def _in_the_words(candidate: Candidate, material: Material) -> Candidate:
    if candidate.turn not in material.shown:
        raise _Unfounded("not a turn under review")
    sources = (
        material.said(Speaker.DEVELOPER)[candidate.turn],
        _shown_words(material)[candidate.turn],
    )
    if not any(is_quoted_from(candidate.quote, source) for source in sources):
        raise _Unfounded("the quote is not in that turn")
    if candidate.signal is Signal.ASKED_WHY and not language.asks_something(candidate.quote):
        raise _Unfounded("asked_why, but the quote asks nothing")
    if candidate.signal is Signal.EXPLAINED_IT_BACK:
        if language.is_question(candidate.quote):
            return candidate._replace(signal=Signal.ASKED_WHY, relabelled_from=candidate.signal)
        if not candidate.shows:
            raise _Unfounded("explained_it_back, but nothing is named as wrong")
    return candidate


def _whole_number(value: object) -> int | None:
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10:
        return int(value)
    return value if type(value) is int and abs(value) < 10**9 else None


def _shown_words(material: Material) -> dict[int, str]:
    words = material.said(Speaker.DEVELOPER)
    floor, ceiling = limits.TRIAGE_TURN_CHARS
    share = fair_share([len(words[turn]) for turn in material.shown], limits.TRIAGE_CHARS)
    return {turn: clip(words[turn], max(floor, min(share, ceiling))) for turn in material.shown}
