"""A settled question with its explanation, and what can be done about it."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.reactive import reactive

from grask_core.errors import GraskError
from grask_core.inbox.encounter import Encounter
from grask_core.states import Outcome
from grask_core.types import Result, ShownQuestion
from grask_tui.guard import Role
from grask_tui.screens.base import LEAVE_AND_HELP, InboxScreen
from grask_tui.widgets import CodeBlock, Option, Prose


class Review(VerticalGroup):
    """The answer is said once, by the mark beside its option."""

    shown: reactive[tuple[ShownQuestion, Result] | None] = reactive(None, recompose=True)

    def compose(self) -> ComposeResult:
        if self.shown is None:
            return
        question, result = self.shown
        # Where room is short, options that are neither the pick nor the key give way.
        other = "quiet" if result.right_index is None else "quiet -other"
        if question.code:
            yield CodeBlock(question.code)
        yield Prose(question.stem, classes="stem")
        with VerticalGroup(id="options"):
            for index, text in enumerate(question.options):
                if index == result.right_index:
                    yield Option(index, text, "→" if result.picked is None else "✓", "good")
                elif index == result.picked:
                    yield Option(index, text, "✗", "bad")
                else:
                    yield Option(index, text, look="", classes=other)
        for kind, text in result.lines:
            if kind not in ("picked", "answer", "topic"):
                mark = {"✓": "-right", "✗": "-wrong"}.get(text[:1], "")
                yield Prose(text, classes=f"{kind} {mark}")


class ReviewScreen(InboxScreen):
    """The keys that lead from an answer to the code."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "open", "open"),
        Binding("p", "prompt", "prompt"),
        Binding("w", "object", "dispute"),
    ]
    REASON_TITLE = "What is wrong with the key?"

    def __init__(self, encounter: Encounter) -> None:
        super().__init__(encounter)
        self.review = Review()

    @property
    def question(self) -> ShownQuestion:
        assert self.review.shown
        return self.review.shown[0]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        shown = self.review.shown
        if action in ("prompt", "object", "vote"):
            return shown is not None and shown[1].outcome != Outcome.PREMISE_REJECTED
        return action != "open" or shown is not None

    def action_open(self) -> None:
        from grask_tui import outside

        try:
            command = outside.editor_command(self.encounter.inbox.place(self.question.id))
        except GraskError as error:
            self.say(str(error))
            return
        with self.app.suspend():
            failure = outside.run_editor(command)
        self.say(failure)

    def action_prompt(self) -> None:
        from grask_tui import outside

        try:
            prompt = self.encounter.inbox.prompt_for_claude(self.question.id)
        except GraskError as error:
            self.say(str(error))
            return
        self.app.copy_to_clipboard(prompt)
        in_tmux = " `prefix ]` pastes it." if "tmux" in outside.copy(prompt) else ""
        self.say(f"Copied the question, answer and place for Claude Code.{in_tmux}")


class ResultScreen(ReviewScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "vote(True)", "worth asking", show=False, id=Role.VOTES),
        Binding("n", "vote(False)", "not worth asking", show=False, id=Role.VOTES),
        Binding("m", "mute", "mute this topic", show=False),
        Binding("enter", "close_popup", "close", show=False, id=Role.SHOWS),
        *LEAVE_AND_HELP,
        Binding("h", "app.past", "history", show=False),
    ]

    def __init__(self, encounter: Encounter) -> None:
        super().__init__(encounter)
        assert encounter.question and encounter.result
        self.review.set_reactive(Review.shown, (encounter.question, encounter.result))

    def compose_body(self) -> ComposeResult:
        with self.page:
            yield self.review
            yield self.warnings

    def update(self, warnings: tuple[str, ...]) -> None:
        if self.encounter.question and self.encounter.result:
            self.review.shown = self.encounter.question, self.encounter.result
        super().update(warnings)

    def standing_message(self) -> str:
        encounter, parts = self.encounter, []
        if encounter.worth is not None:
            parts.append(f"Noted: {'' if encounter.worth else 'not '}worth asking")
        elif self.check_action("vote", ()):
            parts.append("Worth asking? `y` `n`")
        if encounter.muted:
            parts.append("topic muted")
        elif self.check_action("mute", ()):
            parts.append("`m` mutes topic")
        return " · ".join(parts)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "mute":
            return bool(self.question.topic) and not self.encounter.muted
        if action == "close_popup":
            return self.encounter.popup
        return super().check_action(action, parameters)

    def action_vote(self, worth: bool) -> None:
        self.encounter.vote(worth)
        self.action_close_popup()

    def action_mute(self) -> None:
        self.encounter.mute()
        self.action_close_popup()

    def action_close_popup(self) -> None:
        if self.encounter.popup and not self.encounter.refusal:
            self.app.exit()

    def store_reason(self, reason: str) -> bool:
        self.encounter.dispute(reason)
        return not self.encounter.refusal

    def opening_row(self) -> int:
        """Show as much of the explanation as keeps the stem in sight, and always the verdict."""
        for stem, verdict in zip(self.query(".stem"), self.query(".verdict")):
            room = self.page.size.height
            wanted = min(self.review.outer_size.height - room, stem.virtual_region.y)
            least = verdict.virtual_region.bottom + 1 - room
            return max(wanted, least)
        return 0
