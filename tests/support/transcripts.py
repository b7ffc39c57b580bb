"""Builds transcripts in the shape that Claude Code 2.1.358 writes."""

import copy
import difflib
import json
import re
import uuid
from datetime import timedelta
from pathlib import Path

from grask_core import clock

_CHAINED_TYPES = ("user", "assistant", "attachment", "system")


def _fresh_id():
    return str(uuid.uuid4())


def _timestamp(when):
    return when.isoformat(timespec="milliseconds")[:-6] + "Z"


def structured_patch(old, new):
    before, after = (text.removesuffix("\n").split("\n") for text in (old, new))
    hunks = []
    for group in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes():
        lines = []
        for tag, a, b, c, d in group:
            lines += [(" " if tag == "equal" else "-") + line for line in before[a:b]]
            lines += [] if tag == "equal" else ["+" + line for line in after[c:d]]
        # Claude Code writes each leading tab of a patch as two spaces.
        lines = [re.sub(r"(?<=^.)\t+", lambda tabs: "  " * len(tabs[0]), line) for line in lines]
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        counts = {"oldLines": old_end - old_start, "newLines": new_end - new_start}
        hunks.append(
            {"oldStart": old_start + 1, "newStart": new_start + 1, **counts, "lines": lines}
        )
    return hunks


class Session:
    """Each method appends records and returns the session, so calls chain.

    `leaf` is the uuid that the next record takes as its parent: set it back to rewind.
    `disk` maps a path to the text that its next edit will find there.
    """

    def __init__(self, cwd="/home/dev/shop", session_id=None):
        self.cwd = str(cwd)
        self.session_id = session_id or _fresh_id()
        self.records = []
        self.leaf = None
        self.disk = {}
        self._said = set()

    def record(self, fields):
        """Append any record. The usual envelope is filled in wherever `fields` leaves it out."""
        record = {"timestamp": _timestamp(clock.now())}
        if fields.get("type") in _CHAINED_TYPES:
            record = {
                "parentUuid": self.leaf,
                "isSidechain": False,
                **fields,
                "uuid": _fresh_id(),
                **record,
                "userType": "external",
                "entrypoint": "cli",
                "cwd": self.cwd,
                "sessionId": self.session_id,
                "version": "2.1.358",
                "gitBranch": "main",
            }
        record.update(fields)
        self.records.append(record)
        if "uuid" in record and not record.get("isSidechain"):
            self.leaf = record["uuid"]
        return self

    def user(self, text, **fields):
        labels = {"origin": {"kind": "human"}, "promptSource": "typed", "turnOrigin": "human"}
        # The same words in the same millisecond would be read as a replay.
        when = clock.now()
        while (said := (_timestamp(when), repr(text))) in self._said:
            when += timedelta(milliseconds=1)
        self._said.add(said)
        return self.unlabelled(text, **{**labels, "timestamp": said[0], **fields})

    def unlabelled(self, content, **fields):
        """A user record that does not say who wrote it."""
        message = {"role": "user", "content": content}
        return self.record({"type": "user", "message": message, **fields})

    def agent(self, text, **fields):
        return self._assistant({"type": "text", "text": text}, fields)

    def call(self, name, arguments, **fields):
        """The agent asks for a tool. `result` answers the latest such call."""
        self.call_id = f"toolu_{uuid.uuid4().hex[:24]}"
        block = {"type": "tool_use", "id": self.call_id, "name": name, "input": arguments}
        return self._assistant(block, fields)

    def result(self, content="ok", is_error=False, **fields):
        block = {"tool_use_id": self.call_id, "type": "tool_result", "content": content}
        return self.unlabelled([{**block, "is_error": True} if is_error else block], **fields)

    def edit(self, path, old, new, **fields):
        """An edit that landed. With no `old` text it writes the whole file."""
        path = str(path)
        if old:
            self.call("Edit", {"file_path": path, "old_string": old, "new_string": new}, **fields)
            before = self.disk.get(path, "")
            if old not in before:
                before += old if before[-1:] in ("", "\n") else f"\n{old}"
            self.disk[path] = before.replace(old, new, 1)
            outcome = {"filePath": path, "oldString": old, "newString": new, "originalFile": before}
            outcome["structuredPatch"] = structured_patch(before, self.disk[path])
        else:
            self.call("Write", {"file_path": path, "content": new}, **fields)
            outcome = {"type": "create", "filePath": path, "content": new, "structuredPatch": []}
            if before := self.disk.get(path):
                patch = structured_patch(before, new)
                outcome.update(type="update", originalFile=before, structuredPatch=patch)
            self.disk[path] = new
        return self.result(f"The file {path} has been updated.", toolUseResult=outcome, **fields)

    def read(self, path, start=1, count=2_000):
        """The agent reads part of a file that is in `disk`."""
        lines = self.disk[str(path)].split("\n")
        part = lines[start - 1 :][:count]
        file = {"filePath": str(path), "content": "\n".join(part), "startLine": start}
        file.update(numLines=len(part), totalLines=len(lines))
        self.call("Read", {"file_path": str(path)})
        return self.result(toolUseResult={"type": "text", "file": file})

    def shell(self, command, **fields):
        """A shell command that succeeded."""
        return self.call("Bash", {"command": command}, **fields).result(**fields)

    def sdk_fork(self):
        """A fork as the Agent SDK makes it: new uuids, and none of the queue's records."""
        forked = self.fork()
        forked.records = [record for record in forked.records if "uuid" in record]
        renamed = {record["uuid"]: _fresh_id() for record in forked.records}
        for record in forked.records:
            record["forkedFrom"] = {"sessionId": self.session_id, "messageUuid": record["uuid"]}
            for key in record.keys() & {"uuid", "parentUuid", "logicalParentUuid"}:
                record[key] = renamed.get(record[key])
        forked.leaf = renamed.get(self.leaf)
        return forked

    def fork(self):
        """A new session that starts with copies of these records, uuids and timestamps kept."""
        forked = copy.deepcopy(self)
        forked.session_id = _fresh_id()
        for record in forked.records:
            if "sessionId" in record:
                record["sessionId"] = forked.session_id
        return forked

    def lines(self):
        return [json.dumps(record, separators=(",", ":")) + "\n" for record in self.records]

    def write(self, folder):
        path = Path(folder) / f"{self.session_id}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(self.lines()), encoding="utf-8")
        return path

    def _assistant(self, block, fields):
        message = {
            "id": f"msg_{uuid.uuid4().hex[:24]}",
            "type": "message",
            "role": "assistant",
            "model": "claude-opus-5-6",
            "content": [block],
        }
        return self.record({"message": message, "type": "assistant", **fields})
