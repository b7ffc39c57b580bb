"""The file that says grask was uninstalled. An open session keeps its hook, which obeys this."""

from __future__ import annotations

import contextlib
import os

from grask_core import clock, files, paths
from grask_core.setup import plugin
from grask_core.storage import notes

_TEXT = b"grask captures nothing while this file exists. `grask install` or `resume` deletes it.\n"


def stop_capturing() -> None:
    """Leave the marker, and dismiss the processes that wait for a session to go idle."""
    # Without this folder there is no session to stop.
    if os.path.isdir(paths.claude_config_dir()):
        files.replace(paths.uninstalled_marker(), _TEXT)
    for note in notes.open_sessions(paths.data_dir()).values():
        with contextlib.suppress(FileNotFoundError):
            os.unlink(note)


def holds() -> bool:
    """Installing the plugin runs none of our code, so a later install outdates the marker."""
    try:
        written = os.path.getmtime(paths.uninstalled_marker())
    except OSError:
        return False
    installed = (clock.parse(record.get("installedAt")) for record in plugin.installs())
    return not any(moment and moment.timestamp() > written for moment in installed)


def remove() -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(paths.uninstalled_marker())
