"""The edits that stand, the session's own and its subagents', each under the turn it followed."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple

from grask_core import limits
from grask_core.transcript.chain import Positions
from grask_core.transcript.index import Index
from grask_core.transcript.marks import CANCELLED, Turns

_BEFORE_ANY_TURN = -1
_REWOUND = -2


class Landed(NamedTuple):
    """`file` is the subagent's, or None for the transcript. `call` and `result` are offsets."""

    path: str
    file: str | None
    call: int
    result: int
    key: int
    time: float


class LandedEdits:
    """Edits are numbered through all the files: the transcript's first, then each subagent's."""

    def __init__(
        self,
        index: Index,
        subagents: dict[str, Index],
        standing: array[int],
        starts: array[int],
        dropped: bytearray,
    ) -> None:
        self._files = [None, *subagents]
        self._found = [one.edits for one in (index, *subagents.values())]
        self._firsts = [0, *accumulate(len(found.paths) for found in self._found)]
        own = self._firsts[1]
        keys = array("q", chain.from_iterable(found.keys for found in self._found))
        times = array("d", chain.from_iterable(found.times for found in self._found))
        turns = array("i")
        for offset, node in zip(index.edits.offsets, index.edits.nodes):
            turns.append(_REWOUND if dropped[node] else bisect_left(starts, offset) - 1)
        if len(keys) > own:
            turns.extend(_turns_at(times[own:], index.turns, standing, dropped))

        # An edit counts once. The subagent's own record of it has line numbers, so that one wins.
        positions = Positions(keys)
        order = sorted(
            number
            for number in chain(range(own, len(keys)), range(own))
            if positions.first(keys[number], number) == number and turns[number] != _REWOUND
        )
        if len(keys) > own:
            order.sort(key=times.__getitem__)
            order.sort(key=turns.__getitem__)
        self._order = array("i", order)
        self._turns = array("i", map(turns.__getitem__, order))

    def paths(self) -> Iterator[str]:
        return (self._at(place).path for place in range(len(self._order)))

    def every(self) -> Iterator[tuple[int, Landed]]:
        return ((turn, self._at(place)) for place, turn in enumerate(self._turns))

    def shown_in(self, turn: int) -> list[Landed]:
        """A turn's edits. If they are too many: the first to each file, and then the latest."""
        places = range(bisect_left(self._turns, turn), bisect_right(self._turns, turn))
        firsts: dict[str, int] = {}
        for place in places:
            firsts.setdefault(self._at(place).path, place)
        ranked = dict.fromkeys([*firsts.values(), *places[::-1][: limits.EXCHANGE_EDITS]])
        return [self._at(place) for place in sorted(list(ranked)[: limits.EXCHANGE_EDITS])]

    def _at(self, place: int) -> Landed:
        number = self._order[place]
        source = bisect_right(self._firsts, number) - 1
        found, i = self._found[source], number - self._firsts[source]
        file = self._files[source]
        return Landed(
            found.paths[i], file, found.calls[i], found.offsets[i], found.keys[i], found.times[i]
        )


def _turns_at(
    moments: array[float], turns: Turns, standing: array[int], dropped: bytearray
) -> Iterator[int]:
    """The turn that was under way at each moment. Only time links a subagent's file to a turn."""
    times, marks = array("d"), array("i")
    for mark, (time, node) in enumerate(zip(turns.times, turns.nodes)):
        if node == CANCELLED:
            continue
        # A replayed turn carries an old time, and is left out so that the times are in order.
        if not times or time > times[-1] or (time == times[-1] and not dropped[node]):
            times.append(time)
            marks.append(mark)
    for moment in moments:
        place = bisect_right(times, moment) - 1
        if place < 0:
            yield _BEFORE_ANY_TURN
        elif dropped[turns.nodes[marks[place]]]:
            yield _REWOUND
        else:
            yield bisect_right(standing, marks[place]) - 1
