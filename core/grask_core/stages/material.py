"""The bounded, masked part of a session that the stages work from.

It is taken once, when the session ends, so a capture can be finished after the transcript is gone.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from grask_core import limits
from grask_core.stages import language
from grask_core.text import clip
from grask_core.transcript.reader import Transcript
from grask_core.types import Edit, Exchange

_TAG_CHARS = 24


class Material(NamedTuple):
    """`shown` are the new turns that triage may flag; `earlier` are triaged ones, for context."""

    shown: tuple[int, ...]
    earlier: tuple[int, ...]
    exchanges: dict[int, Exchange]

    def shown_words(self) -> str:
        return " ".join(self.exchanges[turn].words for turn in self.shown)


def gather(
    transcript: Transcript,
    new: Sequence[int],
    withheld: Collection[int] = (),
    paused_at: Sequence[str] = (),
) -> Material:
    shown = _choose_turns(transcript, new)
    earlier = [turn for turn in range(new[0]) if turn not in withheld][-limits.EARLIER_TURNS :]
    after = limits.EXCHANGES_AFTER if len(shown) == len(new) else 1
    reach = range(-limits.EXCHANGES_BEFORE, after + 1)
    wanted = {*earlier, *(turn + step for turn in shown for step in reach)}

    def limit(turn: int) -> int:
        """Masking is the slow part, so a long session gives up what no prompt has room for."""
        if len(wanted) <= limits.WHOLE_EXCHANGES:
            return limits.TURN_CHARS
        return limits.TRIAGE_TURN_CHARS[1] if turn in shown else limits.NEARBY_REPLIES_CHARS

    def next_pause(turn: int) -> str | None:
        """From then on the agent may be answering a paste or a command, which is no turn."""
        typed_at = transcript.turns[turn].typed_at or ""
        return min((start for start in paused_at if start > typed_at), default=None)

    exchanges = {
        turn: _shrunk(transcript.exchange(turn, limit(turn), next_pause(turn)), transcript.cwd)
        for turn in sorted(wanted)
        if 0 <= turn < len(transcript.turns) and turn not in withheld
    }
    return Material(tuple(shown), tuple(earlier), exchanges)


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
    count = min(most, len(turns))
    return [turns[i * len(turns) // count : (i + 1) * len(turns) // count] for i in range(count)]


def _shrunk(exchange: Exchange, cwd: str | None) -> Exchange:
    reply_cap = fair_share([len(reply) for reply in exchange.replies], limits.WORKING_REPLIES_CHARS)
    diff_cap = fair_share([len(edit.diff) for edit in exchange.edits], limits.WORKING_DIFFS_CHARS)
    return Exchange(
        exchange.turn,
        exchange.words,
        tuple(clip(reply, reply_cap) for reply in exchange.replies),
        tuple(
            Edit(_relative(edit.path, cwd), clip(edit.diff, diff_cap)) for edit in exchange.edits
        ),
    )


def _relative(path: str, cwd: str | None) -> str:
    return path.removeprefix(cwd.rstrip(os.sep) + os.sep) if cwd else path
