"""The `parentUuid` tree of a transcript, and which of its records a rewind abandoned.

A rewind leaves two prompts that follow the same record; a typed /compact counts as a prompt.
Nothing else is evidence: parallel tool calls, local commands, automatic compaction and lost lines
also fork or break the chain, and there every turn is real. Records are numbered in file order and
held in arrays, 17 bytes each.
"""

from __future__ import annotations

from array import array

# Bookkeeping and local commands are PASSIVE: a prompt is seen to follow whatever they follow.
PASSIVE, WORK, PROMPT = 0, 1, 2
_PREVIOUS = 0


class Positions:
    """Where each key first occurs in an array. A dict would take ten times the memory."""

    def __init__(self, keys: array[int]) -> None:
        self._keys = keys
        self._slots = array("i", [-1]) * (2 * len(keys) + 1)

    def first(self, key: int, position: int = -1) -> int:
        """The position noted for `key`. If there is none, `position` is noted and returned."""
        slots, keys = self._slots, self._keys
        slot = key % len(slots)
        while (found := slots[slot]) >= 0:
            if keys[found] == key:
                return found
            slot = (slot + 1) % len(slots)
        slots[slot] = position
        return position


class Chain:
    def __init__(self) -> None:
        # Node 0 stands for the start of the file.
        self.last = 0
        self.may_fork = False
        self._ids = array("q", [-1])
        self._parents = array("q", [_PREVIOUS])
        self._kinds = bytearray([WORK])
        self._last_uuid: object = None
        self._jumped = False

    def add(self, uuid: object, parent: object, kind: int) -> int:
        self.last += 1
        self._ids.append(hash(uuid) if type(uuid) is str and uuid else self.last)
        self._kinds.append(kind)
        if parent == self._last_uuid or type(parent) is not str or not parent:
            self._parents.append(_PREVIOUS)
        else:
            self._parents.append(hash(parent))
            self._jumped = True
        self._last_uuid = uuid
        if kind and self._jumped:
            self._jumped = False
            self.may_fork = self.may_fork or kind == PROMPT
        return self.last

    def follow_as(self, sibling: int) -> None:
        """Give the latest node the parent of `sibling`, for two prompts that both have none."""
        self._parents[-1] = self._ids[sibling - 1]
        self.may_fork = True

    def note_replay(self, node: int) -> None:
        """A prompt written again under a new uuid does not replace the one that it repeats."""
        if self._kinds[node] == PROMPT:
            self._kinds[node] = WORK

    def dropped(self) -> bytearray:
        """For each node, whether it was rewound or repeats an earlier uuid."""
        kinds, count = self._kinds, len(self._kinds)
        originals = array("i", range(count))
        anchors = self._anchors(originals)
        # Of the prompts that follow one node, the one whose branch was written to last stands.
        latest = array("i", range(count))
        standing = array("i", [0]) * count
        for node in range(count - 1, 0, -1):
            if kinds[node] and originals[node] == node:
                anchor = anchors[node]
                if latest[node] > latest[anchor]:
                    latest[anchor] = latest[node]
                rival = standing[anchor]
                if kinds[node] == PROMPT and (not rival or latest[node] > latest[rival]):
                    standing[anchor] = node
        dropped = bytearray(count)
        for node in range(1, count):
            anchor = anchors[node]
            lost = kinds[node] == PROMPT and standing[anchor] != node
            dropped[node] = lost or dropped[anchor] or originals[node] != node
        return dropped

    def _anchors(self, originals: array[int]) -> array[int]:
        """Each node's nearest ancestor that is not passive. Puts repeated uuids in `originals`."""
        ids, kinds = self._ids, self._kinds
        known, missing = Positions(ids), Positions(self._parents)
        anchors = array("i", [0]) * len(ids)
        known.first(ids[0], 0)
        for node in range(1, len(ids)):
            wanted = self._parents[node]
            parent = node - 1 if wanted == _PREVIOUS else known.first(wanted)
            if parent < 0:
                # A line that was not read stood just before the first record to name it.
                parent = missing.first(wanted, node) - 1
            originals[node] = known.first(ids[node], node)
            parent = originals[parent]
            anchors[node] = parent if kinds[parent] else anchors[parent]
        return anchors
