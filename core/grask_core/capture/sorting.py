"""Sorting a session's turns into the new, the seen, and those that may never be sent."""

from __future__ import annotations

import contextlib
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.storage import holds, turns
from grask_core.storage.database import Database
from grask_core.transcript.reader import Transcript, open_transcript


class Sorted(NamedTuple):
    """`seen_in` are the captures that hold the seen turns, and `unread_in` some of the new.

    `unclaimed` holds identities joined in batches, which takes far less room than a list.
    """

    new: Sequence[int] = ()
    withheld: Collection[int] = ()
    seen_in: Collection[int] = ()
    unread_in: Collection[int] = ()
    unclaimed: Sequence[str] = ()
    paused_at: Sequence[str] = ()

    def unclaimed_identities(self) -> Iterator[str]:
        return chain.from_iterable(map(str.split, self.unclaimed))


def sort_turns(
    db: Database,
    transcript: Transcript,
    ended_at: str,
    forgotten_at: str | None,
    inherited: Collection[str],
    catching_up: bool,
) -> Sorted:
    """`inherited` are turns that were read under another session's id and never recorded."""
    read_until = turns.read_by_grask_0_1(db, transcript.session_id) or ""
    closed = [(start, end or "~") for start, end in holds.pauses(db)]
    paused_at = [start for start, _ in closed]
    closed += [("", forgotten_at)] if forgotten_at else []
    new, withheld, seen_in, unread_in = array("i"), set(), set(), set()
    unclaimed = []
    for marks in turns.batches(transcript.turns):
        unrecorded = []
        on_record = turns.known(db, [mark.identity for mark in marks])
        for turn, identity, stamped, _ in marks:
            known, typed_at = on_record.get(identity), stamped or ended_at
            if (known and known.withheld) or (closed and _is_within(typed_at, closed)):
                withheld.add(turn)
            elif known is None:
                unrecorded.append(identity)
                if typed_at > read_until and identity not in inherited:
                    new.append(turn)
            elif known.capture_id and known.unread and catching_up:
                unrecorded.append(identity)
                new.append(turn)
                unread_in.add(known.capture_id)
            elif known.capture_id:
                seen_in.add(known.capture_id)
        unclaimed.append(" ".join(unrecorded))
    return Sorted(new, withheld, seen_in, unread_in, unclaimed, paused_at)


def inherited_from_grask_0_1(db: Database, transcript: Transcript) -> set[str]:
    """The turns of the session that this one was forked from, if grask 0.1 read that one."""
    first = transcript.turns[0]
    if not (transcript.cwd and first.typed_at) or turns.known(db, [first.identity]):
        return set()
    if turns.read_by_grask_0_1(db, transcript.session_id):
        return set()
    for path, read_at in turns.read_by_grask_0_1_since(
        db, transcript.cwd, first.typed_at, limits.PARENTS_TRIED
    ):
        with contextlib.suppress(GraskError), open_transcript(path) as parent:
            read = {mark.identity for mark in parent.turns if (mark.typed_at or "") <= read_at}
            if first.identity in read:
                return read
    return set()


def _is_within(moment: str, spans: Iterable[tuple[str, str]]) -> bool:
    return any(start <= moment < end for start, end in spans)
