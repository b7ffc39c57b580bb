"""One pass over a file, which notes where each turn and reply is and what was done to files."""

from __future__ import annotations

from array import array
from collections import Counter
from typing import BinaryIO, NamedTuple

from grask_core import limits
from grask_core.session import authorship, records
from grask_core.session.branches import PASSIVE, PROMPT, WORK, Branches, Kind
from grask_core.session.positions import CANCELLED, Marks, Name, Replies, Turns, repeated
from grask_core.session.queued import Queue
from grask_core.session.records import NO_TIME, Record, blocks, content, mapping, seconds, string
from grask_core.session.tools import ToolLog

_BOOKKEEPING_IDS = ("sessionId", "leafUuid", "messageId")


class _Root(NamedTuple):
    """A prompt with no parent, and how many turns had been seen once it was added."""

    node: int
    turns: int
    session_id: object


class Index:
    """`log` is the path of a subagent's file, or None for the transcript itself."""

    def __init__(self, stream: BinaryIO, skipped: Counter[str], log: str | None = None) -> None:
        self.records = 0
        self.folders: dict[str, None] = {}
        self.git_branch = ""
        self.session_ids: set[str] = set()
        self.first = self.newest = NO_TIME
        self.turns, self.replies, self.tools = Turns(), Replies(), ToolLog(log)
        self._branches = Branches()
        self._queue = Queue(self.turns)
        self._last_prompt = Name("")
        self._root: _Root | None = None
        self._root_was_answered = self._is_headless = False
        self._saw_script = self._saw_person = False
        self._saw_message = self._saw_foreign_message = self._saw_bookkeeping = False
        skipped_before = sum(skipped.values())
        self._read(stream, skipped)
        if sum(skipped.values()) > skipped_before:
            self.tools.doubt_unanswered()

    @property
    def is_scripted(self) -> bool:
        return self._saw_script and not self._saw_person

    @property
    def is_claude_codes(self) -> bool:
        return self._saw_message or (self._saw_bookkeeping and not self._saw_foreign_message)

    def standing(self) -> tuple[array[int], array[int], bytearray]:
        """The marks of the turns and of the replies that count, and the nodes that do not."""
        turns = array("i", (i for i, node in enumerate(self.turns.nodes) if node != CANCELLED))
        replies = array("i", range(len(self.replies.nodes)))
        firsts = self._without_replays(self.turns, turns) if self.turns.may_repeat else turns
        if len(firsts) < len(turns):
            replies = self._without_replays(self.replies, replies)
        dropped = self._branches.dropped()
        return (
            array("i", (mark for mark in firsts if not dropped[self.turns.nodes[mark]])),
            array("i", (mark for mark in replies if not dropped[self.replies.nodes[mark]])),
            dropped,
        )

    def _without_replays(self, marks: Marks, candidates: array[int]) -> array[int]:
        """A resumed session can write old records again. Only the first copy counts."""
        repeats, seen, kept = repeated(marks.keys), set(), array("i")
        for mark in candidates:
            key = marks.keys[mark]
            if key in seen:
                self._branches.note_replay(marks.nodes[mark])
                continue
            kept.append(mark)
            if key in repeats:
                seen.add(key)
        return kept

    def _read(self, stream: BinaryIO, skipped: Counter[str]) -> None:
        folder = session_id = None
        for offset, record in records.read(stream, skipped):
            self.records += 1
            get = record.get
            if get("cwd", folder) != folder:
                folder = record["cwd"]
                if string(folder):
                    self.folders[folder] = None
                    self.tools.folder = folder
            if get("sessionId", session_id) != session_id:
                session_id = record["sessionId"]
                self.session_ids.add(string(session_id))
            if not self.git_branch:
                self.git_branch = string(get("gitBranch"))
            time = seconds(record["timestamp"]) if "timestamp" in record else NO_TIME
            if time > self.newest:
                self.first = self.first or time
                self.newest = time
            if not self._saw_message:
                self._note_format(record)
            kind = get("type")
            if get("isSidechain"):
                self.tools.delegated(record, (offset, self._branches.last, time))
            elif kind == "assistant":
                self._assistant(record, offset, time)
            elif kind == "user":
                self._user(record, offset, time)
            elif kind == "attachment":
                self._attachment(record, offset, time)
            else:
                self._bookkeeping(kind, record, offset, time)
            # Let go of a large record before the next is parsed.
            del record, get

    def _note_format(self, record: Record) -> None:
        """Other agents' logs have typed records too, but not these ids or this kind of message."""
        if record.get("type") in ("user", "assistant"):
            self._saw_message = content(record) is not None
            self._saw_foreign_message = not self._saw_message
        elif "type" in record and any(key in record for key in _BOOKKEEPING_IDS):
            self._saw_bookkeeping = True

    def _assistant(self, record: Record, offset: int, time: float) -> None:
        parent = record.get("parentUuid")
        node = self._branches.add(record.get("uuid"), parent, WORK)
        if parent:
            self._root_was_answered = True
        body = content(record)
        if calls := blocks(body, "tool_use"):
            self.tools.calls(calls, (offset, node, time))
            if len(calls) == len(body):
                return
        length = len(authorship.agent_reply(record))
        if length and authorship.is_from_the_agent(record):
            key = hash((time or offset, string(record["message"].get("id")), length))
            self.replies.add(offset, node, key, length)

    def _user(self, record: Record, offset: int, time: float) -> None:
        body = content(record)
        results = blocks(body, "tool_result")
        if not results:
            self._prompt(record, body, offset, time)
            return
        node = self._branches.add(record.get("uuid"), record.get("parentUuid"), WORK)
        self.tools.results(results, record, (offset, node, time))
        if authorship.is_plain_output(record, body):
            return
        for part, words in enumerate(authorship.developer_turns(record)[: limits.RECORD_TURNS]):
            self.turns.add(offset, node, part, time, Name.of(record, offset), words)

    def _prompt(self, record: Record, body: object, offset: int, time: float) -> None:
        words = authorship.prompt_words(record, body) if authorship.is_from_a_person(record) else ""
        kind, parent = _kind_of_prompt(record, words), record.get("parentUuid")
        node = self._branches.add(record.get("uuid"), parent, kind)
        self.tools.prompt(body, (offset, node, time))
        if words:
            self.turns.add(offset, node, 0, time, Name.of(record, offset), words)
            if parent is None and "parentUuid" in record:
                self._note_root(record, node)
        is_headless = authorship.is_headless(record)
        self._saw_script |= is_headless or record.get("turnOrigin") in ("sdk", "scheduled")
        self._saw_person |= bool(words) or authorship.is_handed_over_plan(record)
        wakes_the_agent = kind is PROMPT or authorship.is_from_a_teammate(record)
        if wakes_the_agent or is_headless:
            self._last_prompt, self._is_headless = Name.of(record), is_headless
        if wakes_the_agent:
            self._queue.prompt(record, words, node)

    def _note_root(self, record: Record, node: int) -> None:
        """Rewinding to the first prompt leaves two with no parent, but so does a broken chain.

        The later must say that it is the first, or else replace a single answered prompt.
        """
        root, session_id = self._root, record.get("sessionId")
        here = _Root(node, len(self.turns.nodes), session_id)
        if root and root.session_id == session_id:
            is_first = mapping(record.get("turnPosition")).get("promptIndex") == 1
            if is_first or (self._root_was_answered and here.turns == root.turns + 1):
                self._branches.follow_as(root.node)
                here = here._replace(node=root.node)
        self._root, self._root_was_answered = here, False

    def _attachment(self, record: Record, offset: int, time: float) -> None:
        attachment = mapping(record.get("attachment"))
        is_queued = attachment.get("type") == "queued_command"
        kind = WORK if is_queued else PASSIVE
        node = self._branches.add(record.get("uuid"), record.get("parentUuid"), kind)
        if is_queued:
            self._queue.attachment(record, offset, node, time, self._last_prompt)
        self.tools.attachment(attachment, (offset, node, time))

    def _bookkeeping(self, kind: object, record: Record, offset: int, time: float) -> None:
        branches = self._branches
        if kind == "queue-operation":
            if not self._is_headless:
                self._queue.operation(record, offset, branches.last, time, self._last_prompt)
        elif kind == "system" and record.get("subtype") == "compact_boundary":
            self._compaction(record)
        elif "uuid" in record:
            branches.add(record["uuid"], record.get("parentUuid"), PASSIVE)
        if kind == "progress" and "message" in mapping(record.get("data")):
            self.tools.delegated(record, (offset, branches.last, time))

    def _compaction(self, record: Record) -> None:
        # Only a typed /compact is sure to follow the live branch, and so can show a rewind.
        is_typed = mapping(record.get("compactMetadata")).get("trigger") == "manual"
        kind = PROMPT if is_typed else WORK
        self._branches.add(record.get("uuid"), record.get("logicalParentUuid"), kind)
        # A fork made after a compaction starts here, without the prompts before it.
        self._last_prompt = Name.of_compaction(record)
        self._queue.start_afresh()
        self._root = None


def _kind_of_prompt(record: Record, words: str) -> Kind:
    if record.get("isMeta") or authorship.is_local(record):
        return PASSIVE
    return PROMPT if words or authorship.starts_a_turn(record) else WORK
