"""One streaming pass over a file, which notes where each turn, reply and landed edit is."""

from __future__ import annotations

import sys
from array import array
from collections import Counter
from typing import BinaryIO

from grask_core.transcript import authorship, edits, lines
from grask_core.transcript.chain import PASSIVE, PROMPT, WORK, Chain, Positions
from grask_core.transcript.fields import NO_TIME, blocks, content, mapping, seconds, string
from grask_core.transcript.lines import Record
from grask_core.transcript.marks import CANCELLED, Edits, Marks, Replies, Turns, sample
from grask_core.transcript.queued import Queue


class Index:
    def __init__(self, stream: BinaryIO, skipped: Counter[str]) -> None:
        self.records = 0
        self.folders: dict[str, None] = {}
        self.git_branch = ""
        self.session_ids: set[str] = set()
        self.newest = NO_TIME
        self.turns, self.replies, self.edits = Turns(), Replies(), Edits()
        self._chain = Chain()
        self._queue = Queue(self.turns)
        self._requests: dict[str, tuple[int, str]] = {}
        self._last_prompt: Record = {}
        self._root: tuple[int, object, object] | None = None
        self._root_has_child = False
        lost_before = sum(skipped.values())
        self._read(stream, skipped)
        # The result of any edit still unanswered may have been on a line that was skipped.
        lost = sum(skipped.values()) > lost_before
        self.maybe_edited = [path for _, path in self._requests.values()] if lost else []
        self._requests.clear()

    def standing(self) -> tuple[array[int], array[int], bytearray]:
        """The marks of the turns and of the replies that count, and the nodes that do not."""
        chain = self._chain
        if not (chain.may_fork or self.turns.may_repeat):
            turns = array("i", (i for i, node in enumerate(self.turns.nodes) if node != CANCELLED))
            return turns, array("i", range(len(self.replies.nodes))), bytearray(chain.last + 1)
        originals = array("i", range(chain.last + 1))
        turns, replies = _once(self.turns, originals), _once(self.replies, originals)
        dropped = chain.dropped(originals)
        return (
            array("i", (mark for mark in turns if not dropped[self.turns.nodes[mark]])),
            array("i", (mark for mark in replies if not dropped[self.replies.nodes[mark]])),
            dropped,
        )

    def _read(self, stream: BinaryIO, skipped: Counter[str]) -> None:
        folder = session_id = None
        count = 0
        for offset, record in lines.records(stream, skipped):
            count += 1
            get = record.get
            if get("cwd", folder) != folder:
                folder = record["cwd"]
                if string(folder):
                    self.folders[folder] = None
            if get("sessionId", session_id) != session_id:
                session_id = record["sessionId"]
                self.session_ids.add(string(session_id))
            if not self.git_branch:
                self.git_branch = string(get("gitBranch"))
            time = seconds(record["timestamp"]) if "timestamp" in record else NO_TIME
            if time > self.newest:
                self.newest = time
            kind = get("type")
            if get("isSidechain"):
                self._delegated(record, offset, time)
            elif kind == "assistant":
                self._assistant(record, offset, time)
            elif kind == "user":
                self._user(record, offset, time)
            else:
                self._other(record, offset, time)
        self.records = count

    def _assistant(self, record: Record, offset: int, time: float) -> None:
        parent = record.get("parentUuid")
        node = self._chain.add(record.get("uuid"), parent, WORK)
        if parent:
            self._root_has_child = True
        reply = authorship.agent_reply(record)
        if reply:
            key = hash((time or offset, string(record["message"].get("id")), sample(reply)))
            self.replies.add(offset, node, key, len(reply))
        self._note_requests(record, offset)

    def _user(self, record: Record, offset: int, time: float) -> None:
        body = content(record)
        uuid, parent = record.get("uuid"), record.get("parentUuid")
        if type(body) is not str and blocks(body, "tool_result"):
            node = self._chain.add(uuid, parent, WORK)
            self._note_results(record, offset, time)
            for part, words in enumerate(authorship.developer_turns(record)):
                self.turns.add(offset, node, part, time, _name(record, offset), words)
            return
        words = authorship.prompt_words(record, body) if authorship.is_from_a_person(record) else ""
        kind = _chain_kind(record, body, words)
        node = self._chain.add(uuid, parent, kind)
        if words:
            self.turns.add(offset, node, 0, time, _name(record, offset), words)
            if parent is None and "parentUuid" in record:
                self._note_root(record, node)
        if kind == PROMPT or authorship.is_headless(record):
            self._last_prompt = record
        if self._queue.active and kind == PROMPT:
            self._queue.prompt(record, words, node)

    def _note_root(self, record: Record, node: int) -> None:
        """A first prompt that was rewound leaves two with no parent, in one linked session."""
        root, session_id = self._root, record.get("sessionId")
        if (
            root
            and self._root_has_child
            and root[1] == session_id
            and root[2] != record.get("uuid")
        ):
            self._chain.follow_as(root[0])
        else:
            self._root, self._root_has_child = (node, session_id, record.get("uuid")), False

    def _other(self, record: Record, offset: int, time: float) -> None:
        kind, chain = record.get("type"), self._chain
        if kind == "queue-operation":
            if not authorship.is_headless(self._last_prompt):
                self._queue.operation(record, offset, chain.last, time, self._after())
        elif kind == "attachment" and mapping(record.get(kind)).get("type") == "queued_command":
            node = chain.add(record.get("uuid"), record.get("parentUuid"), WORK)
            self._queue.attachment(record, offset, node, time, self._after())
        elif kind == "system" and record.get("subtype") == "compact_boundary":
            chain.add(record.get("uuid"), record.get("logicalParentUuid"), WORK)
            # A fork made after a compaction starts here, without the prompts before it.
            self._last_prompt = {**self._last_prompt, "uuid": record.get("uuid"), "timestamp": ""}
            self._queue.start_afresh()
            self._root = None
        elif "uuid" in record:
            chain.add(record["uuid"], record.get("parentUuid"), PASSIVE)
        if kind == "progress":
            self._delegated(edits.relayed(record), offset, time)

    def _after(self) -> str:
        return _name(self._last_prompt, 0) if self._last_prompt else ""

    def _delegated(self, record: Record, offset: int, time: float) -> None:
        if record.get("type") == "assistant":
            self._note_requests(record, offset)
        elif record.get("type") == "user":
            self._note_results(record, offset, time)

    def _note_requests(self, record: Record, offset: int) -> None:
        for call in blocks(content(record), "tool_use"):
            path = edits.requested_path(call)
            if path:
                self._requests[string(call.get("id"))] = (offset, path)

    def _note_results(self, record: Record, offset: int, time: float) -> None:
        results = blocks(content(record), "tool_result")
        reported = edits.reported_path(record) if len(results) == 1 else ""
        for result in results:
            call_id = string(result.get("tool_use_id"))
            call, path = self._requests.pop(call_id, (-1, reported))
            if path and not result.get("is_error"):
                key = edits.call_key(call_id, path)
                self.edits.add(offset, self._chain.last, key, call, time, sys.intern(path))


def _chain_kind(record: Record, body: object, words: str) -> int:
    if words and type(body) is str and body[0] != "<":
        return PROMPT
    if record.get("isMeta") or authorship.is_local(record):
        return PASSIVE
    return PROMPT if words or authorship.starts_a_turn(record) else WORK


def _name(record: Record, offset: int) -> str:
    uuid, timestamp = string(record.get("uuid")), string(record.get("timestamp"))
    if uuid or timestamp:
        return f"{uuid}|{timestamp}"
    return f"{string(record.get('sessionId'))}|{offset}"


def _once(marks: Marks, originals: array[int]) -> array[int]:
    """The marks that replay no earlier one. The node of each that does is noted in `originals`."""
    positions, kept = Positions(marks.keys), array("i")
    for mark, (key, node) in enumerate(zip(marks.keys, marks.nodes)):
        if node == CANCELLED:
            continue
        first = positions.first(key, mark)
        if first == mark:
            kept.append(mark)
        elif not (isinstance(marks, Turns) and mark in marks.sources):
            originals[node] = marks.nodes[first]
    return kept
