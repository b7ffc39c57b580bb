"""The box in which the user says what is wrong with a question or its right answer."""

from __future__ import annotations

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Input

from grask_core import limits
from grask_core.text import one_line


class ReasonBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "store", key_display="enter"),
        Binding("escape", "close", "back"),
    ]

    class Closed(Message):
        pass

    def __init__(self, title: str) -> None:
        super().__init__(placeholder="a reason, if you like", max_length=limits.OBJECTION_CHARS)
        self.border_title = title
        self.cursor_blink = False

    def paste(self, text: str) -> None:
        """Input itself would keep only the first line, and refuse all of a long one."""
        self.insert_text_at_cursor(one_line(text)[: limits.OBJECTION_CHARS - len(self.value)])

    def action_close(self) -> None:
        self.screen.set_focus(None)
        self.screen.post_message(self.Closed())
        self.remove()
