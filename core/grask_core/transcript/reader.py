"""A transcript as the rest of grask sees it. Text is loaded and masked only when asked for."""

from __future__ import annotations

import os
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime, timezone
from heapq import nlargest
from itertools import accumulate
from typing import BinaryIO, NamedTuple, overload

from grask_core import limits, text
from grask_core.errors import GraskError
from grask_core.transcript import authorship, edits, lines
from grask_core.transcript.chain import Positions
from grask_core.transcript.index import Index
from grask_core.transcript.marks import CANCELLED, Edits, Turns
from grask_core.transcript.masking import is_secret_file, mask
from grask_core.transcript.subagents import subagent_files
from grask_core.types import Edit, Exchange, TurnMark

PATH_CHARS = 500
WITHHELD = "[content withheld: this kind of file holds secrets]"
UNREADABLE_SUBAGENT = "in a subagent file that could not be read"


def open_transcript(path: str, stream: BinaryIO | None = None) -> Transcript:
    """Index the transcript at `path`. A `stream` is read in its place, and is left open."""
    path = os.fspath(path)
    with ExitStack() as opened:
        try:
            source = stream or opened.enter_context(lines.open_file(path))
            decoded = lines.as_utf8(source)
            if decoded is not source:
                opened.enter_context(decoded)
            transcript = Transcript(path, decoded)
        except OSError as error:
            raise lines.unreadable(path, error) from error
        transcript.opened = opened.pop_all()
    return transcript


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
        return TurnMark(turn % len(self), self._turns.identity(mark), typed_at)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (list, TurnMarks)) and list(self) == list(other)


class _Landed(NamedTuple):
    """An edit: `file` is None for one in the transcript itself, else the subagent's file."""

    file: str | None
    edits: Edits
    mark: int


