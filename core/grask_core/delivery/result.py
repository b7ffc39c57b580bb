"""Grading, and the one result that every surface shows."""

from __future__ import annotations

from grask_core.storage.questions import StoredProbe
from grask_core.text import one_line, printable
from grask_core.types import Line, Probe, Result

LETTERS = "abcde"
WRONG_COMMAND = "/wrong"
FILES_LABEL = "From "
_UNCHECKED = "The key was not checked: the call that verifies it failed."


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
        lines.append(Line("files", FILES_LABEL + ", ".join(map(one_line, stored.refs))))
    if stored.topic:
        lines.append(Line("topic", one_line(stored.topic)))
    return Result(outcome, tuple(lines), picked, probe.key)


def beside_question(result: Result) -> list[Line]:
    """The lines for a surface that still shows the options and the topic."""
    return [line for line in result.lines if line.kind not in ("picked", "topic")]
