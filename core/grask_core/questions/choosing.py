"""Choosing the one candidate. A model picks arbitrarily among good ones, so code does it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grask_core.states import Signal
from grask_core.types import Candidate


class TopicState(NamedTuple):
    """`closed_because` says why the topic is not to be asked about now, if it is not."""

    closed_because: str | None = None
    recurs_after_miss: bool = False


def choose(
    candidates: Sequence[Candidate], states: Mapping[Candidate, TopicState]
) -> Candidate | None:
    """The best candidate whose topic is open.

    Of the developer's words the latest count most. Candidates in the code keep triage's order.
    """

    def rank(candidate: Candidate) -> tuple[int, bool, bool, int]:
        recurs = states.get(candidate, TopicState()).recurs_after_miss
        lateness = 0 if candidate.file else -candidate.turn
        return list(Signal).index(candidate.signal), not candidate.file, not recurs, lateness

    on_open_topics = (c for c in candidates if not states.get(c, TopicState()).closed_because)
    return min(on_open_topics, key=rank, default=None)
