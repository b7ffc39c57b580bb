"""Stage 0: decide which of a session's turns may be sent and are new, and queue them. Free."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grask_core import clock, log
from grask_core.capture import exclusion, sorting
from grask_core.masking.secrets import mask
from grask_core.paths import CALLS, data_dir
from grask_core.stages import material
from grask_core.stages.work import Work
from grask_core.storage import captures, holds, turns
from grask_core.storage.database import Database
from grask_core.text import well_formed
from grask_core.transcript.reader import Transcript


class Ending(NamedTuple):
    """How a session reached us. `live` is true from the hook, and false in a catch-up.

    `headless` is `claude -p`. `through_sdk` may be a script, or a person in an editor.
    """

    path: str
    at: str
    live: bool
    cwd: str | None = None
    headless: bool = False
    through_sdk: bool = False


class Survey(NamedTuple):
    """`skip` says why nothing is to be sent: paused, excluded, no_turns or seen."""

    skip: str | None
    turns: sorting.Sorted = sorting.Sorted()
    paths: Sequence[str] = ()
    excluded_folder: str | None = None

    @property
    def new(self) -> Sequence[int]:
        return self.turns.new

    @property
    def withheld(self) -> Collection[int]:
        return self.turns.withheld


SKIPS = {
    "paused": "it ended while grask was paused",
    "excluded": "it is in an excluded folder",
    "no_turns": "nobody typed in it",
    "seen": "it has no new turns",
    "held": "grask is backing off",
    "busy": "grask 0.1 is capturing it",
}


def survey(
    db: Database, transcript: Transcript, ending: Ending, also_excluded: Sequence[str] = ()
) -> Survey:
    """What taking the session in would do. Nothing is written."""
    if holds.pause_at(db, ending.at):
        return Survey("paused")
    paths = _paths(transcript, ending)
    folder = exclusion.Excluded(db, also_excluded).holding(paths)
    if folder or _was_excluded(db, transcript, paths):
        return Survey("excluded", excluded_folder=folder)
    if ending.headless or not transcript.turns or _is_our_own_call(transcript):
        return Survey("no_turns")
    found = _sort_turns(db, transcript, ending, paths)
    return Survey(None if found.new else "seen", found, paths)


def take_in(db: Database, transcript: Transcript, ending: Ending) -> int | str:
    """Queue the session's new turns. Returns the capture's id, or a key of SKIPS."""
    for reason, lines in transcript.skipped.items():
        log.note(f"session {transcript.session_id}: lines skipped, {reason}: {lines}")
    while True:
        revision = db.revision()
        found = survey(db, transcript, ending)
        if found.skip:
            _record_skip(db, transcript, ending, found)
            return found.skip
        # A pause that began after the session ended only delays it.
        hold = holds.current(db)
        if hold and hold.reason != "paused":
            turns.mark_passed_over(db, transcript.turns[0].identity)
            return "held"
        work = Work(offers_slot=ending.live)
        work.material = material.gather(
            transcript, found.new, found.withheld, found.turns.paused_at
        )
        progress = work.packed()
        with db.transaction():
            if turns.is_held_by_grask_0_1(db, transcript.session_id):
                return "busy"
            # Reading took time and no lock, so a second hook may have claimed these turns since.
            if db.revision() == revision or found.turns == _sort_turns(
                db, transcript, ending, found.paths
            ):
                return _claim(db, transcript, ending, found, progress)


def ending_of_past(path: str, transcript: Transcript) -> Ending:
    return Ending(path, transcript.last_activity or clock.stamp(), live=False)


def _is_our_own_call(transcript: Transcript) -> bool:
    """Old CLIs save our prompts as transcripts, with nothing to say that no person typed them."""
    ours = os.path.join(data_dir(), CALLS)
    return transcript.cwd in (ours, os.path.realpath(ours))


def _was_excluded(db: Database, transcript: Transcript, paths: Sequence[str]) -> bool:
    """Turns that were once excluded stay so, until their folder is seen to be open again.

    The evidence can vanish: a worktree or a whole project is deleted, or a fork lacks the
    subagent that made the edit.
    """
    recorded = turns.excluded_by(db, _identities(transcript))
    visible = map(turns.digest, filter(os.path.exists, _folders(paths)))
    return bool(recorded) and not recorded.issubset(visible)


def _sort_turns(
    db: Database, transcript: Transcript, ending: Ending, paths: Sequence[str]
) -> sorting.Sorted:
    wholesale = turns.forgotten_at(db, [turns.EVERYTHING, *_folders(paths)])
    # A session that first ends after its project was forgotten is new work, whenever it began.
    is_first_ending = not turns.was_passed_over(db, transcript.turns[0].identity)
    if ending.live and wholesale and wholesale <= ending.at and is_first_ending:
        wholesale = None
    by_name = turns.forgotten_at(db, [transcript.session_id])
    return sorting.sort_turns(
        db,
        transcript,
        ending.at,
        forgotten_at=max(wholesale or "", by_name or ""),
        inherited=sorting.inherited_from_grask_0_1(db, transcript),
        catching_up=not ending.live,
    )


def _claim(
    db: Database, transcript: Transcript, ending: Ending, found: Survey, progress: bytes
) -> int:
    _mark(db, transcript, ending, "capturing")
    capture_id = captures.enqueue(
        db,
        session_id=transcript.session_id,
        kind="session",
        stage="triage",
        progress=progress,
        paths=[_without_secrets(path) for path in found.paths],
        happened_at=ending.at,
        turns=found.new,
        context_from=found.turns.seen_in,
    )
    for earlier in found.turns.unread_in:
        turns.release(db, earlier)
    _remember(db, transcript, found, capture_id)
    return capture_id


def _record_skip(db: Database, transcript: Transcript, ending: Ending, found: Survey) -> None:
    with db.transaction():
        if found.skip == "paused":
            turns.withhold(db, _typed_before_resuming(db, transcript, ending))
        elif found.excluded_folder:
            turns.mark_excluded(db, _identities(transcript), found.excluded_folder)
        elif found.skip == "seen":
            _remember(db, transcript, found, None)
        if (
            found.skip in ("no_turns", "seen")
            and not found.withheld
            and ending.live
            and not captures.has_session(db, transcript.session_id)
            and not turns.forgotten_at(db, [transcript.session_id])
        ):
            _mark(db, transcript, ending, "silent")


def _typed_before_resuming(db: Database, transcript: Transcript, ending: Ending) -> Iterator[str]:
    """If this ending is handled late, the file may hold turns from after the pause as well."""
    pause = holds.pause_at(db, ending.at)
    over_at = pause.until if pause and pause.until and pause.until <= clock.stamp() else "~"
    return (mark.identity for mark in transcript.turns if (mark.typed_at or "") < over_at)


def _remember(db: Database, transcript: Transcript, found: Survey, capture_id: int | None) -> None:
    """Record every turn by identity, so that a fork of this session treats it the same way."""
    turns.withhold(db, (transcript.turns[turn].identity for turn in found.withheld))
    turns.claim(db, found.turns.unclaimed_identities(), capture_id)


def _mark(db: Database, transcript: Transcript, ending: Ending, verdict: str) -> None:
    cwd = transcript.cwd or (ending.cwd and well_formed(ending.cwd))
    branch = transcript.git_branch and mask(transcript.git_branch)
    captures.mark_session(db, transcript.session_id, well_formed(ending.path), cwd, branch, verdict)


def _identities(transcript: Transcript) -> Iterator[str]:
    return (mark.identity for mark in transcript.turns)


def _paths(transcript: Transcript, ending: Ending) -> list[str]:
    """Links and worktrees are resolved now, because they may be gone when this is next checked."""
    base = transcript.cwd or ending.cwd or os.sep
    written = [*filter(None, [ending.cwd]), *transcript.folders, *transcript.touched]
    names = (name for path in written for name in exclusion.every_name(os.path.join(base, path)))
    return list(dict.fromkeys(names))


def _folders(paths: Sequence[str]) -> set[str]:
    return {folder for path in paths for folder in exclusion.lineage(path)}


def _without_secrets(path: str) -> str:
    """Only the last name is masked: the folders above it are what a later exclusion matches."""
    folder, name = os.path.split(path)
    return os.path.join(folder, mask(name))
