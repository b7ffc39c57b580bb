"""The agent's tool calls: which paths they named, and which of them may have written to a file."""

from __future__ import annotations

import sys
from typing import NamedTuple

from grask_core.session import looked_at, shell
from grask_core.session.positions import hashed
from grask_core.session.records import Record, blocks, content, mapping, sequence, string, texts

_TEXT_ARGUMENTS = (*looked_at.WRITTEN_TEXT, "command")
_EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# Any other tool may write, an MCP server's included.
_NEVER_WRITING = {
    *("Read", "Grep", "Glob", "LS", "LSP", "WebFetch", "WebSearch", "ToolSearch", "Skill"),
    *("Task", "Agent", "TodoWrite", "TaskCreate", "TaskUpdate", "SendMessage"),
    *("AskUserQuestion", "EnterPlanMode", "ExitPlanMode"),
}
# In place of a call's id, for a command that the developer typed.
_TYPED = "!"

# A record's offset, its node among the branches, and its time.
Place = tuple[int, int, float]


class ToolCall(NamedTuple):
    """A call that ran and may have written something. `path` is empty unless an edit tool gave it.

    `call` and `result` are offsets in `log`, which is a subagent's file or None for the transcript.
    `block` is the call's place in its record. `id` is the same in every copy of the call.
    """

    path: str
    id: bytes
    log: str | None
    block: int
    call: int | None
    result: int
    node: int
    time: float


class ToolLog:
    """`folder` is the session's current one. `as_written` has the relative paths given to edits.

    `changed` are the files that a call is recorded to have changed.
    """

    def __init__(self, log: str | None) -> None:
        self.folder = "/"
        self.writing: list[ToolCall] = []
        self.changed: dict[str, None] = {}
        self.as_written: dict[str, str] = {}
        self.named = looked_at.Paths()
        self._log = log
        self._unanswered: dict[str, ToolCall] = {}
        self._ran_in: dict[str, set[str]] = {}

    def calls(self, calls: list[Record], place: Place, folder: str = "") -> None:
        for block, call in enumerate(calls):
            self._call(call, block, folder or self.folder, place)

    def results(self, results: list[Record], record: Record, place: Place) -> None:
        # A record with several results has one outcome, which could be any one's.
        outcome = mapping(record.get("toolUseResult")) if len(results) == 1 else {}
        for result in results:
            self._result(result, outcome, place)

    def delegated(self, record: Record, place: Place) -> None:
        """A subagent's record, or a progress record, which may relay one."""
        record = relayed(record)
        if body := content(record):
            self.calls(blocks(body, "tool_use"), place, string(record.get("cwd")))
            self.results(blocks(body, "tool_result"), record, place)
        elif "attachment" in record:
            self.named.add_attachment(mapping(record["attachment"]), self.folder)

    def prompt(self, body: object) -> None:
        for text in texts(body):
            self.named.add_prompt(text, self.folder)
            if text.startswith("<bash-input>"):
                script = text.removeprefix("<bash-input>").removesuffix("</bash-input>")
                self._script(script, self.folder, _TYPED)
            elif text.startswith("<bash-stdout>"):
                output = text.removeprefix("<bash-stdout>")
                self.named.add_output(output, self._ran_in.pop(_TYPED, ()))

    def _call(self, call: Record, block: int, folder: str, place: Place) -> None:
        name, arguments = string(call.get("name")), mapping(call.get("input"))
        call_id, script = string(call.get("id")), string(arguments.get("command"))
        self.named.add_fields(arguments, folder, skip="command" if script else "")
        path = ""
        if name in _EDIT_TOOLS:
            given = string(arguments.get("file_path")) or string(arguments.get("notebook_path"))
            path = given and sys.intern(shell.resolve(folder, given))
            if not given.startswith("/"):
                self.as_written[path] = given
        elif script:
            self._script(script, folder, call_id)
        # What a Read prints is one file's own text, and names no other.
        elif "file_path" not in arguments:
            self._ran_in[call_id] = {folder}
        if name not in _NEVER_WRITING:
            # Some gateways number calls from 0 in every session, so the text is part of the id.
            # These ids are stored, so a change to their spelling would send old edits again.
            written = "|".join([string(arguments.get(key)) for key in _TEXT_ARGUMENTS])
            text_id = hashed(written if path or script else repr(arguments)).hex()
            own_id = hashed(f"{call_id}|0|{path}|{text_id}")
            self._unanswered[call_id] = ToolCall(path, own_id, self._log, block, place[0], *place)

    def _script(self, script: str, folder: str, call_id: str) -> None:
        commands = shell.commands(script, folder)
        self._ran_in[call_id] = {command.folder for command in commands}
        self.named.add_commands(commands)

    def _result(self, result: Record, outcome: Record, place: Place) -> None:
        call_id = string(result.get("tool_use_id"))
        if folders := self._ran_in.pop(call_id, None):
            self.named.add_output("\n".join(texts(result.get("content"))), folders)
        call = self._unanswered.pop(call_id, None)
        if result.get("is_error"):
            # A script that writes a file and then fails its tests has still written the file.
            if not "".join(texts(result.get("content"))[:1]).startswith("Exit code"):
                return
        elif not call and "structuredPatch" in outcome and string(outcome.get("filePath")):
            path = shell.resolve(self.folder, outcome["filePath"])
            own_id = hashed(f"{call_id or place[2]}|{path}")
            call = ToolCall(path, own_id, self._log, 0, None, *place)
        if call:
            self.writing.append(ToolCall(*call[:-3], *place))
            for file in (call.path, *(string(each.get("filePath")) for each in diffs(outcome))):
                if file:
                    self.changed[shell.resolve(self.folder, file)] = None


def diffs(outcome: Record) -> list[Record]:
    """Each file that Claude Code saw a shell command change, with its `hunks`."""
    return list(map(mapping, sequence(mapping(outcome.get("bashEditDiff")).get("files"))))


def relayed(record: Record) -> Record:
    """The record itself, or the subagent's record that a progress record carries."""
    data = record.get("data")
    return mapping(data.get("message")) if type(data) is dict else record
