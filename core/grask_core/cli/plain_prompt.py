"""Bare `grask`: the question as plain lines, with no colour or cursor movement to read past."""

from __future__ import annotations

import contextlib
import os
import sys
import termios
import tty

from grask_core import limits
from grask_core.delivery import layout
from grask_core.delivery.inbox import Inbox
from grask_core.delivery.result import LETTERS, beside_question
from grask_core.errors import AlreadyAnswered
from grask_core.types import Empty, Question, Result

_WRONG = "/wrong"
_UNWIRED = "Capture is not set up, so no questions will come. Run `grask install`."


def ask() -> int:
    with Inbox() as inbox:
        inbox.visit()
        found = inbox.current()
        if isinstance(found, Empty):
            _say(found.note)
            _point_to_install()
            return 0
        if _at_terminal():
            # An Enter left over from the shell would otherwise skip the question unread.
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
        _show(layout.question_rows(found, _columns()))
        try:
            result = _take_answer(inbox, found)
        except AlreadyAnswered:
            _say("This question has just been answered elsewhere. That answer stands.")
            return 0
        if result is None:
            _say("No answer was given. The question is still waiting.")
            return 0
        print()
        _show(layout.result_rows(beside_question(result), _columns()))
        if result.outcome != "premise_rejected":
            _take_vote(inbox, found)
        if notice := inbox.notice():
            _say(notice.note)
        _point_to_install()
    return 0


def _take_answer(inbox: Inbox, question: Question) -> Result | None:
    letters = LETTERS[: len(question.options)]
    keys = {key: index for index, letter in enumerate(letters) for key in (letter, str(index + 1))}
    print(f"\npick a-{letters[-1]} · Enter skips · {_WRONG} [reason] rejects the premise")
    while True:
        typed = _read_line("> ")
        if typed is None:
            # At a terminal that is still there, this was Ctrl-D. Anywhere else, nobody decided.
            return inbox.skip(question) if _at_terminal() else None
        word, _, rest = typed.replace("\t", " ").partition(" ")
        if not typed:
            return inbox.skip(question)
        if word.lower() == _WRONG:
            reason = rest.strip() or _read_line("What did it get wrong? (optional) ")
            return inbox.reject(question, reason)
        if typed.lower() in keys:
            return inbox.pick(question, keys[typed.lower()])
        if typed.lower() == "q":
            return None
        _say(f"Type a letter from a to {letters[-1]}, Enter to skip, {_WRONG}, or q to leave.")


def _take_vote(inbox: Inbox, question: Question) -> None:
    prompt = "\nworth asking? y / n · m mutes this topic · Enter leaves "
    try:
        key = (_read_key(prompt) if _at_terminal() else _read_line(prompt) or "").lower()
    except KeyboardInterrupt:
        key = ""
    print()
    if key in ("y", "n"):
        inbox.vote(question.id, key == "y")
        _say("Noted.")
    elif key == "m":
        inbox.mute(question.id)
        _say("Muted. `grask topics` can undo that.")


def _read_line(prompt: str) -> str | None:
    print(prompt, end="", flush=True)
    try:
        line = sys.stdin.readline() if sys.stdin else ""
    except OSError:
        line = ""
    if not (_at_terminal() and line.endswith("\n")):
        print()
    return line.strip() if line else None


def _read_key(prompt: str) -> str:
    terminal = sys.stdin.fileno()
    saved = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSADRAIN)
        print(prompt, end="", flush=True)
        return os.read(terminal, 1).decode(errors="replace")
    finally:
        with contextlib.suppress(termios.error):
            termios.tcsetattr(terminal, termios.TCSAFLUSH, saved)


def _point_to_install() -> None:
    from grask_core.setup.checks import capture_is_wired

    if not capture_is_wired():
        _say(_UNWIRED)


def _at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or limits.MEASURE_COLUMNS
    except (OSError, ValueError):
        return limits.MEASURE_COLUMNS


def _show(rows: list[layout.Row]) -> None:
    print("\n".join(layout.plain(rows)), flush=True)


def _say(message: str) -> None:
    print(message, flush=True)
