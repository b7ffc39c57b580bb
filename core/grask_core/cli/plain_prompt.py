"""Bare `grask`: the question as plain lines, with no colour or cursor movement to read past."""

from __future__ import annotations

import contextlib
import os
import select
import sys
import termios
import tty
import unicodedata
from collections.abc import Iterator

from grask_core import limits
from grask_core.delivery import layout
from grask_core.delivery.inbox import Inbox
from grask_core.delivery.result import LETTERS, WRONG_COMMAND, beside_question
from grask_core.errors import AlreadyAnswered, QuestionGone, StorageError
from grask_core.types import Empty, Question, Result

_KEY_BYTES = 4_096
_UNWIRED = "Capture is not set up, so no questions will come. Run `grask install`."


def ask() -> int:
    with Inbox() as inbox:
        inbox.visit()
        found = inbox.current()
        if isinstance(found, Empty):
            _say(found.note)
        else:
            _encounter(inbox, found)
            if notice := inbox.notice():
                _say(notice.note)
    _warn_if_not_capturing()
    return 0


def _encounter(inbox: Inbox, question: Question) -> None:
    if sys.stdin.isatty():
        # An Enter left over from the shell would otherwise skip the question unread.
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
    _show(layout.question_rows(question, _columns()))
    try:
        result = _take_answer(inbox, question)
    except AlreadyAnswered:
        _say("This question has just been answered elsewhere. That answer stands.")
    except QuestionGone:
        _say("This question has just been erased, so no answer was stored.")
    except StorageError as error:
        raise StorageError(
            f"Your answer was not stored, so the question still waits. {error}"
        ) from error
    else:
        if result is None:
            _say("No answer was given. The question is still waiting.")
            return
        print()
        _show(layout.result_rows(beside_question(result), _columns()))
        if result.outcome != "premise_rejected":
            _take_vote(inbox, question)


def _take_answer(inbox: Inbox, question: Question) -> Result | None:
    letters = LETTERS[: len(question.options)]
    keys = {key: index for index, letter in enumerate(letters) for key in (letter, str(index + 1))}
    print(f"\npick a-{letters[-1]} · Enter skips · {WRONG_COMMAND} [reason] rejects the premise")
    attempts = 0
    while sys.stdin.isatty() or attempts < limits.PIPED_ATTEMPTS:
        attempts += 1
        typed = _read_line("> ")
        if typed is None:
            # At a terminal that is still there, this was Ctrl-D. Anywhere else, nobody decided.
            return inbox.skip(question) if sys.stdin.isatty() else None
        if _rest_of_paste():
            _say("Several lines came at once, so none was taken as an answer.")
            continue
        word, *reason = typed.split(maxsplit=1) or [""]
        if _as_key(word) == WRONG_COMMAND:
            return inbox.reject(question, reason[0] if reason else _ask_reason())
        key = _as_key(typed)
        if key in keys:
            return inbox.pick(question, keys[key])
        if key in ("", "s"):
            return inbox.skip(question)
        if key == "q":
            break
        _say(
            f"Type a letter from a to {letters[-1]}, Enter to skip, {WRONG_COMMAND}, or q to leave."
        )
    return None


def _ask_reason() -> str:
    first_line = _read_line("What did it get wrong? (optional) ") or ""
    return f"{first_line}\n{_rest_of_paste()}"


def _take_vote(inbox: Inbox, question: Question) -> None:
    prompt = "\nworth asking? y / n · m mutes this topic · Enter leaves "
    try:
        key = _as_key(_read_key(prompt) if sys.stdin.isatty() else _read_line(prompt) or "")
    except KeyboardInterrupt:
        key = ""
    print()
    # The prompt can stay open for hours, and an erased question's id can pass to another.
    if key not in ("y", "n", "m") or inbox.state_of(question) == "gone":
        return
    if key == "m":
        inbox.mute(question.id)
        _say("Muted. `grask topics` can undo that.")
    else:
        inbox.vote(question.id, key == "y")
        _say("Noted.")


def _as_key(typed: str) -> str:
    """A Japanese or Chinese input method gives full-width letters."""
    return unicodedata.normalize("NFKC", typed).strip().lower()


def _read_line(prompt: str) -> str | None:
    """None at the end of input. Blanks count as Enter only if a newline follows them."""
    print(prompt, end="", flush=True)
    try:
        _await_typing()
        line = sys.stdin.readline()
    except OSError:
        line = ""
    if not (sys.stdin.isatty() and line.endswith("\n")):
        print()
    return line.strip() if line.strip() or line.endswith("\n") else None


def _read_key(prompt: str) -> str:
    with _without_line_editing() as terminal:
        print(prompt, end="", flush=True)
        _await_typing()
        # All that is waiting is read, so that the first letter of a paste is not taken for a key.
        return os.read(terminal, _KEY_BYTES).decode(errors="replace")


def _rest_of_paste() -> str:
    """Take whatever reached a terminal along with the line just read, a part line included."""
    rest = b""
    if sys.stdin.isatty():
        with contextlib.suppress(OSError, termios.error), _without_line_editing() as terminal:
            while select.select([terminal], [], [], limits.PASTE_GAP_SECONDS)[0] and (
                more := os.read(terminal, _KEY_BYTES)
            ):
                rest += more
    return rest.decode(errors="replace")


@contextlib.contextmanager
def _without_line_editing() -> Iterator[int]:
    terminal = sys.stdin.fileno()
    saved = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSADRAIN)
        yield terminal
    finally:
        with contextlib.suppress(termios.error):
            termios.tcsetattr(terminal, termios.TCSAFLUSH, saved)


def _await_typing() -> None:
    # Python would not notice a Ctrl-C that lands just before a blocking read, until the next key.
    while sys.stdin.isatty() and not select.select([sys.stdin], [], [], limits.POLL_SECONDS)[0]:
        pass


def _warn_if_not_capturing() -> None:
    from grask_core.setup.checks import capture_is_wired, hooks_off_warning

    if not capture_is_wired():
        _say(_UNWIRED)
    if warning := hooks_off_warning():
        _say(warning)


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or limits.MEASURE_COLUMNS
    except (OSError, ValueError):
        return limits.MEASURE_COLUMNS


def _show(rows: list[layout.Row]) -> None:
    print("\n".join(layout.plain(rows)), flush=True)


def _say(message: str) -> None:
    print(message, flush=True)
