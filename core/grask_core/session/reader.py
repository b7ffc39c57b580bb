"""A transcript as the rest of grask sees it. Text is loaded and masked only when asked for.

`index` makes one pass over the `records` of a file, and keeps their `positions`. It asks
`authorship` and `queued` whose words a record has, and `branches` what a rewind undid. `tools`
finds the calls that may have written code, and the paths that were named (`looked_at`, `shell`).
`edits` merges those calls with the ones of `subagents`, and `written` says what each wrote.
"""

from __future__ import annotations

import math
import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import datetime, timezone
from functools import cached_property
from heapq import nlargest
from typing import BinaryIO

from grask_core import limits, text
from grask_core.errors import GraskError
from grask_core.privacy.masking.secrets import mask
from grask_core.session import authorship, edits, records, subagents
from grask_core.session.index import Index
from grask_core.session.records import Record, seconds
from grask_core.session.tools import ToolCall
from grask_core.session.written import Written, written_by
from grask_core.types import Edit, Exchange, Turn

_VISIBLE_ASCII = "".join(map(chr, range(ord("!"), ord("~") + 1)))


def session_id_of(path: str) -> str:
    return text.well_formed(os.path.basename(path).removesuffix(".jsonl"))


def open_transcript(path: str, stream: BinaryIO | None = None) -> Transcript:
    """Index the transcript at `path`. A `stream` is read in its place, and is left open."""
    path = os.fspath(path)
    with ExitStack() as opened:
        try:
            return Transcript(path, stream or opened.enter_context(records.open_file(path)), opened)
        except OSError as error:
            raise records.unreadable(path, error) from error


