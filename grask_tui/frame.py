"""A whole screen: a rule with the name, the scrolled page, another rule, and the keys that work.

The early paint and the Textual widget both draw these lines, which is why nothing jumps.
"""

from __future__ import annotations

from grask_core import limits
from grask_core.delivery.layout import cell_width
from grask_core.delivery.result import LETTERS
from grask_tui.pages import GUTTER, Page, PageLine, Piece
from grask_tui.view import View

_RULES_AND_KEYS = 3

# A key, what it does, and the same for a narrow screen.
Hint = tuple[str, str, str]


class Frame:
    def __init__(self, view: View, width: int, height: int) -> None:
        self._view = view
        self._width = width
        margins = 4 * GUTTER if width >= limits.WIDE_COLUMNS else GUTTER + 1
        columns = max(min(width - margins, limits.MEASURE_COLUMNS), 1)
        self._left = max((width - columns) // 2 - GUTTER, 0)
        self._span = min(columns + 2 * GUTTER, width)
        self._height = height
        self.page = Page(view, columns, height >= limits.ROOMY_ROWS).lines
        spare = max(height - limits.ROOMY_ROWS, 0) if width >= limits.CARD_COLUMNS else 0
        self._above = spare // 3
        self._inside = 1 if height >= limits.TALL_ROWS else 0
        most = height - self._above - self._inside - _RULES_AND_KEYS
        usual = most - (spare - self._above)
        self.room = max(min(max(len(self.page), usual), most), 1)
        self.last_top = max(len(self.page) - self.room, 0)

    @property
    def top(self) -> int:
        return max(min(self._view.top, self.last_top), 0)

    def top_showing(self, part: int | str) -> int:
        """The nearest scroll position that shows all of a part, or else its beginning."""
        found = [index for index, line in enumerate(self.page) if line.part == part]
        return min(max(self.top, found[-1] + 1 - self.room), found[0]) if found else self.top

    def lines(self) -> list[PageLine]:
        visible = self.page[self.top : self.top + self.room]
        lines = [
            *[PageLine()] * self._above,
            self._rule(self._title(), self._activity(), "↑ more" if self.top else ""),
            *[PageLine()] * self._inside,
            *visible,
            *[PageLine()] * (self.room - len(visible)),
            self._rule(self._receipt(), "", "↓ more" if self.top < self.last_top else ""),
            self._footer(),
        ]
        lines = [*lines, *[PageLine()] * self._height][: self._height]
        margin = Piece(" " * self._left)
        return [line._replace(pieces=(margin, *line.pieces)) for line in lines]

    def _title(self) -> list[Piece]:
        view = self._view
        name = [Piece("grask", "key")]
        if view.helping:
            return [*name, Piece(" keys")]
        if view.encounter.example:
            return [*name, Piece(" example, not saved", "strong")]
        return name

    def _activity(self) -> str:
        encounter = self._view.encounter
        if self._view.installing:
            return "setting up…"
        return "reading a session…" if encounter.writing else ""

    def _receipt(self) -> list[Piece]:
        if self._view.ignoring_keys:
            return [Piece("Keys ignored until you pause", "accent")]
        encounter = self._view.encounter
        said = []
        if encounter.worth is not None:
            said.append("worth asking" if encounter.worth else "not worth asking")
        if encounter.muted:
            said.append("muted" if said else "topic muted")
        if not said or not encounter.result or self._view.helping:
            return []
        return [Piece("Noted: " + ", ".join(said), "accent")]

    def _rule(self, label: list[Piece], *remarks: str) -> PageLine:
        left = [Piece("─ ", "quiet"), *label, Piece(" ")] if label else []
        room = self._span - _cells(left)
        right = "".join(f" {remark} ─" for remark in remarks if remark)
        if len(right) > room:
            right = f" {remarks[-1][0]} ─" if remarks[-1] else ""
        return PageLine((*left, Piece(right.rjust(room, "─"), "quiet")))

    def _footer(self) -> PageLine:
        hints = _hints(self._view)
        pieces = _spelled([(key, words) for key, words, _ in hints], "   ")
        short = [(key, words) for key, _, words in hints if words or key == "?"]
        while _cells(pieces) > min(self._span, self._width) and short:
            pieces = _spelled(short, "  ")
            # The last to go is `?`, which leads to all the others.
            del short[-2 if len(short) > 1 else 0]
        return PageLine(tuple(pieces))


def _hints(view: View) -> list[Hint]:
    encounter = view.encounter
    if view.entry:
        return [("enter", "reject the premise", "reject"), ("esc", "back", "back")]
    if view.helping:
        return [("q", "back", "back")]
    hints: list[Hint] = []
    if view.allows("pick") and encounter.question:
        letters = f"a-{LETTERS[len(encounter.question.options) - 1]}"
        if view.highlight is None:
            hints += [(letters, "pick", "pick"), ("↑↓", "highlight", "")]
        else:
            hints += [("enter", f"pick {LETTERS[view.highlight]}", "pick"), ("↑↓", "move", "")]
        hints += [("s", "skip", "skip"), ("w", "wrong premise", "wrong")]
    if view.allows("vote"):
        words = "worth asking?" if encounter.worth is None else "change vote"
        hints.append(("y/n", words, words))
    if view.allows("mute"):
        hints.append(("m", "mute topic", "mute"))
    if view.allows("install"):
        hints += [("i", "install", "install"), ("e", "example", "example")]
    if view.closes_on_any_key:
        return [*hints, ("other keys" if hints else "any key", "close", "close" * (not hints))]
    leave = "back" if view.behind else "close" if encounter.popup else "quit"
    return [*hints, ("q", leave, "quit" if leave == "close" else leave), ("?", "help", "")]


def _spelled(hints: list[tuple[str, str]], gap: str) -> list[Piece]:
    pieces: list[Piece] = []
    for key, words in hints:
        pieces += [Piece(gap if pieces else " " * GUTTER), Piece(key, "key")]
        if words:
            pieces.append(Piece(f" {words}", "quiet"))
    return pieces


def _cells(pieces: list[Piece]) -> int:
    return sum(cell_width(piece.text) for piece in pieces)
