"""Answered and expired questions, newest first, each with its code and explanation."""

from __future__ import annotations

from itertools import islice
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList

from grask_core import clock, limits
from grask_core.errors import GraskError
from grask_core.inbox.encounter import Encounter
from grask_core.inbox.past import Past, history
from grask_core.states import Outcome
from grask_core.types import Line
from grask_tui.guard import Role
from grask_tui.screens.base import HELP
from grask_tui.screens.result import ReviewScreen

_SIGNS: dict[str, str] = {Outcome.PASSED: "✓", Outcome.FAILED: "✗"}


class PastScreen(ReviewScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,escape,h", "app.leave", "back", id=Role.LEAVES),
        HELP,
        Binding("space", "page(1)", show=False, id=Role.MOVES),
    ]

    def __init__(self, encounter: Encounter) -> None:
        super().__init__(encounter)
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._answers: list[Past] = []
        self._revision: object = self

    def heading(self) -> str:
        return "history"

    def compose_body(self) -> ComposeResult:
        yield self._list
        with self.page:
            yield self.review

    def update(self, warnings: tuple[str, ...]) -> None:
        if self._revision != self.encounter.revision:
            self.reload()
        super().update(warnings)

    def usual_message(self) -> str:
        if not self._answers:
            return "No question has been answered yet."
        if self._list.highlighted == limits.PAST_ANSWERS - 1:
            return "`grask history` has the older ones."
        return " · ".join(["`↑` `↓` choose", "`pgup` `pgdn` scroll", *self.todo_message()])

    def on_option_list_option_highlighted(self) -> None:
        if self._list.highlighted is not None:
            past = self._answers[self._list.highlighted]
            said = [Line("caveat", f"You said: {past.objection}")] if past.objection else []
            result = past.result._replace(lines=(*past.result.lines, *said))
            self.review.shown = past.question, result
            self.page.scroll_home(animate=False)
            self.refresh_bindings()
            self.say("")

    def action_move(self, rows: int) -> None:
        self._list.highlighted = (self._list.highlighted or 0) + rows

    def reload(self) -> None:
        self._revision = self.encounter.revision
        try:
            answers = list(islice(history(self.encounter.inbox), limits.PAST_ANSWERS))
        except GraskError as error:
            self.say(str(error))
            return
        if answers != self._answers:
            ids = [past.question.id for past in answers]
            shown = self.question.id if self.review.shown else None
            self._answers, self.review.shown = answers, None
            self._list.set_options(map(_entry, answers))
            self._list.highlighted = ids.index(shown) if shown in ids else 0


def _entry(past: Past) -> Content:
    sign = "?" if past.disputed else _SIGNS.get(past.result.outcome, "·")
    name = past.question.topic or past.question.stem.partition("\n")[0]
    expired = " (expired)" if past.result.outcome is Outcome.EXPIRED else ""
    return Content(f"{sign} {clock.local(past.answered_at, '%b %d')}  {name}{expired}")
