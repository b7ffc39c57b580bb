"""No question: why not, what grask has been doing, and on a first run what it will do."""

from __future__ import annotations

from threading import Thread
from typing import ClassVar, NamedTuple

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
from grask_core.text import folder_name
from grask_core.types import Line
from grask_tui.asking import Asking
from grask_tui.screens.base import LEAVE_AND_HELP, InboxScreen
from grask_tui.widgets import Prose

_TITLE = Line("title", "One question about the code you ship.")
_TRY = Line("Try", "Press `r` for a question about the latest change in this folder.")
_READS = f"Claude Code session, when it ends or after {limits.IDLE_SECONDS // 60} idle minutes."
_SENDS = Line(
    "Sends",
    "The changed code, related code from the repository and a session's conversation, secrets "
    "masked, through your own `claude -p`, on your usage.",
)
_PROJECT_COLUMNS = 16
_PARAGRAPHS = ("title", "message", "quiet", "verdict -right", "verdict -wrong")


class Summary(NamedTuple):
    """`todos` counts those in this repository, then all of them."""

    overview: Overview
    todos: tuple[int, int]


class Report(VerticalGroup):
    """A line's kind is either a paragraph's CSS class, or a label to put beside its text."""

    lines: reactive[tuple[Line, ...]] = reactive((), recompose=True)

    def compose(self) -> ComposeResult:
        for number, (kind, text) in enumerate(self.lines):
            if kind in _PARAGRAPHS:
                prose = Prose(text, classes=kind)
            else:
                prose = Prose(text, "!", "warn") if kind == "!" else _fact(kind, text)
            yield prose.set_class(number > 0, "-later", update=False)


class Activity(VerticalGroup):
    summary: reactive[Summary | None] = reactive(None, recompose=True)

    def compose(self) -> ComposeResult:
        if self.summary is None:
            return
        (jobs, spent, cap, due, _), (here, in_all) = self.summary
        if jobs:
            yield Prose("Recent jobs", classes="title")
            width = min(max(cell_width(job.project) for job in jobs), _PROJECT_COLUMNS)
            yield VerticalGroup(*(_row(job, width) for job in jobs), id="jobs")
        yield _fact("Today", f"${spent:.2f} spent of a ${cap:.2f} cap")
        if due:
            yield _fact("Due", f"A follow-up on {'; '.join(due)}, with a later session.")
        if in_all:
            counts = f"{here} here" * bool(here), f"{in_all - here} elsewhere" * (in_all > here)
            yield _fact("To-do", f"{', '.join(filter(None, counts))} · `grask todo`")


