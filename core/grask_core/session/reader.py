"""A transcript as the rest of grask sees it. Text is loaded and masked only when asked for.

`index` makes one pass over the `records` of a file, and notes where they are in `marks`. It asks
`authorship` and `queued` whose words a record holds, and `branches` what a rewind undid. `tools`
notes what was done to files (`shell`, `shell_changes`) and which were named (`looked_at`), and
`history` merges that with the logs of `subagents`. When code is wanted, `shipped` replays one
file's history into a `known_file`.
"""

from __future__ import annotations

import math
import os
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from datetime import datetime, timezone
from functools import cached_property
from heapq import nlargest
from typing import BinaryIO, Callable, TypeVar, overload

from grask_core import limits, text
from grask_core.errors import GraskError
from grask_core.privacy.masking.secrets import is_secret_file, mask
from grask_core.session import authorship, records, shipped, subagents, tools
from grask_core.session.history import History
from grask_core.session.index import Index
from grask_core.session.known_file import HIDDEN, KnownFile
from grask_core.session.records import Record, seconds
from grask_core.types import Edit, Exchange, ShippedLine, Turn

_VISIBLE_ASCII = "".join(map(chr, range(ord("!"), ord("~") + 1)))
_Mark = TypeVar("_Mark")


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


class _OnDemand(Sequence[_Mark]):
    """Each mark is made when it is asked for, since a million would fill 250 MB."""

    def __init__(self, length: int, make: Callable[[int], _Mark]) -> None:
        self._numbers = range(length)
        self._make = make

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, at: int) -> _Mark: ...

    @overload
    def __getitem__(self, at: slice) -> list[_Mark]: ...

    def __getitem__(self, at: int | slice) -> _Mark | list[_Mark]:
        if isinstance(at, slice):
            return list(map(self._make, self._numbers[at]))
        return self._make(self._numbers[at])


