"""Stage 3 (`probe`): write the question."""

from __future__ import annotations

import json
import random
from collections.abc import Sequence
from typing import Any

from grask_core import limits
from grask_core.privacy.masking.secrets import mask, mask_reply
from grask_core.questions.evidence import Excerpt, Quote, Speaker, find_shipped_lines
from grask_core.questions.prompting import block, copied, excerpt_block, field, inline, instructions
from grask_core.states import Angle, Signal, Stage
from grask_core.text import clip
from grask_core.types import Claim, Code, Question, Request

_FRAMES: dict[str, str] = {
    Signal.EXPLAINED_IT_BACK: "frame_own_account",
    Signal.ASKED_WHY: "frame_consequence",
    Signal.PUSHED_BACK: "frame_consequence",
}


def request(
    claim: Claim,
    excerpt: Excerpt,
    angle: Angle | None = None,
    asked_before: Sequence[Question] = (),
    feedback: str = "",
) -> Request:
    """`angle` marks a follow-up. Stored text is masked again, since older releases masked less."""
    frame = f"angle_{angle}" if angle else _FRAMES.get(claim.signal, "frame_shipped")
    if not (excerpt.quotes or excerpt.hunks) and claim.signal in _FRAMES:
        excerpt = Excerpt(
            tuple(Quote(claim.turn, Speaker.DEVELOPER, text) for text in claim.quotes)
        )
    quotes = tuple(quote._replace(text=mask(quote.text)) for quote in excerpt.quotes)
    parts = [excerpt_block(excerpt._replace(quotes=quotes))]
    stated = {"topic": claim.topic, "decision": claim.decision, "hypothesis": claim.hypothesis}
    if claim.signal == Signal.NEW_PATTERN:
        stated["quote"] = "\n".join(claim.quotes)
    parts += (inline(tag, mask(text)) for tag, text in stated.items() if text)
    for earlier in asked_before[: limits.EARLIER_QUESTIONS]:
        shown = (*(earlier.code.lines if earlier.code else ()), earlier.stem)
        parts.append(block("asked", mask("\n".join((*shown, f"Answer: {earlier.answer}")))))
    if asked_before:
        parts.append(
            "Those were asked already. Yours needs a different case and different options."
        )
    if feedback:
        parts.append(feedback)
    # Other questions are mostly about a famous pitfall, which options that describe it give away.
    extra = () if frame == "frame_shipped" else ("mirrored_options",)
    return Request(Stage.PROBE, instructions("probe", frame, *extra), "\n".join(parts))


def read_draft(reply: dict[str, Any], excerpt: Excerpt) -> tuple[Question, list[str]]:
    """The question as written, with its answer first, and what is wrong with its code."""
    distractors = reply.get("distractors")
    written = [reply.get("answer"), *(distractors if isinstance(distractors, list) else [])]
    options = tuple(
        field(str(option) if type(option) in (int, float) else option)
        for option in written[: max(limits.STORED_OPTIONS)]
    )
    draft = Question(field(reply.get("question")), options, 0, field(reply.get("explanation")))
    if not reply.get("code"):
        return draft, []
    code = find_shipped_lines(excerpt.hunks, copied(reply["code"]).split("\n"))
    return draft._replace(code=code), _faults_of(code)


def _faults_of(code: Code | None) -> list[str]:
    fewest, most = limits.CODE_LINES
    if code is None:
        return [
            "`code` is not in the shipped code; copy consecutive whole lines from one <code> "
            "block, unchanged, with at least one + line among them"
        ]
    if not fewest <= len(code.lines) <= most:
        return [f"`code` must span {fewest} to {most} lines, blank ones included"]
    return []


def feedback_on(reply: dict[str, Any], reasons: Sequence[str]) -> str:
    written = {name: reply.get(name) for name in ("code", "question", "answer", "distractors")}
    quoted = clip(mask_reply(json.dumps(written, ensure_ascii=False)), 2 * limits.FIELD_CHARS)
    return (
        f"{block('rejected', quoted)}\nThat attempt was rejected: {'; '.join(reasons)}. Fix this."
    )


def shuffled(draft: Question, chance: random.Random) -> Question:
    order = chance.sample(range(len(draft.options)), len(draft.options))
    return draft._replace(
        options=tuple(draft.options[i] for i in order), right_index=order.index(draft.right_index)
    )
