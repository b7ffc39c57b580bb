"""No question: why not, what grask has been doing, and on a first run what it will do."""

from __future__ import annotations

from threading import Thread
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Static

from grask_core import clock, limits
from grask_core.errors import GraskError
from grask_core.inbox.encounter import Encounter, Phase
from grask_core.inbox.layout import cell_width
from grask_core.inbox.overview import NOTHING_YET, Overview, RecentJob
from grask_core.setup import checks
from grask_core.setup.check import Status
from grask_core.states import EmptyReason
from grask_core.types import Line
from grask_tui.screens.base import LEAVE_AND_HELP, InboxScreen
from grask_tui.widgets import Prose

_TRY_IT = (
    "On your own work, in a minute:\n`/grask now` in Claude Code, or\n`grask capture --now --go`"
)
_TITLE = Line("title", "One question about the code you ship.")
_READS = Line(
    "Reads",
    f"Each Claude Code session, when it ends or after {limits.IDLE_SECONDS // 60} idle minutes.",
)
_SENDS = Line(
    "Sends",
    "The code a session shipped, with your words and the replies, secrets masked, through your "
    "own `claude -p`, on your usage.",
)
_PROJECT_COLUMNS = 16
_PARAGRAPHS = ("title", "note", "quiet", "verdict -right", "verdict -wrong")


class Report(VerticalGroup):
    """A line's kind is the class of a paragraph, or else the label that its text hangs beside."""

    lines: reactive[tuple[Line, ...]] = reactive((), recompose=True)

    def compose(self) -> ComposeResult:
        for number, (kind, text) in enumerate(self.lines):
            if kind in _PARAGRAPHS:
                prose = Prose(text, classes=kind)
            else:
                prose = Prose(text, "!", "warn") if kind == "!" else _fact(kind, text)
            yield prose.set_class(number > 0, "-later", update=False)


class Activity(VerticalGroup):
    overview: reactive[Overview] = reactive(NOTHING_YET, recompose=True)

    def compose(self) -> ComposeResult:
        readings, spent, cap, due, _ = self.overview
        if readings:
            yield Prose("Last readings", classes="title")
            width = min(max(cell_width(each.project) for each in readings), _PROJECT_COLUMNS)
            yield VerticalGroup(*(_row(reading, width) for reading in readings), id="readings")
        yield _fact("Today", f"${spent:.2f} spent of a ${cap:.2f} cap")
        if due:
            yield _fact("Due", f"A follow-up on {'; '.join(due)}, with a later session.")


class HomeScreen(InboxScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "install", "install"),
        Binding("e", "app.example", "example"),
        Binding("h", "app.past", "history"),
        *LEAVE_AND_HELP,
    ]

    class Installed(Message):
        def __init__(self, report: list[Line]) -> None:
            super().__init__()
            self.report = report

    def __init__(self, encounter: Encounter) -> None:
        super().__init__(encounter)
        self._installing = False
        self._wired = True
        self._report, self._activity = Report(), Activity()
        self._installed: list[Line] = []
        self._overview = NOTHING_YET
        self._overview_of: object = None

    def heading(self) -> str:
        return ""

    def compose_body(self) -> ComposeResult:
        with self.page:
            yield self._report
            yield self._activity

    def standing_message(self) -> str:
        if self._installing:
            return "Setting up…"
        return "Any other key closes." if self.encounter.popup else ""

    def closes_on_any_key(self) -> bool:
        return self.encounter.popup and not self._installing

    def trouble(self) -> str:
        return "" if self.encounter.phase is Phase.UNKNOWN else super().trouble()

    def on_screen_suspend(self) -> None:
        # A dispute made among the past answers is our own write, which changes no revision.
        self._overview_of = None

    def update(self, warnings: tuple[str, ...]) -> None:
        encounter, before = self.encounter, (self._wired, self.is_new)
        self._wired = checks.hook_is_wired()
        self._read_overview()
        self.is_new = encounter.note.reason == EmptyReason.NEVER and not self._overview.readings
        self.note = "" if self.is_new else encounter.note.message
        if before != (self._wired, self.is_new):
            self.refresh_bindings()
        # The files that an install wrote matter less than what to try next, so they come last.
        lines = [*self._installed, *self._lines(warnings)]
        self._report.lines = tuple(sorted(lines, key=lambda line: line.kind == "quiet"))
        is_known = encounter.phase is not Phase.UNKNOWN
        self._activity.overview = self._overview
        self._activity.display = is_known and not self.is_new
        super().update(warnings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "install" or not (self._wired or self._installing)

    def action_install(self) -> None:
        self._installing = True
        self.run_worker(self._install, thread=True)

    def on_home_screen_installed(self, message: Installed) -> None:
        self._installed, self._installing = message.report, False
        self.refresh_bindings()
        self.page.scroll_home(animate=False)

    def _lines(self, warnings: tuple[str, ...]) -> list[Line]:
        if self.encounter.phase is Phase.UNKNOWN:
            return [Line("!", self.encounter.problem)]
        note = self.encounter.note.message
        alerts = [Line("!", text) for text in warnings if text != note]
        install = "" if self._wired else "Press `i` to install the hook.\n"
        if not self.is_new:
            offer = [_SENDS, Line("Fix", install.strip())] if install else []
            return [*alerts, Line("note", note), *offer]
        # On a first run, a hook that is missing is no fault, and `i` is on offer.
        alerts = [line for line in alerts if not (install and "`grask install`" in line.text)]
        return [_TITLE, _READS, _SENDS, Line("Try", install + _TRY_IT), *alerts]

    def _read_overview(self) -> None:
        """It reads every topic, so it waits for a write, or for the hour to change."""
        asked = (clock.local(clock.stamp(), "%H"), self.encounter.revision)
        if asked != self._overview_of and not self.encounter.problem:
            try:
                self._overview, self._overview_of = self.encounter.inbox.overview(), asked
            except GraskError as error:
                self.say(str(error))

    def _install(self) -> None:
        from grask_core.setup.install import install

        try:
            done = Line("quiet", "\n".join(install()))
        except (GraskError, OSError) as error:
            failure = [Line("verdict -wrong", "✗ Not installed"), Line("note", str(error))]
            self.post_message(self.Installed(failure))
            return

        def report(problems: list[str]) -> None:
            to_fix = [Line("!", f"Still to fix: {problem}") for problem in problems]
            self.post_message(
                self.Installed([Line("verdict -right", "✓ Installed"), *to_fix, done])
            )

        report([])
        # Leaving waits for the install, but not for checks that a slow `claude` can hold up.
        Thread(target=lambda: report(_failing()), daemon=True).start()


def _fact(label: str, text: str) -> Prose:
    return Prose(text, label.ljust(6), "label")


def _row(reading: RecentJob, width: int) -> Widget:
    is_today = reading.at >= clock.start_of_today()
    when = clock.local(reading.at, "today  %H:%M" if is_today else "%b %d %H:%M")
    project = Content(reading.project).truncate(width, ellipsis=True, pad=True)
    cost = f"${reading.cost_usd:.2f}"
    facts = Content.assemble((when, ".look--quiet"), "  ", project, "  ", (cost, ".look--quiet"))
    return HorizontalGroup(Static(facts), Prose(reading.outcome), classes="reading")


def _failing() -> list[str]:
    return [f"{c.detail} {c.fix}" for c in checks.run_checks() if c.status == Status.FAIL]
