"""The values that pass between layers.

They are named tuples because importing `dataclasses` would take a quarter of the time between
launch and a readable question.
"""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

# Strongest evidence first: a signal's position is its rank.
SIGNALS = ("explained_it_back", "asked_why", "pushed_back", "new_pattern", "explained_at_length")


class TurnMark(NamedTuple):
    """A developer turn without its text. `identity` survives a resume, a fork and a branch."""

    turn: int
    identity: str
    typed_at: str | None


class Edit(NamedTuple):
    path: str
    diff: str


class Exchange(NamedTuple):
    """A developer turn, and what the agent said and changed before the next one. All masked."""

    turn: int
    words: str
    replies: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()


class Request(NamedTuple):
    """One model call: our instructions, and the material that they apply to."""

    stage: str
    system: str
    prompt: str


class Reply(NamedTuple):
    data: dict[str, Any]
    cost_usd: float | None
    duration_ms: int


Model = Callable[[Request], Reply]


class Moment(NamedTuple):
    turn: int
    quote: str
    signal: str
    topic: str
    shows: str
    topic_id: int | None = None
    relabelled_from: str | None = None


class Seed(NamedTuple):
    turn: int
    signal: str
    topic: str
    hypothesis: str
    quotes: tuple[str, ...]
    refs: tuple[str, ...]
    decision: str


class Probe(NamedTuple):
    """A question as written and shuffled. `reasons` holds the verifier's, one for each option."""

    stem: str
    options: tuple[str, ...]
    key: int
    explanation: str
    reasons: tuple[str, ...] = ()
    unchecked: bool = False


class Question(NamedTuple):
    """A stored question as a surface may see it: clean text, and no key."""

    id: int
    stem: str
    options: tuple[str, ...]
    created_at: str
    origin: str
    topic: str

    @property
    def context(self) -> str:
        return f"{self.origin} · {self.topic}" if self.topic else self.origin


class Empty(NamedTuple):
    """Why nothing waits: a name for programs, and a sentence or two for people."""

    reason: str
    note: str


class Line(NamedTuple):
    """A paragraph of a result. `kind` is verdict, picked, answer, explanation, against, caveat,
    files or topic."""

    kind: str
    text: str


class Result(NamedTuple):
    outcome: str
    lines: tuple[Line, ...]
    picked: int | None
    key: int | None
