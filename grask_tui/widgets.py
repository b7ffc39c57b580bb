"""The parts that screens are made of. They draw what they are given, always as literal text."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Static

from grask_core import limits
from grask_core.delivery import layout
from grask_core.delivery.result import LETTERS
from grask_core.text import printable
from grask_core.types import Code
from grask_tui.paint import title_of

# Slow work, such as loading a lexer, waits until a key pressed during start-up has been taken.
AFTER_START_SECONDS = 0.05


class Prose(Widget):
    """Text in which only backticks mean anything. It breaks as the early paint does."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"prose--code"}
    text = reactive("", layout=True)

    def __init__(self, text: str = "", *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.set_reactive(Prose.text, text)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width)) if self.text else 0

    def render(self) -> Content:
        return Content("\n").join(self._rows(self.size.width))

    def _rows(self, width: int) -> list[Content]:
        text = printable(self.text)
        # Without colour, backticks are all that marks code. In a message, it is also bold.
        is_bare = self.app.no_color and self.id != "message"
        spans = [(text, False)] if is_bare else layout.pieces(text)
        content = Content.assemble(*((span, ".prose--code" * code) for span, code in spans))
        rows, end = [], 0
        for row in layout.fill(content.plain, width):
            start = content.plain.index(row, end)
            end = start + len(row)
            rows.append(content[start:end] if row else Content())
        return rows


class Item(HorizontalGroup):
    """Text that hangs beside a label."""

    def __init__(self, label: str, text: str, classes: str = "") -> None:
        self.label = Static(label, markup=False, classes="label")
        self.prose = Prose(text)
        super().__init__(self.label, self.prose, classes=classes)


class Option(Item):
    def __init__(self, index: int, text: str, mark: str = " ", classes: str = "") -> None:
        super().__init__(f"{mark} {LETTERS[index]})", text, classes)
        self.index = index

    def highlight(self, on: bool) -> None:
        if on != self.has_class("-highlight"):
            self.set_class(on, "-highlight")
            self.label.update(f"{'▌' if on else ' '} {LETTERS[self.index]})", layout=False)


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
    """What scrolls. It leaves room for the widgets after it, and says when there is more."""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        measure = min(width, limits.MEASURE_COLUMNS)
        taken = (other.get_content_height(container, viewport, measure) for other in self.siblings)
        room = container.height - sum(taken)
        return max(min(super().get_content_height(container, viewport, width), room), 1)

    def on_mount(self) -> None:
        self.watch(self, "scroll_y", self._mark_more)
        self.screen.screen_layout_refresh_signal.subscribe(self, lambda _: self._mark_more())

    def _mark_more(self) -> None:
        ways = "↑" * (self.scroll_y > 0) + "↓" * (self.scroll_y < self.max_scroll_y)
        if (mark := ways and f"{ways} more") != (self.border_subtitle or ""):
            self.border_subtitle = mark


class Warnings(VerticalGroup):
    texts: reactive[tuple[str, ...]] = reactive((), recompose=True)

    def compose(self) -> ComposeResult:
        for text in self.texts:
            yield Item("!", text, "warning")
