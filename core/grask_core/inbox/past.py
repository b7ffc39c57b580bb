"""Answered and expired questions, for history and the to-do list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from grask_core import clock
from grask_core.change.following import Follower
from grask_core.inbox.place import first_reference
from grask_core.inbox.result import as_question, result_of
from grask_core.states import Outcome
from grask_core.storage import questions, todos
from grask_core.storage.database import Database
from grask_core.storage.questions import StoredAnswer
from grask_core.text import one_line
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


def history(db: Database, follower: Follower) -> Iterator[Past]:
    """There can be thousands, so their lines are looked for only in the file that they were in."""
    for answer in questions.past(db):
        origin, code = answer.stored.origin, answer.stored.code
        if answer.stored.question:
            yield _past(answer, follower, follower.on_disk(origin, code) if code else None)


def kept(db: Database, follower: Follower) -> Iterator[Past]:
    """The to-do list, without the items whose lines have changed."""
    for answer in filter(None, (questions.answer_to(db, each) for each in todos.listing(db))):
        origin, code = answer.stored.origin, answer.stored.code
        place = follower.find(origin, code) if code else None
        if answer.stored.question and not (place and place.is_gone):
            yield _past(answer, follower, place)


def _past(answer: StoredAnswer, follower: Follower, place: Place | None) -> Past:
    stored, home = answer.stored, follower.home(answer.stored.origin)
    return Past(
        question=as_question(stored, home, place),
        result=result_of(answer),
        answered_at=answer.answered_at,
        worth=answer.worth,
        disputed=answer.disputed,
        objection=one_line(answer.objection),
        session_id=one_line(stored.session_id),
        project=home.project,
        checkout=home.top or home.folder,
        place=place if stored.code else first_reference(stored, home),
    )
