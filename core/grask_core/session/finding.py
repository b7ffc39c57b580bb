"""Finding transcripts where Claude Code files them."""

from __future__ import annotations

import contextlib
import glob
import os
import re

from grask_core import clock, paths
from grask_core.errors import GraskError
from grask_core.files import changed_at
from grask_core.folders import Disk, lineage
from grask_core.session.reader import open_transcript
from grask_core.session.subagents import is_agent_file

# Claude Code cuts a longer name of a project's folder here, and adds a hash.
_FOLDER_NAME_CHARS = 200


def filed_transcripts(session_id: str | None = None) -> list[str]:
    """Every session's file, or one session's files, newest first."""
    projects = glob.escape(os.path.join(paths.claude_config_dir(), "projects"))
    name = "*" if session_id is None else glob.escape(session_id)
    found = glob.glob(os.path.join(projects, "*", f"{name}.jsonl"))
    own = [p for p in found if os.path.isfile(p) and not is_agent_file(os.path.basename(p))]
    return sorted(own, key=changed_at, reverse=True)


def recent_transcripts(days: float) -> list[str]:
    since = clock.now().timestamp() - days * 86_400
    return [path for path in filed_transcripts() if changed_at(path) >= since]


def latest_in(folder: str) -> str | None:
    """The latest session that a person had in this folder, or else higher up in its repository."""
    filed, folder = filed_transcripts(), os.path.realpath(folder)
    checkout = next(Disk().checkouts(folder), None)
    top = checkout.top if checkout else folder
    for place in (each for each in lineage(folder) if each.startswith(top)):
        for path in filed:
            if filed_under(os.path.basename(os.path.dirname(path))) == filed_under(place):
                with contextlib.suppress(GraskError), open_transcript(path) as transcript:
                    has_work = transcript.turns or transcript.edits
                    is_here = os.path.realpath(transcript.cwd or place) == place
                    is_a_persons = transcript.is_from_an_app or not transcript.is_scripted
                    if has_work and is_here and is_a_persons:
                        return path
    return None


def located(path: str) -> str:
    """In a worktree, Claude Code can name a project folder that it never wrote to."""
    if os.path.exists(path) or "\x00" in path:
        return path
    folder, name = os.path.split(path)
    pattern = os.path.join(glob.escape(os.path.dirname(folder)), "*", glob.escape(name))
    return max(filter(os.path.isfile, glob.glob(pattern)), key=changed_at, default=path)


def filed_under(project: str) -> str:
    """Claude Code counts in UTF-16 units, so an emoji becomes two dashes."""
    dashed = re.sub("[^A-Za-z0-9]", lambda odd: "--" if odd[0] > "\uffff" else "-", project)
    return dashed[:_FOLDER_NAME_CHARS]
