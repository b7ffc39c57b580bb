"""An edit as a compact unified diff."""

from __future__ import annotations

from collections.abc import Iterator

from grask_core.transcript.records import Record, mapping, sequence, string

_CONTEXT_LINES = 3


def diff(arguments: Record, outcome: Record) -> str:
    return "\n".join(list(_from_patch(outcome)) or _from_arguments(arguments or outcome))


def _from_patch(outcome: Record) -> Iterator[str]:
    for hunk in map(mapping, sequence(outcome.get("structuredPatch"))):
        lines = [line for line in sequence(hunk.get("lines")) if type(line) is str]
        if lines:
            yield f"@@ -{_number(hunk.get('oldStart'))} +{_number(hunk.get('newStart'))} @@"
            yield from lines


def _number(value: object) -> str:
    return f"{value:.0f}" if type(value) is float and 0 <= value < 1e12 else "?"


def _from_arguments(arguments: Record) -> Iterator[str]:
    written = string(arguments.get("content"))
    if written:
        yield "@@ -0 +1 @@"
        yield "+" + written.removesuffix("\n").replace("\n", "\n+")
        return
    for change in map(mapping, sequence(arguments.get("edits")) or [arguments]):
        old = string(change.get("old_string") or change.get("oldString"))
        new = string(
            change.get("new_string") or change.get("newString") or change.get("new_source")
        )
        if old != new:
            yield "@@"
            yield from _replacement(old.splitlines(), new.splitlines())


def _replacement(old: list[str], new: list[str]) -> Iterator[str]:
    """One hunk between the lines that both share at each end. `difflib` can take quadratic time."""
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[~i] != new[~i]), shortest - head)
    yield from (f" {line}" for line in old[:head][-_CONTEXT_LINES:])
    yield from (f"-{line}" for line in old[head : len(old) - tail])
    yield from (f"+{line}" for line in new[head : len(new) - tail])
    yield from (f" {line}" for line in old[len(old) - tail :][:_CONTEXT_LINES])
