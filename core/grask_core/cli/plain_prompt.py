"""Bare `grask`: the question as plain lines, with no colour or cursor movement to read past."""

from __future__ import annotations

import contextlib
import os
import select
import sys
import termios
import tty
from collections.abc import Iterator

from grask_core import limits
from grask_core.cli.audience import open_inbox
from grask_core.cli.feedback import DISPUTED
from grask_core.errors import AlreadyAnswered, QuestionGone, StorageError
from grask_core.inbox import layout
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.keys import as_key
from grask_core.inbox.result import LETTERS, WRONG_COMMAND
from grask_core.states import LineKind, Outcome, QuestionState
from grask_core.text import printable
from grask_core.types import Empty, Result, ShownQuestion

_KEY_BYTES = 4_096
_FEEDBACK_KEYS = (
    "worth asking? y / n · t keeps it as a to-do · m mutes this topic\n"
    "w disputes the right answer · Enter leaves"
)


def ask(question_id: int | None = None) -> int:
    """Ask this question, or else the one that is waiting."""
    with open_inbox() as inbox:
        inbox.record_activity()
        found = inbox.question(question_id) if question_id else inbox.current()
        if isinstance(found, Empty):
            _say(found.message)
        else:
            _encounter(inbox, found)
            if notice := inbox.notice():
                _say(notice.message)
    # These checks can wait until the question has been seen.
    from grask_core.setup.checks import hook_warnings

    for warning in hook_warnings():
        _say(warning)
    return 0


def _encounter(inbox: Inbox, question: ShownQuestion) -> None:
    if sys.stdin.isatty():
        # An Enter left over from the shell would otherwise skip the question unread.
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
    _say("\n".join(layout.question_rows(question, _columns())))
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
        texts = (text for kind, text in result.lines if kind != LineKind.PICKED)
        _say(f"\n{layout.paragraphs(texts, _columns())}")
        if result.outcome != Outcome.PREMISE_REJECTED:
            _take_feedback(inbox, question)


def _take_answer(inbox: Inbox, question: ShownQuestion) -> Result | None:
    letters = LETTERS[: len(question.options)]
    keys = {key: index for index, letter in enumerate(letters) for key in (letter, str(index + 1))}
    offer = f"pick a-{letters[-1]} · Enter skips · {WRONG_COMMAND} [reason] rejects the premise"
    print(f"\n{layout.paragraphs([offer], _columns())}")
    attempts = 0
    while sys.stdin.isatty() or attempts < limits.PIPED_ATTEMPTS:
        attempts += 1
        typed = _read_line("> ")
        if typed is None:
            # At a terminal that is still there, this was Ctrl-D. Otherwise input just ended.
            return inbox.skip(question) if sys.stdin.isatty() else None
        if _rest_of_paste():
            _say("Several lines came at once, so none was taken as an answer.")
            continue
        word, *reason = typed.split(maxsplit=1) or [""]
        if as_key(word) == WRONG_COMMAND:
            return inbox.reject(
                question, reason[0] if reason else _ask_reason("What did it get wrong?")
            )
        key = as_key(typed)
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


def _ask_reason(question: str) -> str:
    first_line = _read_line(f"{question} (optional) ") or ""
    return f"{first_line}\n{_rest_of_paste()}"


def _take_feedback(inbox: Inbox, question: ShownQuestion) -> None:
    prompt = f"\n{layout.paragraphs([_FEEDBACK_KEYS], _columns())} "
    while True:
        try:
            key = as_key(_read_key(prompt) if sys.stdin.isatty() else _read_line(prompt) or "")
            reason = _ask_reason("Why is the right answer wrong?") if key == "w" else None
        except KeyboardInterrupt:
            print()
            return
        # The prompt can stay open for hours, and the question can be erased meanwhile.
        if inbox.state_of(question) is QuestionState.GONE:
            return
        if key != "t":
            break
        _say(inbox.toggle_todo(question.id))
    if key == "m":
        inbox.mute(question.id)
        _say("Muted. `grask topics` can undo that.")
    elif key == "w":
        inbox.dispute(question.id, reason)
        _say(DISPUTED)
    elif key in ("y", "n"):
        inbox.vote(question.id, key == "y")
        _say("Vote saved.")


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
    """The next key that is pressed by itself. Longer typing is read to its end and ignored."""
    with _without_line_editing() as terminal:
        while True:
            print(prompt, end="", flush=True)
            _await_typing()
            typed = _typed_within(terminal, 0)
            print(printable(typed[:1]).strip(), flush=True)
            while typed and not typed.endswith(("\n", "\x04")):
                seconds = limits.KEY_PAUSE_SECONDS if len(typed) == 1 else limits.TEXT_PAUSE_SECONDS
                if not (more := _typed_within(terminal, seconds)):
                    break
                typed += more
            if len(typed) <= 1:
                return typed
            _say("Typing ignored. Press one key, with no Enter.")


def _rest_of_paste() -> str:
    """Take whatever reached a terminal along with the line just read, a part line included."""
    if not sys.stdin.isatty():
        return ""
    with contextlib.suppress(OSError, termios.error), _without_line_editing() as terminal:
        return _typed_within(terminal, limits.PASTE_GAP_SECONDS)
    return ""


def _typed_within(terminal: int, seconds: float) -> str:
    """The next input, if any comes in time, and all that was pasted with it."""
    typed = b""
    while select.select([terminal], [], [], limits.PASTE_GAP_SECONDS if typed else seconds)[0] and (
        more := os.read(terminal, _KEY_BYTES)
    ):
        typed += more
    return typed.decode(errors="replace")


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


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or limits.MEASURE_COLUMNS
    except (OSError, ValueError):
        return limits.MEASURE_COLUMNS


def _say(message: str) -> None:
    print(message, flush=True)
