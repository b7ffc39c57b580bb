"""Where a transcript's turns and replies are, and what identifies a turn. No text is kept."""

from __future__ import annotations

from hashlib import blake2b
from typing import NamedTuple

from grask_core.session.records import Record, mapping, string

CANCELLED = -1
# Enough text to tell two messages of one millisecond apart, without hashing all of a huge one.
_SAMPLE_CHARS = 200
_HASH_BYTES = 8


class Name(NamedTuple):
    """What, with its words, tells a turn from every other. A field is empty where it is unknown.

    Hashes of these are stored, so a change to their spelling would send old turns again.
    When the Agent SDK forks a session, every record gets a new uuid, and the last one a new time.
    The fields after `own` leave those out, or use `forkedFrom`, so that the turn is still known.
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


class ReplyPosition(NamedTuple):
    """`node` places it among the branches. `copy_id` is equal for a record and its replay."""

    offset: int
    node: int
    copy_id: int
    length: int


class TurnPosition(NamedTuple):
    """`part` numbers the turns within one record. `ids` are the turn's own, then its other ids.

    `source` is the offset of its words, which for a queued message are in an earlier record.
    """

    offset: int
    node: int
    copy_id: int
    source: int
    part: int
    time: float
    ids: bytes

    @classmethod
    def of(
        cls, offset: int, node: int, part: int, time: float, name: Name, words: str
    ) -> TurnPosition:
        words = sample(words)
        ids = b"".join([hashed(f"{one}|{part}|{words}") for one in name if one])
        return cls(offset, node, hash((time or name.own, part, words)), offset, part, time, ids)

    def every_id(self) -> list[str]:
        return self.ids.hex(" ", _HASH_BYTES).split()


def hashed(text: str) -> bytes:
    return blake2b(text.encode("utf-8", "replace"), digest_size=_HASH_BYTES).digest()


def sample(text: str) -> str:
    if len(text) <= 2 * _SAMPLE_CHARS:
        return text
    return text[:_SAMPLE_CHARS] + text[-_SAMPLE_CHARS:]
