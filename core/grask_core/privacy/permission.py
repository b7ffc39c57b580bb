"""Sorting a session's turns and edits into the new, the read, and those that may never be sent."""

from __future__ import annotations

import json
import os
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from grask_core.folders import lineage
from grask_core.paths import CALLS, data_dir
from grask_core.privacy.exclusions import IGNORE_FILE, Excluded
from grask_core.privacy.masking.secrets import mask
from grask_core.privacy.worktrees import Worktrees
from grask_core.session.reader import Transcript
from grask_core.states import Skip
from grask_core.storage import stops, turns
from grask_core.storage.connection import batches
from grask_core.storage.controls import EVERYTHING, Kind, hashed
from grask_core.storage.database import Database
from grask_core.text import well_formed
from grask_core.types import Edit, Turn

_Mark = TypeVar("_Mark", Turn, Edit)


class Permitted(NamedTuple):
    """Turns and edits are indexes into the transcript's.

    `paused_at` are the starts of pauses, and `context_from` the captures that read the rest of the
    session. `paths` are all that a later exclusion must match, ready to store; `worked_in` leaves
    out those that were only looked at. `doubt` explains an exclusion that is not certain.
    """

    skip: Skip | None
    at: str
    new_turns: Sequence[int] = ()
    new_edits: Sequence[int] = ()
    withheld_turns: Collection[int] = ()
    withheld_edits: Collection[int] = ()
    paused_at: Sequence[str] = ()
    context_from: Collection[int] = ()
    paths: Sequence[str] = ()
    worked_in: Sequence[str] = ()
    excluded_folder: str | None = None
    doubt: str | None = None


def screen(
    db: Database,
    transcript: Transcript,
    at: str,
    cwd: str | None,
    live: bool,
    also_excluded: Iterable[str] = (),
) -> Permitted:
    """What reading the session would send. Nothing is marked as read.

    `at` is when it ended or went idle. `live` is false in a catch-up, which also takes what an
    earlier capture gave up on.
    """
    if stops.pause_at(db, at):
        return Permitted(Skip.PAUSED, at)
    excluded = Excluded(db, also_excluded)
    base = transcript.cwd or cwd or os.sep
    folders = [os.path.join(base, folder) for folder in filter(None, [cwd, *transcript.folders])]
    edited = [os.path.join(base, path) for path in transcript.touched]
    worktrees = Worktrees(db, excluded.disk)
    worktrees.note(folders)

    def every_name(paths: list[str]) -> list[str]:
        """Links and worktrees are resolved now, as they may be gone when this is next checked."""
        every = [*paths, *worktrees.former_names(paths)]
        return list(dict.fromkeys(chain.from_iterable(map(excluded.disk.every_name, every))))

    worked_in = every_name([*folders, *edited])
    paths = [*worked_in, *every_name(list(transcript.looked_at))]
    # With a path inside it, even a folder that this branch lacks is looked for on the others.
    folder = excluded.containing([*(os.path.join(each, IGNORE_FILE) for each in folders), *paths])
    if folder or _was_excluded(db, transcript, paths):
        return Permitted(Skip.EXCLUDED, at, excluded_folder=folder)
    if not (transcript.turns or transcript.edits) or _is_automated(transcript):
        return Permitted(Skip.EMPTY, at)
    for gone in _possible_checkouts(transcript, folders, edited):
        if suspect := excluded.containing(
            worktrees.possible_names(gone, paths, transcript.first_activity)
        ):
            doubt = (
                f"{gone} is gone, and may have been a worktree's copy of the excluded {suspect}; "
                "if it was not, make that folder again and catch up"
            )
            return Permitted(Skip.EXCLUDED, at, doubt=doubt)
    above = {folder for path in worked_in for folder in lineage(path)}
    forgotten_at = db.controls.forgotten_at([EVERYTHING, transcript.session_id, *above])
    return _sort(db, transcript, at, live, forgotten_at)._replace(
        paths=_storable(paths, folders), worked_in=_storable(worked_in, folders)
    )


def assign(db: Database, transcript: Transcript, permitted: Permitted, job_id: int) -> None:
    """Give the new turns and edits to a capture. Call it in the transaction that queues it."""
    new = _names(transcript, permitted.new_turns, permitted.new_edits)
    turns.assign(db, new, job_id)
    db.update("captures", job_id, worked_in=json.dumps(list(permitted.worked_in)))
    _remember(db, transcript, permitted)


def record_skip(
    db: Database, transcript: Transcript, permitted: Permitted, ended: bool = True
) -> None:
    """Keep what the skip has shown, so that a fork or a catch-up comes to the same decision.

    A session that has `ended` in a pause is withheld whole. One that is still open loses only what
    the pause covers, and the times in it say which that is.
    """
    if permitted.skip == Skip.PAUSED and ended:
        pause = stops.pause_at(db, permitted.at)
        # If this is handled late, the file may hold work from after the pause as well.
        over_at = pause.until if pause else permitted.at
        marks = (m for m in _marks(transcript) if over_at is None or (_time(m) or "") < over_at)
        turns.withhold(db, turns.names_of(marks))
    elif permitted.excluded_folder:
        turns.mark_excluded(db, turns.names_of(_marks(transcript)), permitted.excluded_folder)
    elif permitted.skip == Skip.NOTHING_NEW:
        _remember(db, transcript, permitted)