class HomeScreen(InboxScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "ask", "ask"),
        Binding("i", "install", "install"),
        Binding("e", "app.example", "example"),
        Binding("h", "app.past", "history"),
        *LEAVE_AND_HELP,
    ]

    class Installed(Message):
        def __init__(self, report: list[Line]) -> None:
            super().__init__()
            self.report = report

    def __init__(self, encounter: Encounter, asking: Asking) -> None:
        super().__init__(encounter)
        self._asking = asking
        asking.why_none = ""
        self._installing = False
        self._report, self._activity = Report(), Activity()
        self._installed: list[Line] = []
        self._warnings: tuple[str, ...] = ()
        self._summary: Summary | None = None
        self._summary_as_of: object = None
        self._wired, self._may_ask = True, False

    def heading(self) -> str:
        return ""

    def compose_body(self) -> ComposeResult:
        with self.page:
            yield self._report
            yield self._activity

    def usual_message(self) -> str:
        if self._installing:
            return "Setting up…"
        if self._asking.is_running:
            return "Leaving stops it."
        return "Any other key closes." if self.encounter.popup else ""

    def closes_on_any_key(self) -> bool:
        return self.encounter.popup and not (self._installing or self._asking.is_running)

    def trouble(self) -> str:
        return "" if self.encounter.phase is Phase.UNKNOWN else super().trouble()

    def on_screen_suspend(self) -> None:
        # Our own writes, such as a dispute among the past answers, do not change the revision.
        self._summary_as_of = None

    def update(self, warnings: tuple[str, ...]) -> None:
        encounter, before = self.encounter, (self._wired, self.is_first_run, self._may_ask)
        self._warnings = warnings
        self._read_summary()
        self._wired = checks.hook_is_wired()
        self._may_ask = encounter.phase is Phase.EMPTY and not self._asking.is_running
        overview = self._summary.overview if self._summary else NOTHING_YET
        has_begun = overview.readings or overview.open_sessions
        self.is_first_run = encounter.empty.reason == EmptyReason.NEVER and not has_begun
        if before != (self._wired, self.is_first_run, self._may_ask):
            self.refresh_bindings()
        # The files that an install wrote matter less than what to try next, so they come last.
        lines = [*self._installed, *self._lines()]
        self._report.lines = tuple(sorted(lines, key=lambda line: line.kind == "quiet"))
        is_hidden = encounter.phase is Phase.UNKNOWN or self.is_first_run or self._asking.is_running
        self._activity.summary = None if is_hidden else self._summary
        super().update(warnings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "ask":
            return self._may_ask
        return action != "install" or not (self._wired or self._installing)

    def action_ask(self) -> None:
        folder = folder_name(self.encounter.inbox.folder)
        if self.confirm(f"Press `r` again to send the latest change in {folder} to Claude."):
            self._installed = []
            self._asking.start()

    def action_install(self) -> None:
        self._installing = True
        self.run_worker(self._install, thread=True)

    def on_home_screen_installed(self, message: Installed) -> None:
        self._installed, self._installing = message.report, False
        self.refresh_bindings()
        self.page.scroll_home(animate=False)

    def _lines(self) -> list[Line]:
        asking = self._asking
        if self.encounter.phase is Phase.UNKNOWN:
            return [Line("!", self.encounter.problem)]
        if asking.is_running:
            title = f"Asking about {folder_name(self.encounter.inbox.folder)}…"
            return [Line("title", title), Line("message", "\n".join(asking.progress))]
        asked = [Line("Asked", asking.why_none)] if asking.why_none else []
        reason = self.encounter.empty.message
        alerts = [Line("!", text) for text in self._warnings if text != reason]
        if not self.is_first_run:
            offer = [] if self._wired else [_SENDS, Line("Fix", "Press `i` to install the hook.")]
            return [*asked, *alerts, Line("message", reason), *offer]
        if self._summary is None:
            # Until that has been read, this may not be a first run.
            return []
        if self._wired:
            return [*asked, _TITLE, _TRY, Line("Reads", f"Each {_READS}"), _SENDS, *alerts]
        # Before the first install, warnings that sessions go unread would only alarm.
        install = Line("Then", f"Press `i` to have grask read each {_READS}")
        return [*asked, _TITLE, _TRY, install, _SENDS]

    def _read_summary(self) -> None:
        """It is slow to work out, so it is read after a write, or once a minute."""

        def show(summary: Summary) -> None:
            self._summary = summary
            self.update(self._warnings)

        as_of = clock.local(clock.stamp(), "%H:%M"), self.encounter.revision
        if as_of != self._summary_as_of and not self.encounter.problem:
            self._summary_as_of = as_of
            self.in_thread(lambda inbox: Summary(inbox.overview(), inbox.todo_count()), show)

    def _install(self) -> None:
        from grask_core.setup.install import install

        try:
            done = Line("quiet", "\n".join(install()))
        except (GraskError, OSError) as error:
            failure = [Line("verdict -wrong", "✗ Not installed"), Line("message", str(error))]
            self.post_message(self.Installed(failure))
            return

        def report(problems: list[str]) -> None:
            to_fix = [Line("!", f"Still to fix: {problem}") for problem in problems]
            self.post_message(
                self.Installed([Line("verdict -right", "✓ Installed"), *to_fix, done])
            )

        report([])
        # Leaving waits for the install, but not for checks that a slow `claude` can delay.
        Thread(target=lambda: report(_failing()), daemon=True).start()


def _fact(label: str, text: str) -> Prose:
    return Prose(text, label.ljust(6), "label")


def _row(job: RecentJob, width: int) -> Widget:
    is_today = job.at >= clock.start_of_today()
    when = clock.local(job.at, "today  %H:%M" if is_today else "%b %d %H:%M")
    project = Content(job.project).truncate(width, ellipsis=True, pad=True)
    cost = f"${job.cost_usd:.2f}"
    facts = Content.assemble((when, ".look--quiet"), "  ", project, "  ", (cost, ".look--quiet"))
    return HorizontalGroup(Static(facts), Prose(job.outcome), classes="job")


def _failing() -> list[str]:
    return [f"{c.detail} {c.fix}" for c in checks.run_checks() if c.status == Status.FAIL]
