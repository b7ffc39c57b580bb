"""Settled questions, for `grask history` and the inbox's past answers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from grask_core import clock
from grask_core.inbox.result import as_question, result_of
from grask_core.storage import questions
from grask_core.storage.database import Database
from grask_core.text import one_line
from grask_core.types import Result, ShownQuestion


class Past(NamedTuple):
    """All clean text. `objection` is the reason for a rejected premise or a disputed key."""

    question: ShownQuestion
    result: Result
    answered_at: str
    worth: bool | None
    disputed: bool
    objection: str
    session_id: str

    @property
    def footer(self) -> str:
        facts = [f"Question {self.question.id}", f"answered {clock.local(self.answered_at)}"]
        if self.worth is not None:
            facts.append("worth asking" if self.worth else "not worth asking")
        if self.objection:
            facts.append(f"you said: {self.objection}")
        return " · ".join([*facts, f"session {self.session_id}"])


def past_questions(db: Database) -> Iterator[Past]:
    for answer in questions.settled(db):
        if answer.stored.question is not None:
            yield Past(
                question=as_question(answer.stored),
                result=result_of(answer),
                answered_at=answer.answered_at,
                worth=answer.worth,
                disputed=answer.disputed,
                objection=one_line(answer.objection),
                session_id=one_line(answer.stored.session_id),
            )
