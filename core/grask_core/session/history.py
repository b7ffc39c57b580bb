"""What was done to files, by the session and its subagents, in order and less what was rewound."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from fnmatch import fnmatchcase
from heapq import merge

from grask_core import text
from grask_core.session.index import Index
from grask_core.session.positions import CANCELLED
from grask_core.session.shell_changes import Effect
from grask_core.session.tools import Step


class History:
    """`standing` and `dropped` are what `Index.standing` gave for the turns and the nodes."""

    def __init__(
        self, index: Index, subagents: list[Index], standing: array[int], dropped: bytearray
    ) -> None:
        self._turns, self._standing, self._dropped = index.turns, standing, dropped
        self._times, self._marks = array("d"), array("i")
        if subagents:
            self._order_turns_by_time()
        # A step counts once. A subagent's own record of it has line numbers, so that one wins.
        seen: set[bytes] = set()
        logs = [self._new_steps(log, seen) for log in (*subagents, index)]
        self._steps = list(merge(*logs, key=lambda step: step.time))
        self.edits = [step for step in self._steps if step.is_edit]
        self._places: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._edit_places = array("i")
        self._patterns = set()
        for place, step in enumerate(self._steps):
            self._places[text.well_formed(step.path)].append(place)
            if step.is_edit:
                self._edit_places.append(place)
            elif step.effect is Effect.CHANGES and ("*" in step.path or "?" in step.path):
                self._patterns.add(step.path)

    def of(self, path: str) -> list[tuple[Step, int | None]]:
        """The steps that bear on a file, each with its number among the edits if it is one."""
        folders = [path[:end] for end, char in enumerate(path) if char == "/"]
        patterns = [pattern for pattern in self._patterns if fnmatchcase(path, pattern)]
        places = {*self._places.get(path, ())}
        for wider in (*folders, *patterns):
            found = self._places.get(wider, ())
            places.update(at for at in found if self._steps[at].effect is Effect.CHANGES)
        return [(self._steps[at], self._edit_number(at)) for at in sorted(places)]

    def turn_of(self, step: Step) -> int:
        """The turn that a step followed, or -1."""
        if step.log:
            mark = self._mark_at(step.time)
        else:
            mark = bisect_left(self._turns.offsets, step.result) - 1
        return bisect_right(self._standing, mark) - 1

    def _edit_number(self, place: int) -> int | None:
        return bisect_left(self._edit_places, place) if self._steps[place].is_edit else None

    def _new_steps(self, log: Index, seen: set[bytes]) -> list[Step]:
        steps = []
        for step in log.tools.steps:
            if step.key not in seen and not self._is_rewound(step):
                steps.append(step)
            seen.add(step.key)
        return steps

    def _is_rewound(self, step: Step) -> bool:
        # A rewind restores what the edit tools changed, and not what the shell did.
        if step.effect is Effect.CHANGES:
            return False
        if not step.log:
            return bool(self._dropped[step.node])
        mark = self._mark_at(step.time)
        return mark >= 0 and bool(self._dropped[self._turns.nodes[mark]])

    def _mark_at(self, time: float) -> int:
        """The turn that was under way. Only time links a subagent's file to a turn."""
        place = bisect_right(self._times, time)
        return self._marks[place - 1] if place else -1

    def _order_turns_by_time(self) -> None:
        times = self._times
        for mark, (time, node) in enumerate(zip(self._turns.times, self._turns.nodes)):
            if node == CANCELLED:
                continue
            # A replayed turn carries an old time, and is left out so that the times are in order.
            if not times or time > times[-1] or (time == times[-1] and not self._dropped[node]):
                times.append(time)
                self._marks.append(mark)
