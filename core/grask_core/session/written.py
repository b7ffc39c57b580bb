"""What one tool call wrote, as far as its records say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from grask_core import limits
from grask_core.session.records import Record, blocks, content, mapping, sequence, string
from grask_core.session.tools import ToolCall, diffs, relayed

# What these commands change on disk was written by somebody else, or at another time.
_BRINGS_IN_CODE = re.compile(
    r"\bpatch +[-<]|\b(?:git(?: +-[Cc] +\S+| +--\S+)*|gh +(?:pr|repo)|jj(?: +git)?) +"
    r"(?:pull|merge|rebase|cherry-pick|stash|reset|restore|revert|am|apply|clone"
    r"|(?:checkout|switch)(?! +-[bBcC] +[^\s;&|]+ *(?:[;&|\n]|$)))\b"
)


class Patch(NamedTuple):
    """Consecutive lines before and after an edit. `line` is the number of the first, if known."""

    path: str
    line: int | None
    before: str
    after: str


class Written(NamedTuple):
    """`text` is the whole input of a tool that does not say what it writes, such as the shell."""

    text: str
    patches: list[Patch]


def written_by(tool_call: ToolCall, call: Record, result: Record) -> Written:
    """`call` and `result` are the records at the call's offsets. Either may be empty."""
    calls, result = blocks(content(relayed(call)), "tool_use"), relayed(result)
    arguments = mapping(calls[tool_call.block].get("input")) if calls[tool_call.block :] else {}
    is_shared = len(blocks(content(result), "tool_result")) > 1
    outcome = {} if is_shared else mapping(result.get("toolUseResult"))
    if path := tool_call.path:
        recorded = list(_recorded(path, outcome.get("structuredPatch")))
        return Written("", recorded or list(_requested(path, {**arguments, **outcome})))
    text = "\n".join(_strings(arguments))
    changed = [] if _BRINGS_IN_CODE.search(text) else diffs(outcome)
    patches = (_recorded(string(each.get("filePath")), each.get("hunks")) for each in changed)
    # A command can repeat lines that were there already, so a whole diff says more than its text.
    is_whole = changed and not mapping(outcome.get("bashEditDiff")).get("moreFiles")
    found = [patch for of_file in patches for patch in of_file]
    return Written("" if is_whole and found else text, found)


def _recorded(path: str, hunks: object) -> Iterator[Patch]:
    for hunk in map(mapping, sequence(hunks)):
        lines, start = [string(line) for line in sequence(hunk.get("lines"))], hunk.get("newStart")
        before = "\n".join(line[1:] for line in lines if line[:1] in " -")
        after = "\n".join(line[1:] for line in lines if line[:1] in " +")
        is_number = type(start) is float and 0 < start <= limits.LAST_LINE_NUMBER
        yield Patch(path, int(hunk["newStart"]) if is_number else None, before, after)


def _requested(path: str, fields: Record) -> Iterator[Patch]:
    if type(fields.get("content")) is str:
        yield Patch(path, 1, string(fields.get("originalFile")), fields["content"])
    for change in map(mapping, sequence(fields.get("edits")) or [fields]):
        if after := string(change.get("new_string")) or string(change.get("new_source")):
            yield Patch(path, None, string(change.get("old_string")), after)


def _strings(value: object) -> Iterator[str]:
    if type(value) is str:
        yield value
    for part in mapping(value).values() or sequence(value):
        yield from _strings(part)
