"""Recent sessions that no hook saw, judged by file times alone."""

from __future__ import annotations

import glob
import os
from pathlib import PurePath

from grask_core import clock, limits, paths
from grask_core.files import changed_at
from grask_core.storage import last_seen
from grask_core.storage.database import Database, database_path


def count() -> int:
    """How many sessions have changed since a hook or a catch-up last ran. Creates no database."""
    now = clock.now().timestamp()
    # Every run of the hook writes a file in this folder.
    last_hook = changed_at(os.path.join(paths.data_dir(), paths.SPOOL))
    since = max(now - limits.UNSEEN_DAYS * 86_400, last_hook + limits.LATE_WRITE_MINUTES * 60)
    until = now - limits.IN_USE_MINUTES * 60
    projects = glob.escape(os.path.join(paths.claude_config_dir(), "projects"))
    sessions = {
        PurePath(path).stem: changed
        for path in glob.iglob(os.path.join(projects, "*", "*.jsonl"))
        if since < (changed := changed_at(path)) < until and not PurePath(path).match("agent-*")
    }
    if not (sessions and os.path.exists(database_path())):
        return len(sessions)
    with Database(database_path()) as db:
        latest = clock.parse(db.value("SELECT max(seen_at) FROM sightings"))
        since = latest.timestamp() if latest else since
        return sum(at > since and not last_seen.seen_at(db, name) for name, at in sessions.items())
