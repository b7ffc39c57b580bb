"""No question: why not, what grask has been doing, and on a first run what it will do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.message import Message
from textual.reactive import reactive

from grask_core import clock, limits
from grask_core.errors import GraskError
from grask_core.inbox import reasons
from grask_core.inbox.encounter import Encounter, Phase
from grask_core.inbox.overview import Overview, overview_of
from grask_core.setup import checks
from grask_core.text import folder_name
from grask_tui.asking import Asking
from grask_tui.screens.base import LEAVE_AND_HELP, InboxScreen
from grask_tui.widgets import Prose


class Paragraph(NamedTuple):
    """The arguments of a `Prose`."""

    text: str
    label: str = ""
    look: str = ""
    classes: str = ""


def _fact(label: str, text: str, classes: str = "") -> Paragraph:
    return Paragraph(text, label.ljust(6), "label", classes)


_TITLE = Paragraph("One question about the code you ship.", classes="title")
_TRY = _fact("Try", "Press `r` for a question about the latest change in this folder.")
_SESSIONS = f"Claude Code session, when it ends or after {limits.IDLE_SECONDS // 60} idle minutes."
_READS = _fact("Reads", f"Each {_SESSIONS}")
_INSTALL = _fact("Set up", f"Press `i` to have grask read each {_SESSIONS}")
_SENDS = _fact(
    "Sends",
    "The changed code, related code from the repository and a session's conversation, secrets "
    "masked, through your own `claude -p`, on your usage.",
)


class Report(VerticalGroup):
    paragraphs: reactive[tuple[Paragraph, ...]] = reactive((), recompose=True)

    def compose(self) -> ComposeResult:
        for paragraph in self.paragraphs:
            yield Prose(*paragraph)


class HomeScreen(InboxScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "ask", "ask"),
        Binding("i", "install", "install"),
        Binding("e", "app.example", "example"),
        Binding("h", "app.past", "history"),
        *LEAVE_AND_HELP,
    ]

    class Installed(Message):
        pass

    def __init__(self, encounter: Encounter, asking: Asking) -> None:
        super().__init__(encounter)
        self._asking = asking
        asking.why_none = ""
        self._report = Report()
        self._is_installing = False
        # Whether the install worked, and then what it wrote.
        self._install_report: list[Paragraph] = []
        self._overview: Overview | None = None
        self._overview_as_of: object = None
        self._has_hook, self._may_ask = True, False

    def heading(self) -> str:
        return ""

    def compose_body(self) -> ComposeResult:
        with self.page:
            yield self._report

    def usual_message(self) -> str:
        if self._is_installing:
            return "Setting up…"
        if self._asking.is_running:
            return "Leaving stops it."
        return "Any other key closes." if self.encounter.popup else ""

    def closes_on_any_key(self) -> bool:
        return self.encounter.popup and not (self._is_installing or self._asking.is_running)

    def trouble(self) -> str:
        """Here the page says it."""
        return ""

    def on_screen_suspend(self) -> None:
        # Our own writes, such as a dispute in the history, do not change the revision.
        self._overview_as_of = None

    def update(self, warnings: tuple[str, ...]) -> None:
        encounter, before = self.encounter, (self._has_hook, self.is_first_run, self._may_ask)
        self._read_overview()
        self._has_hook = checks.hook_is_wired()
        is_free = not (encounter.problem or self._asking.is_running)
        self._may_ask = encounter.phase is Phase.EMPTY and is_free
        has_jobs = self._overview and self._overview.jobs
        self.is_first_run = encounter.empty == reasons.NEVER and not has_jobs
        if before != (self._has_hook, self.is_first_run, self._may_ask):
            self.refresh_bindings()
        super().update(warnings)
        installed = self._install_report
        self._report.paragraphs = (*installed[:1], *self._paragraphs(), *installed[1:])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "ask":
            return self._may_ask
        return action != "install" or not (self._has_hook or self._is_installing)

    def action_ask(self) -> None:
        folder = folder_name(self.encounter.inbox.folder)
        if self.confirm(f"Press `r` again to send the latest change in {folder} to Claude."):
            self._install_report = []
            self._asking.start()

    def action_install(self) -> None:
        def installed(report: list[Paragraph]) -> None:
            self._install_report, self._is_installing = report, False
            self.refresh_bindings()
            self.page.scroll_home(animate=False)
            self.post_message(self.Installed())

        self._is_installing = True
        self.in_thread(lambda _: _install(), installed)

    def _paragraphs(self) -> Iterator[Paragraph]:
        encounter, asking = self.encounter, self._asking
        if encounter.problem:
            yield Paragraph(encounter.problem, "!", "warn")
            return
        if asking.is_running:
            yield Paragraph(f"Asking about {folder_name(encounter.inbox.folder)}…", classes="title")
            yield Paragraph("\n".join(asking.progress))
            return
        if asking.why_none:
            yield _fact("Asked", asking.why_none)
        reason = encounter.empty.message
        alerts = [Paragraph(text, "!", "warn") for text in self.warnings.texts if text != reason]
        if not self.is_first_run:
            yield from (Paragraph(reason), *alerts)
            yield from _activity(self._overview) if self._overview else ()
            yield from () if self._has_hook else (_INSTALL, _SENDS)
        elif self._overview is None:
            # Until that has been read, this may not be a first run.
            return
        elif self._has_hook:
            yield from (_TITLE, _TRY, _READS, _SENDS, *alerts)
        else:
            # Before the first install, warnings that sessions go unread would only alarm.
            yield from (_TITLE, _TRY, _INSTALL, _SENDS)

    def _read_overview(self) -> None:
        """It is slow to work out, so it is read after a write, or once a minute."""

        def show(overview: Overview) -> None:
            self._overview = overview
            self.update(self.warnings.texts)

        as_of = clock.local(clock.stamp(), "%H:%M"), self.encounter.revision
        if as_of != self._overview_as_of and not self.encounter.problem:
            self._overview_as_of = as_of
            self.in_thread(overview_of, show)


def _activity(overview: Overview) -> Iterator[Paragraph]:
    jobs, spent, budget, due, here, elsewhere = overview
    if jobs:
        yield Paragraph("Recent jobs", classes="title")
    for job in jobs:
        is_today = job.at >= clock.start_of_today()
        when = clock.local(job.at, "today  %H:%M" if is_today else "%b %d %H:%M")
        facts = filter(None, (job.project, f"${job.cost_usd:.2f}", job.outcome))
        yield Paragraph(" · ".join(facts), f"{when} ", "quiet", "-close")
    yield _fact("Today", f"${spent:.2f} spent of a ${budget:.2f} daily budget")
    if due:
        yield _fact("Due", f"A follow-up on {'; '.join(due)}, with a later session.", "-close")
    if here or elsewhere:
        counts = filter(None, (here and f"{here} here", elsewhere and f"{elsewhere} elsewhere"))
        yield _fact("To-do", f"{', '.join(map(str, counts))} · `grask todo`", "-close")


def _install() -> list[Paragraph]:
    from grask_core.setup.install import install

    try:
        written = "\n".join(install())
    except (GraskError, OSError) as error:
        return [Paragraph(f"Not installed. {error}", "✗", "bad")]
    done = Paragraph("Installed. `grask doctor` checks the set-up.", "✓", "good")
    return [done, Paragraph(written, classes="quiet")]
