"""The Textual app: it shows the right screen, and lets only deliberate keys reach it."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING, Callable, ClassVar, cast

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import ActiveBinding, Binding, BindingType
from textual.reactive import Reactive

from grask_core import limits
from grask_core.inbox.encounter import Encounter, Phase
from grask_core.inbox.keys import as_key
from grask_core.inbox.result import LETTERS, WRONG_COMMAND
from grask_core.text import one_line
from grask_tui.asking import Asking
from grask_tui.guard import Guard, Role, Ruling
from grask_tui.screens.base import InboxScreen
from grask_tui.screens.question import QuestionScreen
from grask_tui.widgets import AFTER_START_SECONDS

if TYPE_CHECKING:
    from rich.console import RenderableType
    from textual.widgets import Input

    from grask_tui.reason_box import ReasonBox

# A key waits this much longer, so that after a stall the keys behind it are read first.
_CATCH_UP_SECONDS = 0.02
_TYPING = "Typing ignored. Pause, then press one key."
_NOT_UTF_8 = "grask-tui needs a terminal that sends UTF-8. `grask` asks at a plain prompt."
_BINDING_NAMES = {"?": "question_mark", " ": "space"}


class InboxApp(App[None], inherit_bindings=False):
    """Screens are imported when they are first shown, so that the first key waits for only one."""

    TITLE = "grask"
    CSS_PATH = "inbox.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = []

    theme: Reactive[str] = Reactive("ansi-dark")

    def __init__(
        self,
        encounter: Encounter,
        guard: Guard | None = None,
        before_start: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(ansi_color=True)
        self.encounter = encounter
        self.guard = guard or Guard()
        self._before_start = before_start
        # While the example is shown, the real inbox that `q` returns to.
        self._before_example: Encounter | None = None
        # The question, result or empty screen. The help or the history may be on top of it.
        self._main: InboxScreen
        self._shown: object = None
        self._warnings: list[str] = []
        self._asking = Asking(lambda: self.call_later(self._refresh_encounter))
        encounter.inbox.follower.in_background = True

    @property
    def inbox_screen(self) -> InboxScreen:
        return cast(InboxScreen, self.screen)

    @property
    def reason_box(self) -> ReasonBox | None:
        """The open reason box, if any. Nothing else ever takes the focus."""
        return cast("ReasonBox | None", self.screen.focused)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"measure": str(limits.MEASURE_COLUMNS), "code-measure": str(limits.CODE_COLUMNS)}

    def on_load(self) -> None:
        self._before_start()

    def panic(self, *renderables: RenderableType) -> None:
        """Textual stops reading at a byte that is not UTF-8, which is no bug to report."""
        stacks = [each.trace.stacks[0] for each in renderables if hasattr(each, "trace")]
        if any(stack.exc_type == UnicodeDecodeError.__name__ for stack in stacks):
            self.exit(return_code=1, message=_NOT_UTF_8)
        else:
            super().panic(*renderables)

    def _new_screen(self) -> InboxScreen:
        encounter = self.encounter
        self._shown = self._to_show()
        if encounter.phase is Phase.QUESTION and encounter.question:
            return QuestionScreen(encounter, encounter.question)
        if encounter.phase is Phase.RESULT:
            from grask_tui.screens.result import ResultScreen

            return ResultScreen(encounter)
        from grask_tui.screens.home import HomeScreen

        return HomeScreen(encounter, self._asking)

    async def on_mount(self) -> None:
        self._main = self._new_screen()
        await self.push_screen(self._main)
        await self._record_activity()
        self.set_interval(limits.POLL_SECONDS, self.poll)
        self.set_interval(limits.WARNINGS_SECONDS, self.check_hook)

    def on_ready(self) -> None:
        # The launcher turned garbage collection off, to start sooner.
        if not gc.isenabled():
            gc.freeze()
            gc.enable()
        self.set_timer(AFTER_START_SECONDS, self.check_hook)

    def poll(self) -> None:
        # Going through the app's queue keeps a key from meeting a screen that is half replaced.
        if self.encounter.is_stale():
            self.call_later(self._refresh_encounter)

    async def _refresh_encounter(self) -> None:
        if self.screen_stack and not self.reason_box:
            self.encounter.refresh()
            await self.show()

    async def show(self) -> None:
        """A screen is never replaced under a reason box, the help or the history."""
        is_covered = self.screen is not self._main or self.reason_box
        if self._shown != self._to_show() and not is_covered:
            if self.encounter.phase is not Phase.RESULT:
                self.guard.ignore_keys()
            self._main = self._new_screen()
            with self.batch_update():
                await self.switch_screen(self._main)
        notice = self.encounter.notice
        self.inbox_screen.update((*self._warnings, *([notice.message] if notice else [])))

    def check_hook(self) -> None:
        """Warn if sessions are going unread. Finding out reads many files, so it uses a thread."""

        def check() -> None:
            from grask_core.setup.checks import hook_warnings

            warnings, self._warnings = self._warnings, hook_warnings()
            if warnings != self._warnings:
                self.call_later(self.show)

        if not self.encounter.example:
            self.run_worker(check, thread=True)

    def _to_show(self) -> object:
        return self.encounter, self.encounter.phase, self.encounter.question

    async def _record_activity(self) -> None:
        # Activity can bring another question, which must not get a reason meant for this one.
        if not (self.encounter.problem or self.encounter.not_stored or self.reason_box):
            self.encounter.record_activity()
        await self.show()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            await self._on_guarded_key(event)
        elif isinstance(event, events.Paste) and self.reason_box:
            self.reason_box.paste(event.text)
        elif isinstance(event, events.Paste):
            self.guard.ignore_keys()
            await self._ignore("Paste ignored.")
        elif not isinstance(event, events.AppBlur):
            # A side pane seldom has the focus, and Textual would stop updating its footer.
            await super().on_event(event)

    async def _on_guarded_key(self, event: events.Key) -> None:
        if event.key == "ctrl+c" or self.return_code is not None:
            if self.guard.is_waiting:
                self.encounter.take_back()
            self.quit()
            return
        screen, key = self.inbox_screen, _name_of(event)
        ruling = self.guard.press(key, self._role_of(key))
        for seconds in (limits.QUICK_KEY_SECONDS, limits.KEY_PAUSE_SECONDS):
            self.set_timer(seconds, lambda: self.set_timer(_CATCH_UP_SECONDS, self.release))
        if ruling is Ruling.PASS and self.reason_box:
            await super().on_event(events.Key(key, None) if key == "enter" else event)
        elif ruling is Ruling.PASS:
            if not screen.page.size:
                # A key pressed during start-up has nothing to scroll until the first layout.
                await screen.wait_for_refresh()
            await self._run(key)
        elif ruling is Ruling.WAIT:
            await self._acknowledge(key)
        elif ruling is Ruling.SPELL:
            screen.say(self.guard.spelled and f"`{self.guard.spelled}`▏")
        elif ruling is Ruling.COMMAND:
            await self._on_wrong_command(submit=key == "enter")
        elif self.reason_box:
            screen.say("Pause a second, then press Enter to store it.")
        elif key == "enter":
            await self._ignore(screen.after_hasty_enter() or _TYPING, is_text=False)
        else:
            await self._ignore(_TYPING if key.isascii() else screen.OTHER_LAYOUT)

    def _bound_to(self, key: str) -> ActiveBinding | None:
        return self.screen.active_bindings.get(_BINDING_NAMES.get(key, key))

    def _role_of(self, key: str) -> Role:
        if self.reason_box:
            return Role.EDITS
        if bound := self._bound_to(key):
            return Role(bound.binding.id or Role.ACTS)
        return Role.SHOWS if self.inbox_screen.closes_on_any_key() else Role.ACTS

    async def _acknowledge(self, key: str) -> None:
        """Say at once what a key will do if no other follows it."""
        screen = self.inbox_screen
        if bound := self._bound_to(key):
            screen.expect(bound.binding.action)
            screen.say(f"`{key}` {bound.binding.description}…")
        elif screen.closes_on_any_key():
            screen.say("Closing…")
        else:
            self.guard.ignore_keys()
            unbound = f"{key.strip() or 'Space'} does nothing here."
            await self._ignore(unbound if key.isascii() else screen.OTHER_LAYOUT, is_text=False)
            await self._record_activity()

    async def release(self) -> None:
        """Act on the keys that the guard gives back, and store a pick that no typing followed."""
        is_over = not self.guard.is_waiting
        keys = self.guard.release()
        if is_over or self.return_code is not None:
            return
        if self.guard.is_waiting or self.encounter.store_pick():
            for key in keys:
                self.inbox_screen.say("")
                if not await self._run(key) and self.inbox_screen.closes_on_any_key():
                    self.quit()
        if self.guard.is_waiting:
            await self.show()
        elif self.return_code is None:
            self.encounter.store_pick()
            await self._record_activity()

    async def _run(self, key: str) -> bool:
        bound = self._bound_to(key)
        return bound is not None and await self.run_action(bound.binding.action, bound.node)

    async def _on_wrong_command(self, submit: bool) -> None:
        self.inbox_screen.say("")
        await self._run("w")
        if not self.reason_box:
            self.guard.ignore_keys()
            await self._ignore(f"There is nothing here for {WRONG_COMMAND}.")
        elif submit:
            await self.reason_box.action_submit()

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.reason_box and self.inbox_screen.store_reason(one_line(event.value)):
            self.reason_box.action_close()
        await self.show()

    async def on_reason_box_closed(self) -> None:
        self.inbox_screen.say("")
        await self.show()

    async def _ignore(self, why: str, is_text: bool = True) -> None:
        if self.encounter.unstored_pick is not None:
            self.encounter.take_back()
            await self.show()
        self.inbox_screen.ignoring(is_text)
        self.inbox_screen.say(why)

    def finish(self) -> bool:
        """Whichever way the inbox ends, store a pick whose result was shown, and stop `grask ask`.

        False if the pick could not be stored.
        """
        self._asking.stop()
        return self.encounter.store_pick()

    def quit(self) -> None:
        self.guard.ignore_keys()
        if self.finish():
            self.exit()
        else:
            self.exit(return_code=1, message=Text(self.encounter.not_stored))

    def get_key_display(self, binding: Binding) -> str:
        if binding.action.startswith("pick") and self.encounter.question:
            return f"a-{LETTERS[len(self.encounter.question.options) - 1]}"
        return super().get_key_display(binding)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave":
            return not self.reason_box
        if action in ("example", "past"):
            return self._main.is_first_run == (action == "example")
        return True

    async def action_leave(self) -> None:
        if self.screen is not self._main:
            await self.pop_screen()
        elif self._before_example:
            self.encounter.inbox.close()
            self.encounter, self._before_example = self._before_example, None
        else:
            self.quit()

    async def action_help(self) -> None:
        from grask_tui.screens.help import HelpScreen

        await self.push_screen(HelpScreen(self.encounter))

    async def action_past(self) -> None:
        from grask_tui.screens.past import PastScreen

        await self.push_screen(PastScreen(self.encounter))

    def action_example(self) -> None:
        from grask_core.inbox.example import example_inbox

        self._before_example, self.encounter = (
            self.encounter,
            Encounter(example_inbox(), example=True),
        )
        self.encounter.open()

    async def on_home_screen_installed(self) -> None:
        self._warnings = []
        self.check_hook()
        await self.show()


def _name_of(event: events.Key) -> str:
    """Textual gives Alt-d the character d, but it is a key of the shell's, and none of ours."""
    if event.is_printable and event.character and not event.key.startswith("alt+"):
        return as_key(event.character)
    return "enter" if event.key == "ctrl+j" else event.key
