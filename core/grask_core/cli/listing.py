"""What `grask history` and `grask todo` share: which questions they list, and their JSON."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from typing import Any, Callable

from grask_core.cli import audience
from grask_core.folders import lineage, real_path
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.past import Past
from grask_core.states import LineKind


def add_project_option(parser: ArgumentParser) -> None:
    def folder(given: str) -> str:
        if not given:
            raise ArgumentTypeError("the path is empty")
        return os.path.expanduser(given)

    parser.add_argument("--project", type=folder, metavar="PATH", help="only from this project")


def select(
    source: Callable[[Inbox], Iterable[Past]], project: str | None, if_none: str | None = None
) -> Iterator[Past]:
    """Those that may be printed here. With `project`, those of its repository or from inside it.

    At the end it says that some were left out, or prints `if_none`. A caller that prints JSON gives
    no `if_none`, and stdout is then left to it.
    """
    any_hidden = any_shown = False
    with audience.open_inbox(project) as inbox, inbox.database():
        for past in source(inbox):
            if project and not _is_from(inbox, past.project):
                continue
            if inbox.why_hidden(past.session_id):
                any_hidden = True
            else:
                any_shown = True
                yield past
    if any_hidden:
        print(audience.LEFT_OUT, file=sys.stdout if if_none else sys.stderr)
    elif if_none and not any_shown:
        print(if_none)


def finding(past: Past) -> dict[str, Any]:
    """`path` is relative to `checkout`, which is `project` unless that has a worktree."""
    question, place, right = past.question, past.place, past.result.right_index
    return {
        "id": question.id,
        "project": past.project or None,
        "checkout": past.checkout or None,
        "path": place and os.path.relpath(place.path, past.checkout or os.sep),
        "line": place and place.line,
        "only_on_branch": place and place.branch,
        "code": question.code and question.code.lines,
        "question": question.stem,
        "answer": None if right is None else question.options[right],
        "explanation": dict(past.result.lines).get(LineKind.EXPLANATION),
    }


def _is_from(inbox: Inbox, project: str) -> bool:
    is_inside = bool(project) and inbox.folder in lineage(real_path(project))
    return is_inside or (os.path.isdir(inbox.folder) and inbox.is_here(project))
