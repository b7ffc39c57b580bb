"""The body of each screen, as lines of text with roles. What a role looks like is in inbox.tcss."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from grask_core.delivery import layout
from grask_core.delivery.layout import Row
from grask_core.delivery.result import WRONG_COMMAND, beside_question
from grask_core.types import Question, Result
from grask_tui.entry import Entry
from grask_tui.keys import KEYS
from grask_tui.view import View

GUTTER = 2
ROLES = (
    *("text", "strong", "quiet", "code", "strong-code", "quiet-code"),
    *("accent", "key", "good", "bad", "warn", "cursor"),
)

_ROLE_OF = {
    "context": "quiet",
    "files": "quiet",
    "stem": "strong",
    "passed": "good",
    "failed": "bad",
    "skipped": "strong",
    "premise_rejected": "strong",
}
_CODE_ROLES = {"quiet": "quiet-code", "strong": "strong-code", "good": "good", "bad": "bad"}
_WELCOME = (
    ("What   ", "Asks one question about work you did with Claude Code."),
    ("Sends  ", "Parts of each session's text and edits, secrets masked."),
    ("Where  ", "To Claude only, through your own `claude`, on your usage."),
)


class Piece(NamedTuple):
    text: str
    role: str = "text"


class PageLine(NamedTuple):
    """`part` names what the line belongs to, for clicks and scrolling: an option's index,
    "result" or "prompt"."""

    pieces: tuple[Piece, ...] = ()
    part: int | str | None = None


class Page:
    def __init__(self, view: View, columns: int, roomy: bool) -> None:
        self.lines: list[PageLine] = []
        self._view = view
        self._columns = columns
        self._roomy = roomy
        if view.helping:
            self._help()
        else:
            self._encounter()

    def _encounter(self) -> None:
        view, encounter = self._view, self._view.encounter
        if encounter.question:
            self._question(encounter.question)
        if encounter.result:
            self._result(encounter.result)
        elif encounter.phase == "closed":
            self._say(encounter.note.note, "strong", "result")
        elif encounter.phase == "empty":
            self._empty()
        if view.entry:
            self._entry(view.entry)
        if view.skip_offered:
            self._say("Press Enter again to skip and see the answer.", "accent", "prompt")
        if encounter.refusal or encounter.problem:
            self._warn(encounter.refusal or encounter.problem, "prompt")
        repeated = encounter.phase == "empty" and encounter.notice == encounter.note
        if encounter.notice and not repeated:
            self._say(encounter.notice.note, "quiet")

    def _question(self, question: Question) -> None:
        is_open = self._view.encounter.phase == "question"
        previous = None
        for row in layout.question_rows(question, self._columns, not self._view.colour):
            if row.option is None:
                role = "text" if _is_code_block(row) else _ROLE_OF.get(row.kind, "text")
                self._add(row, role if is_open or self._view.encounter.result else "quiet")
                continue
            if self._roomy and previous not in (None, row.option):
                self._gap()
            mark, role, lead_role = self._option_look(row.option)
            if previous == row.option and not is_open:
                mark = ""
            self._add(row, role, row.option, lead_role, mark)
            previous = row.option

    def _option_look(self, index: int) -> tuple[str, str, str]:
        """An option's mark in the gutter, and the roles of its text and of its letter."""
        result = self._view.encounter.result
        if self._view.encounter.phase == "question":
            return ("▌", "strong", "key") if index == self._view.highlight else ("", "text", "key")
        if result and index == result.key:
            return ("→" if result.picked is None else "✓"), "text", "good"
        if result and index == result.picked:
            return "✗", "text", "bad"
        return "", "quiet", "quiet"

    def _result(self, result: Result) -> None:
        self._gap()
        if self._roomy:
            self._gap()
        lines = beside_question(result)
        for row in layout.result_rows(lines, self._columns, not self._view.colour):
            role = _ROLE_OF.get(result.outcome if row.kind == "verdict" else row.kind, "text")
            self._add(row, role, "result", "good")

    def _empty(self) -> None:
        view, note = self._view, self._view.encounter.note
        for kind, text in view.install_report:
            if kind == "warn":
                self._warn(text)
            else:
                self._say(text, kind)
        # An install's report names this among what is still to fix.
        hooks_off = None if view.install_report else view.encounter.hooks_off
        if hooks_off and not view.is_welcoming:
            self._warn(hooks_off)
        first_run = view.is_welcoming and note.reason == "never"
        if not first_run:
            headline, stop, rest = note.note.partition(". ")
            self._say(headline + stop, "strong")
            if rest:
                self._item("", rest, "text")
        if view.is_welcoming:
            # What is sent and where must be in view when `i` is pressed, so it comes first.
            self._welcome()
            if hooks_off:
                self._warn(hooks_off)
        if first_run:
            self._say(note.note, "quiet")

    def _welcome(self) -> None:
        self._say("grask is not capturing sessions yet.", "strong")
        self._gap()
        for label, text in _WELCOME:
            self._item(label, text, "quiet")
        if not self._view.installing:
            self._gap()
            self._item("i  ", "install the hook in Claude Code's settings", "key")
            self._item("e  ", "try an example question", "key")

    def _entry(self, entry: Entry) -> None:
        if entry.refused:
            self._warn(f"The only command is {WRONG_COMMAND}, with a reason if you like.", "prompt")
        elif entry.is_command:
            self._say(
                f"{WRONG_COMMAND} rejects the premise. A reason may follow.", "accent", "prompt"
            )
        else:
            self._say("What is wrong with the premise? Optional.", "accent", "prompt")
        # One line that follows the cursor, as in any input field.
        room = max(self._columns - 2, 4)
        cursor, after = entry.after[:1] or " ", entry.after[1 : room // 4]
        before = entry.before[-room:]
        while before and layout.cell_width(before + cursor + after) > room:
            before = before[1:]
        after = entry.after[1:room]
        while after and layout.cell_width(before + cursor + after) > room:
            after = after[:-1]
        pieces = (Piece(before), Piece(cursor, "cursor"), Piece(after))
        self.lines.append(PageLine((Piece(" " * GUTTER + "> ", "key"), *pieces), "prompt"))

    def _help(self) -> None:
        width = max(len(key.label) for key in KEYS) + 2
        for key in KEYS:
            self._item(key.label.ljust(width), key.does, "key")
        self._say("A click only highlights. `grask --help` lists the other commands.", "quiet")

    def _say(self, text: str, role: str, part: str | None = None) -> None:
        self._gap()
        for row in self._wrapped(text):
            self._add(row, role, part)

    def _warn(self, text: str, part: str | None = None) -> None:
        """Only the mark is yellow, which many light palettes make hard to read."""
        self._gap()
        for number, row in enumerate(self._wrapped(text)):
            self._add(row, "text", part, "warn", "" if number else "!")

    def _item(self, lead: str, text: str, lead_role: str) -> None:
        for row in self._wrapped(text, lead):
            self._add(row, "text", None, lead_role)

    def _wrapped(self, text: str, lead: str = "") -> Iterable[Row]:
        return layout.wrap(text, self._columns, lead=lead, backticks=not self._view.colour)

    def _gap(self) -> None:
        if self.lines:
            self.lines.append(PageLine())

    def _add(
        self,
        row: Row,
        role: str,
        part: int | str | None = None,
        lead_role: str = "text",
        mark: str = "",
    ) -> None:
        code_role = _CODE_ROLES.get(role, "code")
        pieces = [Piece(mark.ljust(GUTTER) + row.lead, lead_role)]
        pieces += [Piece(span.text, code_role if span.code else role) for span in row.spans]
        self.lines.append(PageLine(tuple(pieces), part))


def _is_code_block(row: Row) -> bool:
    return row.text.startswith(" ") and bool(row.spans) and row.spans[-1].code
