"""Results and past questions as plain lines, for the prompt and for `grask history`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from grask_core import limits
from grask_core.inbox import layout
from grask_core.inbox.result import LABELS, location
from grask_core.types import Code, Line, ShownQuestion

# One line of characters that each take one cell: Latin, Greek, Cyrillic, dashes, quotes, arrows.
_NARROW_LINE = re.compile("[ -~\xa1-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u21ff✓✗]+")


def result_text(lines: Iterable[Line], columns: int) -> str:
    return "\n\n".join(_wrapped(LABELS.get(kind, "") + text, columns) for kind, text in lines)


def stem_text(question: ShownQuestion, columns: int) -> str:
    """The question with its code, and without its options."""
    stem = _wrapped(question.stem, columns)
    return f"{_listing(question.code)}\n\n{stem}" if question.code else stem


def _listing(code: Code) -> str:
    """No line is folded, so that each can be searched for and copied whole."""
    lines = layout.code_lines(code)
    digits = len(str((code.line or 0) + len(lines) - 1))
    rows = (
        f"{number:>{digits}} │ {line}" if code.line else f"│ {line}"
        for number, line in enumerate(lines, code.line or 0)
    )
    return "\n".join([location(code), *(row.rstrip() for row in rows)])


def _wrapped(text: str, columns: int) -> str:
    room = max(min(columns, limits.MEASURE_COLUMNS), 2)
    if not _NARROW_LINE.fullmatch(text):
        return "\n".join(layout.wrap(text, room))
    # This is six times as quick as `layout.wrap`, which matters for a year of history.
    return "\n".join(_row_of(room).findall(text))


@cache
def _row_of(room: int) -> re.Pattern[str]:
    """As many whole words as fit, or as much of one that does not."""
    return re.compile(rf"[^ ](?:.{{0,{room - 2}}}[^ ])?(?![^ ])|[^ ]{{{room}}}")
