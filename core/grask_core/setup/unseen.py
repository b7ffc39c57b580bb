"""Recent sessions that no hook saw, found without the transcript reader, which is slow to load."""

from __future__ import annotations

import contextlib
import glob
import json
import os
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from itertools import islice
from pathlib import PurePath
from typing import Any

from grask_core import clock, limits, paths
from grask_core.folders import Folders
from grask_core.privacy import exclusions
from grask_core.storage import events, last_seen, stops
from grask_core.storage.controls import EVERYTHING
from grask_core.storage.database import Database, database_path


def count() -> int:
    """At most limits.UNSEEN_MOST_COUNTED. With no database yet, none is made."""
    if not os.path.exists(database_path()):
        return _count(None)
    with Database(database_path()) as db:
        return _count(db)


def _count(db: Database | None) -> int:
    return len(list(islice(_unseen(db), limits.UNSEEN_MOST_COUNTED)))


def _unseen(db: Database | None) -> Iterator[str]:
    pauses = stops.pauses(db) if db else []
    # A pause that is still on has no end, or one that lies ahead.
    ends = (clock.parse(end) or clock.now() for _, end in pauses)
    since = max([clock.now() - timedelta(days=limits.UNSEEN_DAYS), *ends])
    noted = _noted()
    # `Excluded` knows more, but it runs git.
    excluded = Folders([*exclusions.listing(db), *exclusions.ignored_folders(db)] if db else [])
    until = clock.now() - timedelta(minutes=limits.IN_USE_MINUTES)
    for path, changed in _transcripts(since, until):
        session = PurePath(path).stem
        settled = _settled_at(db, session) if db else ""
        if session in noted or changed <= settled:
            continue
        last = _last_exchange(path)
        if last is None or str(last.get("entrypoint")).startswith("sdk"):
            continue
        places = excluded.around([last["cwd"]] if isinstance(last.get("cwd"), str) else [])
        if excluded.first_of(places) or any(map(exclusions.has_ignore_file, places)):
            continue
        if db:
            settled = max(settled, db.controls.forgotten_at(places))
        # Renaming or reopening a session changes its file and adds nothing to read.
        spoken = clock.parse(last.get("timestamp"))
        if min(changed, clock.stamp(spoken)) > settled:
            yield session


def _transcripts(since: datetime, until: datetime) -> Iterator[tuple[str, str]]:
    """The path of each session that last changed between two times, and when it did."""
    projects = glob.escape(os.path.join(paths.claude_config_dir(), "projects"))
    start, end = since.timestamp(), until.timestamp()
    for path in glob.iglob(os.path.join(projects, "*", "*.jsonl")):
        try:
            changed = os.path.getmtime(path)
        except OSError:
            continue
        if start < changed < end and not os.path.basename(path).startswith("agent-"):
            yield path, clock.stamp(datetime.fromtimestamp(changed, timezone.utc))


def _noted() -> set[str]:
    """The sessions that a hook has left a note of."""
    ended = filter(None, map(events.read, events.listing(paths.data_dir())))
    sessions = {PurePath(event.transcript_path).stem for event in ended}
    return sessions | set(events.open_sessions(paths.data_dir()))


def _settled_at(db: Database, session: str) -> str:
    """The time up to which the session was seen or forgotten; empty if it was neither."""
    read = db.value("SELECT triaged_at FROM sessions WHERE session_id = ?", session)
    seen = filter(None, map(clock.parse, (read, last_seen.seen_at(db, session))))
    margin = timedelta(minutes=limits.LATE_WRITE_MINUTES)
    times = [clock.stamp(when + margin) for when in seen]
    return max([*times, db.controls.forgotten_at([EVERYTHING, session])])


def _last_exchange(path: str) -> dict[str, Any] | None:
    """The last reply or typed prompt near the end of the file, if there is one."""
    if not os.path.isfile(path):
        return None
    with contextlib.suppress(OSError), open(path, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - limits.TAIL_BYTES))
        for line in reversed(file.readlines()):
            with contextlib.suppress(ValueError, AttributeError, RecursionError):
                record: dict[str, Any] = json.loads(line)
                if record.get("type") == "assistant" or record.get("promptSource") == "typed":
                    return record
    return None
