"""`grask serve` and `grask record`: one line of JSON each."""

from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace
from typing import Any, Callable

from grask_core import limits
from grask_core.cli.audience import open_inbox, require_shown
from grask_core.cli.feedback import reason_on_stdin
from grask_core.errors import GraskError, StorageError
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.markdown import as_markdown, code_block
from grask_core.inbox.result import LETTERS
from grask_core.setup.checks import hook_warnings
from grask_core.states import EmptyReason, LineKind
from grask_core.storage import damage, questions
from grask_core.types import Empty, Line, ShownQuestion


def serve(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--json", action="store_true", required=True, help="the only format")
    parser.add_argument(
        "--session",
        nargs="?",
        const="",
        metavar="ID",
        help="prefer the question from this session, or from the last `capture --now`",
    )
    session_id = parser.parse_args(argv).session

    def work(inbox: Inbox) -> dict[str, Any]:
        inbox.record_activity()
        db, own, preferred = inbox.database(), [], []
        # Claude Code's sandbox can read the file, and the user would then answer for nothing.
        if not os.access(db.path, os.W_OK):
            raise StorageError(damage.read_only(db.path))
        if session_id is not None:
            last = questions.from_last_now(db)
            own = questions.from_session(db, session_id) if session_id else last
            preferred = [*own, *last]
        found = inbox.current(limits.PICKER_OPTIONS, preferred)
        if isinstance(found, Empty):
            # These two messages offer the catch-up themselves.
            is_offered = found.reason in (EmptyReason.NEVER, EmptyReason.RETURNED)
            message = " ".join([found.message, *hook_warnings(offers_catch_up=not is_offered)])
            return served(found._replace(message=message))
        source = {} if session_id is None else {"from_session": found.id in own}
        return {**served(found), **source, **_notice(inbox)}

    return print_json(work)


def record(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("id", type=int, help="the probe_id that serve printed")
    action = parser.add_mutually_exclusive_group(required=True)
    letters = list(LETTERS[: limits.PICKER_OPTIONS])
    action.add_argument("--pick", type=str.lower, choices=letters, help="the option chosen")
    action.add_argument("--skip", action="store_true", help="show the answer with no verdict")
    action.add_argument("--wrong", action="store_true", help="reject the question's premise")
    reason = parser.add_mutually_exclusive_group()
    reason.add_argument("--objection", metavar="TEXT", help="why the premise is wrong")
    reason.add_argument("--objection-stdin", action="store_true", help="read that from stdin")
    args = parser.parse_args(argv)
    if (args.objection is not None or args.objection_stdin) and not args.wrong:
        parser.error("an objection goes with --wrong")
    return print_json(lambda inbox: _recorded(inbox, args))


def served(found: ShownQuestion | Empty) -> dict[str, Any]:
    if isinstance(found, Empty):
        return {"pending": None, "reason": found.reason, "note": found.message}
    code = found.code
    return {
        "pending": True,
        "probe_id": found.id,
        "question": f"{code_block(code)}\n\n{found.stem}" if code else found.stem,
        "options": found.options,
        "created_at": found.created_at,
        "context": found.heading,
        **({"code": code._asdict()} if code else {}),
    }


def _recorded(inbox: Inbox, args: Namespace) -> dict[str, Any]:
    require_shown(inbox, args.id)
    question = inbox.question(args.id)
    if args.pick:
        result = inbox.pick(question, LETTERS.index(args.pick))
    elif args.skip:
        result = inbox.skip(question)
    else:
        objection = reason_on_stdin() if args.objection_stdin else args.objection
        result = inbox.reject(question, objection)
    try:
        waiting = inbox.current(limits.PICKER_OPTIONS)
        following = {"next": served(waiting), **_notice(inbox)}
    except GraskError as error:
        # The answer is stored, so this failure must not hide its result.
        following = {"next": served(Empty(EmptyReason.UNAVAILABLE, str(error)))}
    # The picker had no heading to show the topic in.
    has_topic = question.topic and result.right_index is not None
    topic = [Line(LineKind.TOPIC, f"Topic: {question.topic}")] if has_topic else []
    return {"outcome": result.outcome, "display": as_markdown([*result.lines, *topic]), **following}


def _notice(inbox: Inbox) -> dict[str, str]:
    stopped = inbox.notice()
    notices = [*([stopped.message] if stopped else []), *hook_warnings()]
    return {"notice": " ".join(notices)} if notices else {}


def print_json(work: Callable[[Inbox], dict[str, Any]]) -> int:
    """Print what `work` returns, or its failure, as one line. Returns the exit code."""
    try:
        with open_inbox() as inbox:
            reply, code = work(inbox), 0
    except (GraskError, OSError) as error:
        from grask_core.setup import sandbox

        reply, code = {"error": sandbox.explain(error, []) or str(error)}, 1
    except Exception as error:
        # The caller is a program that reads only stdout, so even a bug must reach it as JSON.
        from grask_core import log

        log.crash("a command that prints JSON", error)
        cause = f"An unexpected {type(error).__name__} stopped grask. `grask doctor` may say why."
        reply, code = {"error": cause}, 1
    print(json.dumps(reply))
    return code
