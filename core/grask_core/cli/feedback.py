"""`grask vote` and `grask dispute`: what the developer thought of a question."""

from __future__ import annotations

import sys
import textwrap
from argparse import ArgumentParser

from grask_core.inbox.inbox import Inbox

DISPUTED = "Right answer disputed. Yours counts as neither pass nor miss, and brings no follow-up."
_ID = "the question, as `grask history` shows"


def vote(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("id", type=int, metavar="ID", help=_ID)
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
    print("Vote saved.")
    return 0


def dispute(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("id", type=int, metavar="ID", help=_ID)
    parser.add_argument("reason", nargs="*", metavar="REASON", help="why the right answer is wrong")
    parser.add_argument("--reason-stdin", action="store_true", help="read that from stdin")
    args = parser.parse_args(argv)
    if args.reason and args.reason_stdin:
        parser.error("give the reason as words or with --reason-stdin, not both")
    with Inbox() as inbox:
        inbox.dispute(args.id, reason_on_stdin() if args.reason_stdin else " ".join(args.reason))
    print(DISPUTED)
    return 0


def reason_on_stdin() -> str:
    """/grask indents each line, so that none can end the shell's here-document."""
    return textwrap.dedent(sys.stdin.read())
