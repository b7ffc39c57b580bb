"""Replaying a file's history from its records, and showing the result. No source is opened."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from grask_core import limits, text
from grask_core.privacy.masking.secrets import mask
from grask_core.session import shell
from grask_core.session.known_file import HIDDEN, KnownFile, Line, split_lines
from grask_core.session.records import Record, mapping, sequence, string
from grask_core.session.shell_changes import Effect, changes
from grask_core.session.tools import Step
from grask_core.types import ShippedLine

_NUMBERED_LINE = re.compile(r"^ *(\d{1,6})[\t→](.*)", re.MULTILINE)
_LEADING_TABS = re.compile(r"^\t+")
_LEADING_PAIRS = re.compile(r"^(?:  )+")


def replay(file: KnownFile, step: Step, arguments: Record, outcome: Record, edit: int) -> None:
    """Apply one step. `edit` is what the lines that it wrote are credited to."""
    if step.effect is Effect.SHOWS:
        _see(file, outcome)
    elif step.effect is Effect.EDITS:
        _apply_edit(file, arguments, outcome, edit)
    elif step.effect is Effect.CHANGES:
        file.doubt()
    else:
        _apply_heredoc(file, step, string(arguments.get("command")), edit)


def _see(file: KnownFile, outcome: Record) -> None:
    """The result of a Read, or the snippet by which Claude Code reports an outside change."""
    read = mapping(outcome.get("file"))
    lines, start = _first_lines(string(read.get("content"))), _position(read.get("startLine"))
    is_whole = start == 0 and read.get("numLines") == read.get("totalLines")
    if is_whole and len(lines) < limits.FILE_LINES:
        file.see_whole(lines)
    elif start is not None:
        file.see_part(start, lines)
    numbered = _NUMBERED_LINE.findall(string(outcome.get("snippet")))
    # Consecutive lines all have the same gap between their number and their place in the snippet.
    for _, group in groupby(enumerate(numbered), lambda row: int(row[1][0]) - row[0]):
        numbers, texts = zip(*(row for _, row in group))
        file.see_part(max(int(numbers[0]) - 1, 0), texts)


def _apply_heredoc(file: KnownFile, step: Step, script: str, edit: int) -> None:
    found = changes(shell.commands(script, "/"))
    lines = _first_lines(found[step.part].text) if step.part < len(found) else []
    if not lines:
        _lose_track(file, edit)
    elif step.effect is Effect.APPENDS:
        file.append(lines, edit)
    else:
        file.write_whole(lines, edit)


def _apply_edit(file: KnownFile, arguments: Record, outcome: Record, edit: int) -> None:
    if "notebook_path" in arguments:
        _apply_cell(file, arguments, edit)
        return
    original = outcome.get("originalFile", outcome.get("originalFileContents"))
    if outcome.get("type") == "create":
        file.see_whole([])
    elif type(original) is str and original.count("\n") < limits.FILE_LINES:
        file.see_whole(split_lines(original))
    # The outcome comes first, since the developer can amend an edit before approving it.
    content = outcome.get("content", arguments.get("content"))
    substitutions = _substitutions(arguments, outcome)
    sources = [string(content), *(part for old, new, _ in substitutions for part in (old, new))]
    hunks = _hunks(outcome, sources, file.has_tabs)
    for start, lines in hunks:
        _apply_hunk(file, start, lines, edit)
    if type(content) is str:
        if hunks:
            file.see_whole(_first_lines(content))
        else:
            file.write_whole(_first_lines(content), edit)
    elif substitutions and not hunks:
        for old, new, everywhere in substitutions:
            file.substitute(old, new, everywhere, edit)
    elif not hunks:
        _lose_track(file, edit)


def _apply_cell(file: KnownFile, arguments: Record, edit: int) -> None:
    """A cell can be named by its position, so the one replaced could be any written before."""
    if arguments.get("edit_mode") != "insert":
        file.doubt()
    if arguments.get("edit_mode") != "delete":
        file.substitute("", string(arguments.get("new_source")), False, edit)


def _lose_track(file: KnownFile, edit: int) -> None:
    """An edit landed, and its records do not say what it wrote."""
    file.doubt()
    if edit == HIDDEN:
        file.hide_unexplained()


def _first_lines(content: str) -> list[str]:
    return split_lines("\n".join(content.split("\n", limits.FILE_LINES)[: limits.FILE_LINES]))


def _position(line_number: object) -> int | None:
    if type(line_number) is float and 0 <= line_number <= limits.LAST_LINE_NUMBER:
        return max(int(line_number) - 1, 0)
    return None


def _substitutions(arguments: Record, outcome: Record) -> list[tuple[str, str, bool]]:
    if "newString" in outcome:
        amended = {"old_string": outcome.get("oldString"), "new_string": outcome["newString"]}
        arguments = {"replace_all": outcome.get("replaceAll"), **arguments, **amended}
    return [
        (string(change.get("old_string")), new, bool(change.get("replace_all")))
        for change in map(mapping, sequence(arguments.get("edits")) or [arguments])
        if type(new := change.get("new_string")) is str
    ]


def _hunks(outcome: Record, sources: list[str], has_tabs: bool) -> list[tuple[int, list[str]]]:
    """Each hunk's position and lines. Claude Code writes a leading tab there as two spaces."""
    patch = sequence(outcome.get("structuredPatch"))
    if not patch:
        return []
    written = [line for source in sources for line in _first_lines(source)]
    exact = {_LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), line): line for line in written}
    has_tabs = has_tabs or any(line.startswith("\t") for line in written)

    def restored(line: str) -> str:
        if line in exact or not has_tabs:
            return exact.get(line, line)
        return _LEADING_PAIRS.sub(lambda spaces: "\t" * (len(spaces[0]) // 2), line)

    hunks = []
    for hunk in map(mapping, patch):
        start = _position(hunk.get("newStart"))
        if start is None:
            return []
        lines = [
            line.removesuffix("\r") or " " for line in map(string, sequence(hunk.get("lines")))
        ]
        kept = [line[0] + restored(line[1:]) for line in lines if line[0] in " +-"]
        hunks.append((start, kept))
    return hunks


def _apply_hunk(file: KnownFile, start: int, lines: list[str], edit: int) -> None:
    file.see_part(start, [line[1:] for line in lines if line[0] != "+"])
    for is_context, group in groupby(lines, lambda line: line[0] == " "):
        block = list(group)
        after = [line[1:] for line in block if line[0] != "-"]
        if not is_context:
            file.write_part(start, len(block) - len(after), after, edit)
        start += len(after)


def shown(file: KnownFile) -> list[tuple[ShippedLine, ...]]:
    """The lines that edits wrote and those around them, as they may leave this package."""
    runs: list[tuple[ShippedLine, ...]] = []
    room = limits.SHIPPED_LINES
    for first, lines in file.runs():
        for span in _spans(lines):
            span = span[:room]
            if not span:
                return runs
            room -= len(span)
            start = max(span.start - limits.MASK_MARGIN_LINES, 0)
            masked = _masked(lines[start : span.stop + limits.MASK_MARGIN_LINES])
            run = (ShippedLine(first and first + i, masked[i - start], lines[i].edit) for i in span)
            runs.append(tuple(run))
    return runs


def _spans(lines: list[Line]) -> Iterator[range]:
    """The positions worth showing. A span holds a written line, and stops at a hidden one."""
    floor = 0
    for is_hidden, group in groupby(lines, lambda line: line.edit == HIDDEN):
        piece = list(group)
        ceiling = floor + len(piece)
        written = [at for at, line in enumerate(piece, floor) if line.edit is not None]
        span = range(0)
        for at in () if is_hidden else written:
            start = max(at - limits.SHIPPED_CONTEXT_LINES, floor)
            stop = min(at + limits.SHIPPED_CONTEXT_LINES + 1, ceiling)
            if span and start > span.stop:
                yield span
                span = range(0)
            span = range(span.start if span else start, stop)
        if span:
            yield span
        floor = ceiling


def _masked(lines: list[Line]) -> list[str]:
    """The lines are masked together, since a secret can span several, and only then clipped."""
    longest = limits.SHIPPED_LINE_CHARS + limits.MASK_MARGIN_CHARS
    plain = [printable(line.text[:longest]).replace("\n", " ") for line in lines]
    masked = mask("\n".join(plain)).split("\n")
    return [
        f"{line[: limits.SHIPPED_LINE_CHARS]}{text.GAP.rstrip()}"
        if len(raw.text) > limits.SHIPPED_LINE_CHARS
        else line
        for raw, line in zip(lines, masked)
    ]


def printable(raw: str) -> str:
    """Tabs stay, since they can be what code means."""
    return "\t".join(map(text.printable, text.well_formed(raw).split("\t")))
