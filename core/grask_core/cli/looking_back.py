"""`grask history` and `stats`. Rates describe the tool; the developer gets only counts."""

from __future__ import annotations

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from grask_core import limits
from grask_core.cli import listing
from grask_core.inbox import markdown, outcome_words, plain
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.past import Past
from grask_core.states import LineKind, Outcome, Signal, Verdict
from grask_core.storage import reports, schedule
from grask_core.storage.database import open_database
from grask_core.text import one_line
from grask_core.types import Line

_SIGNALS: dict[str, str] = {
    Signal.EXPLAINED_IT_BACK: "you explained something",
    Signal.ASKED_WHY: "you asked why",
    Signal.PUSHED_BACK: "you pushed back",
    Signal.NEW_PATTERN: "you shipped the code",
    Signal.EXPLAINED_AT_LENGTH: "Claude explained something",
}


def history(parser: ArgumentParser, argv: list[str]) -> int:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="to keep or share")
    form.add_argument("--json", action="store_true", help="for programs")
    listing.add_project_option(parser)
    args = parser.parse_args(argv)
    if args.json:
        entries = map(_json_entry, listing.select(Inbox.past, args.project))
        print(json.dumps({"history": list(entries)}))
        return 0
    where = f" from {one_line(args.project)}" if args.project else ""
    entry = _markdown_entry if args.markdown else _plain_entry
    for past in listing.select(
        Inbox.past, args.project, f"No question{where} has been answered yet."
    ):
        print(entry(past), end="\n\n")
    return 0


def stats(parser: ArgumentParser, argv: list[str]) -> int:
    from grask_core.inbox import follow_ups

    parser.add_argument("--json", action="store_true", help="the same figures, for programs")
    as_json = parser.parse_args(argv).json
    with open_database() as db:
        coming = follow_ups.scheduled(db, schedule.of_topics(db))
        figures = reports.stats(db, scheduled_topics=len(list(coming)))
    print(json.dumps(figures) if as_json else "\n".join(_stats_lines(figures)))
    return 0


def _json_entry(past: Past) -> dict[str, Any]:
    question, picked = past.question, past.result.picked
    return {
        **listing.finding(past),
        "context": question.origin,
        "topic": question.topic,
        "options": question.options,
        "picked": None if picked is None else question.options[picked],
        "outcome": past.result.outcome,
        "disputed": past.disputed,
        "objection": past.objection or None,
        "worth": past.worth,
        "created_at": question.created_at,
        "answered_at": None if past.result.outcome is Outcome.EXPIRED else past.answered_at,
    }


def _plain_entry(past: Past) -> str:
    stem = plain.stem_text(past.question, limits.MEASURE_COLUMNS)
    result = plain.result_text(_without_topic(past), limits.MEASURE_COLUMNS)
    lines = f"{stem}\n\n{result}\n\n{past.footer}".split("\n")
    return "\n".join([past.question.context, "", *(line and f"  {line}" for line in lines)])


def _markdown_entry(past: Past) -> str:
    question = past.question
    paragraphs = (
        f"## {markdown.literal(question.context)}",
        markdown.code_block(question.code) if question.code else "",
        markdown.literal(question.stem),
        markdown.as_markdown(_without_topic(past)),
        markdown.literal(past.footer),
    )
    return "\n\n".join(filter(None, paragraphs))


def _without_topic(past: Past) -> list[Line]:
    """The heading has it."""
    return [line for line in past.result.lines if line.kind != LineKind.TOPIC]


def _stats_lines(figures: dict[str, Any]) -> Iterator[str]:
    def row(label: str, value: object) -> str:
        return f"  {label:<40} {value}"

    def rate(count: int, total: int) -> str:
        return f"{count / total:.0%} ({count} of {total})" if total else "- (0 of 0)"

    def yes_rate(votes: dict[str, int]) -> str:
        return rate(votes["yes"], votes["yes"] + votes["no"])

    def share(outcome: str) -> str:
        return rate(figures["outcomes"][outcome], figures["answered"])

    yield "Questions"
    yield row("written", figures["questions"])
    yield row("voted worth asking", yes_rate(figures["votes"]))
    for signal, votes in figures["votes_by_signal"].items():
        yield row(f"  after {_SIGNALS[signal]}", yes_rate(votes))
    yield row("premise rejected", share(Outcome.PREMISE_REJECTED))
    yield row("right answer disputed", share(schedule.DISPUTED))
    yield row("skipped", share(Outcome.SKIPPED))
    yield row("thrown away by the check", figures["discards"])
    yield "\nSessions"
    for verdict, count in figures["sessions"].items():
        failed = ", or waiting to be finished" if verdict == Verdict.ERROR else ""
        yield row(outcome_words.describe(verdict) + failed, count)
    yield "\nSpend"
    yield row("in all", f"${figures['spend_usd']:.2f}")
    yield row("on discarded work", f"${figures['discarded_usd']:.2f}")
    yield row("today", f"${figures['spent_today_usd']:.2f}")
    yield "\nTopics"
    yield row("known", figures["topics"]["known"])
    yield row("missed", figures["topics"]["missed"])
    yield row("missed, then answered correctly", figures["topics"]["missed_then_correct"])
    yield row("with a follow-up to come", figures["topics"]["scheduled"])
    yield row("muted", figures["topics"]["muted"])
