"""`grask vote`, `history` and `stats`. Rates describe the tool; the developer gets only counts."""

from __future__ import annotations

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from grask_core import limits
from grask_core.delivery import layout
from grask_core.delivery.inbox import Inbox
from grask_core.delivery.markdown import as_markdown
from grask_core.delivery.past import past_questions
from grask_core.storage import reports, topics
from grask_core.storage.database import Database, open_database
from grask_core.text import one_line
from grask_core.types import Result


def vote(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("id", type=int, metavar="ID", help="the question, as `grask history` shows")
    parser.add_argument(
        "worth",
        type=str.lower,
        choices=("y", "n", "yes", "no"),
        metavar="y|n",
        help="was it worth asking?",
    )
    args = parser.parse_args(argv)
    with Inbox() as inbox:
        inbox.vote(args.id, args.worth in ("y", "yes"))
    print("Noted.")
    return 0


def history(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--markdown", action="store_true", help="for your own notes")
    markdown = parser.parse_args(argv).markdown
    shown = False
    with open_database() as db:
        for heading, stem, result, footer in _answered(db):
            shown = True
            if markdown:
                print(f"## {heading}\n\n{stem}\n\n{as_markdown(result)}\n\n{footer}\n")
                continue
            columns = limits.MEASURE_COLUMNS
            rows = [*layout.wrap(stem, columns), layout.BLANK]
            rows += layout.result_rows(result.lines, columns)
            body = "\n".join(f"  {line}".rstrip() for line in layout.plain(rows))
            print(f"{heading}\n\n{body}\n\n  {footer}\n")
    if not shown:
        print("No question has been answered yet.")
    return 0


def stats(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--json", action="store_true", help="the same figures, for programs")
    as_json = parser.parse_args(argv).json
    with open_database() as db:
        topics.adopt(db)
        figures = reports.stats(db)
    print(json.dumps(figures) if as_json else "\n".join(_stats_lines(figures)))
    return 0


def _answered(db: Database) -> Iterator[tuple[str, str, Result, str]]:
    for past in past_questions(db):
        lines = tuple(line for line in past.result.lines if line.kind != "topic")
        yield (
            past.question.context,
            past.question.stem,
            past.result._replace(lines=lines),
            past.footer,
        )


def _stats_lines(figures: dict[str, Any]) -> Iterator[str]:
    def row(label: str, value: object) -> str:
        return f"  {label:<34} {value}"

    def rate(count: int, total: int) -> str:
        return f"{count / total:.0%} ({count} of {total})" if total else "- (0 of 0)"

    def yes_rate(votes: dict[str, int]) -> str:
        return rate(votes["yes"], votes["yes"] + votes["no"])

    yield "Questions"
    yield row("written", figures["questions"])
    yield row("voted worth asking", yes_rate(figures["votes"]))
    for signal, votes in figures["votes_by_signal"].items():
        yield row(f"  {signal}", yes_rate(votes))
    yield row(
        "premise rejected", rate(figures["outcomes"]["premise_rejected"], figures["answered"])
    )
    yield row("key disputed", rate(figures["outcomes"]["disputed"], figures["answered"]))
    yield row("skipped", rate(figures["outcomes"]["skipped"], figures["answered"]))
    yield row("discarded by the verifier", figures["discards"])
    yield "\nSessions"
    yield from (row(one_line(verdict), count) for verdict, count in figures["sessions"].items())
    yield "\nSpend"
    yield row("in all", f"${figures['spend_usd']:.2f}")
    yield row("on discarded work", f"${figures['discarded_usd']:.2f}")
    yield row("today", f"${figures['spent_today_usd']:.2f}")
    yield "\nTopics"
    yield row("known", figures["topics"]["known"])
    yield row("missed", figures["topics"]["missed"])
    yield row("missed, then answered correctly", figures["topics"]["missed_then_correct"])
    yield row("with a next visit", figures["topics"]["scheduled"])
    yield row("muted", figures["topics"]["muted"])
