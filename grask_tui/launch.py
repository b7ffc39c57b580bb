"""`grask-tui`: paint the question at once, then load Textual and hand the screen over to it."""

from __future__ import annotations

import gc
import os
import sys

from grask_core.errors import GraskError

_FLAGS = {
    "--popup": "close once the result is dismissed, or on any key if nothing waits",
    "--demo": "open an example question; nothing is saved",
}
_NO_TERMINAL = 2
_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    flags = sys.argv[1:] if argv is None else argv
    # argparse is slow to import, so the usual command lines do without it.
    question_id = None if set(flags) <= set(_FLAGS) else _parse(flags)
    if not (os.isatty(0) and os.isatty(1)):
        return _refuse("needs a terminal. For a script, use `grask serve --json`.")
    if os.environ.get("TERM") == "dumb":
        return _refuse("needs a full-screen terminal. `grask` asks at a plain prompt.")
    try:
        return _run("--popup" in flags, "--demo" in flags, question_id)
    except GraskError as error:
        print(f"grask-tui: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(popup: bool, demo: bool, question_id: int | None) -> int:
    gc.disable()
    from grask_core.inbox.encounter import Encounter
    from grask_core.inbox.inbox import Inbox
    from grask_tui.paint import first_paint
    from grask_tui.terminal import Terminal

    if demo:
        from grask_core.inbox.example import example_inbox

    colour = not os.environ.get("NO_COLOR")
    _prepare_for_textual(colour)
    with example_inbox() if demo else Inbox() as inbox:
        encounter = Encounter(inbox, popup=popup, example=demo)
        encounter.open(question_id)
        columns, rows = os.get_terminal_size()
        terminal = Terminal()
        try:
            typed_ahead = terminal.take(first_paint(encounter, columns or 80, rows or 24, colour))
            from threading import Thread

            from grask_tui.app import InboxApp

            app = InboxApp(encounter, before_start=terminal.hand_over)
            if typed_ahead and terminal.has_input():
                # Typing that began before the paint and ran on past it is not an answer either.
                app.guard.ignore_keys()
            terminal.before_end = app.finish
            Thread(target=terminal.end_when_closed, daemon=True).start()
            app.run()
        finally:
            if terminal.is_ours:
                terminal.give_back()
    return app.return_code or 0


def _prepare_for_textual(colour: bool) -> None:
    # Textual takes even an empty NO_COLOR for a set one, and would size itself by the other two.
    for name in ("COLUMNS", "LINES", *(["NO_COLOR"] if colour else [])):
        os.environ.pop(name, None)
    # These two modes report Shift as a key of its own, and would outlive a killed inbox.
    os.environ.update(TEXTUAL_DISABLE_KITTY_KEY="1", TEXTUAL_SMOOTH_SCROLL="0")
    # Textual draws on standard error, and reads UTF-8 whatever the locale.
    os.dup2(1, 2)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]


def _parse(flags: list[str]) -> int | None:
    """The id after `--question`. For the help, the version or a usage error, this exits."""
    import argparse

    from grask_core.version import __version__

    parser = argparse.ArgumentParser(
        prog="grask-tui",
        description="The inbox: at most one question about the code you just shipped.\n"
        "Press ? inside it for the keys. `grask tmux` prints bindings for a popup and a side pane.",
        epilog="example:\n  grask-tui --demo",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    for flag, meaning in _FLAGS.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    parser.add_argument("--question", type=int, metavar="ID", help="open on this question")
    parser.add_argument("--version", action="version", version=f"grask-tui {__version__}")
    question_id: int | None = parser.parse_args(flags).question
    return question_id


def _refuse(why: str) -> int:
    print(f"grask-tui {why}", file=sys.stderr)
    return _NO_TERMINAL
