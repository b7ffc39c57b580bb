"""Every key. The table in docs/inbox.md is this one."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from grask_tui.guard import Role
from grask_tui.screens.base import InboxScreen
from grask_tui.widgets import Prose

KEYS = {
    "A question": {
        "a-d 1-4": "pick an option; an answer is final",
        "↑ ↓ j k": "scroll, then highlight an option",
        "enter": "pick the highlighted option; if there is none, press twice to skip",
        "s ctrl-d": "skip: see the answer, with no verdict",
        "w /wrong": "reject the premise, with a reason if you like",
    },
    "A result": {
        "t": "keep it on your to-do list, or drop it",
        "o": "open the file at that line in your editor",
        "p": "copy a prompt that asks Claude Code whether this is a bug",
        "w /wrong": "dispute the right answer, with a reason if you like",
        "y n": "vote: was it worth asking?",
        "m": "never ask about this topic again",
    },
    "Elsewhere": {
        "r": "pressed twice, ask about the latest change in this folder",
        "h": "browse answered and expired questions",
        "i": "install the hooks, if they are missing",
        "e": "try an example, if you have had no question yet",
        "pgup pgdn": "scroll; home and end go all the way",
        "?": "show or hide the keys",
        "q esc": "leave, as does ctrl-c; a question keeps waiting",
    },
}


class HelpScreen(InboxScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,escape,question_mark", "app.leave", "back", id=Role.LEAVES)
    ]

    def heading(self) -> str:
        return "keys"

    def usual_message(self) -> str:
        return "A key is ignored if more typing follows within a second."

    def compose_body(self) -> ComposeResult:
        with self.page:
            for title, keys in KEYS.items():
                yield Prose(title, classes="title")
                for label, does in keys.items():
                    yield Prose(does, label.ljust(9), "key")
