"""Finding and reading the files in which a session's subagents are recorded."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection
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
    try:
        with records.open_file(log) as stream:
            return records.read_at(stream, offset)
    except (GraskError, OSError):
        return {}


def _subagent_files(path: str, session_ids: Collection[str]) -> list[str]:
    """Those under SESSION/subagents/, and those that older versions keep beside the session."""
    path = os.path.realpath(path)
    found = [
        os.path.join(folder, name)
        for folder, _, names in os.walk(os.path.join(path.removesuffix(".jsonl"), "subagents"))
        for name in names
        if is_agent_file(name)
    ]
    project, own_name = os.path.split(path)
    if is_agent_file(own_name):
        return []
    try:
        beside = [
            os.path.join(project, name) for name in filter(is_agent_file, os.listdir(project))
        ]
    except (OSError, ValueError):
        beside = []
    return sorted(found + [file for file in beside if _session_of(file) in session_ids])


def is_agent_file(name: str) -> bool:
    return name.startswith("agent-") and name.endswith(".jsonl")


def _session_of(path: str) -> str | None:
    try:
        with records.open_file(path) as stream:
            for _, record in islice(records.read(stream, Counter()), _OPENING_RECORDS):
                session_id = record.get("sessionId")
                if session_id and type(session_id) is str:
                    return session_id
    except (GraskError, OSError):
        pass
    return None
