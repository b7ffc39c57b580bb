"""Where the turns, replies and edits of a transcript are: columns of numbers, and no text."""

from __future__ import annotations

from array import array
from hashlib import blake2b
from typing import NamedTuple

from grask_core.transcript.fields import NO_TIME

# Enough text to tell two messages of one millisecond apart, without hashing all of a huge one.
_SAMPLE_CHARS = 200
CANCELLED = -1
RECORD_TURNS = 256


def sample(text: str) -> str:
    if len(text) <= 2 * _SAMPLE_CHARS:
        return text
    return text[:_SAMPLE_CHARS] + text[-_SAMPLE_CHARS:]


class Name(NamedTuple):
    """What tells a turn from every other with the same words. Empty where it is not known."""

    own: str
    without_ids: str = ""
    before_fork: str = ""

    def then(self, count: int, time: float) -> Name:
        """The name of a message queued after this prompt."""
        if not self.own:
            return Name(f"{time}|{count}")
        return Name(*(name and f"{name}|{count}" for name in self))


class Marks:
    """`keys` are equal for a record and its replay. `nodes` place each mark in the chain."""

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
    def __init__(self) -> None:
        super().__init__()
        self.parts = bytearray()
        self.times = array("d")
        self.identities = bytearray()
        # The words of a queued message are in an earlier record than the one that delivered it.
        self.sources = array("q")
        self.may_repeat = False
        self._newest = NO_TIME

    def add(self, offset: int, node: int, part: int, time: float, name: Name, words: str) -> int:
        """`name` is what, with the words, tells this turn from every other in any session."""
        words = sample(words)
        self.offsets.append(offset)
        self.sources.append(offset)
        self.nodes.append(node)
        self.keys.append(hash((time or name, part, words)))
        self.parts.append(part)
        self.times.append(time)
        for one in name:
            named = f"{one}|{part}|{words}".encode("utf-8", "replace")
            self.identities += blake2b(named, digest_size=8).digest() if one else bytes(8)
        if time > self._newest:
            self._newest = time
        elif not part:
            self.may_repeat = True
        return len(self.parts) - 1

    def cancel(self, mark: int) -> None:
        self.nodes[mark] = CANCELLED

    def names(self, mark: int) -> list[str]:
        found = (self.identities[at : at + 8] for at in range(24 * mark, 24 * mark + 24, 8))
        return [digest.hex() for digest in found if any(digest)]


class Edits(Marks):
    """`offsets` are of the results, and `calls` of the requests, or -1 where one was not read."""

    def __init__(self) -> None:
        super().__init__()
        self.calls = array("q")
        self.times = array("d")
        self.paths: list[str] = []

    def add(self, offset: int, node: int, key: int, call: int, time: float, path: str) -> None:
        self.offsets.append(offset)
        self.nodes.append(node)
        self.keys.append(key)
        self.calls.append(call)
        self.times.append(time)
        self.paths.append(path)