def _sort(
    db: Database, transcript: Transcript, at: str, live: bool, forgotten_at: str
) -> Permitted:
    pauses = stops.pauses(db)
    read_until = turns.read_until(db, transcript.session_id)
    context_from: set[int] = set()

    def is_withheld(records: list[turns.Known], since: str, until: str) -> bool:
        return (
            any(record.withheld for record in records)
            or until < forgotten_at
            or any(start <= until and (end is None or since < end) for start, end in pauses)
        )

    def is_new(records: list[turns.Known], time: str) -> bool:
        if not live and any(record.given_up for record in records):
            return True
        context_from.update(record.job_id for record in records if record.job_id)
        return not records and time > read_until

    new_turns, withheld_turns, edits_read_until = array("i"), set(), {}
    for turn, records in _on_record(db, transcript.turns):
        typed_at = turn.typed_at or at
        if is_withheld(records, typed_at, typed_at):
            withheld_turns.add(turn.turn)
        elif is_new(records, typed_at):
            new_turns.append(turn.turn)
        elif until := max((record.edits_read_until or "" for record in records), default=""):
            edits_read_until[turn.turn] = until

    new_edits, withheld_edits = array("i"), set()
    for edit, records in _on_record(db, transcript.edits):
        landed_at = edit.landed_at or at
        # Once a pause has begun, the agent may be answering a paste or a command, which is no turn.
        asked_at = (
            transcript.first_activity if edit.turn < 0 else transcript.turns[edit.turn].typed_at
        )
        if edit.turn in withheld_turns or is_withheld(records, asked_at or landed_at, landed_at):
            withheld_edits.add(edit.edit)
        elif is_new(records, landed_at):
            read_at = edits_read_until.get(max(edit.turn, 0))
            if read_at is None or (edit.landed_at or "") > read_at:
                new_edits.append(edit.edit)

    skip = None if new_turns or new_edits else Skip.NOTHING_NEW
    paused_at = [start for start, _ in pauses]
    return Permitted(
        skip, at, new_turns, new_edits, withheld_turns, withheld_edits, paused_at, context_from
    )


def _on_record(db: Database, marks: Iterable[_Mark]) -> Iterator[tuple[_Mark, list[turns.Known]]]:
    for batch in batches(marks):
        known = turns.known(db, list(turns.names_of(batch)))
        for each in batch:
            yield each, [known[name] for name in turns.names_of([each]) if name in known]


def _remember(db: Database, transcript: Transcript, permitted: Permitted) -> None:
    """Record everything under all its names, so that any fork treats it the same way."""
    turns.withhold(db, _names(transcript, permitted.withheld_turns, permitted.withheld_edits))
    turns.record_read(db, turns.names_of(_marks(transcript)))


def _was_excluded(db: Database, transcript: Transcript, paths: Sequence[str]) -> bool:
    """What was once excluded stays so, until its folder is seen to be open again.

    The evidence can vanish: a worktree or a whole project is deleted, or a fork lacks the
    subagent that made the edit.
    """
    recorded: set[str] = set()
    for batch in batches(turns.names_of(_marks(transcript))):
        recorded.update(db.controls.lookup(Kind.EXCLUDED_TURN, batch).values())
    visible = (hashed(each) for path in paths for each in lineage(path) if os.path.exists(each))
    return bool(recorded) and not recorded.issubset(visible)


def _is_automated(transcript: Transcript) -> bool:
    """Old CLIs saved our own prompts as transcripts, with nothing to say that nobody typed them."""
    ours = os.path.join(data_dir(), CALLS)
    return transcript.is_scripted or transcript.cwd in (ours, os.path.realpath(ours))


def _possible_checkouts(transcript: Transcript, folders: list[str], edited: list[str]) -> list[str]:
    """The folders that may have been checkouts. One that it only passed through does not count."""
    if not transcript.git_branch:
        return []
    containing_edits = {folder for path in edited for folder in lineage(path)}
    return [folder for folder in folders if folder == transcript.cwd or folder in containing_edits]


def _storable(paths: Iterable[str], folders: Collection[str]) -> list[str]:
    """A file or a shell word can be named anything. A real folder's name must stay as it is."""

    def masked(path: str) -> str:
        real = next((f for f in lineage(path) if f in folders or os.path.isdir(f)), os.sep)
        below = filter(None, path[len(real) :].split(os.sep))
        return well_formed(os.path.join(real, *map(mask, below)))

    return list(dict.fromkeys(map(masked, paths)))


def _marks(transcript: Transcript) -> Iterator[Turn | Edit]:
    yield from transcript.turns
    yield from transcript.edits


def _time(mark: Turn | Edit) -> str | None:
    return mark.typed_at if isinstance(mark, Turn) else mark.landed_at


def _names(transcript: Transcript, typed: Iterable[int], edits: Iterable[int]) -> Iterator[str]:
    yield from turns.names_of(transcript.turns[turn] for turn in typed)
    yield from turns.names_of(transcript.edits[edit] for edit in edits)
