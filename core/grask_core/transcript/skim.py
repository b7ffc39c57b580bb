"""Passing over the long lines that make a transcript big, without parsing them.

A quote inside a JSON string is escaped, so a pattern with bare quotes matches only real keys.
A line that is not plainly of one of these kinds is parsed like any other.
"""

from __future__ import annotations

import re
from collections.abc import Container

from grask_core import limits
from grask_core.transcript.lines import Record

TOOL_OUTPUT: Record = {"type": "tool output"}
REPLY: Record = {"type": "reply"}
BOOKKEEPING: Record = {"type": "bookkeeping"}

# A record's other fields take up no more than this on either side of its text.
_ENVELOPE_BYTES = 1_200
_BOOKKEEPING = re.compile(rb'\{"type": ?"(?:api-request|file-history)-')
_FIRST_BLOCK = re.compile(
    rb'"role": ?"(?:user", ?"content": ?\[\{(?:"type": ?"tool_result", ?)?'
    rb'"tool_use_id": ?"([\w-]+)", ?(?:"type": ?"tool_result", ?)?'
    rb'"content": ?"(?!The user|User has|Your questions|The file|File created)'
    rb'|assistant", ?(?:"model": ?"[^"]*", ?)?"content": ?\[\{"type": ?"text", ?"text": ?")'
)
_SECOND_BLOCK = re.compile(rb'\}, ?\{"')
_NOT_A_REPLY = re.compile(rb'"(?:is(?:Sidechain|ApiErrorMessage)": ?t|<synthetic>"|progress")')
_UUID = re.compile(rb'"uuid": ?"([\w-]+)"')


class Skimmer:
    """`watched` holds the ids of the calls whose results matter: edits, and questions asked.

    After a REPLY, `uuid` is that record's, and `opening` and `size` describe its text.
    """

    def __init__(self, watched: Container[str]) -> None:
        self.uuid = ""
        self.opening = b""
        self.size = 0
        self._watched = watched
        self._cwd = b""

    def __call__(self, line: bytes) -> Record | None:
        block = _FIRST_BLOCK.search(line, 0, _ENVELOPE_BYTES)
        if not (block or _BOOKKEEPING.match(line)) or not line.endswith((b"}\n", b"}\r\n")):
            return None
        tail = line[-_ENVELOPE_BYTES:]
        if len(tail) - len(tail.replace(b"]", b"").replace(b"}", b"")) >= limits.NESTING_DEPTH:
            return None
        if not block:
            return BOOKKEEPING
        # A second block could be another result, an edit, or a note from the developer.
        start = block.end()
        if _SECOND_BLOCK.search(line, line.find(b"}", start)):
            return None
        envelope = line[:start] + tail
        if not (self._cwd and self._cwd in envelope) and self._is_in_a_new_folder(line):
            return None
        if block[1]:
            return None if block[1].decode() in self._watched else TOOL_OUTPUT
        uuid = _UUID.search(envelope)
        if not uuid or _NOT_A_REPLY.search(envelope):
            return None
        self.uuid, self.opening = uuid[1].decode(), line[start : start + 200]
        end = line.find(b'"}]', max(start, len(line) - 2 * _ENVELOPE_BYTES))
        self.size = max(end - start, 1)
        return REPLY

    def _is_in_a_new_folder(self, line: bytes) -> bool:
        start = line.rfind(b'"cwd":')
        if start < 0:
            return False
        known, self._cwd = self._cwd, line[start : line.find(b'",', start) + 2]
        return not known or known != self._cwd
