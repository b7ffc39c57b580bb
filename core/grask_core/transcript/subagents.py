"""Finding the files in which a session's subagents are recorded."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection
from itertools import islice

from grask_core.errors import GraskError
from grask_core.transcript import lines

_OPENING_RECORDS = 5


def subagent_files(path: str, session_ids: Collection[str]) -> list[str]:
    """Those under SESSION/subagents/, and those that older versions keep beside the session."""
    path = os.path.abspath(path)
    found = [
        os.path.join(folder, name)
        for folder, _, names in os.walk(os.path.join(path.removesuffix(".jsonl"), "subagents"))
        for name in names
        if _is_agent_file(name)
    ]
    project, own_name = os.path.split(path)
    if _is_agent_file(own_name):
        return []
    try:
        beside = [
            os.path.join(project, name) for name in filter(_is_agent_file, os.listdir(project))
        ]
    except (OSError, ValueError):
        beside = []
    return sorted(found + [file for file in beside if _session_of(file) in session_ids])


def _is_agent_file(name: str) -> bool:
    return name.startswith("agent-") and name.endswith(".jsonl")


def _session_of(path: str) -> str | None:
    try:
        with lines.open_file(path) as stream:
            for _, record in islice(lines.records(stream, Counter()), _OPENING_RECORDS):
                session_id = record.get("sessionId")
                if session_id and type(session_id) is str:
                    return session_id
    except (GraskError, OSError):
        pass
    return None
