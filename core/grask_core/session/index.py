"""One pass over a file, which finds where each turn, reply and tool call is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import BinaryIO, NamedTuple

from grask_core import limits
from grask_core.session import authorship, records
from grask_core.session.branches import PASSIVE, PROMPT, WORK, Branches, Kind
from grask_core.session.positions import CANCELLED, Name, ReplyPosition, TurnPosition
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
        self.is_from_an_app = False
        self.folders: dict[str, None] = {}
        self.git_branches: dict[str, None] = {}
        self.session_ids: set[str] = set()
        self.first = self.newest = NO_TIME
        self.turns: list[TurnPosition] = []
        self.replies: list[ReplyPosition] = []
        self.tools = ToolLog(log)
        self._branches = Branches()
        self._queue = Queue(self.turns)
        self._last_prompt = Name("")
        self._root: _Root | None = None
        self._root_was_answered = self._is_headless = False
        self._saw_script = self._saw_person = False
        self._saw_message = self._saw_foreign_message = self._saw_bookkeeping = False
        self._read(stream, skipped)

    @property
    def is_scripted(self) -> bool:
        return self._saw_script and not self._saw_person

    @property
    def is_claude_codes(self) -> bool:
        return self._saw_message or (self._saw_bookkeeping and not self._saw_foreign_message)

    def live(self) -> tuple[list[int], list[ReplyPosition], bytearray]:
        """The numbers of the turns that count, the replies that do, and the nodes that do not."""
        turns = [number for number, turn in enumerate(self.turns) if turn.node != CANCELLED]
        firsts = self._without_replays(self.turns, turns)
        replies: Iterable[int] = range(len(self.replies))
        if len(firsts) < len(turns):
            replies = self._without_replays(self.replies, replies)
        dropped = self._branches.dropped()
        return (
            [number for number in firsts if not dropped[self.turns[number].node]],
            [self.replies[number] for number in replies if not dropped[self.replies[number].node]],
            dropped,
        )

    def _without_replays(
        self, positions: Sequence[TurnPosition | ReplyPosition], numbers: Iterable[int]
    ) -> list[int]:
        """A resumed session can write old records again. Only the first copy counts."""
        firsts: dict[int, int] = {}
        for number in numbers:
            if firsts.setdefault(positions[number].copy_id, number) != number:
                self._branches.record_replay(positions[number].node)
        return list(firsts.values())

    def _read(self, stream: BinaryIO, skipped: Counter[str]) -> None:
        folder = session_id = branch = None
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
            if get("gitBranch", branch) != branch and (branch := string(record["gitBranch"])):
                self.git_branches[branch] = None
            time = seconds(record["timestamp"]) if "timestamp" in record else NO_TIME
            if time > self.newest:
                self.first = self.first or time
                self.newest = time
            if not self._saw_message:
                self._check_format(record)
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

    def _check_format(self, record: Record) -> None:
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
            copy_id = hash((time or offset, string(record["message"].get("id")), length))
            self.replies.append(ReplyPosition(offset, node, copy_id, length))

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
            self.turns.append(
                TurnPosition.of(offset, node, part, time, Name.of(record, offset), words)
            )

    def _prompt(self, record: Record, body: object, offset: int, time: float) -> None:
        words = authorship.prompt_words(record, body) if authorship.is_from_a_person(record) else ""
        kind, parent = _kind_of_prompt(record, words), record.get("parentUuid")
        node = self._branches.add(record.get("uuid"), parent, kind)
        self.tools.prompt(body)
        if words:
            self.turns.append(
                TurnPosition.of(offset, node, 0, time, Name.of(record, offset), words)
            )
            if parent is None and "parentUuid" in record:
                self._add_root(record, node)
        is_headless = authorship.is_headless(record)
        self._saw_script |= is_headless or record.get("turnOrigin") in ("sdk", "scheduled")
        self.is_from_an_app |= authorship.is_from_an_app(record)
        self._saw_person |= bool(words) or authorship.is_handed_over_plan(record)
        wakes_the_agent = kind is PROMPT or authorship.is_from_a_teammate(record)
        if wakes_the_agent or is_headless:
            self._last_prompt, self._is_headless = Name.of(record), is_headless
        if wakes_the_agent:
            self._queue.prompt(record, words, node)

    def _add_root(self, record: Record, node: int) -> None:
        """Rewinding to the first prompt leaves two with no parent, but so does a broken chain.

        The later must say that it is the first, or else replace a single answered prompt.
        """
        root, session_id = self._root, record.get("sessionId")
        here = _Root(node, len(self.turns), session_id)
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
        self.tools.named.add_attachment(attachment, self.tools.folder)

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
