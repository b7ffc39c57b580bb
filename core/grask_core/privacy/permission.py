"""Sorting a session's turns and edits into the new, the read, and those that may never be sent."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from grask_core.folders import lineage
from grask_core.paths import CALLS, data_dir
from grask_core.privacy.exclusions import IGNORE_FILE, Excluded, may_name
from grask_core.privacy.masking.secrets import mask
from grask_core.privacy.worktrees import Worktrees
from grask_core.session.reader import Transcript
from grask_core.states import Skip
from grask_core.storage import settings, stops, turns
from grask_core.storage.controls import EVERYTHING, Kind, hashed
from grask_core.storage.database import Database
from grask_core.text import well_formed
from grask_core.types import Edit, Turn


class Permitted(NamedTuple):
    """Turns and edits are indexes into the transcript's.

    `paused_at` are the starts of pauses, and `context_from` the jobs that read the rest of the
    session. `paths` are all that a later exclusion must match, ready to store; `worked_in` leaves
    out those that were only looked at. `excluded_folder` is for `exclusions.cause`, and `doubt`
    explains an exclusion that is not certain. Neither is set if the folder is no longer known.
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
    """What reading the session would send. Nothing is recorded as read.

    `at` is when it ended or went idle. `live` is false in a catch-up, which also takes what an
    earlier job gave up on.
    """
    if stops.pause_at(db, at):
        return Permitted(Skip.PAUSED, at)
    excluded = Excluded(db, also_excluded)
    base = transcript.cwd or cwd or os.sep
    folders = [os.path.join(base, folder) for folder in filter(None, [cwd, *transcript.folders])]
    edited = [os.path.join(base, path) for path in transcript.touched]
    worktrees = Worktrees(db, excluded.disk)
    worktrees.remember(folders)

    def every_name(paths: list[str]) -> list[str]:
        """Links and worktrees are resolved now, as they may be gone when this is next checked."""
        every = [*paths, *worktrees.former_names(paths)]
        return list(dict.fromkeys(chain.from_iterable(map(excluded.disk.every_name, every))))

    worked_in = every_name([*folders, *edited])
    paths = [*worked_in, *every_name(list(transcript.looked_at))]
    # Naming a file in each folder has it looked for on other branches, even if this one lacks it.
    folder = excluded.containing([*(os.path.join(each, IGNORE_FILE) for each in folders), *paths])
    if folder or _was_excluded(db, transcript, paths):
        return Permitted(Skip.EXCLUDED, at, excluded_folder=folder)
    if not (transcript.turns or transcript.edits) or _is_automated(transcript):
        return Permitted(Skip.EMPTY, at)
    for gone in _possible_checkouts(transcript, folders, edited):
        if suspect := excluded.containing(
            worktrees.possible_names(gone, paths, transcript.first_activity)
        ):
            doubt = "its folder is gone, and may have been a worktree of an excluded one"
            if may_name(suspect):
                doubt = (
                    f"{gone} is gone, and may have been a worktree's copy of the excluded "
                    f"{suspect}; if it was not, make that folder again and catch up"
                )
            return Permitted(Skip.EXCLUDED, at, doubt=doubt)
    above = {folder for path in worked_in for folder in lineage(path)}
    above.update(excluded.around(map(excluded.moves.now, folders)))
    forgotten_at = db.controls.forgotten_at([EVERYTHING, transcript.session_id, *above])
    return _sort(db, transcript, at, live, forgotten_at)._replace(
        paths=_storable(paths, folders), worked_in=_storable(worked_in, folders)
    )


def assign(db: Database, transcript: Transcript, permitted: Permitted, job_id: int) -> None:
    """Give the new turns and edits to a job. Call it in the transaction that queues it."""
    new = _ids(transcript, permitted.new_turns, permitted.new_edits)
    turns.assign(db, new, job_id)
    db.update("captures", job_id, worked_in=json.dumps(list(permitted.worked_in)))
    _remember(db, transcript, permitted)


