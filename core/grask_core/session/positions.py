"""Where a transcript's turns and replies are, and what identifies a turn.

They are kept as columns of numbers, with no text, so that a huge transcript fits in memory.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from grask_core.session.records import NO_TIME, Record, mapping, string

CANCELLED = -1
# Enough text to tell two messages of one millisecond apart, without hashing all of a huge one.
_SAMPLE_CHARS = 200
_DIGEST_BYTES = 8


class Name(NamedTuple):
    """What, with its words, tells a turn from every other. A field is empty where it is unknown.

    Users' databases hold hashes of these, so changing how one is spelt sends history again. The
    Agent SDK's fork gives each record a new uuid and a `forkedFrom`, and the last a new timestamp,
    so the fields after `own` are the names by which a turn is still known in a fork.
    """

    own: str
    without_ids: str = ""
    without_time: str = ""
    before_fork: str = ""
    before_fork_without_time: str = ""

    @classmethod
    def of(cls, record: Record, offset: int = 0) -> Name:
        uuid, timestamp = record.get("uuid"), record.get("timestamp")
        session_id = string(record.get("sessionId"))
        if not (uuid or timestamp):
            return cls(f"{session_id}|{offset}")
        fork = mapping(record.get("forkedFrom"))
        parent = fork.get("messageUuid")
        return cls(
            f"{uuid}|{timestamp}",
            f"at {timestamp}" if timestamp else "",
            f"in {session_id}|{uuid}" if uuid else "",
            f"{parent}|{timestamp}" if parent else "",
            f"in {fork.get('sessionId')}|{parent}" if parent else "",
        )

    @classmethod
    def of_compaction(cls, boundary: Record) -> Name:
        timeless = cls.of({**boundary, "timestamp": ""})
        return timeless._replace(without_ids=cls.of(boundary).without_ids)

    def queued(self, count: int, time: float) -> Name:
        """The name of a message queued after this prompt. A fork drops the queue's records."""
        if not self.own:
            return Name(f"{time}|{count}")
        return Name(*(name and f"{name}|{count}" for name in self))


class Marks:
    """`keys` are equal for a record and its replay. `nodes` place each mark among the branches."""

    def __init__(self) -> None:
        self.offsets = array("q")
        self.nodes = array("i")
        self.keys = array("q")


class Replies(Marks):
    def __init__(self) -> None:
        super().__init__()
        self.lengths = array("i")

    def add(self, offset: int, node: int, key: int, length: int) -> None:
        self.offsets.append(offset)
        self.nodes.append(node)
        self.keys.append(key)
        self.lengths.append(length)


class Turns(Marks):
    """`parts` number the turns within one record. `may_repeat` says that time once ran back."""

    def __init__(self) -> None:
        super().__init__()
        self.parts = bytearray()
        self.times = array("d")
        # The words of a queued message are in an earlier record than the one that delivered it.
        self.sources = array("q")
        self.may_repeat = False
        self._digests = bytearray()
        self._newest = NO_TIME

    def add(self, offset: int, node: int, part: int, time: float, name: Name, words: str) -> int:
        words = sample(words)
        self.offsets.append(offset)
        self.sources.append(offset)
        self.nodes.append(node)
        self.keys.append(hash((time or name.own, part, words)))
        self.parts.append(part)
        self.times.append(time)
        for one in name:
            self._digests += hashed(f"{one}|{part}|{words}") if one else bytes(_DIGEST_BYTES)
        if time > self._newest:
            self._newest = time
        elif not part:
            self.may_repeat = True
        return len(self.parts) - 1

    def cancel(self, mark: int) -> None:
        self.nodes[mark] = CANCELLED

    def identities(self, mark: int) -> list[str]:
        """The turn's own identity, and then its aliases."""
        size = len(Name._fields) * _DIGEST_BYTES
        starts = range(mark * size, (mark + 1) * size, _DIGEST_BYTES)
        found = (self._digests[start : start + _DIGEST_BYTES] for start in starts)
        return [one.hex() for one in found if any(one)]


def hashed(text: str) -> bytes:
    return blake2b(text.encode("utf-8", "replace"), digest_size=_DIGEST_BYTES).digest()


def sample(text: str) -> str:
    if len(text) <= 2 * _SAMPLE_CHARS:
        return text
    return text[:_SAMPLE_CHARS] + text[-_SAMPLE_CHARS:]


def repeated(keys: Iterable[int]) -> set[int]:
    """The keys that occur more than once. Sorting takes half the memory of a set of them all."""
    ordered = sorted(keys)
    return {key for key, following in zip(ordered, islice(ordered, 1, None)) if key == following}
