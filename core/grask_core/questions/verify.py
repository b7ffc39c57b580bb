"""Stage 4: a blind check. The request holds what the developer will see, and no answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grask_core.errors import CallFailed
from grask_core.questions import gates
from grask_core.questions.prompting import block, field, inline, instructions
from grask_core.states import Failure, Stage
from grask_core.types import Code, Question, Request


def request(stem: str, options: Sequence[str], code: Code | None) -> Request:
    parts = [block("code", "\n".join((code.path, *code.lines)))] if code else []
    parts.append(block("question", stem))
    parts += (inline("option", option, number) for number, option in enumerate(options, start=1))
    return Request(Stage.VERIFY, instructions("verify"), "\n".join(parts))


def read_judgement(reply: dict[str, Any], question: Question) -> Question | str:
    """The question with the verifier's reasons, or why it is discarded."""
    entries = reply.get("options")
    judged = (
        [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
    )
    reasons = [field(entry.get("reason")) for entry in judged]
    said = " | ".join(reasons)
    answerable = _truth(reply.get("answerable"))
    if answerable is False:
        return f"not answerable from the question alone: {said}"
    truths = [_truth(entry.get("correct")) for entry in judged]
    if answerable is None or len(truths) != len(question.options) or None in truths:
        raise CallFailed(Failure.BAD_REPLY, "the verifier did not judge every option")
    correct = [index for index, truth in enumerate(truths) if truth]
    if not correct:
        return f"no option is true: {said}"
    if len(correct) > 1:
        return f"{len(correct)} options are true: {said}"
    if correct != [question.right_index]:
        return f"the true option is not the right answer: {said}"
    # The verifier saw numbers and the user sees letters, so a reason that cites one would mislead.
    return question._replace(reasons=tuple("" if gates.names_an_option(r) else r for r in reasons))


def _truth(value: object) -> bool | None:
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower())
    return value if isinstance(value, bool) else None
