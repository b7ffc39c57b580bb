"""`grask todo`: the findings that the user has kept, each with its place today."""

from __future__ import annotations

import json
import textwrap
from argparse import ArgumentParser

from grask_core import limits
from grask_core.cli import listing
from grask_core.errors import GraskError
from grask_core.inbox import plain
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.past import Past
from grask_core.states import LineKind
from grask_core.text import folder_name

_KEPT_LINES = (LineKind.ANSWER, LineKind.EXPLANATION)
_EMPTY = "Nothing is on the to-do list. Press `t` on a result, or run `grask todo add ID`."


def todo(parser: ArgumentParser, argv: list[str]) -> int:
    add = parser.add_argument
    add("action", nargs="?", choices=("add", "done"), help="keep a question, or drop it")
    add("id", nargs="?", type=int, metavar="ID", help="the question, as `grask history` shows")
    add("--json", action="store_true", help="the list, for programs")
    listing.add_project_option(parser)
    args = parser.parse_args(argv)
    if args.action:
        if args.id is None or args.json or args.project:
            parser.error(f"{args.action} takes a question's ID, and nothing else")
        with Inbox() as inbox:
            print(_add(inbox, args.id) if args.action == "add" else _done(inbox, args.id))
    elif args.json:
        items = listing.select(Inbox.todo, args.project)
        print(json.dumps({"todo": [listing.finding(past) for past in items]}))
    else:
        for past in listing.select(Inbox.todo, args.project, _EMPTY):
            print(_entry(past), end="\n\n")
    return 0


def _add(inbox: Inbox, question_id: int) -> str:
    inbox.set_todo(question_id, True)
    place = inbox.place(question_id)
    if place and place.is_gone:
        return f"Question {question_id}'s lines have changed. It is listed only if they come back."
    return f"Question {question_id} is on the to-do list."


def _done(inbox: Inbox, question_id: int) -> str:
    if not inbox.is_todo(question_id):
        raise GraskError(f"Question {question_id} is not on the list that `grask todo` shows.")
    inbox.set_todo(question_id, False)
    return f"Question {question_id} is off the to-do list."


def _entry(past: Past) -> str:
    question, columns = past.question, limits.MEASURE_COLUMNS
    heading = (f"Question {question.id}", folder_name(past.project), question.topic)
    said = [each for each in past.result.lines if each.kind in _KEPT_LINES]
    stem = plain.stem_text(question._replace(code=None), columns)
    paragraphs = (str(past.place or ""), stem, plain.result_text(said, columns))
    body = textwrap.indent("\n\n".join(filter(None, paragraphs)), "  ")
    return f"{' · '.join(filter(None, heading))}\n{body}"
