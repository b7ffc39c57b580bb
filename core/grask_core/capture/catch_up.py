"""Finding past sessions that have turns not yet read."""

from __future__ import annotations

import contextlib
import glob
import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock, paths
from grask_core.capture import exclusion, intake
from grask_core.capture.memory import StoredMemory
from grask_core.capture.metering import metered
from grask_core.capture.screening import Screened
from grask_core.errors import GraskError, StorageError
from grask_core.stages import material, triage
from grask_core.states import Skip
from grask_core.storage import captures
from grask_core.storage.database import Database
from grask_core.transcript.reader import Transcript, open_transcript
from grask_core.transcript.subagents import is_agent_file
from grask_core.types import Model, Moment


class Past(NamedTuple):
    """A session to read. With no new turns, it is one whose capture was left unfinished."""

    path: str
    session_id: str
    ended_at: str
    cwd: str | None
    new_turns: tuple[int, ...]


class Plan(NamedTuple):
    """`unmatched` holds the exclusions that name neither a folder nor any session's project."""

    sessions: list[Past]
    skipped: Counter[str]
    problems: list[str]
    unmatched: list[str]


def filed_transcripts(session_id: str | None = None) -> list[str]:
    """What Claude Code keeps in its project folders: everything, or one session's files."""
    projects = glob.escape(os.path.join(paths.claude_config_dir(), "projects"))
    name = "*" if session_id is None else glob.escape(session_id)
    return glob.glob(os.path.join(projects, "*", f"{name}.jsonl"))


def recent_transcripts(days: float) -> list[str]:
    """Newest first. Subagents' files, which older CLIs keep beside the sessions, are left out."""
    since = clock.now().timestamp() - days * 86_400
    dated = []
    for path in filed_transcripts():
        if os.path.isfile(path) and not is_agent_file(os.path.basename(path)):
            # Claude Code deletes old transcripts at any time.
            with contextlib.suppress(FileNotFoundError):
                dated.append((os.path.getmtime(path), path))
    return [path for changed, path in sorted(dated, reverse=True) if changed >= since]


def plan(
    db: Database,
    files: Sequence[str],
    excluded: Sequence[str],
    limit: int | None,
    resuming: bool = True,
) -> Plan:
    """With `resuming`, a session whose capture was left unfinished is included."""
    found = Plan([], Counter(), [], [name for name in excluded if not os.path.isdir(name)])
    planned: set[str] = set()
    unfinished = {c.session_id for c in captures.unfinished(db) if resuming and c.kind == "session"}
    for path in dict.fromkeys(map(os.path.abspath, files)):
        is_full = len(found.sessions) == limit
        if is_full and not found.unmatched:
            break
        try:
            with open_transcript(path) as transcript:
                transcript.require_records()
                matched = _exclusions_matching(transcript, excluded)
                found.unmatched[:] = [name for name in found.unmatched if name not in matched]
                if is_full:
                    continue
                ending = intake.ending_of_past(path, transcript)
                survey = (
                    Screened(Skip.EXCLUDED, ending.at)
                    if matched
                    else intake.survey(db, transcript, ending, excluded)
                )
                # A fork shares turns with its parent, and whichever is read first takes them.
                new = tuple(
                    n for n in survey.new_turns if transcript.turns[n].identity not in planned
                )
                planned.update(transcript.turns[turn].identity for turn in new)
                if new or (survey.skip == "seen" and transcript.session_id in unfinished):
                    past = Past(path, transcript.session_id, ending.at, transcript.cwd, new)
                    found.sessions.append(past)
                else:
                    found.skipped[survey.skip or "seen"] += 1
        except StorageError:
            raise
        except GraskError as error:
            found.problems.append(str(error))
    return found


def _exclusions_matching(transcript: Transcript, excluded: Sequence[str]) -> list[str]:
    """The plan lists projects by name, so a bare name leaves out every folder that has it."""
    places = [*filter(None, [transcript.cwd]), *transcript.folders, *transcript.touched]
    names = {part for place in places for part in place.split(os.sep) if part.strip(".")}
    return [
        given
        for given in excluded
        if given.rstrip(os.sep) in names
        or exclusion.Folders([given]).holding(filter(os.path.isabs, places))
    ]


def queue(db: Database, past: Past) -> list[int] | str:
    """Take the session in. Returns every unfinished capture of it, or a key of `intake.SKIPS`."""
    with open_transcript(past.path) as transcript:
        taken = intake.take_in(db, transcript, intake.ending_of_past(past.path, transcript))
    if isinstance(taken, str) and taken != "seen":
        return taken
    unfinished = captures.unfinished(db)
    ids = [c.id for c in unfinished if c.session_id == past.session_id and c.kind == "session"]
    return ids or "seen"


def triage_only(db: Database, model: Model, past: Past) -> tuple[list[Moment], list[str]]:
    """Stage 1 alone. Only the ledger is written, so that the budget holds."""
    with open_transcript(past.path) as transcript:
        survey = intake.survey(db, transcript, intake.ending_of_past(past.path, transcript))
        new = sorted(set(survey.new_turns) & set(past.new_turns))
        if not new:
            return [], []
        gathered = material.gather(transcript, new, survey.withheld_turns, survey.paused_at)
    known = StoredMemory(db, past.ended_at).known_topics(gathered.shown_words())
    reply = metered(db, model, None)(triage.request(gathered, known))
    return triage.read_moments(reply.data, gathered, known)
