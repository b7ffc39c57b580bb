"""Stage 3: write the question."""

from __future__ import annotations

import json
import random
from collections.abc import Sequence
from typing import Any

from grask_core import limits
from grask_core.masking.secrets import mask
from grask_core.stages.prompting import block, field, group, inline, instructions
from grask_core.text import clip
from grask_core.types import Probe, Request, Seed

_FRAMES = {
    "explained_it_back": ("frame_mechanism", "frame_own_account"),
    "asked_why": ("frame_consequence",),
    "pushed_back": ("frame_consequence",),
}
# Left to itself, a model puts a numeric answer between its distractors, and readers learn that.
_PLACES = ("place_at_an_end", "place_between")


def request(
    seed: Seed,
    excerpt: str,
    angle: str | None = None,
    asked_before: Sequence[Probe] = (),
    feedback: str = "",
) -> Request:
    """`angle` marks a follow-up. Stored text is masked again here, since grask 0.1 masked none."""
    frame = (f"angle_{angle}",) if angle else _FRAMES.get(seed.signal, ("frame_mechanism",))
    dialogue = excerpt or "\n".join(block("developer", mask(quote)) for quote in seed.quotes)
    parts = [
        group("session", dialogue),
        inline("topic", mask(seed.topic)),
        inline("decision", mask(seed.decision)),
        inline("hypothesis", mask(seed.hypothesis)),
    ]
    for earlier in asked_before[: limits.EARLIER_QUESTIONS]:
        parts.append(
            block("asked", mask(f"{earlier.stem}\nAnswer: {earlier.options[earlier.key]}"))
        )
    if asked_before:
        parts.append(
            "Those were asked already. Yours needs a different case and different options."
        )
    if feedback:
        parts.append(feedback)
    # Drawn from the seed and not afresh, so that a rewrite is asked for the same place.
    place = random.Random(f"{seed.hypothesis} {len(asked_before)}").choice(_PLACES)
    return Request("probe", instructions("probe", *frame, place), "\n".join(parts))


def read_draft(reply: dict[str, Any]) -> Probe:
    """The question as written, with its answer first. The gates judge whether it is whole."""
    distractors = reply.get("distractors")
    written = [reply.get("answer"), *(distractors if isinstance(distractors, list) else [])]
    options = tuple(
        field(str(option) if type(option) in (int, float) else option)
        for option in written[: max(limits.STORED_OPTIONS)]
    )
    return Probe(field(reply.get("question")), options, 0, field(reply.get("explanation")))


def feedback_on(draft: Probe, reasons: Sequence[str]) -> str:
    written = {"question": draft.stem, "answer": draft.options[0], "distractors": draft.options[1:]}
    quoted = clip(json.dumps(written, ensure_ascii=False), 2 * limits.FIELD_CHARS)
    return (
        f"{block('rejected', quoted)}\nThat attempt was rejected: {'; '.join(reasons)}. Fix this."
    )


def shuffled(draft: Probe, chance: random.Random) -> Probe:
    order = chance.sample(range(len(draft.options)), len(draft.options))
    return draft._replace(
        options=tuple(draft.options[i] for i in order), key=order.index(draft.key)
    )
