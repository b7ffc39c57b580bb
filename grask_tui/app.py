"""The Textual app: it turns keys into calls on the encounter, and redraws."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual import events, on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message

from grask_core import limits
from grask_core.types import Line
from grask_tui import keys, scrolling
from grask_tui.canvas import Canvas
from grask_tui.driver import Burst, HandOverDriver
from grask_tui.encounter import Encounter
from grask_tui.entry import Entry
from grask_tui.frame import Frame
from grask_tui.guard import Guard, is_foreign, is_text
from grask_tui.terminal import Terminal
from grask_tui.view import View


class InboxApp(App[None], inherit_bindings=False):
    TITLE = "grask"
    CSS_PATH = "inbox.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    # Priority bindings run at once, so each key meets the state that the one before it left.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(name, action, key.does, priority=True, id=f"{key.id}.{name}")
        for key in keys.KEYS
        for name, action in key.actions.items()
    ]

    class InstallProgress(Message):
        def __init__(self, report: list[Line], finished: bool) -> None:
            super().__init__()
            self.report = report
            self.finished = finished

    def __init__(
        self, view: View, guard: Guard | None = None, terminal: Terminal | None = None
    ) -> None:
        super().__init__(ansi_color=True)
        if terminal:
            self.driver_class = lambda app, **_: HandOverDriver(app, terminal)  # type: ignore[assignment]
        self.view = view
        self._guard = guard or Guard()
        # People type Enter after a letter out of habit, which must not close the result unread.
        self._fresh_result = Guard()
        self._changed_unseen = False
        self._moved_by_letter = False
        self._canvas = Canvas()

    @property
    def encounter(self) -> Encounter:
        return self.view.encounter

    def compose(self) -> ComposeResult:
        self._draw()
        yield self._canvas

    def on_mount(self) -> None:
        self._visit()
        self._draw()
        self.set_interval(limits.POLL_SECONDS, self.poll)

    def on_ready(self) -> None:
        # The launcher turns collection off. What start-up allocated need never be scanned.
        if not gc.isenabled():
            gc.freeze()
            gc.enable()

    def on_resize(self, event: events.Resize) -> None:
        frame = Frame(self.view, *event.size)
        scrolling.show_what_matters(self.view, frame)
        self._canvas.show(frame.lines())

    def poll(self) -> None:
        # Closing the entry under someone's fingers would turn the rest of their words into keys.
        if not self.view.entry:
            with self._watching():
                refreshed = self.encounter.poll()
            if refreshed or self.view.ignoring_keys != self._guard.is_up_for_text:
                self._draw()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, Burst):
            await self._take_burst(event.keys)
        elif isinstance(event, events.Key) and not event.is_forwarded:
            await self._take_key(event)
        elif isinstance(event, events.Paste):
            if self.view.entry:
                self.view.entry.insert(event.text)
                self._draw()
        else:
            await super().on_event(event)

    async def _take_burst(self, burst: list[events.Key]) -> None:
        unjudged = True
        for index, key in enumerate(burst):
            # What is left is judged at the start, and again once a reason has been entered.
            if unjudged and not self.view.entry and is_text(burst[index:]):
                self._guard.raise_()
                self._guard_against_text(burst[index:])
                self._draw()
                if any(key.key == "ctrl+c" for key in burst):
                    self.exit()
                return
            unjudged = self.view.entry is not None
            await self._take_key(key)

    async def _take_key(self, event: events.Key) -> None:
        view, name = self.view, event.key
        if self.return_code is not None:
            return
        if view.entry and name != "ctrl+c":
            self._type(view.entry, event)
        elif name not in keys.LEAVING and self._guard.drops_key(name):
            self._guard_against_text([event])
        elif view.closes_on_any_key and not self._has_use_for(name):
            self.exit()
        elif name in keys.OBJECTING and not view.allows("object"):
            # Words follow, and the n of a late "/wrong" must not be taken for a vote.
            self._guard.raise_()
        else:
            self._guard_against_text([event])
            if name in keys.SCROLLING:
                self._moved_by_letter = event.is_printable
            view.skip_offered = view.skip_offered and name == "enter"
            await super().on_event(event)
            if self.return_code is None and not (view.entry or self.encounter.refusal):
                self._visit()
        self._draw()

    def _guard_against_text(self, typed: list[events.Key]) -> None:
        """The s of `git status` must not skip, nor the k of `kubectl` give Enter an option."""
        for _ in filter(is_foreign, typed):
            self._guard.raise_for_foreign_key()
            self.view.skip_offered = False
            if self._moved_by_letter or self._guard.is_up_for_text:
                self.view.highlight = None

    def _has_use_for(self, name: str) -> bool:
        if name in keys.SCROLLING:
            return self._frame().last_top > 0
        return name in ("i", "e") and self.view.allows("install")

    def _type(self, entry: Entry, event: events.Key) -> None:
        view = self.view
        entry.refused = False
        if event.key in ("enter", "ctrl+j"):
            reason = entry.reason()
            entry.refused = reason is None
            if reason is not None:
                with self._answering():
                    self.encounter.reject(reason)
        elif event.key == "escape" or (
            event.key == "backspace" and entry.before == entry.text == "/"
        ):
            view.entry = None
        elif event.is_printable and event.character:
            entry.insert(event.character)
        else:
            entry.edit(event.key)
        if view.entry:
            scrolling.show_what_matters(view, self._frame())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.view.allows(action)

    def action_pick(self, index: int) -> None:
        question = self.encounter.question
        if question and index < len(question.options):
            with self._answering():
                self.encounter.pick(index)

    def action_skip(self) -> None:
        with self._answering():
            self.encounter.skip()

    def action_confirm(self) -> None:
        view = self.view
        if self.encounter.result:
            if not self._fresh_result.is_up:
                self.action_leave()
        elif view.highlight is not None:
            self.action_pick(view.highlight)
        elif view.skip_offered:
            self.action_skip()
        else:
            view.skip_offered = True
            scrolling.show_what_matters(view, self._frame())

    def action_object(self, is_command: bool) -> None:
        self.view.entry = Entry(is_command)
        scrolling.show_what_matters(self.view, self._frame())

    def action_vote(self, worth: bool) -> None:
        with self._amending():
            self.encounter.vote(worth)

    def action_mute(self) -> None:
        with self._amending():
            self.encounter.mute()

    def action_move(self, direction: int) -> None:
        scrolling.move(self.view, self._frame(), direction)

    def action_page(self, direction: int) -> None:
        frame = self._frame()
        self.view.top = frame.top + direction * max(frame.room - 1, 1)

    def action_edge(self, direction: int) -> None:
        self.view.top = self._frame().last_top if direction > 0 else 0

    def action_help(self) -> None:
        self.view.helping = not self.view.helping
        self._start_at_top()
        if self._changed_unseen:
            self._changed_unseen = False
            self._guard.raise_()

    def action_leave(self) -> None:
        view = self.view
        if view.helping:
            self.action_help()
        elif view.behind:
            self.encounter.inbox.close()
            with self._watching():
                view.encounter, view.behind = view.behind, None
                self.encounter.refresh()
        else:
            self.exit()

    def action_example(self) -> None:
        from grask_core.delivery.example import example_inbox

        view = self.view
        with self._watching():
            view.behind, view.encounter = view.encounter, Encounter(example_inbox(), example=True)
            self.encounter.open()

    def action_install(self) -> None:
        self.view.installing = True
        self.run_worker(self._install, thread=True)

    def _install(self) -> None:
        from grask_tui.first_run import install_and_check

        install_and_check(lambda *progress: self.post_message(self.InstallProgress(*progress)))

    @on(InstallProgress)
    def _show_install(self, progress: InstallProgress) -> None:
        self.view.install_report, self.view.top = progress.report, 0
        self.view.installing = not progress.finished
        with self._watching():
            self.encounter.refresh()
        self._draw()

    @on(Canvas.OptionClicked)
    def _highlight(self, click: Canvas.OptionClicked) -> None:
        if self.view.allows("pick") and not self._guard.is_up:
            self.view.highlight, self.view.skip_offered = click.index, False
            self._moved_by_letter = False
            self._draw()

    @on(Canvas.Wheeled)
    def _wheel(self, wheel: Canvas.Wheeled) -> None:
        self.view.top = self._frame().top + wheel.direction
        self._draw()

    def _visit(self) -> None:
        if not self.encounter.problem:
            with self._watching():
                self.encounter.visit()

    @contextmanager
    def _watching(self) -> Iterator[None]:
        """Around whatever can put something new on the screen that no key asked for."""
        before = self.encounter.phase, self.encounter.question
        yield
        if (self.encounter.phase, self.encounter.question) != before:
            self.view.clear()
            self.view.install_report = []
            self._start_at_top()
            self._changed_unseen = self.view.helping
            if self.encounter.phase in ("question", "closed"):
                self._guard.raise_()

    @contextmanager
    def _answering(self) -> Iterator[None]:
        yield
        if self.encounter.phase != "question":
            self.view.clear()
        # Keys pressed while a store was failing, or after a lost race, were not meant for this.
        (self._fresh_result if self.encounter.result else self._guard).raise_()
        self.view.skip_offered = False
        scrolling.show_what_matters(self.view, self._frame())

    @contextmanager
    def _amending(self) -> Iterator[None]:
        with self._watching():
            yield
        if self.encounter.refusal:
            self._guard.raise_()
            scrolling.show_what_matters(self.view, self._frame())
        elif self.encounter.popup:
            self.exit()

    def _start_at_top(self) -> None:
        self.view.top = 0
        scrolling.show_what_matters(self.view, self._frame())

    def _frame(self) -> Frame:
        return Frame(self.view, *self.size)

    def _draw(self) -> None:
        self.view.ignoring_keys = self._guard.is_up_for_text
        self._canvas.show(self._frame().lines())
