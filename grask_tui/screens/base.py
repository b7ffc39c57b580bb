"""What every screen has: a heading, a page that scrolls, a line for messages, and the keys."""

from __future__ import annotations

from typing import Callable, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Footer

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.inbox.encounter import Encounter
from grask_core.inbox.inbox import Inbox
from grask_tui.guard import Role
from grask_tui.paint import BADGE, LOW_ROWS, USUAL_ROWS, heading_of
from grask_tui.widgets import Heading, MessageLine, Page, Warnings

_Found = TypeVar("_Found")
_WIDTHS = [(0, "-narrow"), (limits.PANE_COLUMNS, "-pane"), (62, "-wide")]
_HEIGHTS = [(0, "-tiny"), (LOW_ROWS, "-low"), (USUAL_ROWS, "-usual"), (30, "-tall")]

HELP = Binding("question_mark", "app.help", "keys", id=Role.SHOWS)
LEAVE_AND_HELP = [
    Binding("q", "app.leave", "quit", id=Role.LEAVES),
    # People press Esc to undo a stray letter, so it takes back a pick that `q` would keep.
    Binding("escape", "app.leave", "quit", show=False, id=Role.SHOWS),
    HELP,
]


class InboxScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS, VERTICAL_BREAKPOINTS = _WIDTHS, _HEIGHTS
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"look--{look}" for look in ("key", "code", "quiet", "label", "good", "bad", "warn")
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False, id=Role.MOVES),
        Binding("down,j", "move(1)", show=False, id=Role.MOVES),
        Binding("pageup", "page(-1)", show=False, id=Role.MOVES),
        Binding("pagedown", "page(1)", show=False, id=Role.MOVES),
        Binding("home", "page(-1000)", show=False, id=Role.MOVES),
        Binding("end", "page(1000)", show=False, id=Role.MOVES),
    ]
    # What to press when letters arrive in another script.
    OTHER_LAYOUT = "Letter keys need a Latin layout. Esc leaves."
    REASON_TITLE = ""
    is_first_run = False

    def __init__(self, encounter: Encounter) -> None:
        super().__init__()
        # Textual would set these only after a first frame, and then style everything again.
        for size, steps in zip(self.app.size, (_WIDTHS, _HEIGHTS)):
            self.add_class([name for least, name in steps if size >= least][-1], update=False)
        self.encounter = encounter
        self.page = Page(self.opening_row)
        self.warnings = Warnings()
        self.message = self._message_before_key = ""
        self._line = MessageLine()
        self._fading: Timer | None = None

    def compose(self) -> ComposeResult:
        yield Heading(self.heading(), BADGE, "key")
        yield from self.compose_body()
        yield self._line
        # Clicking a pane to focus it must not press a key.
        yield Footer(compact=True, disabled=True)

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def heading(self) -> str:
        return heading_of(self.encounter)

    def opening_row(self) -> int:
        """The row of the page that is at the top until the user scrolls."""
        return 0

    def usual_message(self) -> str:
        """What the message line says when nothing has just happened."""
        return ""

    def trouble(self) -> str:
        return self.encounter.not_stored or self.encounter.problem

    def update(self, warnings: tuple[str, ...]) -> None:
        """Show the encounter as it now is."""
        self.warnings.texts = warnings
        self._show_message()

    def say(self, message: str) -> None:
        self.message = message
        self._show_message()
        if self._fading:
            self._fading.stop()
        if message:
            self._fading = self.set_timer(limits.MESSAGE_SECONDS, lambda: self.say(""))

    def in_thread(self, work: Callable[[Inbox], _Found], then: Callable[[_Found], object]) -> None:
        """For work that may run git, which must not delay the keys. A failure is shown."""

        def run() -> None:
            try:
                with self.encounter.inbox.for_thread() as inbox:
                    self.call_later(then, work(inbox))
            except GraskError as error:
                self.call_later(self.say, str(error))

        self.run_worker(run, thread=True)

    def expect(self, action: str) -> None:
        """A key has been pressed, and its action will run unless another key follows."""
        self._message_before_key = self.message

    def confirm(self, offer: str) -> bool:
        """For a key that must be pressed twice: show `offer`, or say that it was showing."""
        is_confirmed = self._message_before_key == offer
        self.say("" if is_confirmed else offer)
        return is_confirmed

    def ignoring(self, is_text: bool) -> None:
        """Input has been dropped."""

    def after_hasty_enter(self) -> str:
        """What to say if an Enter that followed another key too closely may have been meant."""
        return ""

    def closes_on_any_key(self) -> bool:
        return False

    def store_reason(self, reason: str) -> bool:
        """Store what was typed after `w`, and say whether that worked."""
        raise NotImplementedError

    async def action_give_reason(self) -> None:
        # Input is slow to import, and most encounters never need it.
        from grask_tui.reason_box import ReasonBox

        box = ReasonBox(self.REASON_TITLE)
        await self.mount(box, before=self._line)
        self.set_focus(box, scroll_visible=False)

    def action_move(self, rows: int) -> None:
        self.page.scroll_relative(y=rows, animate=False, immediate=True)

    def action_page(self, pages: int) -> None:
        rows = pages * max(self.page.size.height - 1, 1)
        self.page.scroll_relative(y=rows, animate=False, immediate=True)

    def _show_message(self) -> None:
        trouble = self.trouble()
        usual = "" if self.focused else self.usual_message()
        self._line.text = self.message or trouble or usual
        self._line.set_class(bool(trouble and not self.message), "-trouble")
