"""Grading, and the one result that every surface shows."""

from __future__ import annotations

import re

from grask_core.storage.queue import StoredProbe
from grask_core.text import one_line, printable
from grask_core.types import Line, Probe, Result

LETTERS = "abcde"
WRONG_COMMAND = "/wrong"
_FILES = "From "
_UNCHECKED = "The key was not checked: the call that verifies it failed."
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


def grade(probe: Probe, picked: int) -> str:
    return "passed" if picked == probe.key else "failed"


def result_of(stored: StoredProbe, outcome: str, picked: int | None) -> Result:
    probe = stored.probe
    if probe is None or outcome == "premise_rejected":
        # The user says that the question is wrong, so showing its key would argue past them.
        return Result(outcome, (Line("verdict", "Premise rejected · noted"),), None, None)

    def option(index: int) -> str:
        return f"{LETTERS[index]}) {printable(probe.options[index])}"

    missed = picked if outcome == "failed" else None
    if missed is not None:
        verdict = f"✗ Incorrect · you picked {LETTERS[missed]}, the answer was {LETTERS[probe.key]}"
    elif outcome == "passed":
        verdict = "✓ Correct"
    elif outcome == "failed":
        verdict = f"✗ Incorrect · the answer was {LETTERS[probe.key]}"
    else:
        verdict = f"Skipped · the answer was {LETTERS[probe.key]}"
    lines = [Line("verdict", verdict)]
    if missed is not None:
        lines.append(Line("picked", option(missed)))
    lines.append(Line("answer", option(probe.key)))
    lines.append(Line("explanation", printable(probe.explanation).strip()))
    if missed is not None and len(probe.reasons) == len(probe.options) and probe.reasons[missed]:
        lines.append(
            Line("against", f"Why not {LETTERS[missed]}: {one_line(probe.reasons[missed])}")
        )
    if probe.unchecked:
        lines.append(Line("caveat", _UNCHECKED))
    if stored.refs:
        lines.append(Line("files", _FILES + ", ".join(map(one_line, stored.refs))))
    if stored.topic:
        lines.append(Line("topic", one_line(stored.topic)))
    return Result(outcome, tuple(lines), picked, probe.key)


def beside_question(result: Result) -> list[Line]:
    """The lines for a surface that still shows the options and the topic."""
    return [line for line in result.lines if line.kind not in ("picked", "topic")]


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
            refs = text.removeprefix(_FILES).split(", ")
            text = _FILES + ", ".join(f"`{ref}`" for ref in refs)
        paragraphs.append(forms.get(kind, "{}").format(_escaped(text)))
    return "\n\n".join(paragraphs)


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
