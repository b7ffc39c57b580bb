"""Stage 2: a falsifiable claim about what was misunderstood, or a decline."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grask_core import limits
from grask_core.stages import language
from grask_core.stages.prompting import field, fields, group, inline, instructions, is_quoted_from
from grask_core.text import one_line
from grask_core.types import Moment, Request, Seed


class NoSeed(NamedTuple):
    """`verdict` is declined when the model found nothing, and error when its seed broke a rule."""

    verdict: str
    reason: str


def request(moment: Moment, excerpt: str) -> Request:
    flagged = group(
        "moment",
        inline("signal", moment.signal),
        inline("topic", moment.topic),
        inline("quote", moment.quote),
    )
    return Request("seed", instructions("seed"), f"{group('session', excerpt)}\n{flagged}")


def read_seed(
    reply: dict[str, Any], moment: Moment, typed: Sequence[str]
) -> tuple[Seed | NoSeed, list[str]]:
    """The seed, and a reason for each quote dropped. `typed` is all that the developer wrote."""
    if reply.get("decline"):
        return NoSeed("declined", field(reply["decline"]) or "no reason given"), []
    claimed = fields(reply.get("quotes"))[: limits.SEED_QUOTES]
    quotes = [quote for quote in claimed if any(is_quoted_from(quote, words) for words in typed)]
    dropped = ["a quote is not the developer's"] * (len(claimed) - len(quotes))
    hypothesis = field(reply.get("hypothesis"))
    if not quotes:
        return NoSeed("error", "the seed quotes nothing that the developer typed"), dropped
    if language.word_count(hypothesis) < limits.HYPOTHESIS_WORDS:
        return NoSeed("error", "the hypothesis is too short to be a claim"), dropped
    seed = Seed(
        turn=moment.turn,
        signal=moment.signal,
        topic=one_line(field(reply.get("topic"), limits.TOPIC_CHARS)) or moment.topic,
        hypothesis=hypothesis,
        quotes=tuple(quotes),
        refs=tuple(map(one_line, fields(reply.get("refs"))[: limits.SEED_REFS])),
        decision=field(reply.get("decision")),
    )
    return seed, dropped