class Transcript:
    def __init__(self, path: str, stream: BinaryIO, opened: ExitStack) -> None:
        self._path = path
        self._stream = stream
        self.session_id = session_id_of(path)
        skipped: Counter[str] = Counter()
        self._index = index = Index(stream, skipped)
        self._turns, self._replies, dropped = index.standing()
        self._turn_offsets = array("q", map(index.turns.offsets.__getitem__, self._turns))
        self._reply_offsets = array("q", map(index.replies.offsets.__getitem__, self._replies))
        delegated = subagents.index_subagents(path, {self.session_id, *index.session_ids}, skipped)
        self._logs = logs = [index, *delegated]
        self._history = History(index, delegated, self._turns, dropped)

        self.records = index.records
        self.is_scripted = index.is_scripted and not self._turns
        self.git_branch = text.well_formed(index.git_branch) or None
        self.folders = tuple(_distinct(folder for log in logs for folder in log.folders))
        self.cwd = self.folders[0] if self.folders else None
        self.first_activity = _stamp(index.first)
        self.last_activity = _stamp(max(log.newest for log in logs))
        as_written = index.tools.as_written
        self.files = _distinct(as_written.get(step.path, step.path) for step in self._history.edits)
        self.skipped = dict(skipped)
        self._opened = opened.pop_all()

    def __enter__(self) -> Transcript:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    @property
    def turns(self) -> Sequence[Turn]:
        return _OnDemand(len(self._turns), self._turn_mark)

    @property
    def edits(self) -> Sequence[Edit]:
        """Every edit that landed and stands, a subagent's included, in order."""
        return _OnDemand(len(self._history.edits), self._edit_mark)

    @cached_property
    def touched(self) -> list[str]:
        """Every file that an edit changed, even if it was rewound."""
        steps = (step for log in self._logs for step in log.tools.steps)
        return _distinct(step.path for step in steps if step.is_edit)

    @cached_property
    def looked_at(self) -> list[str]:
        """Every absolute path that was named to a tool, printed by one or attached to a prompt."""
        return sorted(_distinct(path for log in self._logs for path in log.tools.named))

    def require_records(self) -> None:
        """Refuse some other kind of file. An empty one is a session in which nothing happened."""
        if self.records and not self._index.is_claude_codes:
            cause = "its JSON records are another program's, such as another agent's log"
        elif self.skipped and not self.records:
            cause = "it has no JSON records, one to a line, in the UTF-8 encoding"
        else:
            return
        raise GraskError(f"{self._path} is not a transcript of Claude Code: {cause}.")

    def words(self, turn: int, limit: int = limits.TURN_CHARS) -> str:
        turns, mark = self._index.turns, self._turns[turn]
        record = self._load(turns.sources[mark])
        said = authorship.developer_turns(record)
        if turns.parts[mark] >= len(said):
            raise GraskError(f"Cannot read {self._path}: it was rewritten while it was being read.")
        return _sendable(said[turns.parts[mark]], limit)

    def exchange(
        self, turn: int, limit: int = limits.TURN_CHARS, until: str | None = None
    ) -> Exchange:
        """Replies later than `until` are left out."""
        turn = range(len(self._turns))[turn]
        last = seconds(until) if until else math.inf
        return Exchange(turn, self.words(turn, limit), self._replies_to(turn, limit, last))

    def shipped(self, path: str, withheld: Collection[int] = ()) -> list[tuple[ShippedLine, ...]]:
        """What the edits left in a file: runs of consecutive lines, with their context.

        Lines written by the edits numbered in `withheld` are left out, even as context.
        """
        if is_secret_file(path):
            return []
        file, steps = KnownFile(), self._history.of(path)
        older, replayed = steps[: -limits.REPLAYED_STEPS], steps[-limits.REPLAYED_STEPS :]
        if any(edit in withheld for _, edit in older):
            file.hide_unexplained()
        for step, edit in replayed:
            call, result = (self._load(offset, step.log) for offset in (step.call, step.result))
            credited = HIDDEN if edit is None or edit in withheld else edit
            shipped.replay(file, step, *tools.details(step, call, result), credited)
        return shipped.shown(file)

    def _turn_mark(self, turn: int) -> Turn:
        turns, mark = self._index.turns, self._turns[turn]
        identity, *aliases = turns.identities(mark)
        return Turn(turn, identity, _stamp(turns.times[mark]), tuple(aliases))

    def _edit_mark(self, edit: int) -> Edit:
        step = self._history.edits[edit]
        turn, path = self._history.turn_of(step), text.well_formed(step.path)
        return Edit(edit, f"e{step.key.hex()}", _stamp(step.time), (), turn, path)

    def _load(self, offset: int | None, log: str | None = None) -> Record:
        if log:
            return subagents.read_at(log, offset)
        try:
            return records.read_at(self._stream, offset)
        except OSError as error:
            raise records.unreadable(self._path, error) from error

    def _replies_to(self, turn: int, limit: int, last: float) -> tuple[str, ...]:
        offsets, lengths = self._reply_offsets, self._index.replies.lengths
        first = bisect_left(offsets, self._turn_offsets[turn])
        is_last = turn + 1 == len(self._turn_offsets)
        end = len(offsets) if is_last else bisect_left(offsets, self._turn_offsets[turn + 1])
        chosen: Sequence[int] = range(first, end)
        if len(chosen) > limits.EXCHANGE_REPLIES:
            # The first answers the developer and the last sums up. Short ones between only narrate.
            room = limits.EXCHANGE_REPLIES - 2
            longest = nlargest(room, chosen[1:-1], key=lambda i: lengths[self._replies[i]])
            chosen = [first, *sorted(longest), end - 1]
        records = (self._load(offsets[i]) for i in chosen)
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
    # Only the ends will be kept, so each is masked alone, with a margin for the word that marks a
    # secret. A word that the cut split is dropped. A private key can outrun any margin.
    if len(raw) > limit + 2 * margin and "PRIVATE KEY" not in raw:
        head = _masked(raw[: head_size + margin].rstrip(_VISIBLE_ASCII))
        tail = _masked(raw[-tail_size - margin :].lstrip(_VISIBLE_ASCII))
        if min(len(head) - head_size, len(tail) - tail_size) >= margin // 2:
            return text.clip(head + tail, limit)
    return text.clip(_masked(raw), limit)


def _masked(raw: str) -> str:
    return mask(shipped.printable(raw.replace("\r\n", "\n").replace("\r", "\n")))


def _distinct(paths: Iterable[str]) -> list[str]:
    return [text.well_formed(path) for path in dict.fromkeys(paths)]


def _stamp(seconds: float) -> str | None:
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat() if seconds else None
