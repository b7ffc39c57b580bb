"""A stored question as every surface shows it, its grading, and its one result."""

from __future__ import annotations

from grask_core import clock
from grask_core.states import LineKind, Outcome
from grask_core.storage.questions import StoredAnswer, StoredQuestion
from grask_core.text import folder_name, one_line, printable
from grask_core.types import Code, Line, Question, Result, ShownQuestion

LETTERS = "abcde"
WRONG_COMMAND = "/wrong"
FILES_LABEL = "From "
# For a surface that does not mark these lines' options in the question itself.
LABELS: dict[str, str] = {
    LineKind.PICKED: "You picked ",
    LineKind.ANSWER: "The answer: ",
    LineKind.TOPIC: "Topic: ",
}
_VERDICTS: dict[str, str] = {Outcome.PASSED: "✓ Correct", Outcome.FAILED: "✗ Incorrect"}
_DISPUTED = "Key disputed · counts as neither pass nor miss"
_UNCHECKED = "The key was not checked: the call that verifies it failed."


def as_question(stored: StoredQuestion) -> ShownQuestion:
    assert stored.question is not None
    date = clock.local(stored.happened_at)
    when = f"a second look at {date}" if stored.follow_up else f"from {date}"
    return ShownQuestion(
        id=stored.id,
        stem=printable(stored.question.stem).strip(),
        options=tuple(printable(option).strip() for option in stored.question.options),
        created_at=stored.created_at,
        origin=" · ".join(filter(None, (when, folder_name(stored.cwd)))),
        topic=one_line(stored.topic),
        code=_clean(stored.question.code) if stored.question.code else None,
    )


def location(code: Code) -> str:
    return code.path if code.line is None else f"{code.path}:{code.line}"


def grade(question: Question, picked: int) -> Outcome:
    return Outcome.PASSED if picked == question.right_index else Outcome.FAILED


def result_of(answer: StoredAnswer, comes_back_at: str | None = None) -> Result:
    """Only the `answer` line names the key. A missed topic's return is a `comes_back` line."""
    stored, question, outcome = answer.stored, answer.stored.question, Outcome(answer.outcome)
    if question is None or outcome == Outcome.PREMISE_REJECTED:
        # The user says that the question is wrong, so showing its key would argue past them.
        return Result(outcome, (Line(LineKind.VERDICT, "Premise rejected · noted"),), None, None)

    def option(index: int) -> str:
        return f"{LETTERS[index]}) {printable(question.options[index])}"

    missed = answer.picked if outcome == Outcome.FAILED else None
    lines = [
        Line(LineKind.VERDICT, _DISPUTED if answer.disputed else _VERDICTS.get(outcome, "Skipped"))
    ]
    if missed is not None:
        lines.append(Line(LineKind.PICKED, option(missed)))
    lines.append(Line(LineKind.ANSWER, option(question.right_index)))
    lines.append(Line(LineKind.EXPLANATION, printable(question.explanation).strip()))
    if (
        missed is not None
        and len(question.reasons) == len(question.options)
        and question.reasons[missed]
    ):
        lines.append(
            Line(
                LineKind.AGAINST, f"Why not {LETTERS[missed]}: {one_line(question.reasons[missed])}"
            )
        )
    if question.unchecked:
        lines.append(Line(LineKind.CAVEAT, _UNCHECKED))
    if comes_back_at:
        lines.append(Line(LineKind.COMES_BACK, _comes_back(comes_back_at)))
    if stored.refs and not question.code:
        lines.append(Line(LineKind.FILES, FILES_LABEL + ", ".join(map(one_line, stored.refs))))
    if stored.topic:
        lines.append(Line(LineKind.TOPIC, one_line(stored.topic)))
    return Result(outcome, tuple(lines), answer.picked, question.right_index)


def beside_question(result: Result) -> list[Line]:
    """The lines for a surface that still shows the options and the topic."""
    return [line for line in result.lines if line.kind not in (LineKind.PICKED, LineKind.TOPIC)]


def _comes_back(due_at: str) -> str:
    if due_at <= clock.stamp():
        return "This topic is due, and comes back with a later session."
    return f"This topic comes back on or after {clock.local(due_at)}."


def _clean(code: Code) -> Code:
    """Each stored line stays one line, so that the numbers beside them stay true."""
    lines = (printable(line).replace("\n", " ").rstrip() for line in code.lines)
    return Code(one_line(code.path), code.line, tuple(lines))
