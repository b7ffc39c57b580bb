"""Which file an edit changed, and the change as a compact unified diff."""

from __future__ import annotations

import json
from collections.abc import Iterator
from hashlib import blake2b

from grask_core.transcript.fields import blocks, content, mapping, sequence, string
from grask_core.transcript.lines import Record

EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_CONTEXT_LINES = 3


def requested_path(call: Record) -> str:
    if call.get("name") not in EDIT_TOOLS:
        return ""
    arguments = mapping(call.get("input"))
    return string(arguments.get("file_path")) or string(arguments.get("notebook_path"))


def reported_path(result: Record) -> str:
    outcome = mapping(result.get("toolUseResult"))
    return string(outcome.get("filePath")) if "structuredPatch" in outcome else ""


def relayed(record: Record) -> Record:
    """The record itself, or the subagent's record that a progress record carries."""
    if record.get("type") != "progress":
        return record
    return mapping(mapping(record.get("data")).get("message"))


def call_key(call_id: object, path: str, arguments: object = None) -> int:
    """Some gateways number their calls from 0 in every session, so the arguments count too."""
    named = json.dumps([call_id, path, arguments], sort_keys=True).encode()
    return int.from_bytes(blake2b(named, digest_size=8).digest(), "big", signed=True)


def parts(path: str, key: int, request: Record, result: Record) -> tuple[Record, Record]:
    arguments: Record = {}
    for call in blocks(content(relayed(request)), "tool_use"):
        if call_key(call.get("id"), requested_path(call), call.get("input")) == key:
            arguments = mapping(call.get("input"))
    result = relayed(result)
    outcome = mapping(result.get("toolUseResult"))
    # A record with several results has one outcome, which may be another call's.
    if arguments and outcome.get("filePath", path) != path:
        outcome = {}
    return arguments, outcome


def diff(path: str, key: int, request: Record, result: Record) -> str:
    arguments, outcome = parts(path, key, request, result)
    lines = list(_from_patch(outcome)) or list(_from_arguments(arguments or outcome))
    return "\n".join(lines)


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
