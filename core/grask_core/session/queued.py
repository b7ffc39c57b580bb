"""Messages typed while the agent works: one turn each, however many records carry it.

An `enqueue` has the text. `dequeue` means that a prompt record follows, `popAll` that it was
withdrawn, and `remove` that the agent took it in mid-turn, with or without an attachment after it.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from grask_core import limits
from grask_core.session import authorship
from grask_core.session.positions import CANCELLED, Name, TurnPosition, sample
from grask_core.session.records import Record, mapping, string

_DELIVERED = (None, "absorbed_mid_turn")


class _Message(NamedTuple):
    words: str
    offset: int
    time: float


class _Removal(NamedTuple):
    """A turn made from a `remove`. It is `guessed` if the record did not say which message left."""

    turn: int
    node: int
    guessed: bool


class Queue:
    def __init__(self, turns: list[TurnPosition]) -> None:
        self._turns = turns
        self._waiting: list[_Message] = []
        self._dequeued: list[str] = []
        self._removed: dict[tuple[str, int], _Removal] = {}
        self._removals: Counter[str] = Counter()
        self._attachments: Counter[str] = Counter()

    def operation(self, record: Record, offset: int, node: int, time: float, after: Name) -> None:
        """`after` names the latest prompt."""
        operation, body = record.get("operation"), record.get("content")
        message = _Message(sample(authorship.queued_words(body)), offset, time)
        if operation == "enqueue":
            self._waiting = [*self._waiting[1 - limits.QUEUED_MESSAGES :], message]
        elif operation == "dequeue":
            self._dequeued = self._dequeued[-limits.QUEUED_MESSAGES :]
            self._dequeued += [self._waiting.pop(0).words] if self._waiting else [""]
        elif operation == "popAll":
            if self._take(message.words) is None:
                self._undo_guess(message.words)
            self._waiting = [waiting for waiting in self._waiting if not waiting.words]
        elif operation == "remove":
            guessed = False
            if body:
                message = self._take(message.words) or message
            elif self._waiting:
                # Task notices can stay queued for good, so the developer's message goes first.
                place = next((i for i, item in enumerate(self._waiting) if item.words), 0)
                message, guessed = self._waiting.pop(place), place > 0
            if message.words and record.get("reason") in _DELIVERED:
                self._deliver(message, offset, node, after, guessed)

    def attachment(self, record: Record, offset: int, node: int, time: float, after: Name) -> None:
        words = sample(authorship.queued_words(mapping(record["attachment"]).get("prompt")))
        if not words:
            return
        self._attachments[words] += 1
        count = self._attachments[words]
        # The attachment replaces the removal, and alone says whether a person sent the message.
        removal = self._removed.pop((words, count), None)
        if removal:
            self._cancel(removal)
        if authorship.developer_turns(record):
            self._turns.append(
                TurnPosition.of(offset, node, 0, time, after.queued(count, time), words)
            )

    def prompt(self, record: Record, words: str, node: int) -> None:
        """A prompt record ends the turn into which messages could be absorbed."""
        words = sample(words)
        if words and words not in self._dequeued and self._take(words) is None:
            removal = self._removed.get((words, self._removals[words]))
            queued = string(record.get("promptSource")) == "queued"
            if removal and (removal.guessed or queued or removal.node == node - 1):
                self._cancel(removal)
        if not self._dequeued and words:
            # The agent was idle, so whatever still waits was lost when the session last ended.
            self._waiting = []
        self._dequeued = []
        self.start_afresh()

    def start_afresh(self) -> None:
        self._removed.clear()
        self._removals.clear()
        self._attachments.clear()

    def _take(self, words: str) -> _Message | None:
        for place, message in enumerate(self._waiting):
            if message.words == words:
                return self._waiting.pop(place)
        return None

    def _undo_guess(self, words: str) -> None:
        removal = self._removed.get((words, self._removals[words]))
        if removal and removal.guessed:
            self._cancel(removal)

    def _deliver(
        self, message: _Message, offset: int, node: int, after: Name, guessed: bool
    ) -> None:
        words = message.words
        self._removals[words] += 1
        count = self._removals[words]
        if count > self._attachments[words]:
            name = after.queued(count, message.time)
            turn = TurnPosition.of(offset, node, 0, message.time, name, words)
            self._removed[words, count] = _Removal(len(self._turns), node, guessed)
            self._turns.append(turn._replace(source=message.offset))

    def _cancel(self, removal: _Removal) -> None:
        self._turns[removal.turn] = self._turns[removal.turn]._replace(node=CANCELLED)