def record_skip(
    db: Database, transcript: Transcript, permitted: Permitted, ended: bool = True
) -> None:
    """Record why the session was skipped, so that a fork or a catch-up is skipped too.

    A session that has `ended` in a pause is withheld whole. One that is still open loses only what
    happened during the pause, which its timestamps show when it is next read.
    """
    if permitted.skip == Skip.PAUSED and ended:
        pause = stops.pause_at(db, permitted.at)
        # If this is handled late, the file may contain work from after the pause as well.
        over_at = pause.until if pause else permitted.at
        every = _turns_and_edits(transcript)
        paused = (each for each in every if over_at is None or (_time(each) or "") < over_at)
        turns.withhold(db, turns.names_of(paused))
    elif folder := permitted.excluded_folder:
        turns.record_excluded(db, all_ids(transcript), folder)
        earlier = settings.read(db, settings.LAST_EXCLUDED, [])
        settings.write(db, settings.LAST_EXCLUDED, max(earlier, [permitted.at, hashed(folder)]))
    elif permitted.skip == Skip.NOTHING_NEW:
        _remember(db, transcript, permitted)


def all_ids(transcript: Transcript) -> Iterator[str]:
    return turns.names_of(_turns_and_edits(transcript))


def _sort(
    db: Database, transcript: Transcript, at: str, live: bool, forgotten_at: str
) -> Permitted:
    pauses = stops.pauses(db)
    read_until = turns.read_until(db, transcript.session_id)
    known = turns.known(db, list(all_ids(transcript)))
    context_from: set[int] = set()

    def records_of(each: Turn | Edit) -> list[turns.Known]:
        return [known[name] for name in turns.names_of([each]) if name in known]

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

    new_turns, withheld_turns, edits_read_until = [], set(), {}
    for turn in transcript.turns:
        records, typed_at = records_of(turn), turn.typed_at or at
        if is_withheld(records, typed_at, typed_at):
            withheld_turns.add(turn.turn)
        elif is_new(records, typed_at):
            new_turns.append(turn.turn)
        elif until := max((record.edits_read_until or "" for record in records), default=""):
            edits_read_until[turn.turn] = until

    new_edits, withheld_edits = [], set()
    for edit in transcript.edits:
        records, landed_at = records_of(edit), edit.landed_at or at
        # An edit is withheld if a pause lies anywhere between its turn and itself. The agent may
        # be acting on something pasted or run in that pause, which does not count as a turn.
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


def _remember(db: Database, transcript: Transcript, permitted: Permitted) -> None:
    """Record everything under all its ids, so that any fork treats it the same way."""
    turns.withhold(db, _ids(transcript, permitted.withheld_turns, permitted.withheld_edits))
    turns.record_read(db, all_ids(transcript))


def _was_excluded(db: Database, transcript: Transcript, paths: Sequence[str]) -> bool:
    """What was once excluded stays so, until its folder is seen without the exclusion.

    The evidence can vanish: a worktree or a whole project is deleted, or a fork lacks the
    subagent that made the edit.
    """
    recorded = set(db.controls.lookup(Kind.EXCLUDED_TURN, all_ids(transcript)).values())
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
    """Mask file names and shell words. Folders keep their names, since exclusions match them."""

    def masked(path: str) -> str:
        real = next((f for f in lineage(path) if f in folders or os.path.isdir(f)), os.sep)
        below = filter(None, path[len(real) :].split(os.sep))
        return well_formed(os.path.join(real, *map(mask, below)))

    return list(dict.fromkeys(map(masked, paths)))


def _turns_and_edits(transcript: Transcript) -> Iterator[Turn | Edit]:
    yield from transcript.turns
    yield from transcript.edits


def _time(each: Turn | Edit) -> str | None:
    return each.typed_at if isinstance(each, Turn) else each.landed_at


def _ids(transcript: Transcript, typed: Iterable[int], edits: Iterable[int]) -> Iterator[str]:
    yield from turns.names_of(transcript.turns[turn] for turn in typed)
    yield from turns.names_of(transcript.edits[edit] for edit in edits)
