"""`grask history` and `grask todo`: past questions as text, Markdown or JSON."""

from __future__ import annotations

import json
import os
import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from typing import Any, Callable

from grask_core.cli import audience
from grask_core.folders import lineage, real_path, working_folder
from grask_core.inbox import layout, markdown, past
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.past import Past
from grask_core.states import Outcome
from grask_core.text import folder_name, one_line

_NO_TODOS = "Nothing is on the to-do list. Press `t` on a result, or run `grask todo add ID`."
_INDENT = "  "


def history(parser: ArgumentParser, argv: list[str]) -> int:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="to keep or share")
    form.add_argument("--json", action="store_true", help="for programs")
    parser.add_argument("--project", type=_folder, metavar="PATH", help="only from this project")
    args = parser.parse_args(argv)
    if args.json:
        print(
            json.dumps({"history": list(map(_history_json, _select(past.history, args.project)))})
        )
        return 0
    where = f" from {one_line(args.project)}" if args.project else ""
    for item in _select(past.history, args.project, f"No question{where} has been answered yet."):
        print(_history_markdown(item) if args.markdown else _history_text(item), end="\n\n")
    return 0


def todo(parser: ArgumentParser, argv: list[str]) -> int:
    add = parser.add_argument
    add("action", nargs="?", choices=("add", "done"), help="keep a question, or drop it")
    add("id", nargs="?", type=int, metavar="ID", help="the question, as `grask history` shows")
    add("--json", action="store_true", help="the list, for programs")
    add("--project", type=_folder, metavar="PATH", help="only from this project")
    args = parser.parse_args(argv)
    if args.action:
        if args.id is None or args.json or args.project:
            parser.error(f"{args.action} takes a question's ID, and nothing else")
        with Inbox() as inbox:
            (inbox.keep if args.action == "add" else inbox.drop)(args.id)
        print(f"Question {args.id} is {'on' if args.action == 'add' else 'off'} the to-do list.")
    elif args.json:
        print(json.dumps({"todo": list(map(_todo_json, _select(past.todo, args.project)))}))
    else:
        for item in _select(past.todo, args.project, _NO_TODOS):
            print(_todo_text(item), end="\n\n")
    return 0


def _folder(given: str) -> str:
    if not given:
        raise ArgumentTypeError("the path is empty")
    return os.path.expanduser(given)


def _select(
    source: Callable[[Inbox], Iterable[Past]], project: str | None, if_none: str | None = None
) -> Iterator[Past]:
    """Those that may be printed here. With `project`, those of its repository or from inside it.

    At the end it says that some were left out, or prints `if_none`. A caller that prints JSON gives
    no `if_none`, and nothing is then printed on stdout.
    """
    any_hidden = any_shown = False
    with audience.open_inbox(project) as inbox, inbox.database():
        for item in source(inbox):
            if project and not _is_from(inbox, item.project):
                continue
            if inbox.why_hidden(item.session_id):
                any_hidden = True
            else:
                any_shown = True
                yield item
    if any_hidden:
        print(audience.LEFT_OUT, file=sys.stdout if if_none else sys.stderr)
    elif if_none and not any_shown:
        print(if_none)


def _is_from(inbox: Inbox, project: str) -> bool:
    is_inside = bool(project) and inbox.folder in lineage(real_path(project))
    return is_inside or (os.path.isdir(inbox.folder) and inbox.is_here(project))


def _todo_json(item: Past) -> dict[str, Any]:
    """`path` is relative to `checkout`, which is `project` unless that has a worktree."""
    question, place = item.question, item.place
    return {
        "id": question.id,
        "project": item.project or None,
        "checkout": item.checkout or None,
        "path": place and os.path.relpath(place.path, item.checkout or os.sep),
        "line": place and place.line,
        "only_on_branch": place and place.branch,
        "code": question.code and question.code.lines,
        "question": question.stem,
        "answer": item.answer,
        "explanation": item.explanation,
    }


def _history_json(item: Past) -> dict[str, Any]:
    question, picked = item.question, item.result.picked
    return {
        **_todo_json(item),
        "context": question.heading,
        "topic": question.topic,
        "options": question.options,
        "picked": None if picked is None else question.options[picked],
        "outcome": item.result.outcome,
        "disputed": item.disputed,
        "objection": item.objection or None,
        "worth": item.worth,
        "created_at": question.created_at,
        "answered_at": None if item.result.outcome is Outcome.EXPIRED else item.answered_at,
    }


def _todo_text(item: Past) -> str:
    """A file below the working folder is named from there, as a compiler would name it."""
    question = item.question
    heading = (f"Question {question.id}", folder_name(item.project), question.topic)
    place = str(item.place or "").removeprefix(working_folder() + os.sep)
    text = _wrapped([question.stem, f"The answer: {item.answer}", item.explanation or ""])
    return _entry(" · ".join(filter(None, heading)), place, text)


def _history_text(item: Past) -> str:
    """No line of code is folded, so that each can be searched for and copied whole."""
    question = item.question
    code = "\n".join(layout.code_rows(question.code, sys.maxsize)) if question.code else ""
    text = _wrapped([question.stem, *(line.text for line in item.result.lines)])
    return _entry(question.context, code, text, item.footer)


def _wrapped(texts: list[str]) -> str:
    return layout.paragraphs(texts, max(shutil.get_terminal_size().columns, 20) - len(_INDENT))


def _entry(heading: str, *parts: str) -> str:
    rows = "\n\n".join(filter(None, parts)).split("\n")
    return "\n".join([heading, "", *[row and _INDENT + row for row in rows]])


def _history_markdown(item: Past) -> str:
    question = item.question
    paragraphs = (
        f"## {markdown.literal(question.context)}",
        markdown.code_block(question.code) if question.code else "",
        markdown.literal(question.stem),
        markdown.as_markdown(item.result.lines),
        markdown.literal(item.footer),
    )
    return "\n\n".join(filter(None, paragraphs))
