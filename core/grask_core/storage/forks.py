"""Finding forgotten words in the sessions that stay: a fork holds copies of its parent's turns."""

from __future__ import annotations

import json
from collections.abc import Collection
from sqlite3 import Row
from typing import NamedTuple

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.session.reader import Transcript, open_transcript
from grask_core.storage.connection import Connection
from grask_core.storage.controls import Controls, Kind
from grask_core.text import fold
from grask_core.types import Edit, Turn


class Remains(NamedTuple):
    """A fork, parted into what was forgotten and its own folded text."""

    forgotten_turns: Collection[int]
    forgotten_words: str
    forgotten_files: Collection[str]
    own: str

    def copies(self, text: str) -> bool:
        text = fold(text)
        runs = (
            text[at : at + limits.COPIED_CHARS] for at in range(len(text) - limits.COPIED_CHARS + 1)
        )
        return any(run in self.forgotten_words and run not in self.own for run in runs)

    def owns(self, text: str) -> bool:
        return fold(text) in self.own


def touched_jobs(db: Connection, holders: Collection[int]) -> list[Row]:
    """Those that read forgotten turns or edits as new, which are the `holders`, or as context."""
    rows = db.rows("SELECT id, context_from FROM captures WHERE context_from IS NOT NULL")
    contexts = {job_id: json.loads(stored) for job_id, stored in rows}
    stored = db.among("SELECT id FROM captures WHERE id IN (?*)", set().union(*contexts.values()))
    clean = {row["id"] for row in stored}.difference(holders)
    readers = {job_id for job_id in contexts if not clean.issuperset(contexts[job_id])}
    return db.among(
        """SELECT c.id, c.session_id, c.seed_id, n.transcript_path
           FROM captures c JOIN sessions n USING (session_id) WHERE c.id IN (?*)""",
        readers.union(holders),
    )


def remains_of(path: str, controls: Controls) -> Remains | None:
    """None if its file is gone. Nothing can then be shown to be the fork's own."""
    try:
        with open_transcript(path) as transcript:
            return _parted(transcript, controls)
    except GraskError:
        return None


def is_written_from_forgotten(
    db: Connection, claim_id: int, fork: Remains, is_holder: bool
) -> bool:
    """Whether the seed's moment was forgotten, or it or any of its questions repeats what was."""
    rows = db.rows(
        """SELECT s.turn, p.code, s.topic, s.hypothesis, s.decision,
                  p.question, p.options, p.explanation, p.reasons
           FROM seeds s LEFT JOIN probes p ON p.seed_id = s.id WHERE s.id = ?""",
        claim_id,
    )
    return any(
        # With no turn, the moment can only be placed by what its capture read.
        (is_holder if turn < 0 else turn in fork.forgotten_turns)
        or (code and _shows_forgotten_code(json.loads(code), fork))
        or any(fork.copies(_as_written(text)) for text in texts if text)
        for turn, code, *texts in rows
    )


def _as_written(stored: str) -> str:
    """Lists are stored as JSON, in which most scripts are escaped."""
    return " ".join(json.loads(stored)) if stored.startswith('["') else stored


def _shows_forgotten_code(code: dict[str, str], fork: Remains) -> bool:
    is_shared = any(path.endswith(code["path"]) for path in fork.forgotten_files)
    return is_shared and not all(map(fork.owns, code["lines"]))


def _parted(transcript: Transcript, controls: Controls) -> Remains:
    def is_gone(mark: Turn | Edit) -> bool:
        return bool(controls.lookup(Kind.WITHHELD_TURN, (mark.identity, *mark.aliases)))

    def said(turn: int) -> str:
        exchange = transcript.exchange(turn)
        return " ".join((exchange.words, *exchange.replies))

    turns = {mark.turn for mark in transcript.turns if is_gone(mark)}
    edits = {mark.edit for mark in transcript.edits if mark.turn in turns or is_gone(mark)}
    own = [said(mark.turn) for mark in transcript.turns if mark.turn not in turns]
    for path in {mark.path for mark in transcript.edits}:
        own += [line.text for run in transcript.shipped(path, edits) for line in run]
    return Remains(
        turns,
        fold(" ".join(map(said, sorted(turns)))),
        {transcript.edits[edit].path for edit in edits},
        fold(" ".join(own)),
    )
