"""A stored question as it is shown, its grading, and the wording of its result."""

from __future__ import annotations

import os
import re

from grask_core import clock
from grask_core.states import LineKind, Outcome
from grask_core.storage.questions import StoredAnswer, StoredQuestion
from grask_core.text import folder_name, one_line, printable, well_formed
from grask_core.types import Code, Home, Line, Place, Question, Result, ShownQuestion

LETTERS = "abcde"
WRONG_COMMAND = "/wrong"
_VERDICTS: dict[str, str] = {
    Outcome.PASSED: "✓ Correct",
    Outcome.FAILED: "✗ Incorrect",
    Outcome.EXPIRED: "Expired unanswered",
}
_DISPUTED = "Right answer disputed · counts as neither pass nor miss"
_UNCHECKED = "The right answer was not checked: the call that checks it failed."


def as_question(stored: StoredQuestion, home: Home, place: Place | None) -> ShownQuestion:
    """`place` is where the question's code is today, if that is known."""
    assert stored.question is not None
    code, date = stored.question.code, clock.local(stored.happened_at)
    if code and place:
        has_moved = place.path != os.path.normpath(os.path.join(home.folder, code.path))
        path = os.path.relpath(place.path, home.top) if has_moved else code.path
        code = Code(path, place.line, code.lines)
    branch = one_line((place and place.branch) or stored.origin.branch or "")
    heading = (
        f"a second look at {date}" if stored.follow_up else f"from {date}",
        folder_name(home.project),
        branch and f"branch {branch}",
        "the code as it was then" if place and place.is_gone else "",
    )
    return ShownQuestion(
        id=stored.id,
        stem=printable(stored.question.stem).strip(),
        options=tuple(printable(option).strip() for option in stored.question.options),
        created_at=stored.created_at,
        heading=" · ".join(filter(None, heading)),
        topic=one_line(stored.topic),
        code=_clean(code) if code else None,
    )


def first_reference(stored: StoredQuestion, home: Home) -> Place | None:
    """For a question that shows no code: the first file that its claim refers to."""
    for ref in () if stored.code else stored.refs:
        # `file`, `file:12`, or that with a column, a range or a remark after it.
        if found := re.fullmatch(r"(.+?)(?::([0-9]{1,9})\b.*)?", ref.strip(), re.DOTALL):
            path = os.path.normpath(well_formed(os.path.join(home.folder, found[1])))
            if os.path.isabs(path):
                return Place(path, int(found[2] or 0) or None)
    return None


def location(code: Code) -> str:
    return code.path if code.line is None else f"{code.path}:{code.line}"


def grade(question: Question, picked: int) -> Outcome:
    return Outcome.PASSED if picked == question.right_index else Outcome.FAILED


def result_of(answer: StoredAnswer, comes_back_at: str | None = None) -> Result:
    """Only the `answer` line gives the right answer."""
    stored, question, outcome = answer.stored, answer.stored.question, Outcome(answer.outcome)
    if question is None or outcome == Outcome.PREMISE_REJECTED:
        # The user says that the question is wrong, so its right answer is not shown.
        return Result(outcome, (Line(LineKind.VERDICT, "Premise rejected · saved"),), None, None)

    def option(index: int) -> str:
        text = printable(question.options[index])
        # A fence must begin its line.
        gap = "\n" if text.startswith("```") else " "
        return f"{LETTERS[index]}){gap}{text}"

    missed = answer.picked if outcome == Outcome.FAILED else None
    lines = [
        Line(LineKind.VERDICT, _DISPUTED if answer.disputed else _VERDICTS.get(outcome, "Skipped"))
    ]
    if missed is not None:
        lines.append(Line(LineKind.PICKED, f"You picked {option(missed)}"))
    lines.append(Line(LineKind.ANSWER, f"The answer: {option(question.right_index)}"))
    lines.append(Line(LineKind.EXPLANATION, printable(question.explanation).strip()))
    has_reasons = len(question.reasons) == len(question.options)
    if missed is not None and has_reasons and (why := one_line(question.reasons[missed])):
        lines.append(Line(LineKind.AGAINST, f"Why not {LETTERS[missed]}: {why}"))
    if question.unchecked:
        lines.append(Line(LineKind.CAVEAT, _UNCHECKED))
    if comes_back_at:
        lines.append(Line(LineKind.COMES_BACK, _comes_back(comes_back_at)))
    if stored.refs and not question.code:
        files = ", ".join(f"`{one_line(ref)}`" for ref in stored.refs)
        lines.append(Line(LineKind.FILES, f"From {files}"))
    return Result(outcome, tuple(lines), answer.picked, question.right_index)


def _comes_back(due_at: str) -> str:
    if due_at <= clock.stamp():
        return "This topic is due, and comes back with a later session."
    return f"This topic comes back on or after {clock.local(due_at)}."


def _clean(code: Code) -> Code:
    """Each stored line stays one line, so that the numbers beside them stay true."""
    lines = (printable(line).replace("\n", " ").rstrip() for line in code.lines)
    return Code(one_line(code.path), code.line, tuple(lines))
