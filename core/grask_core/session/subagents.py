"""Finding and reading the files in which a session's subagents are recorded."""

from __future__ import annotations

import glob
import os
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import islice

from grask_core.errors import GraskError
from grask_core.session import records
from grask_core.session.index import Index

UNREADABLE = "in a subagent file that could not be read"
_OPENING_RECORDS = 5


def index_subagents(path: str, session_ids: Collection[str], skipped: Counter[str]) -> list[Index]:
    indexes = []
    for log in _subagent_files(path, session_ids):
        try:
            with records.open_file(log) as stream:
                indexes.append(Index(stream, skipped, log))
        except (GraskError, OSError):
            skipped[UNREADABLE] += 1
    return indexes


def read_at(log: str, offset: int | None) -> records.Record:
    """An empty record if the file has gone since it was indexed."""
    with suppress(GraskError, OSError), records.open_file(log) as stream:
        return records.read_at(stream, offset)
    return {}


def _subagent_files(path: str, session_ids: Collection[str]) -> list[str]:
    """Those under SESSION/subagents/, and those that older versions keep beside the session."""
    project, name = os.path.split(os.path.realpath(path))
    if is_agent_file(name):
        return []
    below = glob.escape(os.path.join(project, name.removesuffix(".jsonl"), "subagents"))
    found = glob.glob(f"{below}/**/agent-*.jsonl", recursive=True)
    beside = glob.glob(f"{glob.escape(project)}/agent-*.jsonl")
    return sorted(found + [file for file in beside if _session_of(file) in session_ids])


def is_agent_file(name: str) -> bool:
    return name.startswith("agent-") and name.endswith(".jsonl")


def _session_of(path: str) -> str | None:
    with suppress(GraskError, OSError), records.open_file(path) as stream:
        for _, record in islice(records.read(stream, Counter()), _OPENING_RECORDS):
            if session_id := records.string(record.get("sessionId")):
                return session_id
    return None
