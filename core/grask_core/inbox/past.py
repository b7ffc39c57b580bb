"""Answered and expired questions, for history and the to-do list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from grask_core import clock
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.markdown import code_block
from grask_core.inbox.result import as_question, first_reference, result_of
from grask_core.states import LineKind, Outcome
from grask_core.storage import questions, todos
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
    def answer(self) -> str | None:
        """None if the premise was rejected, as is `explanation`."""
        right = self.result.right_index
        return None if right is None else self.question.options[right]

    @property
    def explanation(self) -> str | None:
        return dict(self.result.lines).get(LineKind.EXPLANATION)

    @property
    def footer(self) -> str:
        ended = "expired" if self.result.outcome is Outcome.EXPIRED else "answered"
        facts = [f"Question {self.question.id}", f"{ended} {clock.local(self.answered_at)}"]
        if self.worth is not None:
            facts.append("worth asking" if self.worth else "not worth asking")
        if self.objection:
            facts.append(f"you said: {self.objection}")
        return " · ".join([*facts, f"session {self.session_id}"])


def history(inbox: Inbox) -> Iterator[Past]:
    """Newest first. There can be thousands, so lines are looked for only in their own file."""
    db = inbox.existing()
    inbox.follower.look_again()
    for answer in questions.past(db) if db else ():
        origin, code = answer.stored.origin, answer.stored.code
        if answer.stored.question:
            yield _past(inbox, answer, inbox.follower.on_disk(origin, code) if code else None)


def todo(inbox: Inbox) -> list[Past]:
    """The kept questions whose lines have not changed, with this repository's first."""
    db = inbox.existing()
    kept = filter(None, (find(inbox, each) for each in (todos.listing(db) if db else ())))
    unchanged = (past for past in kept if not (past.place and past.place.is_gone))
    return sorted(unchanged, key=lambda past: not inbox.is_here(past.project))


def find(inbox: Inbox, question_id: int) -> Past | None:
    """With the place of its lines today, which may take git to find."""
    answer = questions.answer_to(inbox.database(), question_id)
    if answer is None or answer.stored.question is None:
        return None
    return _past(inbox, answer, inbox.place(question_id))


def prompt_for_claude(past: Past) -> str:
    question = past.question
    about = f"the code at {past.place}" if past.place else "code in this project"
    paragraphs = [
        f"I was asked this question about {about}.",
        code_block(question.code) if question.code else "",
        f"Question: {question.stem}",
        f"Answer: {past.answer}",
        f"Why: {past.explanation}",
        f"I dispute that answer. {past.objection}".strip() if past.disputed else "",
        "Read the code as it stands now, which may have changed. Is the answer true of it, and "
        "does it matter here? If it does, propose the smallest fix. Change nothing yet.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _past(inbox: Inbox, answer: StoredAnswer, place: Place | None) -> Past:
    stored, home = answer.stored, inbox.follower.home(answer.stored.origin)
    return Past(
        question=as_question(stored, home, place if stored.code else None),
        result=result_of(answer),
        answered_at=answer.answered_at,
        worth=answer.worth,
        disputed=answer.disputed,
        objection=one_line(answer.objection),
        session_id=one_line(stored.session_id),
        project=home.project,
        checkout=home.top or home.folder,
        place=place or first_reference(stored, home),
    )
