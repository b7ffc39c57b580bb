"""From a question back to the code: where it is, and a prompt that takes the matter up."""

from __future__ import annotations

import os
import re

from grask_core.inbox.markdown import code_block
from grask_core.inbox.result import as_question
from grask_core.storage.questions import StoredAnswer, StoredQuestion
from grask_core.text import one_line, printable, well_formed
from grask_core.types import Home, Place

# `file`, `file:12`, or that with a column, a range or a remark after it.
_REF = re.compile(r"(?P<path>.+?)(?::(?P<line>[0-9]{1,9})\b.*)?", re.DOTALL)


def first_reference(stored: StoredQuestion, home: Home) -> Place | None:
    """For a question that shows no code: the first file that its claim refers to."""
    for ref in filter(None, (_REF.fullmatch(ref.strip()) for ref in stored.refs)):
        path = os.path.normpath(well_formed(os.path.join(home.folder, ref["path"])))
        if os.path.isabs(path):
            return Place(path, int(ref["line"] or 0) or None)
    return None


def prompt_for_claude(answer: StoredAnswer, home: Home, place: Place | None) -> str:
    question, written = as_question(answer.stored, home, place), answer.stored.question
    assert written is not None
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
