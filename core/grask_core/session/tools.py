"""What the agent's tools did to files: each call is paired with its result, and gives steps."""

from __future__ import annotations

import sys
from typing import NamedTuple

from grask_core.session import looked_at, shell
from grask_core.session.positions import hashed
from grask_core.session.records import Record, blocks, content, mapping, string, texts
from grask_core.session.shell_changes import Change, Effect, changes

_TEXT_ARGUMENTS = (*looked_at.WRITTEN_TEXT, "command")
_WRITING = (Effect.EDITS, Effect.WRITES, Effect.APPENDS)
_EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# In place of a call's id, for a command that the developer typed.
_TYPED = "!"

# A record's offset, its node among the branches, and its time.
Place = tuple[int, int, float]


class Step(NamedTuple):
    """One event in a file's history, without its text.

    `call` and `result` are offsets in `log`, which is a subagent's file or None for the transcript.
    `block` is the call's place in its record, and `part` the change's place in a shell command.
    `key` is the same in every copy of a step.
    """

    effect: Effect
    path: str
    key: bytes
    log: str | None
    block: int
    part: int
    call: int | None
    result: int
    node: int
    time: float

    @property
    def is_edit(self) -> bool:
        return self.effect in _WRITING


class ToolLog:
    """`folder` is the session's current one. `as_written` has the relative paths given to edits."""

    def __init__(self, log: str | None) -> None:
        self.folder = "/"
        self.steps: list[Step] = []
        self.as_written: dict[str, str] = {}
        self.named = looked_at.Paths()
        self._log = log
        self._unanswered: dict[str, list[Step]] = {}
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
            self.attachment(mapping(record["attachment"]), place)

    def attachment(self, attachment: Record, place: Place) -> None:
        self.named.add_attachment(attachment, self.folder)
        if attachment.get("type") == "edited_text_file":
            self._add(Effect.SHOWS, attachment.get("filename"), place)

    def prompt(self, body: object, place: Place) -> None:
        for text in texts(body):
            self.named.add_prompt(text, self.folder)
            if text.startswith("<bash-input>"):
                script = text.removeprefix("<bash-input>").removesuffix("</bash-input>")
                for change in self._script(script, self.folder, _TYPED):
                    self._add(Effect.CHANGES, change.path, place)
            elif text.startswith("<bash-stdout>"):
                output = text.removeprefix("<bash-stdout>")
                self.named.add_output(output, self._ran_in.pop(_TYPED, ()))

    def doubt_unanswered(self) -> None:
        """The result of any call still unanswered may have been on a line that was skipped."""
        lost = [step for steps in self._unanswered.values() for step in steps]
        self.steps += [step._replace(effect=Effect.CHANGES) for step in lost]
        self.steps.sort(key=lambda step: step.result)

    def _call(self, call: Record, block: int, folder: str, place: Place) -> None:
        arguments = mapping(call.get("input"))
        call_id, script = string(call.get("id")), string(arguments.get("command"))
        self.named.add_fields(arguments, folder, skip="command" if script else "")
        if call.get("name") in _EDIT_TOOLS:
            path = string(arguments.get("file_path")) or string(arguments.get("notebook_path"))
            found = [Change(Effect.EDITS, shell.resolve(folder, path))] if path else []
            if found and not path.startswith("/"):
                self.as_written[found[0].path] = path
        elif script:
            found = self._script(script, folder, call_id)
        else:
            # What a Read prints is one file's own text.
            if "file_path" not in arguments:
                self._ran_in[call_id] = {folder}
            return
        if found and call.get("name") in (*_EDIT_TOOLS, "Bash"):
            # Some gateways number calls from 0 in every session, so the text is part of the key.
            written = hashed("|".join([string(arguments.get(key)) for key in _TEXT_ARGUMENTS]))
            self._unanswered[call_id] = steps = []
            for part, (effect, path, _) in enumerate(found):
                key, path = hashed(f"{call_id}|{part}|{path}|{written.hex()}"), sys.intern(path)
                steps.append(Step(effect, path, key, self._log, block, part, place[0], *place))

    def _script(self, script: str, folder: str, call_id: str) -> list[Change]:
        commands = shell.commands(script, folder)
        self._ran_in[call_id] = {command.folder for command in commands}
        self.named.add_commands(commands)
        return changes(commands)

    def _result(self, result: Record, outcome: Record, place: Place) -> None:
        call_id = string(result.get("tool_use_id"))
        if folders := self._ran_in.pop(call_id, None):
            self.named.add_output("\n".join(texts(result.get("content"))), folders)
        steps = self._unanswered.pop(call_id, [])
        if result.get("is_error"):
            # A script that failed may have got part of the way. One that was refused never ran.
            ran = "".join(texts(result.get("content"))[:1]).startswith("Exit code")
            steps = [step._replace(effect=Effect.CHANGES) for step in steps if ran]
        elif not steps and "structuredPatch" in outcome:
            self._add(Effect.EDITS, outcome.get("filePath"), place, call_id)
        elif outcome.get("type") == "text":
            self._add(Effect.SHOWS, mapping(outcome.get("file")).get("filePath"), place, call_id)
        offset, node, time = place
        for step in steps:
            self.steps.append(step._replace(result=offset, node=node, time=time))

    def _add(self, effect: Effect, path: object, place: Place, call_id: str = "") -> None:
        """A step that has no call on record. Without an id, its time tells it from others."""
        if type(path) is str and path:
            path = sys.intern(shell.resolve(self.folder, path))
            key = hashed(f"{call_id or place[2]}|{path}")
            self.steps.append(Step(effect, path, key, self._log, 0, 0, None, *place))


def relayed(record: Record) -> Record:
    """The record itself, or the subagent's record that a progress record carries."""
    data = record.get("data")
    return mapping(data.get("message")) if type(data) is dict else record


def details(step: Step, call: Record, result: Record) -> tuple[Record, Record]:
    """A step's arguments and outcome, from the records at its offsets. Either may be empty."""
    calls = blocks(content(relayed(call)), "tool_use")
    arguments = calls[step.block].get("input") if step.block < len(calls) else None
    result = relayed(result)
    is_shared = len(blocks(content(result), "tool_result")) > 1
    outcome = None if is_shared else result.get("toolUseResult", result.get("attachment"))
    return mapping(arguments), mapping(outcome)
