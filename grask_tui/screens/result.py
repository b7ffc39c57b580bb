"""The result screen: an answered question, its explanation, and what can be done about it.

To add a key, add a `Binding` and its `action_` method: to `ResultScreen`, or to `ReviewScreen` if
the history should have it too. Then list it in `KEYS` in help.py, and in docs/inbox.md. The app
already keeps stray typing away from every binding, and `check_action` can turn one off.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Callable, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.reactive import reactive

from grask_core.errors import GraskError
from grask_core.inbox.encounter import Encounter, Phase
from grask_core.inbox.past import Past, find, prompt_for_claude
from grask_core.states import LineKind, Outcome, QuestionState
from grask_core.types import Place, Result, ShownQuestion
from grask_tui.guard import Role
from grask_tui.screens.base import LEAVE_AND_HELP, InboxScreen
from grask_tui.widgets import CodeBlock, Option, Prose


class Review(VerticalGroup):
    """A question with its result. The right answer is shown once, by the sign beside it."""

    shown: reactive[tuple[ShownQuestion, Result] | None] = reactive(None, recompose=True)

    def compose(self) -> ComposeResult:
        if self.shown is None:
            return
        question, result = self.shown
        # Where room is short, options that are neither picked nor right are hidden.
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
            if kind not in (LineKind.PICKED, LineKind.ANSWER):
                colour = {"✓": "-right", "✗": "-wrong"}.get(text[:1], "")
                yield Prose(text, classes=f"{kind} {colour}")


class ReviewScreen(InboxScreen):
    """The keys that work on both a result and a past answer."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "open", "open"),
        Binding("p", "prompt", "prompt"),
        Binding("w", "give_reason", "dispute"),
        Binding("t", "todo", "to-do", show=False),
    ]
    REASON_TITLE = "Why is the right answer wrong?"

    def __init__(self, encounter: Encounter) -> None:
        super().__init__(encounter)
        self.review = Review()

    @property
    def question(self) -> ShownQuestion:
        assert self.review.shown
        return self.review.shown[0]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        outcome = self.review.shown[1].outcome if self.review.shown else None
        if action in ("prompt", "todo"):
            return outcome not in (None, Outcome.PREMISE_REJECTED)
        if action in ("give_reason", "vote"):
            return outcome not in (None, Outcome.PREMISE_REJECTED, Outcome.EXPIRED)
        return action != "open" or outcome is not None

    def todo_message(self) -> list[str]:
        with suppress(GraskError):
            if self.check_action("todo", ()):
                is_kept = self.encounter.inbox.is_todo(self.question.id)
                return ["kept as a to-do" if is_kept else "`t` to-do"]
        return []

    def store(self, write: Callable[[int], str | None]) -> bool:
        """Call `write` with the question's id, show any message of its, and say if it worked."""
        try:
            if self.encounter.inbox.state_of(self.question) is QuestionState.GONE:
                raise GraskError("That question has been erased.")
            message = write(self.question.id)
        except GraskError as error:
            self.say(f"That was not stored. {error}")
            return False
        self.reload()
        self.say(message or "")
        return True

    def store_reason(self, reason: str) -> bool:
        return self.store(lambda question_id: self.encounter.inbox.dispute(question_id, reason))

    def action_todo(self) -> None:
        self.store(self.encounter.inbox.toggle_todo)

    def action_open(self) -> None:
        question_id = self.question.id
        self.in_thread(lambda inbox: inbox.place(question_id), self._open)

    def action_prompt(self) -> None:
        question_id = self.question.id
        self.in_thread(lambda inbox: find(inbox, question_id), self._copy)

    def reload(self) -> None:
        """Read what is shown from the database again."""
        raise NotImplementedError

    def _open(self, place: Place | None) -> None:
        from grask_tui import outside

        try:
            command = outside.editor_command(place)
        except GraskError as error:
            self.say(str(error))
            return
        with self.app.suspend():
            failure = outside.run_editor(command)
        has_changed = place is not None and place.is_gone
        self.say(failure or ("The question's lines have changed since." if has_changed else ""))

    def _copy(self, past: Past | None) -> None:
        from grask_tui import outside

        if past is None:
            return
        prompt = prompt_for_claude(past)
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
        self._vote = ""
        self._is_muted = False

    def compose_body(self) -> ComposeResult:
        with self.page:
            yield self.review
            yield self.warnings

    def update(self, warnings: tuple[str, ...]) -> None:
        self.reload()
        super().update(warnings)

    def reload(self) -> None:
        """Once a pick is stored, its result also says when a missed topic comes back."""
        encounter = self.encounter
        with suppress(GraskError):
            is_stored = encounter.phase is Phase.RESULT and encounter.unstored_pick is None
            if is_stored and not encounter.problem:
                self.review.shown = self.question, encounter.inbox.result(self.question.id)

    def usual_message(self) -> str:
        vote = self._vote or "Worth asking? `y` `n`"
        parts = [*([vote] if self.check_action("vote", ()) else []), *self.todo_message()]
        if self.question.topic:
            parts.append("topic muted" if self._is_muted else "`m` mutes topic")
        return " · ".join(parts)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "mute":
            return bool(self.question.topic) and not self._is_muted
        if action == "close_popup":
            return self.encounter.popup
        return super().check_action(action, parameters)

    def action_vote(self, worth: bool) -> None:
        if self.store(lambda question_id: self.encounter.inbox.vote(question_id, worth)):
            self._vote = "Voted worth asking" if worth else "Voted not worth asking"
            self.action_close_popup()

    def action_mute(self) -> None:
        if self.store(self.encounter.inbox.mute):
            self._is_muted = True
            self.action_close_popup()

    def action_close_popup(self) -> None:
        if self.encounter.popup:
            self.app.exit()

    def opening_row(self) -> int:
        """Show the verdict, and as much of the explanation as leaves the question in sight."""
        # The return date arrives late, and must not move text that is being read.
        late = sum(line.virtual_region_with_margin.height for line in self.query(".comes_back"))
        for stem, verdict in zip(self.query(".stem"), self.query(".verdict")):
            room = self.page.size.height
            wanted = min(self.review.outer_size.height - late - room, stem.virtual_region.y)
            least = verdict.virtual_region.bottom + 1 - room
            return max(wanted, least)
        return 0
