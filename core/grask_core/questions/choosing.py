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
) -> tuple[Candidate | None, list[str]]:
    """The best candidate whose topic is open, and why each better one was passed over.

    Of the developer's words the latest count most. Candidates in the code keep triage's order.
    """

    def rank(entry: tuple[Candidate, TopicState]) -> tuple[int, bool, bool, int]:
        candidate, state = entry
        lateness = 0 if candidate.file else -candidate.turn
        return (
            list(Signal).index(candidate.signal),
            not candidate.file,
            not state.recurs_after_miss,
            lateness,
        )

    passed_over: list[str] = []
    for candidate, state in sorted(
        ((candidate, states.get(candidate, TopicState())) for candidate in candidates), key=rank
    ):
        if state.closed_because is None:
            return candidate, passed_over
        passed_over.append(state.closed_because)
    return None, passed_over
