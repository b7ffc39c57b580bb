"""One streaming pass over a file, which notes where each turn, reply and landed edit is."""

from __future__ import annotations

import sys
from array import array
from collections import Counter
from typing import BinaryIO, NamedTuple

from grask_core.transcript import authorship, edits, lines, looked_at, shell
from grask_core.transcript.chain import PASSIVE, PROMPT, WORK, Chain, Positions
from grask_core.transcript.fields import NO_TIME, blocks, content, mapping, seconds, string, texts
from grask_core.transcript.lines import Record
from grask_core.transcript.marks import CANCELLED, RECORD_TURNS, Edits, Marks, Name, Replies, Turns
from grask_core.transcript.queued import Queue
from grask_core.transcript.skim import REPLY, TOOL_OUTPUT, Skimmer

_WATCHED_TOOLS = (*edits.EDIT_TOOLS, "AskUserQuestion")


class _Root(NamedTuple):
    """A prompt with no parent, and how many turns there were with it."""

    node: int
    turns: int
    session_id: object


class Index:
    def __init__(self, stream: BinaryIO, skipped: Counter[str]) -> None:
        self.records = 0
        self.folders: dict[str, None] = {}
        self.git_branch = ""
        self.session_ids: set[str] = set()
        self.newest = NO_TIME
        self.turns, self.replies, self.edits = Turns(), Replies(), Edits()
        self.looked_at: dict[str, None] = {}
        self.discards: list[tuple[int, int, float, str]] = []
        self.saw_script = self.saw_person = False
        self._folder = ""
        self._keys: dict[str, int] = {}
        self._discarding: dict[str, list[shell.Change]] = {}
        self._chain = Chain()
        self._queue = Queue(self.turns)
        self._requests: dict[str, tuple[int, str]] = {}
        self._last_prompt: Record = {}
        self._root: _Root | None = None
        self._is_linked = False
        lost_before = sum(skipped.values())
        self._read(stream, skipped)
        # The result of any edit still unanswered may have been on a line that was skipped.
        lost = sum(skipped.values()) > lost_before
        self.maybe_edited = [path for _, path in self._requests.values() if path] if lost else []
        self._requests.clear()

    def standing(self) -> tuple[array[int], array[int], bytearray]:
        """The marks of the turns and of the replies that count, and the nodes that do not."""
        chain = self._chain
        turns = array("i", (i for i, node in enumerate(self.turns.nodes) if node != CANCELLED))
        replies = array("i", range(len(self.replies.nodes)))
        replayed = False
        if self.turns.may_repeat:
            firsts = self._first_of_each(self.turns, turns)
            replayed, turns = len(firsts) < len(turns), firsts
        if replayed:
            replies = self._first_of_each(self.replies, replies)
        if not (chain.may_fork or replayed):
            return turns, replies, bytearray(chain.last + 1)
        dropped = chain.dropped()
        return (
            array("i", (mark for mark in turns if not dropped[self.turns.nodes[mark]])),
            array("i", (mark for mark in replies if not dropped[self.replies.nodes[mark]])),
            dropped,
        )

    def _first_of_each(self, marks: Marks, candidates: array[int]) -> array[int]:
        positions, kept = Positions(marks.keys), array("i")
        for mark in candidates:
            if positions.first(marks.keys[mark], mark) == mark:
                kept.append(mark)
            else:
                self._chain.note_replay(marks.nodes[mark])
        return kept

    def _read(self, stream: BinaryIO, skipped: Counter[str]) -> None:
        folder = session_id = None
        count, newest, last_skimmed = 0, NO_TIME, -1
        skimmer = Skimmer(self._requests)
        for offset, record in lines.records(stream, skipped, skim=skimmer):
            count += 1
            if record is TOOL_OUTPUT:
                self._chain.add(None, None, WORK)
                last_skimmed = offset
                continue
            if record is REPLY:
                node = self._chain.add(skimmer.uuid, None, WORK)
                self.replies.add(offset, node, hash(skimmer.opening), skimmer.size)
                self._is_linked, last_skimmed = True, offset
                continue
            get = record.get
            if get("cwd", folder) != folder:
                folder = record["cwd"]
                if string(folder):
                    self.folders[folder] = None
                    self._folder = folder
            if get("sessionId", session_id) != session_id:
                session_id = record["sessionId"]
                self.session_ids.add(string(session_id))
            if not self.git_branch:
                self.git_branch = string(get("gitBranch"))
            time = seconds(record["timestamp"]) if "timestamp" in record else NO_TIME
            if time > newest:
                newest = time
            kind = get("type")
            if kind == "attachment":
                attached = {
                    k: v
                    for k, v in mapping(get(kind)).items()
                    if "file" in k.lower() or k == "path"
                }
                self.looked_at.update(dict.fromkeys(looked_at.in_fields(attached, self._folder)))
            if get("isSidechain"):
                self._delegated(record, offset, time)
            elif kind == "assistant":
                self._assistant(record, offset, time)
            elif kind == "user":
                self._user(record, offset, time)
            else:
                self._other(record, offset, time)
        if last_skimmed >= 0:
            newest = max(newest, seconds(lines.record_at(stream, last_skimmed).get("timestamp")))
        self.records, self.newest = count, newest

    def _assistant(self, record: Record, offset: int, time: float) -> None:
        parent = record.get("parentUuid")
        node = self._chain.add(record.get("uuid"), parent, WORK)
        if parent:
            self._is_linked = True
        length = self._note_blocks(record, offset)
        if length and authorship.is_from_the_agent(record):
            key = hash((time or offset, string(record["message"].get("id")), length))
            self.replies.add(offset, node, key, length)

    def _user(self, record: Record, offset: int, time: float) -> None:
        body = content(record)
        uuid, parent = record.get("uuid"), record.get("parentUuid")
        if type(body) is not str and (results := blocks(body, "tool_result")):
            node = self._chain.add(uuid, parent, WORK)
            self._note_results(record, results, offset, time)
            for part, words in enumerate(authorship.developer_turns(record)[:RECORD_TURNS]):
                self.turns.add(offset, node, part, time, _name(record, offset), words)
            return
        for typed in texts(body):
            self.looked_at.update(dict.fromkeys(looked_at.in_prompt(typed, self._folder)))
        if authorship.is_headless(record):
            self.saw_script = True
        elif record.get("planContent") or authorship.is_from_a_person(record):
            self.saw_person = True
        words = authorship.prompt_words(record, body) if authorship.is_from_a_person(record) else ""
        is_plain = words and type(body) is str and "<" not in body
        kind = PROMPT if is_plain else _chain_kind(record, words)
        node = self._chain.add(uuid, parent, kind)
        if words:
            self.turns.add(offset, node, 0, time, _name(record, offset), words)
            if parent is None and "parentUuid" in record:
                self._note_root(record, node)
        if kind == PROMPT:
            self._last_prompt = record
            if self._queue.active:
                self._queue.prompt(record, words, node)
        elif authorship.is_headless(record):
            self._last_prompt = record

    def _note_root(self, record: Record, node: int) -> None:
        """Rewinding to the first prompt leaves two with no parent, but so does a broken chain.

        The later must say that it is the first, or else replace a single answered prompt.
        """
        root, session_id = self._root, record.get("sessionId")
        here = _Root(node, len(self.turns.nodes), session_id)
        if root and root.session_id == session_id:
            is_first = mapping(record.get("turnPosition")).get("promptIndex") == 1
            if is_first or (self._is_linked and here.turns == root.turns + 1):
                self._chain.follow_as(root.node)
                here = here._replace(node=root.node)
        self._root, self._is_linked = here, False

    def _other(self, record: Record, offset: int, time: float) -> None:
        kind, chain = record.get("type"), self._chain
        if kind == "queue-operation":
            if not authorship.is_headless(self._last_prompt):
                self._queue.operation(record, offset, chain.last, time, self._after())
        elif kind == "attachment" and mapping(record.get(kind)).get("type") == "queued_command":
            node = chain.add(record.get("uuid"), record.get("parentUuid"), WORK)
            self._queue.attachment(record, offset, node, time, self._after())
        elif kind == "system" and record.get("subtype") == "compact_boundary":
            # Only a typed /compact is sure to follow the live branch, and so can show a rewind.
            typed = mapping(record.get("compactMetadata")).get("trigger") == "manual"
            chain.add(
                record.get("uuid"), record.get("logicalParentUuid"), PROMPT if typed else WORK
            )
            # A fork made after a compaction starts here, without the prompts before it.
            self._last_prompt = {**self._last_prompt, "uuid": record.get("uuid"), "timestamp": ""}
            self._last_prompt.update(
                at=record.get("timestamp"), forkedFrom=record.get("forkedFrom")
            )
            self._queue.start_afresh()
            self._root = None
        elif "uuid" in record:
            chain.add(record["uuid"], record.get("parentUuid"), PASSIVE)
        if kind == "progress":
            self._delegated(edits.relayed(record), offset, time)

    def _after(self) -> Name:
        return _name(self._last_prompt, 0) if self._last_prompt else Name("")

    def _delegated(self, record: Record, offset: int, time: float) -> None:
        if record.get("type") == "assistant":
            self._note_blocks(record, offset)
        elif record.get("type") == "user":
            self._note_results(record, blocks(content(record), "tool_result"), offset, time)

    def _note_blocks(self, record: Record, offset: int) -> int:
        """Note the agent's requests whose results matter, and return the length of its text."""
        body = content(record)
        if type(body) is not list:
            return len(string(body))
        length = 0
        for block in body:
            kind = block.get("type") if type(block) is dict else None
            if kind == "text":
                length += len(string(block.get("text")).strip())
            elif kind == "tool_use":
                call_id, arguments = string(block.get("id")), mapping(block.get("input"))
                self.looked_at.update(dict.fromkeys(looked_at.in_fields(arguments, self._folder)))
                if block.get("name") in _WATCHED_TOOLS:
                    path = edits.requested_path(block)
                    self._requests[call_id] = (offset, path)
                    self._keys[call_id] = edits.call_key(call_id, path, block.get("input"))
                elif found := shell.changes(string(arguments.get("command")), self._folder):
                    self._requests[call_id] = (offset, "")
                    self._discarding[call_id] = found
        return length

    def _note_results(self, record: Record, results: list[Record], at: int, time: float) -> None:
        reported = edits.reported_path(record) if len(results) == 1 else ""
        for result in results:
            call_id = string(result.get("tool_use_id"))
            call, path = self._requests.pop(call_id, (-1, reported))
            key = self._keys.pop(call_id, None) or edits.call_key(call_id, path)
            for change in self._discarding.pop(call_id, ()):
                if not result.get("is_error"):
                    self.discards.append((at, self._chain.last, time, change.path))
            if path and not result.get("is_error"):
                self.edits.add(at, self._chain.last, key, call, time, sys.intern(path))


def _chain_kind(record: Record, words: str) -> int:
    if record.get("isMeta") or authorship.is_local(record):
        return PASSIVE
    return PROMPT if words or authorship.starts_a_turn(record) else WORK


def _name(record: Record, offset: int) -> Name:
    uuid, timestamp = record.get("uuid"), record.get("timestamp")
    if uuid or timestamp:
        moment = timestamp or record.get("at")
        parent = mapping(record.get("forkedFrom")).get("messageUuid")
        return Name(
            f"{uuid}|{timestamp}",
            f"at {moment}" if moment else "",
            f"{parent}|{timestamp}" if parent else "",
        )
    return Name(f"{string(record.get('sessionId'))}|{offset}")
