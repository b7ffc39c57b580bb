"""Finding past sessions that have turns not yet read."""

from __future__ import annotations

import glob
import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock, paths
from grask_core.capture import intake, material, triage
from grask_core.capture.memory import StoredMemory
from grask_core.capture.metering import metered
from grask_core.errors import GraskError, StorageError
from grask_core.storage import captures
from grask_core.storage.database import Database
from grask_core.transcript.reader import open_transcript
from grask_core.types import Model, Moment


class Past(NamedTuple):
    """A session to read. With no new turns, it is one whose capture was left unfinished."""

    path: str
    session_id: str
    ended_at: str
    cwd: str | None
    new_turns: int


class Plan(NamedTuple):
    sessions: list[Past]
    skipped: Counter[str]
    problems: list[str]


def recent_transcripts(days: float) -> list[str]:
    """Newest first. Subagents' files, which older CLIs keep beside the sessions, are left out."""
    projects = glob.escape(os.path.join(paths.claude_config_dir(), "projects"))
    since = clock.now().timestamp() - days * 86_400
    dated = []
    for path in glob.glob(os.path.join(projects, "*", "*.jsonl")):
        if os.path.isfile(path) and not os.path.basename(path).startswith("agent-"):
            dated.append((os.path.getmtime(path), path))
    return [path for changed, path in sorted(dated, reverse=True) if changed >= since]


def plan(db: Database, files: Sequence[str], excluded: Sequence[str], limit: int | None) -> Plan:
    found = Plan([], Counter(), [])
    planned_turns: set[str] = set()
    unfinished = {c.session_id for c in captures.unfinished(db) if c.kind == "session"}
    for path in dict.fromkeys(map(os.path.abspath, files)):
        if len(found.sessions) == limit:
            break
        try:
            with open_transcript(path) as transcript:
                if not transcript.records:
                    raise GraskError(f"{path} is not a transcript: it has no JSON records.")
                ending = intake.ending_of_past(path, transcript)
                survey = intake.survey(db, transcript, ending, excluded)
                # A fork shares turns with its parent, and whichever is read first takes them.
                new = {transcript.turns[turn].identity for turn in survey.new} - planned_turns
                planned_turns |= new
                if new or (survey.skip == "seen" and transcript.session_id in unfinished):
                    past = Past(path, transcript.session_id, ending.at, transcript.cwd, len(new))
                    found.sessions.append(past)
                else:
                    found.skipped[survey.skip or "seen"] += 1
        except StorageError:
            raise
        except GraskError as error:
            found.problems.append(str(error))
    return found


def queue(db: Database, past: Past) -> list[int]:
    """Take the session in, and return every unfinished capture of it."""
    with open_transcript(past.path) as transcript:
        intake.take_in(db, transcript, intake.ending_of_past(past.path, transcript))
    unfinished = captures.unfinished(db)
    return [c.id for c in unfinished if c.session_id == past.session_id and c.kind == "session"]


def triage_only(db: Database, model: Model, past: Past) -> tuple[list[Moment], list[str]]:
    """Stage 1 alone. Only the ledger is written, so that the budget holds."""
    with open_transcript(past.path) as transcript:
        survey = intake.survey(db, transcript, intake.ending_of_past(past.path, transcript))
        if survey.skip:
            return [], []
        gathered = material.gather(transcript, survey.new, survey.withheld)
    known = StoredMemory(db, past.ended_at).known_topics(gathered.shown_words())
    reply = metered(db, model, None)(triage.request(gathered, known))
    return triage.read_moments(reply.data, gathered, known)
