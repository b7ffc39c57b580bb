"""Markdown in which stored text stays text.

Code spans and fenced code are kept as code. Everywhere else, each character that could begin
markup is escaped, whether or not it would have.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from grask_core.inbox.result import location
from grask_core.states import LineKind
from grask_core.text import blocks, code_spans
from grask_core.types import Code, Line

# Between two letters or digits, an underscore is always text.
_INLINE_MARKUP = re.compile(r"[\\`*~<&\[#$]|(?<![^\W_])_|_(?![^\W_])")
# The place in a line where a list, quote, rule, underline or table could begin.
_BLOCK_MARKUP = re.compile(r"^(?=[-+>=|:])|^[0-9]+(?=[.)](?:\s|$))")
_NO_BREAK_SPACE = "\u00a0"
_LINE_BREAK = "  \n"


def as_markdown(lines: Iterable[Line]) -> str:
    """The lines of a result, for a reader who cannot see the options."""
    return "\n\n".join(
        f"**{text}**" if kind == LineKind.VERDICT else literal(text) for kind, text in lines
    )


def literal(text: str) -> str:
    """Markdown that renders as `text`, which must be printable."""
    parts = []
    for is_code, lines in blocks(text):
        if is_code:
            parts.append(_fenced(lines))
        else:
            paragraphs = re.split(r"\n\n+", "\n".join(map(_literal_line, lines)).strip("\n"))
            parts += [paragraph.replace("\n", _LINE_BREAK) for paragraph in paragraphs]
    return "\n\n".join(filter(None, parts))


def code_block(code: Code) -> str:
    """The file and line, and under them the lines."""
    return f"{_span(location(code))}\n{_fenced(code.lines)}"


def _literal_line(line: str) -> str:
    text = line.strip()
    parts, done = [], 0
    for start, end, _ in [*code_spans(text), (len(text), len(text), 0)]:
        parts += [_INLINE_MARKUP.sub(r"\\\g<0>", text[done:start]), text[start:end]]
        done = end
    # Markdown drops an indent of ordinary spaces, or takes it for the start of code.
    indent = _NO_BREAK_SPACE * (len(line.rstrip()) - len(text))
    return indent + _BLOCK_MARKUP.sub(r"\g<0>\\", "".join(parts))


def _fenced(lines: Sequence[str]) -> str:
    text = "\n".join(lines)
    fence = _longer_than_any_run(text).ljust(3, "`")
    return f"{fence}\n{text}\n{fence}"


def _span(text: str) -> str:
    ticks, gap = _longer_than_any_run(text), " " if "`" in text or not text else ""
    return f"{ticks}{gap}{text}{gap}{ticks}"


def _longer_than_any_run(text: str) -> str:
    return max(re.findall("`+", text), key=len, default="") + "`"
