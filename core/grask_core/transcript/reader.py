"""A transcript as the rest of grask sees it. Text is loaded and masked only when asked for."""

from __future__ import annotations

import math
import os
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from datetime import datetime, timezone
from fnmatch import fnmatchcase
from heapq import nlargest
from typing import BinaryIO, overload

from grask_core import limits, text
from grask_core.errors import GraskError
from grask_core.masking.secrets import is_secret_file, mask
from grask_core.transcript import authorship, edits, lines, shell, shipped
from grask_core.transcript.fields import seconds
from grask_core.transcript.index import Index
from grask_core.transcript.known_file import HIDDEN, KnownFile
from grask_core.transcript.landed import Landed, LandedEdits
from grask_core.transcript.marks import Turns
from grask_core.transcript.subagents import index_subagents, load_records
from grask_core.types import Edit, EditMark, Exchange, ShippedLine, TurnMark

_UNBROKEN = "".join(map(chr, range(ord("!"), ord("~") + 1)))
WITHHELD = "[content withheld: this kind of file holds secrets]"


def session_id_of(path: str) -> str:
    return text.well_formed(os.path.basename(path).removesuffix(".jsonl"))


def open_transcript(path: str, stream: BinaryIO | None = None) -> Transcript:
    """Index the transcript at `path`. A `stream` is read in its place, and is left open."""
    path = os.fspath(path)
    with ExitStack() as opened:
        try:
            source = stream or opened.enter_context(lines.open_file(path))
            decoded = lines.as_utf8(source)
            if decoded is not source:
                opened.enter_context(decoded)
            return Transcript(path, decoded, opened)
        except OSError as error:
            raise lines.unreadable(path, error) from error


class TurnMarks(Sequence[TurnMark]):
    """Reads like a list. Marks are made when asked for, since a million would fill 250 MB."""

    def __init__(self, turns: Turns, standing: array[int]) -> None:
        self._turns = turns
        self._standing = standing

    def __len__(self) -> int:
        return len(self._standing)

    @overload
    def __getitem__(self, turn: int) -> TurnMark: ...

    @overload
    def __getitem__(self, turn: slice) -> list[TurnMark]: ...

    def __getitem__(self, turn: int | slice) -> TurnMark | list[TurnMark]:
        if isinstance(turn, slice):
            return [self[number] for number in range(len(self))[turn]]
        mark = self._standing[turn]
        typed_at = _stamp(self._turns.times[mark])
        identity, *aliases = self._turns.names(mark)
        return TurnMark(turn % len(self), identity, typed_at, tuple(aliases))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (list, TurnMarks)) and list(self) == list(other)


