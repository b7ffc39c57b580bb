"""Stage 0: decide which of a session's turns may be sent and are new, and queue them. Free."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from grask_core import clock, log
from grask_core.capture import exclusion, material
from grask_core.capture.work import Work
from grask_core.storage import captures, holds, turns
from grask_core.storage.database import Database
from grask_core.text import well_formed
from grask_core.transcript.reader import Transcript


class Ending(NamedTuple):
    """How a session reached us. `live` is true from the hook, and false in a catch-up."""

    path: str
    at: str
    live: bool
    cwd: str | None = None
    headless: bool = False


class Survey(NamedTuple):
    """`skip` says why nothing is to be sent: paused, excluded, no_turns or seen."""

    skip: str | None
    new: Sequence[int] = ()
    withheld: Collection[int] = ()
    paths: Sequence[str] = ()


SKIPS = {
    "paused": "it ended while grask was paused",
    "excluded": "it is in an excluded folder",
    "no_turns": "nobody typed in it",
    "seen": "it has no new turns",
    "held": "grask is paused or backing off",
    "busy": "grask 0.1 is capturing it",
}


def survey(
    db: Database, transcript: Transcript, ending: Ending, also_excluded: Sequence[str] = ()
) -> Survey:
    """What taking the session in would do. Nothing is written."""
    if holds.pause_at(db, ending.at):
        return Survey("paused")
    paths = _paths(transcript, ending)
    if exclusion.Excluded(db, also_excluded).holding(paths):
        return Survey("excluded")
    if ending.headless or not transcript.turns:
        return Survey("no_turns")
    new, withheld = _sort_turns(db, transcript, ending, paths)
    return Survey(None if new else "seen", new, withheld, paths)


def take_in(db: Database, transcript: Transcript, ending: Ending) -> int | str:
    """Queue the session's new turns. Returns the capture's id, or a key of SKIPS."""
    for reason, lines in transcript.skipped.items():
        log.note(f"session {transcript.session_id}: lines skipped, {reason}: {lines}")
    while True:
        found = survey(db, transcript, ending)
        if found.skip:
            _record_skip(db, transcript, ending, found)
            return found.skip
        if holds.current(db):
            return "held"
        if turns.is_held_by_grask_0_1(db, _session_id(transcript)):
            return "busy"
        work = Work(offers_slot=ending.live)
        work.material = material.gather(transcript, found.new, found.withheld)
        progress = work.packed()
        with db.transaction():
            # Reading took time and no lock, so a second hook may have claimed these turns since.
            if _sort_turns(db, transcript, ending, found.paths) == (found.new, found.withheld):
                return _claim(db, transcript, ending, found, progress)


def _sort_turns(
    db: Database, transcript: Transcript, ending: Ending, paths: Sequence[str]
) -> tuple[list[int], set[int]]:
    """The turns not yet triaged, and those that may never be sent."""
    session_id = _session_id(transcript)
    names = [session_id]
    if not ending.live:
        folders = {folder for path in paths for folder in exclusion.lineage(path)}
        names += [turns.EVERYTHING, *folders]
    forgotten_at = turns.forgotten_at(db, names)
    read_until = turns.read_by_grask_0_1(db, session_id)
    closed = [*holds.pauses(db), *([("", forgotten_at)] if forgotten_at else [])]
    new, withheld = [], set()
    for mark in transcript.turns:
        known = turns.is_withheld(db, mark.identity)
        typed_at = mark.typed_at or ending.at
        if known or any(start <= typed_at < (end or "~") for start, end in closed):
            withheld.add(mark.turn)
        elif known is None and not (read_until and typed_at <= read_until):
            new.append(mark.turn)
    return new, withheld


def _claim(
    db: Database, transcript: Transcript, ending: Ending, found: Survey, progress: bytes
) -> int:
    _mark(db, transcript, ending, "capturing")
    capture_id = captures.enqueue(
        db,
        session_id=_session_id(transcript),
        kind="session",
        stage="triage",
        progress=progress,
        paths=found.paths,
        happened_at=ending.at,
        turns=found.new,
    )
    _remember(db, transcript, found.withheld, capture_id)
    return capture_id


def _record_skip(db: Database, transcript: Transcript, ending: Ending, found: Survey) -> None:
    with db.transaction():
        if found.skip == "paused":
            turns.withhold(db, (mark.identity for mark in transcript.turns))
        elif found.skip == "seen":
            _remember(db, transcript, found.withheld, None)
        session_id = _session_id(transcript)
        if (
            found.skip in ("no_turns", "seen")
            and not found.withheld
            and ending.live
            and not captures.has_session(db, session_id)
            and not turns.forgotten_at(db, [session_id])
        ):
            _mark(db, transcript, ending, "silent")


def _remember(
    db: Database, transcript: Transcript, withheld: Collection[int], capture_id: int | None
) -> None:
    """Record every turn by identity, so that a fork of this session treats it the same way."""
    turns.withhold(db, (transcript.turns[turn].identity for turn in withheld))
    turns.claim(db, (mark.identity for mark in transcript.turns), capture_id)


def _mark(db: Database, transcript: Transcript, ending: Ending, verdict: str) -> None:
    cwd = transcript.cwd or (ending.cwd and well_formed(ending.cwd))
    path = well_formed(ending.path)
    captures.mark_session(db, _session_id(transcript), path, cwd, transcript.git_branch, verdict)


def _session_id(transcript: Transcript) -> str:
    return well_formed(transcript.session_id)


def _paths(transcript: Transcript, ending: Ending) -> list[str]:
    """Links and worktrees are resolved now, because they may be gone when this is next checked."""
    base = transcript.cwd or ending.cwd or os.sep
    written = [*filter(None, [ending.cwd]), *transcript.folders, *transcript.touched]
    names = (name for path in written for name in exclusion.every_name(os.path.join(base, path)))
    return list(dict.fromkeys(names))


def ending_of_past(path: str, transcript: Transcript) -> Ending:
    return Ending(path, transcript.last_activity or clock.stamp(), live=False)
