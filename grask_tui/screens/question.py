"""An open question. Its code and stem scroll, and its options stay in sight below them."""

from __future__ import annotations

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalGroup
from textual.reactive import var

from grask_core.inbox.encounter import Encounter
from grask_core.inbox.result import LETTERS
from grask_core.types import ShownQuestion
from grask_tui.guard import Role
from grask_tui.screens.base import LEAVE_AND_HELP, InboxScreen
from grask_tui.widgets import CodeBlock, Option, Prose

_TOO_SMALL = "Not all options fit. Enlarge the pane, or run `grask`."


class QuestionScreen(InboxScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(f"{letter},{index + 1}", f"pick({index})", "pick", not index, id=Role.SHOWS)
            for index, letter in enumerate(LETTERS)
        ),
        Binding("enter", "confirm", "confirm", show=False),
        Binding("s,ctrl+d", "skip", "skip"),
        Binding("w", "give_reason", "reject"),
        *LEAVE_AND_HELP,
    ]
    OTHER_LAYOUT = "Letter keys need a Latin layout. Pick with a number, or ↓ and Enter."
    REASON_TITLE = "What is wrong with the premise?"

    highlight: var[int | None] = var(None, init=False)

    def __init__(self, encounter: Encounter, question: ShownQuestion) -> None:
        super().__init__(encounter)
        self.question = question
        self.options = [Option(index, text) for index, text in enumerate(question.options)]
        self._stem = Prose(question.stem)

    def compose_body(self) -> ComposeResult:
        with Vertical(id="body"):
            with self.page:
                if self.question.code:
                    yield CodeBlock(self.question.code)
                yield self._stem
            yield VerticalGroup(*self.options, id="options")
        yield self.warnings

    def opening_row(self) -> int:
        """If the page does not fit, it opens at the stem, with the code a scroll above."""
        return self._stem.virtual_region.y

    def usual_message(self) -> str:
        return "" if self.highlight is None else f"Enter picks {LETTERS[self.highlight]}."

    def watch_highlight(self, index: int | None) -> None:
        self.expect(f"pick({index})")
        self.say("")

    def expect(self, action: str) -> None:
        super().expect(action)
        if action.startswith("pick"):
            for option in self.options:
                option.highlight(action == f"pick({option.index})")

    def ignoring(self, is_text: bool) -> None:
        # The j of `jobs` must not leave an option ready for a later Enter.
        self.highlight = None if is_text else self.highlight
        self.watch_highlight(self.highlight)

    def after_hasty_enter(self) -> str:
        if self.highlight is None:
            return ""
        return f"Pause a second, then press Enter to pick {LETTERS[self.highlight]}."

    def on_click(self, event: events.Click) -> None:
        for option in self.options:
            if option.region.contains_point(event.screen_offset):
                self.highlight = option.index

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "pick" or parameters[0] in range(len(self.options))

    def action_move(self, rows: int) -> None:
        """Down reads to the end of the question, then walks the options. Up goes back."""
        self.say("")
        if self.highlight is not None:
            index = min(self.highlight + rows, len(self.options) - 1)
            self.highlight = index if index >= 0 else None
        elif rows > 0 and self.page.scroll_y >= self.page.max_scroll_y:
            self.highlight = 0
        else:
            super().action_move(rows)

    def action_confirm(self) -> None:
        if self.highlight is not None:
            self.action_pick(self.highlight)
        elif self.confirm("Press Enter again to skip."):
            self.action_skip()

    def action_pick(self, index: int) -> None:
        if self._shows_every_option():
            self.encounter.show_pick(index)

    def action_skip(self) -> None:
        if self._shows_every_option():
            self.encounter.skip()

    def store_reason(self, reason: str) -> bool:
        self.encounter.reject(reason)
        return not self.encounter.not_stored

    def _shows_every_option(self) -> bool:
        last = self.options[-1].region
        fits = bool(last) and self.query_one("#body").region.contains_region(last)
        if not fits:
            self.ignoring(is_text=False)
            self.say(_TOO_SMALL)
        return fits
