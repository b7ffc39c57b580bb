"""A result as Markdown that renders to the same text."""

from __future__ import annotations

import re

from grask_core.delivery.result import FILES_LABEL, location
from grask_core.types import Code, Result

# Spans, fences and indented blocks, in which Markdown changes nothing and a backslash would show.
_CODE = r"(?s:(?<!`)(`+)(?!`).+?(?<!`)\1(?!`))|(?<=\n\n)(?: {4}.*\n?)+"
# What Markdown drops: an escape, a tag, an entity, a link, and a heading, quote or rule.
_MARKUP = (
    r"\\(?=[!-/:-@[-`{-~\n])"
    r"|<(?=[!?][^>]*>|[A-Za-z/][^\s>]*(?:\s+[A-Za-z_:/][^>]*|\s*)>)"
    r"|&(?=#?\w+;)"
    r"|\](?=\()"
    r"|^ {0,3}(?P<block>#(?=#*\s)|>|\[(?=.*\]:)|[-=_*](?=[-=_* ]*$))"
)
# Each emphasis mark, and the pair without which it is only text. Inside a word, _ is always text.
_EMPHASIS = {
    r"\*": r"\*[^\s*](.*[^\s*])?\*",
    r"~": r"~[^\s~](.*[^\s~])?~",
    r"\b_+|_+\b": r"\b_+[^\s_](.*[^\s_])?_+\b",
}


def as_markdown(result: Result) -> str:
    """For `/grask`, whose picker has closed and which withheld the topic."""
    forms = {
        "verdict": "**{}**",
        "picked": "You picked {}",
        "answer": "The answer: {}",
        "topic": "Topic: {}",
    }
    paragraphs = []
    for kind, text in result.lines:
        if kind == "files" and "`" not in text:
            # Markdown would turn `__init__.py` into a bold "init".
            refs = text.removeprefix(FILES_LABEL).split(", ")
            text = FILES_LABEL + ", ".join(f"`{ref}`" for ref in refs)
        paragraphs.append(forms.get(kind, "{}").format(_escaped(text)))
    return "\n\n".join(paragraphs)


def code_block(code: Code) -> str:
    """The file and line, then the lines in a fence that none of them can close."""
    text = "\n".join(code.lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"`{location(code)}`\n{fence}\n{text}\n{fence}"


def _escaped(text: str) -> str:
    """A backslash goes only before what Markdown would drop, so most text comes back as it is."""
    prose = re.sub(_CODE, lambda code: re.sub(".", "`", code[0]), text)
    marks = [mark for mark, pair in _EMPHASIS.items() if re.search(pair, prose, re.DOTALL)]
    places = {
        place
        for pattern in (_MARKUP, *marks)
        for found in re.finditer(pattern, prose, re.MULTILINE)
        for place in range(*found.span(found.lastgroup or 0))
    }
    return "".join("\\" * (place in places) + character for place, character in enumerate(text))
