"""`grask-tui`: paint the question at once, then load Textual and hand the screen over to it."""

from __future__ import annotations

import gc
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grask_tui.terminal import Terminal

_FLAGS = {
    "--popup": "close once the result is dismissed, or on any key if nothing waits",
    "--demo": "open an example question; nothing is saved",
}
_NO_TERMINAL = 2
_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    flags = sys.argv[1:] if argv is None else argv
    # argparse is slow to import, and has nothing to say about a correct command line.
    if not set(flags) <= set(_FLAGS):
        _explain(flags)
    if not (os.isatty(0) and os.isatty(1)):
        return _refuse("needs a terminal. For a script, use `grask serve --json`.")
    if os.environ.get("TERM") == "dumb":
        return _refuse("needs a full-screen terminal. `grask` asks at a plain prompt.")
    try:
        return _run(popup="--popup" in flags, demo="--demo" in flags)
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(popup: bool, demo: bool) -> int:
    gc.disable()
    from grask_core.delivery.inbox import Inbox
    from grask_tui.encounter import Encounter
    from grask_tui.frame import Frame
    from grask_tui.guard import Guard
    from grask_tui.terminal import Terminal, as_ansi
    from grask_tui.view import View

    if demo:
        from grask_core.delivery.example import example_inbox

    # Textual takes even an empty NO_COLOR for a set one, and would size itself by these two.
    colour = not os.environ.get("NO_COLOR")
    for name in ("COLUMNS", "LINES", *(["NO_COLOR"] if colour else [])):
        os.environ.pop(name, None)
    terminal, guard = Terminal(), Guard()
    with example_inbox() if demo else Inbox() as inbox:
        encounter = Encounter(inbox, popup=popup, example=demo)
        encounter.open()
        view = View(encounter, colour)
        paint = as_ansi(Frame(view, *terminal.size()).lines(), colour)
        _end_on_signals(terminal)
        try:
            typed_ahead = terminal.take()
            terminal.write(paint)
            from grask_tui.app import InboxApp

            app = InboxApp(view, guard, terminal)
            if typed_ahead and terminal.has_input():
                # Typing that began before the paint and ran on past it is not an answer either.
                guard.raise_()
            app.run()
        finally:
            terminal.give_back()
    return app.return_code or 0


def _end_on_signals(terminal: Terminal) -> None:
    """An answer is stored on its key press, so there is nothing to finish."""
    import signal

    def end(number: int, _: object) -> None:
        terminal.give_back()
        os._exit(128 + number)

    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, end)


def _explain(flags: list[str]) -> None:
    """Print the help, the version or a usage error, and exit."""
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
    parser.add_argument("--version", action="version", version=f"grask-tui {__version__}")
    parser.parse_args(flags)


def _refuse(why: str) -> int:
    print(f"grask-tui {why}", file=sys.stderr)
    return _NO_TERMINAL
