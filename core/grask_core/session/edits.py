"""The edits of a session and its subagents, in order, each with the turn that it followed."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from heapq import merge

from grask_core.session.index import Index
from grask_core.session.positions import CANCELLED
from grask_core.session.tools import ToolCall


def in_order(
    index: Index, subagents: list[Index], live: Sequence[int], dropped: bytearray
) -> Iterator[tuple[ToolCall, int, bool]]:
    """Each call, the live turn before it or -1, and whether the conversation was rewound past it.

    `live` and `dropped` are what `Index.live` gave for the turns and the nodes.
    """
    turns = index.turns
    times, started = _turns_by_time(index, dropped) if subagents else ([], [])
    # A call counts once. A subagent's own record of it has line numbers, so that one wins.
    first_copies: dict[bytes, ToolCall] = {}
    logs = [
        [call for call in log.tools.writing if first_copies.setdefault(call.id, call) is call]
        for log in (*subagents, index)
    ]
    for call in merge(*logs, key=lambda call: call.time):
        if call.log:
            # Only time links a subagent's file to a turn.
            place = bisect_right(times, call.time)
            turn = started[place - 1] if place else -1
            node = turns[turn].node if place else 0
        else:
            turn, node = bisect_left(turns, (call.result,)) - 1, call.node
        yield call, bisect_right(live, turn) - 1, bool(dropped[node])


def _turns_by_time(index: Index, dropped: bytearray) -> tuple[list[float], list[int]]:
    times: list[float] = []
    started = []
    for number, turn in enumerate(index.turns):
        # A replayed turn carries an old time, and is left out so that the times are in order.
        if turn.node != CANCELLED and (
            not times
            or turn.time > times[-1]
            or (turn.time == times[-1] and not dropped[turn.node])
        ):
            times.append(turn.time)
            started.append(number)
    return times, started
