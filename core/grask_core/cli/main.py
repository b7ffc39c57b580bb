"""The `grask` command."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from grask_core.cli.commands import COMMANDS, GROUPS, help_for
from grask_core.errors import GraskError
from grask_core.text import printable

_INTERRUPTED = 130
_PIPE_CLOSED = 141
_WAYS_TO_ANSWER = """One question about the code that you shipped. `grask ask` writes one now.

to answer it:
  grask-tui  in the inbox
  grask      at a plain prompt
  /grask     in Claude Code, where `/grask now` reads the session first"""


def main(argv: list[str] | None = None) -> int:
    _prepare_streams()
    argv = sys.argv[1:] if argv is None else argv
    try:
        code = _dispatch(argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (GraskError, OSError) as error:
        # In a pipe, what was printed before the failure would otherwise arrive after it.
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        print(f"grask: {printable(_described(error, argv))}", file=sys.stderr)
        return 1
    return code


def _described(error: GraskError | OSError, argv: list[str]) -> str:
    from grask_core.setup import sandbox

    if explained := sandbox.explain(error, argv):
        return explained
    if isinstance(error, GraskError):
        return str(error)
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}"


def _dispatch(argv: list[str]) -> int:
    if not argv:
        from grask_core.cli.plain_prompt import ask

        return ask()
    from argparse import ArgumentParser

    name, *arguments = [*argv[1:], "--help"] if argv[0] == "help" else argv
    if name not in COMMANDS:
        _explain(name)
    module, summary, example = COMMANDS[name]
    command = getattr(import_module(f"grask_core.cli.{module}"), name)
    parser = ArgumentParser(f"grask {name}", **help_for(name, summary, example))
    code: int = command(parser, arguments)
    return code


def _explain(word: str) -> NoReturn:
    """Print the help or the version, or else say that `word` is no command."""
    from argparse import ArgumentParser, RawDescriptionHelpFormatter

    from grask_core.version import __version__

    lines = [_WAYS_TO_ANSWER]
    for heading, group in GROUPS.items():
        lines += ["", f"{heading}:", *(f"  {name:<10} {row[1]}" for name, row in group.items())]
    parser = ArgumentParser(
        prog="grask",
        usage="grask [COMMAND ...]",
        description="\n".join(lines),
        epilog="`grask COMMAND --help` explains one command.",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"grask {__version__}")
    parser.parse_known_args([word])
    parser.error(f"unknown command {word!r}; `grask --help` lists them")


def _prepare_streams() -> None:
    """Neither a closed stream nor text that it cannot encode may raise."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # ASCII here means that no locale was set, not that the terminal is ASCII-only.
            unset = stream.encoding.lower() in ("ascii", "us-ascii", "ansi_x3.4-1968")
            stream.reconfigure(encoding="utf-8" if unset else None, errors="replace")
