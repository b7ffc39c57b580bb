"""Choosing the one moment. A model picks arbitrarily among good ones, so code does it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable, NamedTuple

from grask_core.states import Signal
from grask_core.types import Moment


class TopicState(NamedTuple):
    """`closed_because` says why the topic is not to be asked about now, if it is not."""

    closed_because: str | None = None
    recurs_after_miss: bool = False


def choose(
    moments: Sequence[Moment], state_of: Callable[[Moment], TopicState]
) -> tuple[Moment | None, list[str]]:
    """The best moment whose topic is open, and why each better one was passed over.

    Of the developer's words the latest count most. Moments in the code keep triage's order.
    """

    def rank(entry: tuple[Moment, TopicState]) -> tuple[int, bool, bool, int]:
        moment, state = entry
        lateness = 0 if moment.file else -moment.turn
        return (
            list(Signal).index(moment.signal),
            not moment.file,
            not state.recurs_after_miss,
            lateness,
        )

    passed_over: list[str] = []
    for moment, state in sorted(((moment, state_of(moment)) for moment in moments), key=rank):
        if state.closed_because is None:
            return moment, passed_over
        passed_over.append(state.closed_because)
    return None, passed_over
