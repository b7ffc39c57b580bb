"""The line in which a reason is typed.

It is edited in the app's own key handler. A focused widget would get its keys a moment later, so
the start of a quickly typed reason could be taken for a pick.
"""

from __future__ import annotations

from grask_core import limits
from grask_core.delivery.result import WRONG_COMMAND
from grask_core.text import printable


class Entry:
    def __init__(self, is_command: bool) -> None:
        self.is_command = is_command
        self.before = "/" if is_command else ""
        self.after = ""
        self.refused = False

    @property
    def text(self) -> str:
        return self.before + self.after

    def reason(self) -> str | None:
        """What to store as the objection. None if this is some other command."""
        if not self.is_command:
            return self.text
        command, _, reason = self.text.strip().partition(" ")
        return reason if command.lower() == WRONG_COMMAND else None

    def insert(self, text: str) -> None:
        room = limits.OBJECTION_CHARS - len(self.text)
        self.before += printable(text[:room].replace("\r", "\n")).replace("\n", " ")[:room]

    def edit(self, key: str) -> None:
        before, after = self.before, self.after
        if key == "backspace":
            self.before = before[:-1]
        elif key in ("delete", "ctrl+d"):
            self.after = after[1:]
        elif key == "left":
            self.before, self.after = before[:-1], before[-1:] + after
        elif key == "right":
            self.before, self.after = before + after[:1], after[1:]
        elif key in ("home", "ctrl+a"):
            self.before, self.after = "", before + after
        elif key in ("end", "ctrl+e"):
            self.before, self.after = before + after, ""
        elif key == "ctrl+u":
            self.before = ""
        elif key == "ctrl+k":
            self.after = ""
        elif key == "ctrl+w":
            self.before = before[: before.rstrip().rfind(" ") + 1]
