"""The `parentUuid` tree of a transcript, and which of its records a rewind abandoned.

A rewind leaves two prompts that follow the same record, and the earlier one's branch is never
written to again. If it is, two terminals share the session, and both branches are live. Nothing
else shows a rewind: parallel tool calls, local commands, automatic compaction and lost lines
also fork or break the chain, and undo no turn.
"""

from __future__ import annotations

from array import array
from enum import IntEnum

# In place of a parent's id, for a record that follows the one written just before it.
_PREVIOUS = 0


class Kind(IntEnum):
    """PASSIVE is bookkeeping or a local command, which is passed over to find a prompt's parent."""

    PASSIVE = 0
    WORK = 1
    PROMPT = 2


PASSIVE, WORK, PROMPT = Kind


class Branches:
    """Each record is a node, numbered in file order. Node 0 is the start of the file.

    Most files are one straight chain, so the tree is built only once a prompt is seen to leave it.
    """

    def __init__(self) -> None:
        self.last = 0
        self._ids = array("q", [-1])
        self._parents = array("q", [_PREVIOUS])
        self._kinds = bytearray([WORK])
        self._last_uuid: object = None
        self._jumped = self._may_fork = False

    def add(self, uuid: object, parent: object, kind: Kind) -> int:
        self.last += 1
        self._ids.append(hash(uuid) if type(uuid) is str and uuid else self.last)
        self._kinds.append(kind)
        if parent == self._last_uuid or type(parent) is not str or not parent:
            self._parents.append(_PREVIOUS)
        else:
            self._parents.append(hash(parent))
            self._jumped = True
        self._last_uuid = uuid
        if self._jumped and kind is not PASSIVE:
            self._jumped = False
            self._may_fork = self._may_fork or kind is PROMPT
        return self.last

    def follow_as(self, sibling: int) -> None:
        """Give the latest node the parent of `sibling`, for two prompts that both have none."""
        self._parents[-1] = self._ids[sibling - 1]
        self._may_fork = True

    def record_replay(self, node: int) -> None:
        """A prompt written again under a new uuid does not replace the one that it repeats."""
        self._may_fork = True
        if self._kinds[node] == PROMPT:
            self._kinds[node] = WORK

    def dropped(self) -> bytearray:
        """For each node, whether it was rewound or repeats an earlier uuid."""
        kinds, count = self._kinds, len(self._kinds)
        dropped = bytearray(count)
        if not self._may_fork:
            return dropped
        parents = self._active_parents(dropped)
        # For each node: the latest record below it, and the latest prompt that follows it directly.
        last_written = array("i", range(count))
        last_prompt = array("i", [0]) * count
        for node in range(count - 1, 0, -1):
            if kinds[node] != PASSIVE and not dropped[node]:
                parent = parents[node]
                last_written[parent] = max(last_written[parent], last_written[node])
                if kinds[node] == PROMPT:
                    dropped[node] = last_written[node] < last_prompt[parent]
                    last_prompt[parent] = last_prompt[parent] or node
        for node in range(1, count):
            dropped[node] |= dropped[parents[node]]
        return dropped

    def _active_parents(self, repeats: bytearray) -> array[int]:
        """Each node's nearest ancestor that is not passive. Also finds the `repeats` of a uuid."""
        first_with: dict[int, int] = {self._ids[0]: 0}
        first_to_miss: dict[int, int] = {}
        parents = array("i", [0]) * len(self._ids)
        for node in range(1, len(parents)):
            uuid, wanted = self._ids[node], self._parents[node]
            parent = node - 1 if wanted == _PREVIOUS else first_with.get(wanted)
            if parent is None:
                # The parent's line was skipped. Assume that it came just before its first child.
                parent = first_to_miss.setdefault(wanted, node) - 1
            parent = first_with.get(self._ids[parent], parent)
            parents[node] = parents[parent] if self._kinds[parent] == PASSIVE else parent
            repeats[node] = first_with.setdefault(uuid, node) != node
        return parents
