"""`grask ask`: one question about a change, with no session behind it.

Its first line should come at once, so the rest of grask is imported after that is printed.
"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser


def ask(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument(
        "target",
        nargs="?",
        metavar="TARGET",
        help="a path, a commit or a range; by default this branch and its uncommitted files",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the code, and send nothing")
    parser.add_argument("--json", action="store_true", help="print the question as `serve` does")
    args = parser.parse_args(argv)
    print("Reading the change...", file=sys.stderr if args.json else sys.stdout, flush=True)
    from grask_core.cli import ask_run

    if args.dry_run:
        return ask_run.preview(os.getcwd(), args.target, args.json)
    return (ask_run.as_json if args.json else ask_run.and_show)(os.getcwd(), args.target)
