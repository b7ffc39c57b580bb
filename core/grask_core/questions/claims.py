"""Stage 2 (`seed`): the one claim that a question will test, or a decline.

A candidate in the code needs no call here, since triage has already made its claim.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grask_core import limits
from grask_core.questions import language
from grask_core.questions.evidence import Excerpt, find_added_line
from grask_core.questions.prompting import (
    excerpt_block,
    field,
    inline,
    instructions,
    is_quoted_from,
    quoted,
    strings_in,
)
from grask_core.states import Stage, Verdict
from grask_core.text import one_line
from grask_core.types import Candidate, Claim, Request


class NoClaim(NamedTuple):
    """`verdict` is declined when the model found nothing, and error when its claim broke a rule."""

    verdict: Verdict
    reason: str


def request(candidate: Candidate, excerpt: Excerpt) -> Request:
    flagged = {"signal": candidate.signal, "topic": candidate.topic, "quote": candidate.quote}
    parts = [excerpt_block(excerpt), *(inline(tag, text) for tag, text in flagged.items())]
    return Request(Stage.SEED, instructions("seed"), "\n".join(parts))


def from_code(candidate: Candidate, excerpt: Excerpt) -> Claim:
    found = find_added_line(excerpt.hunks, candidate.quote)
    line = found and found[0].line and found[0].line + found[1]
    place = f"{candidate.file}:{line}" if line else str(candidate.file)
    return Claim(
        candidate.turn,
        candidate.signal,
        candidate.topic,
        candidate.shows,
        (candidate.quote,),
        (place,),
        "",
    )


def read_claim(
    reply: dict[str, Any], candidate: Candidate, typed: Sequence[str], excerpt: Excerpt
) -> Claim | NoClaim:
    """`typed` is all that the developer wrote. A quote from nowhere is dropped."""
    if reply.get("decline"):
        return NoClaim(Verdict.DECLINED, field(reply["decline"]) or "no reason given")
    claimed = strings_in(reply.get("quotes"), quoted)[: limits.CLAIM_QUOTES]
    said = [quote for quote in claimed if any(is_quoted_from(quote, words) for words in typed)]
    quotes = [q for q in claimed if q in said or find_added_line(excerpt.hunks, q)]
    hypothesis = field(reply.get("hypothesis"))
    if not (said if candidate.signal.is_from_words else quotes):
        return NoClaim(Verdict.ERROR, "the claim quotes nothing that the developer typed")
    if language.word_count(hypothesis) < limits.HYPOTHESIS_WORDS:
        return NoClaim(Verdict.ERROR, "the hypothesis is too short to be a claim")
    files = {hunk.path for hunk in excerpt.hunks}
    refs = [
        one_line(ref) for ref in strings_in(reply.get("refs"), quoted) if ref.split(":")[0] in files
    ]
    return Claim(
        turn=candidate.turn,
        signal=candidate.signal,
        topic=one_line(field(reply.get("topic"), limits.TOPIC_CHARS)) or candidate.topic,
        hypothesis=hypothesis,
        quotes=tuple(quotes),
        refs=tuple(refs[: limits.CLAIM_REFS]),
        decision=field(reply.get("decision")),
    )
