"""From a question back to the code: where it is, and a prompt that takes the matter up."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from grask_core.inbox.markdown import code_block
from grask_core.inbox.result import as_question
from grask_core.storage.questions import StoredAnswer, StoredQuestion
from grask_core.text import one_line, printable, well_formed

# `file`, `file:12`, or that with a column, a range or a remark after it.
_REF = re.compile(r"(?P<path>.+?)(?::(?P<line>[0-9]{1,9})\b.*)?", re.DOTALL)


class Place(NamedTuple):
    """`path` is absolute, and is the name on disk: make it printable before showing it."""

    path: str
    line: int | None

    def __str__(self) -> str:
        return one_line(self.path if self.line is None else f"{self.path}:{self.line}")


def place_of(stored: StoredQuestion) -> Place | None:
    """Where the question's code is, or else the first file that its seed refers to."""
    if stored.question and stored.question.code:
        named = [(stored.question.code.path, stored.question.code.line)]
    else:
        refs = filter(None, (_REF.fullmatch(ref.strip()) for ref in stored.refs))
        named = [(ref["path"], int(ref["line"] or 0) or None) for ref in refs]
    for name, line in named:
        path = os.path.normpath(well_formed(os.path.join(stored.cwd, name)))
        if os.path.isabs(path):
            return Place(path, line)
    return None


def prompt_for_claude(answer: StoredAnswer) -> str:
    stored, written = answer.stored, answer.stored.question
    assert written is not None
    question, place = as_question(stored), place_of(stored)
    about = f"the code at {place}" if place else "code in this project"
    paragraphs = [
        f"I was asked this question about {about}.",
        code_block(question.code) if question.code else "",
        f"Question: {question.stem}",
        f"Answer: {question.options[written.right_index]}",
        f"Why: {printable(written.explanation).strip()}",
        f"I dispute that answer. {one_line(answer.objection)}".strip() if answer.disputed else "",
        "Read the code as it stands now, which may have changed. Is the answer true of it, and "
        "does it matter here? If it does, propose the smallest fix. Change nothing yet.",
    ]
    return "\n\n".join(filter(None, paragraphs))
