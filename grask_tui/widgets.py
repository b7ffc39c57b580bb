"""The parts that screens are made of. They draw what they are given, always as literal text."""

from __future__ import annotations

from typing import Callable, ClassVar

from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.reactive import reactive
from textual.widget import Widget

from grask_core import limits
from grask_core.inbox import layout
from grask_core.inbox.result import LETTERS
from grask_core.text import printable
from grask_core.types import Code
from grask_tui.paint import title_of

# Slow work, such as loading a lexer, waits until a key pressed during start-up has been taken.
AFTER_START_SECONDS = 0.1


class Prose(Widget):
    """A paragraph. Backticks show code, nothing else is markup, and it wraps as in paint.py.

    It is indented beside its `label`, if it has one. `look` names the label's style: `key` is
    `.look--key` in inbox.tcss.
    """

    text = reactive("", layout=True)
    label = reactive("")
    TEXT_LOOK, CODE_LOOK = "", ".look--code"

    def __init__(self, text: str = "", label: str = "", look: str = "", classes: str = "") -> None:
        super().__init__(classes=classes)
        self.set_reactive(Prose.text, text)
        self.set_reactive(Prose.label, label)
        self._look = look and f".look--{look}"
        self._indent = len(label) + 1 if label else 0

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def render(self) -> Content:
        rows = Content("\n" + " " * self._indent).join(self._rows(self.size.width))
        return Content.assemble((self.label, self._look), " " if self.label else "", rows)

    def _rows(self, width: int) -> list[Content]:
        text = printable(self.text)
        # Without colour, backticks are all that would mark code.
        is_bare = self.app.no_color and self.CODE_LOOK == Prose.CODE_LOOK
        pieces = [(text, False)] if is_bare else layout.pieces(text)
        looks = self.TEXT_LOOK, self.CODE_LOOK
        content = Content.assemble(*((piece, looks[is_code]) for piece, is_code in pieces))
        rows, end = [], 0
        for row in layout.fill(content.plain, width - self._indent):
            start = content.plain.index(row, end)
            end = start + len(row)
            rows.append(content[start:end] if row else Content())
        return rows


class Heading(Prose):
    TEXT_LOOK = CODE_LOOK = ".look--quiet"

    def render(self) -> Content:
        # Textual does not carry `reverse` over from a component class.
        return super().render().stylize("reverse", 0, len(self.label))


class MessageLine(Prose):
    """What stands in backticks here is something to press or type."""

    CODE_LOOK = ".look--key"


class Option(Prose):
    def __init__(
        self, index: int, text: str, sign: str = " ", look: str = "key", classes: str = ""
    ) -> None:
        super().__init__(text, f"{sign} {LETTERS[index]})", look, classes)
        self.index = index

    def highlight(self, on: bool) -> None:
        self.set_class(on, "-highlight")
        self.label = ("▌" if on else " ") + self.label[1:]


class CodeBlock(Widget):
    """The developer's lines, numbered, under their path."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"code--{kind}" for kind in ("gutter", "comment", "keyword", "string", "number", "name")
    }

    def __init__(self, code: Code) -> None:
        super().__init__()
        self._code = code
        self._plain = layout.code_lines(code)
        self._lines = [Content(line) for line in self._plain]

    def on_mount(self) -> None:
        self.set_timer(AFTER_START_SECONDS, lambda: self.run_worker(self._colour, thread=True))

    def on_resize(self) -> None:
        self.border_title = Content(title_of(self._code, self.outer_size.width))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(list(layout.fold_code(self._plain, self._code.line, width)))

    def render(self) -> Content:
        parts = layout.fold_code(self._plain, self._code.line, self.size.width)
        return Content("\n").join(
            Content.assemble((gutter, ".code--gutter"), self._lines[index][start:end])
            for gutter, index, start, end in parts
        )

    def _colour(self) -> None:
        from grask_tui.syntax import coloured

        self._lines = coloured(self._plain, self._code.path)
        self.call_later(self.refresh)


class Page(VerticalScroll, can_focus=False):
    """What scrolls. It leaves room for the widgets after it, and says when there is more.

    Whatever the layout does, it stays at `opening_row` until the user scrolls it.
    """

    def __init__(self, opening_row: Callable[[], int]) -> None:
        super().__init__()
        self._opening_row = opening_row
        self._opened_at = 0.0

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        measure = min(width, limits.MEASURE_COLUMNS)
        taken = (other.get_content_height(container, viewport, measure) for other in self.siblings)
        room = container.height - sum(taken)
        return max(min(super().get_content_height(container, viewport, width), room), 1)

    def on_mount(self) -> None:
        self.watch(self, "scroll_y", self._show_more)
        self.screen.screen_layout_refresh_signal.subscribe(
            self, lambda _: self._open(), immediate=True
        )

    def on_resize(self) -> None:
        """The app's very first layout sends no signal."""
        self._open()

    def _open(self) -> None:
        if self.scroll_y == min(self._opened_at, self.max_scroll_y):
            self.scroll_target_y = self.scroll_y = self._opening_row()
            self._opened_at = self.scroll_y
        self._show_more()

    def _show_more(self) -> None:
        ways = "↑" * (self.scroll_y > 0) + "↓" * (self.scroll_y < self.max_scroll_y)
        if (hint := ways and f"{ways} more") != (self.border_subtitle or ""):
            self.border_subtitle = hint


class Warnings(VerticalGroup):
    texts: reactive[tuple[str, ...]] = reactive((), recompose=True)

    def compose(self) -> ComposeResult:
        for text in self.texts:
            yield Prose(text, "!", "warn")
