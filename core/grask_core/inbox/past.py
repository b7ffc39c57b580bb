"""Answered and expired questions, for history and the to-do list."""

from __future__ import annotations

from typing import NamedTuple

from grask_core import clock
from grask_core.states import Outcome
from grask_core.types import Place, Result, ShownQuestion


class Past(NamedTuple):
    """All clean text. `objection` is the reason for a rejected premise or a disputed answer.

    `project` is the main checkout, and `checkout` the one that `place` is in. An expired question's
    `answered_at` is when it expired.
    """

    question: ShownQuestion
    result: Result
    answered_at: str
    worth: bool | None
    disputed: bool
    objection: str
    session_id: str
    project: str
    checkout: str
    place: Place | None

    @property
    def footer(self) -> str:
        ended = "expired" if self.result.outcome is Outcome.EXPIRED else "answered"
        facts = [f"Question {self.question.id}", f"{ended} {clock.local(self.answered_at)}"]
        if self.worth is not None:
            facts.append("worth asking" if self.worth else "not worth asking")
        if self.objection:
            facts.append(f"you said: {self.objection}")
        return " · ".join([*facts, f"session {self.session_id}"])
