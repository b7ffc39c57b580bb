"""The bounded, masked code and conversation that the stages work from.

It is taken when the session is read, so that a job can finish after the transcript is gone.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from grask_core import limits
from grask_core.change.hunks import Hunk
from grask_core.questions import language
from grask_core.questions.evidence import Quote, Speaker
from grask_core.session.reader import Transcript
from grask_core.text import clip

_TAG_CHARS = 24


class Material(NamedTuple):
    """`shown` are the new turns that triage may flag; `earlier` are ones read before, as context.

    `code` is what the change added. `earlier_code` was read before, and may illustrate a question
    on the developer's words.
    """

    shown: tuple[int, ...] = ()
    earlier: tuple[int, ...] = ()
    quotes: tuple[Quote, ...] = ()
    code: tuple[Hunk, ...] = ()
    earlier_code: tuple[Hunk, ...] = ()

    def said(self, speaker: Speaker) -> dict[int, str]:
        """The developer's words, or the agent's replies to them, by turn."""
        return {quote.turn: quote.text for quote in self.quotes if quote.speaker is speaker}

    def text(self) -> str:
        """The new words and code, for finding the known topics that are nearest."""
        words = self.said(Speaker.DEVELOPER)
        return " ".join([*(words[turn] for turn in self.shown), *(h.text for h in self.code)])


def conversation(
    transcript: Transcript,
    new_turns: Sequence[int],
    withheld_turns: Collection[int] = (),
    paused_at: Sequence[str] = (),
) -> Material:
    shown = _choose_turns(transcript, new_turns)
    before = range(new_turns[0] if new_turns else len(transcript.turns))
    earlier = [turn for turn in before if turn not in withheld_turns][-limits.EARLIER_TURNS :]
    after = limits.EXCHANGES_AFTER if len(shown) == len(new_turns) else 1
    reach = range(-limits.EXCHANGES_BEFORE, after + 1)
    wanted = {*earlier, *(turn + step for turn in shown for step in reach)}
    quotes: list[Quote] = []
    for turn in sorted(wanted):
        if 0 <= turn < len(transcript.turns) and turn not in withheld_turns:
            # Masking is the slow part, so a long session gives up what no prompt has room for.
            limit = limits.TURN_CHARS
            if len(wanted) > limits.WHOLE_EXCHANGES:
                limit = (
                    limits.TRIAGE_TURN_CHARS[1] if turn in shown else limits.NEARBY_REPLIES_CHARS
                )
            quotes += _exchange(transcript, turn, limit, paused_at)
    return Material(tuple(shown), tuple(earlier), tuple(quotes))


def fair_share(lengths: Sequence[int], budget: int) -> int:
    """The largest cap on each length that keeps their sum within the budget."""
    remaining = len(lengths)
    for size in sorted(lengths):
        if size * remaining > budget:
            return budget // remaining
        budget -= size
        remaining -= 1
    return max(lengths, default=0)


def _choose_turns(transcript: Transcript, new: Sequence[int]) -> list[int]:
    """Every turn if they fit; otherwise the likeliest turn from each stretch of the session."""
    floor, _ = limits.TRIAGE_TURN_CHARS
    candidates = [stretch[-1] for stretch in _stretches(new, limits.TRIAGE_CANDIDATE_TURNS)]
    words = {turn: transcript.words(turn, 2 * floor) for turn in candidates}
    if sum(min(len(said), floor) + _TAG_CHARS for said in words.values()) <= limits.TRIAGE_CHARS:
        return candidates

    def promise(turn: int) -> tuple[bool, int]:
        return language.asks_something(words[turn]), min(len(words[turn]), floor)

    room = limits.TRIAGE_CHARS // (floor + _TAG_CHARS) - 2
    best = [max(stretch, key=promise) for stretch in _stretches(candidates, room)]
    return sorted({new[0], *best, new[-1]})


def _stretches(turns: Sequence[int], most: int) -> list[Sequence[int]]:
    parts = min(most, len(turns))
    return [turns[i * len(turns) // parts : (i + 1) * len(turns) // parts] for i in range(parts)]


def _exchange(
    transcript: Transcript, turn: int, limit: int, paused_at: Sequence[str]
) -> list[Quote]:
    exchange = transcript.exchange(turn, limit, paused_at)
    cap = fair_share([len(reply) for reply in exchange.replies], limits.CANDIDATE_REPLIES_CHARS)
    replies = "\n\n".join(clip(reply, cap) for reply in exchange.replies)
    return [Quote(turn, Speaker.DEVELOPER, exchange.words), Quote(turn, Speaker.AGENT, replies)]
