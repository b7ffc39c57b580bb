"""`grask stats`. Rates describe the tool; the developer gets only counts."""

from __future__ import annotations

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from grask_core.inbox import follow_ups, outcome_words
from grask_core.states import Outcome, Signal, Verdict
from grask_core.storage import reports, schedule
from grask_core.storage.database import open_database

_SIGNALS: dict[str, str] = {
    Signal.EXPLAINED_IT_BACK: "you explained something",
    Signal.ASKED_WHY: "you asked why",
    Signal.PUSHED_BACK: "you pushed back",
    Signal.NEW_PATTERN: "reading your code",
    Signal.EXPLAINED_AT_LENGTH: "Claude explained something",
}


def stats(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--json", action="store_true", help="the same figures, for programs")
    as_json = parser.parse_args(argv).json
    with open_database() as db:
        coming = follow_ups.scheduled(db, schedule.of_topics(db))
        figures = reports.stats(db, scheduled_topics=len(list(coming)))
    print(json.dumps(figures) if as_json else "\n".join(_stats_lines(figures)))
    return 0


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
    yield "\nSessions, and runs of `grask ask`"
    for verdict, count in figures["sessions"].items():
        failed = ", or waiting to be finished" if verdict == Verdict.ERROR else ""
        yield row(outcome_words.describe(verdict) + failed, count)
    yield "\nSpend"
    yield row("in all", f"${figures['spend_usd']:.2f}")
    yield row("on discarded work", f"${figures['discarded_usd']:.2f}")
    yield row("today", f"${figures['spent_today_usd']:.2f}")
    yield "\nTopics"
    yield row("noticed", figures["topics"]["known"])
    yield row("missed", figures["topics"]["missed"])
    yield row("missed, then answered correctly", figures["topics"]["missed_then_correct"])
    yield row("with a follow-up to come", figures["topics"]["scheduled"])
    yield row("muted", figures["topics"]["muted"])
