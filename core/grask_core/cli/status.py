"""`grask status`, for status bars that run it every few seconds."""

from __future__ import annotations

from argparse import ArgumentParser

from grask_core.cli.audience import open_inbox


def status(parser: ArgumentParser, argv: list[str]) -> int:
    parser.parse_args(argv)
    with open_inbox() as inbox:
        if inbox.wants_attention():
            print("grask ?")
    return 0
