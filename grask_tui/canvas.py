"""The widget that draws a frame's lines and reports the mouse."""

from __future__ import annotations

from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from grask_tui.pages import ROLES, PageLine


class Canvas(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"canvas--{role}" for role in ROLES}

    class OptionClicked(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    class Wheeled(Message):
        def __init__(self, direction: int) -> None:
            super().__init__()
            self.direction = direction

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[PageLine] = []

    def show(self, lines: list[PageLine]) -> None:
        """Repaint only the lines that differ, so an idle pane writes nothing."""
        before, self._lines = self._lines, lines
        if len(before) != len(lines):
            self.refresh()
            return
        for y, (old, new) in enumerate(zip(before, lines)):
            if old != new:
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        pieces = self._lines[y].pieces if y < len(self._lines) else ()
        segments = [
            Segment(text, self.get_component_rich_style(f"canvas--{role}")) for text, role in pieces
        ]
        return Strip(segments).adjust_cell_length(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        part = self._lines[event.y].part if 0 <= event.y < len(self._lines) else None
        if isinstance(part, int):
            self.post_message(self.OptionClicked(part))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Wheeled(-1))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Wheeled(1))
