"""From the hook's note to the moment at which its session is due to be read.

Nothing here opens a transcript or the database, since it runs after every reply.
"""

from __future__ import annotations

import contextlib
import glob
import os
import re
import time

from grask_core import hook, limits, paths
from grask_core.storage import notes
from grask_core.storage.notes import Note

_OUR_HOOK = re.compile(rb'grask-hook|"grask@[^"]*"\s*:\s*true')


def begin(note_path: str, held: int) -> bool:
    """Note what only the hook's own environment can tell. Returns whether the session has ended."""
    from grask_core.claude import route

    note = notes.read(note_path)
    if note is None:
        return not note_path.endswith(notes.IDLE)
    own = route.of_hook(note.project)
    notes.add_to(held, route=(own.id, own.name))
    if not note.headless:
        _restart_lost_workers(ended_too=note.is_idle)
    return not note.is_idle


def until_idle(note_path: str, held: int) -> bool:
    """Sleep until the session is due. False if it replied, ended or was switched off meanwhile."""
    note = notes.read(note_path)
    if note is None or not note.is_idle:
        return notes.is_current(note_path, held)
    was_wired = _is_wired(note)
    due = max(note.at + idle_seconds(), note.not_before)
    while notes.is_current(note_path, held):
        if _is_uninstalled() or (was_wired and not _is_wired(note)):
            notes.discard(note_path)
            break
        # A long turn, or one that is cut short, writes to the transcript and fires no hook.
        if time.time() >= due and time.time() >= (due := _last_write(note) + idle_seconds()):
            return True
        # The wall clock runs on while a laptop sleeps, and one long sleep would not.
        time.sleep(max(min(due - time.time(), limits.IDLE_POLL_SECONDS), 0))
    return False


def idle_seconds() -> float:
    given = os.environ.get("GRASK_IDLE_SECONDS", "")
    return float(given) if re.fullmatch(r"\d+\.?\d*|\.\d+", given) else limits.IDLE_SECONDS


def _restart_lost_workers(ended_too: bool) -> None:
    """After a reboot, notes are left with no process. One worker takes in all that have ended."""
    home = paths.data_dir()
    for lost in (notes.open_sessions(home).values(), notes.listing(home) if ended_too else ()):
        for path in lost:
            if (held := notes.hold(path)) is not None:
                os.set_inheritable(held, True)
                hook.detach("wait", path, held, home=home)
                os.close(held)
                if path.endswith(notes.ENDED):
                    break


def _last_write(note: Note) -> float:
    subagents = os.path.join(note.transcript_path.removesuffix(".jsonl"), "subagents")
    written = glob.glob(os.path.join(glob.escape(subagents), "**", "*.jsonl"), recursive=True)
    times = [0.0]
    for path in (note.transcript_path, *written):
        with contextlib.suppress(OSError):
            times.append(os.path.getmtime(path))
    return max(times)


def _is_uninstalled() -> bool:
    return os.path.exists(paths.uninstalled_marker()) or not os.path.exists(__file__)


def _is_wired(note: Note) -> bool:
    """Removing the plugin runs none of our code, so the settings are watched for it."""
    folders = [paths.claude_config_dir(), os.path.join(note.project or "/", ".claude")]
    for folder in folders:
        for name in ("settings.json", "settings.local.json"):
            with contextlib.suppress(OSError), open(os.path.join(folder, name), "rb") as settings:
                if _OUR_HOOK.search(settings.read()):
                    return True
    return False
