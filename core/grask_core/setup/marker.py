"""The file that says grask was uninstalled. An open session keeps its hook, which obeys this."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Sequence

from grask_core import clock, files, limits, paths
from grask_core.setup import plugin
from grask_core.storage import events

_TEXT = b"grask captures nothing while this file exists. `grask install` or `resume` deletes it.\n"


def stop_capturing(sparing: Sequence[str] = ()) -> None:
    """Leave the marker, and see off the processes that wait for a session to go idle.

    The sessions of the config folders in `sparing` go on waiting.
    """
    write(paths.claude_config_dir())
    spared = tuple(os.path.join(folder, "projects", "") for folder in sparing)
    with contextlib.ExitStack() as opened:
        dismissed = []
        for path in events.open_sessions(paths.data_dir()).values():
            if (event := events.read(path)) and event.transcript_path.startswith(spared):
                continue
            with contextlib.suppress(FileNotFoundError):
                dismissed.append(opened.enter_context(open(path, "r+b")).fileno())
                os.unlink(path)
        # Each lets go of its note as it leaves. One that stays has begun to read its session.
        deadline = time.monotonic() + limits.DISMISSAL_SECONDS
        while not all(map(files.lock, dismissed)) and time.monotonic() < deadline:
            time.sleep(limits.CHILD_POLL_SECONDS)


def write(config_folder: str) -> None:
    # Without this folder there is no session to stop.
    if os.path.isdir(config_folder):
        name = os.path.basename(paths.uninstalled_marker())
        files.replace(os.path.join(config_folder, name), _TEXT)


def holds() -> bool:
    """Installing the plugin runs none of our code, so a later install outdates the marker."""
    try:
        written = os.path.getmtime(paths.uninstalled_marker())
    except OSError:
        return False
    installed = (clock.parse(record.get("installedAt")) for record in plugin.installs())
    return not any(candidate and candidate.timestamp() > written for candidate in installed)


def remove() -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(paths.uninstalled_marker())
