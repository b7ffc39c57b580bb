"""Stage 2: the one claim that a question will test, or a decline.

A moment in the code needs no call here: triage has seen all the evidence, and has made the claim.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grask_core import limits
from grask_core.stages import language
from grask_core.stages.evidence import Excerpt, find_added_line
from grask_core.stages.prompting import (
    excerpt_block,
    field,
    group,
    inline,
    instructions,
    is_quoted_from,
    quoted,
    strings_in,
)
from grask_core.states import Stage, Verdict
from grask_core.text import one_line
from grask_core.types import Moment, Request, Seed


class NoSeed(NamedTuple):
    """`verdict` is declined when the model found nothing, and error when its seed broke a rule."""

    verdict: Verdict
    reason: str


def request(moment: Moment, excerpt: Excerpt) -> Request:
    flagged = group(
        "moment",
        inline("signal", moment.signal),
        inline("topic", moment.topic),
        inline("quote", moment.quote),
    )
    return Request(Stage.SEED, instructions("seed"), f"{excerpt_block(excerpt)}\n{flagged}")


def from_code(moment: Moment, excerpt: Excerpt) -> Seed:
    found = find_added_line(excerpt.hunks, moment.quote)
    line = found and found[0].line and found[0].line + found[1]
    place = f"{moment.file}:{line}" if line else str(moment.file)
    return Seed(
        moment.turn, moment.signal, moment.topic, moment.shows, (moment.quote,), (place,), ""
    )


def read_seed(
    reply: dict[str, Any], moment: Moment, typed: Sequence[str], excerpt: Excerpt
) -> tuple[Seed | NoSeed, list[str]]:
    """The seed, and a reason for each quote dropped. `typed` is all that the developer wrote."""
    if reply.get("decline"):
        return NoSeed(Verdict.DECLINED, field(reply["decline"]) or "no reason given"), []
    claimed = strings_in(reply.get("quotes"), quoted)[: limits.SEED_QUOTES]
    said = [quote for quote in claimed if any(is_quoted_from(quote, words) for words in typed)]
    quotes = [q for q in claimed if q in said or find_added_line(excerpt.hunks, q)]
    dropped = ["a quote is neither the developer's nor an added line"] * (
        len(claimed) - len(quotes)
    )
    hypothesis = field(reply.get("hypothesis"))
    if not (said if moment.signal.is_from_words else quotes):
        return NoSeed(Verdict.ERROR, "the seed quotes nothing that the developer typed"), dropped
    if language.word_count(hypothesis) < limits.HYPOTHESIS_WORDS:
        return NoSeed(Verdict.ERROR, "the hypothesis is too short to be a claim"), dropped
    files = {hunk.path for hunk in excerpt.hunks}
    refs = [
        one_line(ref) for ref in strings_in(reply.get("refs"), field) if ref.split(":")[0] in files
    ]
    seed = Seed(
        turn=moment.turn,
        signal=moment.signal,
        topic=one_line(field(reply.get("topic"), limits.TOPIC_CHARS)) or moment.topic,
        hypothesis=hypothesis,
        quotes=tuple(quotes),
        refs=tuple(refs[: limits.SEED_REFS]),
        decision=field(reply.get("decision")),
    )
    return seed, dropped
