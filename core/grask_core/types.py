"""The values that pass between layers.

They are named tuples because importing `dataclasses` would take a quarter of the time between
launch and a readable question.
"""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from grask_core.states import Outcome, Signal, Stage
from grask_core.text import one_line


class Turn(NamedTuple):
    """A developer turn without its text.

    `identity` survives a resume and a branch. `aliases` are the other names that the same turn can
    be on record under, since some forks give every record a new id.
    """

    turn: int
    identity: str
    typed_at: str | None
    aliases: tuple[str, ...] = ()


class Edit(NamedTuple):
    """An edit that landed, without its text. `turn` is the one that it followed, or -1."""

    edit: int
    identity: str
    landed_at: str | None
    aliases: tuple[str, ...]
    turn: int
    path: str
    is_rewound: bool


class Code(NamedTuple):
    """Consecutive lines that a question shows. `line` is the number of the first, if known.

    `path` is relative to its `Origin`'s checkout or, with no origin, to the session's folder.
    """

    path: str
    line: int | None
    lines: tuple[str, ...]


class Origin(NamedTuple):
    """Where code was read. Its paths are relative to `checkout`.

    `project` is the repository's main checkout, which outlives a worktree. Outside git both are the
    same folder, and `branch` is None.
    """

    checkout: str
    project: str
    branch: str | None = None


class Place(NamedTuple):
    """`path` is absolute, and is the name on disk: make it printable before showing it.

    With `branch`, the lines are on that branch and not on disk. If they are nowhere, `is_gone` is
    true, and `path` and `line` say where they were.
    """

    path: str
    line: int | None
    branch: str | None = None
    is_gone: bool = False

    def __str__(self) -> str:
        line = "" if self.line is None else f":{self.line}"
        return one_line(self.path + line + (f" on branch {self.branch}" if self.branch else ""))


class Home(NamedTuple):
    """Where an origin is today.

    Stored paths are relative to `folder`. `top` is its git checkout, if it is in one, and `project`
    is the main checkout, or outside git the folder itself.
    """

    folder: str
    top: str | None
    project: str


class Exchange(NamedTuple):
    """A developer turn, and what the agent said before the next one. All masked."""

    turn: int
    words: str
    replies: tuple[str, ...] = ()


class Request(NamedTuple):
    """One model call: our instructions, and the material that they apply to."""

    stage: Stage
    system: str
    prompt: str
    most_usd: float | None = None


class Reply(NamedTuple):
    data: dict[str, Any]
    cost_usd: float | None


Model = Callable[[Request], Reply]


class Candidate(NamedTuple):
    """`quote` is the developer's words or, with `file`, a line that was added to that file."""

    turn: int
    quote: str
    signal: Signal
    topic: str
    shows: str
    topic_id: int | None = None
    relabelled_from: Signal | None = None
    file: str | None = None
    look: tuple[str, ...] = ()


class Claim(NamedTuple):
    turn: int
    signal: Signal
    topic: str
    hypothesis: str
    quotes: tuple[str, ...]
    refs: tuple[str, ...]
    decision: str


class Question(NamedTuple):
    """A question as written and shuffled. `reasons` are the check's, one for each option."""

    stem: str
    options: tuple[str, ...]
    right_index: int
    explanation: str
    reasons: tuple[str, ...] = ()
    unchecked: bool = False
    code: Code | None = None

    @property
    def answer(self) -> str:
        return self.options[self.right_index]


class ShownQuestion(NamedTuple):
    """A stored question as a surface may see it: clean text, without the right answer."""

    id: int
    stem: str
    options: tuple[str, ...]
    created_at: str
    heading: str
    topic: str
    code: Code | None = None

    @property
    def context(self) -> str:
        return f"{self.heading} · {self.topic}" if self.topic else self.heading


class Empty(NamedTuple):
    """Why nothing waits: a name for programs, and a sentence or two for people.

    The inbox gives an `EmptyReason` or a `StopReason`, and a surface may have reasons of its own.
    """

    reason: str
    message: str


class Line(NamedTuple):
    """A paragraph of a result. `kind` is a `LineKind`, or one that a surface adds for itself."""

    kind: str
    text: str


class Result(NamedTuple):
    outcome: Outcome
    lines: tuple[Line, ...]
    picked: int | None
    right_index: int | None