class Transcript:
    def __init__(self, path: str, stream: BinaryIO, opened: ExitStack) -> None:
        self._path = path
        self._stream = stream
        self.session_id = session_id_of(path)
        skipped: Counter[str] = Counter()
        self._index = index = Index(stream, skipped)
        live, self._replies, dropped = index.live()
        self._turns = [index.turns[number] for number in live]
        delegated = subagents.index_subagents(path, {self.session_id, *index.session_ids}, skipped)
        self._logs = logs = [index, *delegated]

        self.turns: list[Turn] = []
        for number, turn in enumerate(self._turns):
            own_id, *other_ids = turn.every_id()
            self.turns.append(Turn(number, own_id, _stamp(turn.time), tuple(other_ids)))
        self._calls: list[ToolCall] = []
        # A rewind can leave an edit's lines on disk, so rewound edits are listed too.
        self.edits: list[Edit] = []
        for call, after, is_rewound in edits.in_order(index, delegated, live, dropped):
            fields = (f"e{call.id.hex()}", _stamp(call.time), (), after)
            self.edits.append(
                Edit(len(self._calls), *fields, text.well_formed(call.path), is_rewound)
            )
            self._calls.append(call)

        self.is_scripted = index.is_scripted and not self._turns
        self.is_from_an_app = index.is_from_an_app
        self.git_branches = _distinct(name for log in logs for name in log.git_branches)
        self.git_branch = next(iter(self.git_branches), None)
        self.folders = tuple(_distinct(folder for log in logs for folder in log.folders))
        self.cwd = self.folders[0] if self.folders else None
        self.first_activity = _stamp(index.first)
        self.last_activity = _stamp(max(log.newest for log in logs))
        self.skipped = dict(skipped)
        self._opened = opened.pop_all()

    def __enter__(self) -> Transcript:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @cached_property
    def touched(self) -> list[str]:
        """Every file that an edit changed, even if it was rewound."""
        return _distinct(path for log in self._logs for path in log.tools.changed)

    @cached_property
    def looked_at(self) -> list[str]:
        """Every absolute path that was named to a tool, printed by one or attached to a prompt."""
        return sorted(_distinct(path for log in self._logs for path in log.tools.named))

    def files_edited(self, among: Iterable[Edit]) -> list[str]:
        """The files that these edits name, as they name them. A shell command names none."""
        edited = (edit.path for edit in among if edit.path and not edit.is_rewound)
        return _distinct(self._index.tools.as_written.get(path, path) for path in edited)

    def require_records(self) -> None:
        """Refuse some other kind of file. An empty one is a session in which nothing happened."""
        if self._index.records and not self._index.is_claude_codes:
            cause = "its JSON records are another program's, such as another agent's log"
        elif self.skipped and not self._index.records:
            cause = "it has no JSON records, one to a line, in the UTF-8 encoding"
        else:
            return
        raise GraskError(f"{self._path} is not a transcript of Claude Code: {cause}.")

    def words(self, turn: int, limit: int = limits.TURN_CHARS) -> str:
        position = self._turns[turn]
        said = authorship.developer_turns(self._load(position.source))
        if position.part >= len(said):
            raise GraskError(f"Cannot read {self._path}: it was rewritten while it was being read.")
        return _sendable(said[position.part], limit)

    def exchange(
        self, turn: int, limit: int = limits.TURN_CHARS, paused_at: Sequence[str] = ()
    ) -> Exchange:
        """Replies after the next pause began are left out, as they may answer what it withheld."""
        turn = range(len(self._turns))[turn]
        starts = (start for start in map(seconds, paused_at) if start > self._turns[turn].time)
        last = min(starts, default=math.inf)
        return Exchange(turn, self.words(turn, limit), self._replies_to(turn, limit, last))

    def written(self, edit: int) -> Written:
        """It is not masked, so it must not leave the machine as it is."""
        call = self._calls[edit]
        return written_by(call, self._load(call.call, call.log), self._load(call.result, call.log))

    def _load(self, offset: int | None, log: str | None = None) -> Record:
        if log:
            return subagents.read_at(log, offset)
        try:
            return records.read_at(self._stream, offset)
        except OSError as error:
            raise records.unreadable(self._path, error) from error

    def _replies_to(self, turn: int, limit: int, last: float) -> tuple[str, ...]:
        first = bisect_left(self._replies, (self._turns[turn].offset,))
        following = [(each.offset,) for each in self._turns[turn + 1 : turn + 2]]
        end = bisect_left(self._replies, following[0]) if following else None
        chosen = self._replies[first:end]
        if len(chosen) > limits.EXCHANGE_REPLIES:
            # The first reply answers the developer and the last sums up. Short ones say little.
            room = limits.EXCHANGE_REPLIES - 2
            longest = nlargest(room, chosen[1:-1], key=lambda reply: reply.length)
            chosen = [chosen[0], *sorted(longest), chosen[-1]]
        records = (self._load(reply.offset) for reply in chosen)
        replies = (
            authorship.agent_reply(record)
            for record in records
            if seconds(record.get("timestamp")) <= last
        )
        limit = min(limit, limits.REPLY_CHARS)
        return tuple(_sendable(reply, limit) for reply in replies if reply)


def _sendable(raw: str, limit: int) -> str:
    """Text as it may leave this package: printable, masked, and only then clipped."""
    margin = limits.MASK_MARGIN_CHARS
    head_size, tail_size = text.clip_ends(limit)
    # Only the ends will be kept, so each is masked alone, with a margin for a word such as
    # "password". A word that the cut split is dropped. A private key can be longer.
    while len(raw) > limit + 2 * margin and "PRIVATE KEY" not in raw:
        head = _masked(raw[: head_size + margin].rstrip(_VISIBLE_ASCII))
        tail = _masked(raw[-tail_size - margin :].lstrip(_VISIBLE_ASCII))
        if min(len(head) - head_size, len(tail) - tail_size) >= limits.MASK_MARGIN_CHARS // 2:
            return text.clip(head + tail, limit)
        # Masking shortened an end so much that too little margin is left.
        margin *= 4
    return text.clip(_masked(raw), limit)


def _masked(raw: str) -> str:
    return mask(text.printable_code(raw.replace("\r\n", "\n").replace("\r", "\n")))


def _distinct(paths: Iterable[str]) -> list[str]:
    return [text.well_formed(path) for path in dict.fromkeys(paths)]


def _stamp(seconds: float) -> str | None:
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat() if seconds else None