class Transcript:
    def __init__(self, path: str, stream: BinaryIO, opened: ExitStack) -> None:
        self._path = path
        self._stream = stream
        self.session_id = session_id_of(path)
        skipped: Counter[str] = Counter()
        self._index = index = Index(stream, skipped)
        self._turns, self._replies, dropped = index.standing()
        self._starts = array("q", map(index.turns.offsets.__getitem__, self._turns))
        self._reply_offsets = array("q", map(index.replies.offsets.__getitem__, self._replies))
        subagents = index_subagents(path, {self.session_id, *index.session_ids}, skipped)
        self._edits = LandedEdits(index, subagents, self._turns, self._starts, dropped)

        every = [index, *subagents.values()]
        self.records = index.records
        self.turns = TurnMarks(index.turns, self._turns)
        self.git_branch = text.well_formed(index.git_branch) or None
        self.folders = tuple(_distinct(folder for one in every for folder in one.folders))
        self.cwd = self.folders[0] if self.folders else None
        self.last_activity = _stamp(max(one.newest for one in every))
        self.files = _distinct(self._edits.paths())
        self.touched = _distinct(p for one in every for p in one.edits.paths + one.maybe_edited)
        self.looked_at = _distinct(p for one in every for p in one.looked_at if os.path.isabs(p))
        self.is_scripted = index.saw_script and not index.saw_person and not self.turns
        self._landed = [edit for _, edit in self._edits.every()]
        self.edits: Sequence[EditMark] = [
            EditMark(
                number,
                f"e{edit.key % 2**64:016x}",
                _stamp(edit.time),
                (),
                turn,
                text.well_formed(shell.resolve(self.cwd or "/", edit.path)),
            )
            for number, (turn, edit) in enumerate(self._edits.every())
        ]
        self._discards = [
            (time, at, path)
            for one in every
            for at, node, time, path in one.discards
            if one is not index or not dropped[node]
        ]
        self.skipped = dict(skipped)
        self._opened = opened.pop_all()

    def __enter__(self) -> Transcript:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def require_records(self) -> None:
        """Refuse some other kind of file. An empty one is a session in which nothing happened."""
        if self.skipped and not self.records:
            raise GraskError(f"{self._path} is not a transcript: it has no JSON records.")

    def words(self, turn: int, limit: int = limits.TURN_CHARS) -> str:
        turns, mark = self._index.turns, self._turns[turn]
        record = self._load(turns.sources[mark])
        said = authorship.developer_turns(record)
        if turns.parts[mark] >= len(said):
            raise GraskError(f"Cannot read {self._path}: it was rewritten while it was being read.")
        return _shown(said[turns.parts[mark]], limit)

    def exchange(
        self, turn: int, limit: int = limits.TURN_CHARS, until: str | None = None
    ) -> Exchange:
        """Replies and edits later than `until` are left out."""
        turn = range(len(self._turns))[turn]
        last = seconds(until) if until else math.inf
        landed = tuple(self._edit(edit) for edit in self._edits.shown_in(turn) if edit.time <= last)
        return Exchange(turn, self.words(turn, limit), self._replies_to(turn, limit, last), landed)

    def shipped(self, path: str, withheld: Collection[int] = ()) -> list[tuple[ShippedLine, ...]]:
        """What the edits left in a file, as runs of consecutive lines with their context."""
        if is_secret_file(path):
            return []
        gone = max(
            (
                (time, at)
                for time, at, pattern in self._discards
                if fnmatchcase(path, pattern) or path.startswith(f"{pattern}/")
            ),
            default=(-1.0, 0),
        )
        file = KnownFile()
        marks = [mark for mark in self.edits if mark.path == path]
        before = [
            mark
            for mark in marks
            if (self._landed[mark.edit].time, self._landed[mark.edit].result) < gone
        ]
        for mark in marks:
            edit = self._landed[mark.edit]
            arguments, outcome = edits.parts(edit.path, edit.key, *self._records_of(edit))
            shipped.apply_edit(
                file, arguments, outcome, HIDDEN if mark.edit in withheld else mark.edit
            )
            if before and mark is before[-1]:
                file.doubt()
        return shipped.shown(file)

    def _records_of(self, edit: Landed) -> list[lines.Record]:
        offsets = (edit.call, edit.result)
        if edit.file is None:
            return [self._load(at) if at >= 0 else {} for at in offsets]
        return load_records(edit.file, offsets)

    def _load(self, offset: int) -> lines.Record:
        try:
            return lines.record_at(self._stream, offset)
        except OSError as error:
            raise lines.unreadable(self._path, error) from error

    def _replies_to(self, turn: int, limit: int, last: float) -> tuple[str, ...]:
        offsets, lengths = self._reply_offsets, self._index.replies.lengths
        first = bisect_left(offsets, self._starts[turn])
        is_last = turn + 1 == len(self._starts)
        end = len(offsets) if is_last else bisect_left(offsets, self._starts[turn + 1])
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
        return tuple(_shown(reply, limit) for reply in replies if reply)

    def _edit(self, edit: Landed) -> Edit:
        path = _shown(edit.path, limits.PATH_CHARS)
        if is_secret_file(edit.path):
            return Edit(path, WITHHELD)
        offsets = (edit.call, edit.result)
        if edit.file is None:
            request, result = (self._load(at) if at >= 0 else {} for at in offsets)
        else:
            request, result = load_records(edit.file, offsets)
        diff = edits.diff(edit.path, edit.key, request, result)
        return Edit(path, _shown(diff, limits.DIFF_CHARS))


def _shown(raw: str, limit: int) -> str:
    """Text as it may leave this package: printable, masked, and only then clipped."""
    margin = limits.MASK_MARGIN_CHARS
    head_size, tail_size = text.clip_ends(limit)
    # Only the ends will be kept, so each is masked alone, with a margin for the word that marks a
    # secret. A private key can outrun any margin.
    if len(raw) > limit + 2 * margin and "PRIVATE KEY" not in raw:
        head = _cleaned(raw[: head_size + margin].rstrip(_UNBROKEN))
        tail = _cleaned(raw[-tail_size - margin :].lstrip(_UNBROKEN))
        if min(len(head) - head_size, len(tail) - tail_size) >= margin // 2:
            return text.clip(head + tail, limit)
    return text.clip(_cleaned(raw), limit)


def _cleaned(raw: str) -> str:
    raw = text.well_formed(raw).replace("\r\n", "\n").replace("\r", "\n")
    return mask("\t".join(map(text.printable, raw.split("\t"))))


def _distinct(paths: Iterable[str]) -> list[str]:
    return [text.well_formed(path) for path in dict.fromkeys(paths)]


def _stamp(seconds: float) -> str | None:
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat() if seconds else None
