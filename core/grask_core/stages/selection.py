"""Choosing the one moment. A model picks arbitrarily among good ones, so code does it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable, NamedTuple

from grask_core.types import SIGNALS, Moment


class TopicState(NamedTuple):
    """`gives_way` says why the topic is not to be asked about now, if it is not."""

    gives_way: str | None = None
    recurs_after_miss: bool = False


def choose(
    moments: Sequence[Moment], state_of: Callable[[Moment], TopicState]
) -> tuple[Moment | None, list[str]]:
    """The best moment, and a reason for each better one that gave way to it."""

    def rank(entry: tuple[Moment, TopicState]) -> tuple[int, bool, int, str]:
        moment, state = entry
        return SIGNALS.index(moment.signal), not state.recurs_after_miss, -moment.turn, moment.topic

    passed_over: list[str] = []
    for moment, state in sorted(((moment, state_of(moment)) for moment in moments), key=rank):
        if state.gives_way is None:
            return moment, passed_over
        passed_over.append(f"turn {moment.turn}: {state.gives_way}")
    return None, passed_over