class Transcript:
    def __init__(self, path: str, stream: BinaryIO) -> None:
        self.opened = ExitStack()
        self._path = path
        self._stream = stream
        skipped: Counter[str] = Counter()
        self._index = index = Index(stream, skipped)
        self._turns, replies, self._dropped = index.standing()
        self._starts = array("q", map(index.turns.offsets.__getitem__, self._turns))
        self._replies = replies
        self._reply_offsets = array("q", map(index.replies.offsets.__getitem__, replies))

        self.session_id = os.path.basename(path).removesuffix(".jsonl")
        self.records = index.records
        self.turns = TurnMarks(index.turns, self._turns)
        self.git_branch = text.well_formed(index.git_branch) or None

        self._sources: list[tuple[str | None, Edits]] = [(None, index.edits)]
        folders, touched = dict(index.folders), [*index.edits.paths, *index.maybe_edited]
        newest = index.newest
        for file in subagent_files(path, {self.session_id, *index.session_ids}):
            try:
                with lines.open_file(file) as raw, lines.as_utf8(raw) as decoded:
                    delegated = Index(decoded, skipped)
            except (GraskError, OSError):
                skipped[UNREADABLE_SUBAGENT] += 1
                continue
            self._sources.append((file, delegated.edits))
            folders.update(delegated.folders)
            touched += [*delegated.edits.paths, *delegated.maybe_edited]
            newest = max(newest, delegated.newest)

        self.folders = tuple(map(text.well_formed, folders))
        self.cwd = self.folders[0] if self.folders else None
        self.last_activity = _stamp(newest)
        self.skipped = dict(skipped)
        self.touched = [text.well_formed(file) for file in dict.fromkeys(touched)]
        self._order_edits()
        landed = (self._landed(number) for number in range(len(self._edit_turns)))
        paths = dict.fromkeys(edit.edits.paths[edit.mark] for edit in landed)
        self.files = [text.well_formed(file) for file in paths]

    def __enter__(self) -> Transcript:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.opened.close()

    def words(self, turn: int) -> str:
        turns, mark = self._index.turns, self._turns[turn]
        record = self._load(turns.sources.get(mark, turns.offsets[mark]))
        said = authorship.developer_turns(record)
        if turns.parts[mark] >= len(said):
            raise GraskError(f"Cannot read {self._path}: it was rewritten while it was being read.")
        return shown(said[turns.parts[mark]], limits.TURN_CHARS)

    def exchange(self, turn: int) -> Exchange:
        turn = range(len(self._turns))[turn]
        return Exchange(turn, self.words(turn), self._replies_to(turn), self._edits_in(turn))

    def _load(self, offset: int) -> lines.Record:
        try:
            return lines.record_at(self._stream, offset)
        except OSError as error:
            raise lines.unreadable(self._path, error) from error

    def _replies_to(self, turn: int) -> tuple[str, ...]:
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
        replies = (authorship.agent_reply(self._load(offsets[i])) for i in chosen)
        return tuple(shown(reply, limits.REPLY_CHARS) for reply in replies if reply)

    def _order_edits(self) -> None:
        """Sort the edits that stand by turn and time. A replayed or relayed one counts once."""
        self._source_starts = [0, *accumulate(len(found.paths) for _, found in self._sources)]
        keys, times, turns = array("q"), array("d"), array("i")
        for file, found in self._sources:
            keys += found.keys
            times += found.times
            turns.extend(self._turns_by_time(found) if file else self._turns_by_offset(found))
        # A subagent's own file has line numbers, which the copy relayed to the session lacks.
        own = self._source_starts[1]
        positions = Positions(keys)
        order = [
            number
            for part in (range(own, len(keys)), range(own))
            for number in part
            if positions.first(keys[number], number) == number and turns[number] >= -1
        ]
        order.sort()
        if len(keys) > own:
            order.sort(key=times.__getitem__)
            order.sort(key=turns.__getitem__)
        self._edit_order = array("i", order)
        self._edit_turns = array("i", map(turns.__getitem__, order))

    def _turns_by_offset(self, found: Edits) -> Iterator[int]:
        """The turn of each edit: -1 before the first, and -2 on a rewound branch."""
        for offset, node in zip(found.offsets, found.nodes):
            yield -2 if self._dropped[node] else bisect_left(self._starts, offset) - 1

    def _turns_by_time(self, found: Edits) -> Iterator[int]:
        every = self._index.turns
        if found.times and not hasattr(self, "_timeline"):
            # Replayed turns carry old times, and are left out so that the times are in order.
            self._timeline, self._timeline_marks = array("d"), array("i")
            for mark, time in enumerate(every.times):
                if every.nodes[mark] != CANCELLED and time >= max(self._timeline[-1:], default=0):
                    self._timeline.append(time)
                    self._timeline_marks.append(mark)
        for time in found.times:
            place = bisect_right(self._timeline, time) - 1
            if place < 0:
                yield -1
                continue
            mark = self._timeline_marks[place]
            first_of_its_time = self._timeline_marks[bisect_left(self._timeline, every.times[mark])]
            rewound = all(self._dropped[every.nodes[i]] for i in (mark, first_of_its_time))
            yield -2 if rewound else bisect_right(self._turns, mark) - 1

    def _landed(self, place: int) -> _Landed:
        number = self._edit_order[place]
        source = bisect_right(self._source_starts, number) - 1
        return _Landed(*self._sources[source], number - self._source_starts[source])

    def _edits_in(self, turn: int) -> tuple[Edit, ...]:
        places = range(bisect_left(self._edit_turns, turn), bisect_right(self._edit_turns, turn))
        chosen = set(places[: limits.EXCHANGE_EDITS])
        if len(places) > limits.EXCHANGE_EDITS:
            # Each file is shown once before any is shown twice.
            firsts: dict[str, int] = {}
            for place in places:
                edit = self._landed(place)
                firsts.setdefault(edit.edits.paths[edit.mark], place)
            ranked = dict.fromkeys([*firsts.values(), *places[::-1][: limits.EXCHANGE_EDITS]])
            chosen = set(list(ranked)[: limits.EXCHANGE_EDITS])
        return tuple(self._edit(self._landed(place)) for place in sorted(chosen))

    def _edit(self, edit: _Landed) -> Edit:
        found, mark = edit.edits, edit.mark
        path = found.paths[mark]
        if is_secret_file(path):
            return Edit(shown(path, PATH_CHARS), WITHHELD)
        offsets = (found.calls[mark], found.offsets[mark])
        request, result = {}, {}
        if edit.file is None:
            request, result = (self._load(at) if at >= 0 else {} for at in offsets)
        else:
            try:
                with lines.open_file(edit.file) as raw, lines.as_utf8(raw) as stream:
                    request, result = (
                        lines.record_at(stream, at) if at >= 0 else {} for at in offsets
                    )
            except (GraskError, OSError):
                pass
        diff = edits.diff(path, found.keys[mark], request, result)
        return Edit(shown(path, PATH_CHARS), shown(diff, limits.DIFF_CHARS))


def shown(raw: str, limit: int) -> str:
    """Text as it may leave this package: printable, masked, and only then clipped."""
    if len(raw) > 4 * limit:
        # Only the ends will be kept. Each is masked with a margin, so no secret is seen in half.
        head, tail = _cleaned(raw[: 2 * limit]), _cleaned(raw[-2 * limit :])
        if min(len(head), len(tail)) > 3 * limit // 2:
            return text.clip(head + tail, limit)
    return text.clip(_cleaned(raw), limit)


def _cleaned(raw: str) -> str:
    raw = text.well_formed(raw).replace("\r\n", "\n").replace("\r", "\n")
    return mask("\t".join(map(text.printable, raw.split("\t"))))


def _stamp(seconds: float) -> str | None:
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat() if seconds else None
