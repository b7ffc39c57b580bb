"""The file that says grask was uninstalled. The hook of a session still open checks it."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Sequence

from grask_core import clock, files, limits, paths
from grask_core.setup import plugin
from grask_core.storage import events

_TEXT = b"grask reads no session while this file exists. `grask install` or `resume` deletes it.\n"


def stop_reading(sparing: Sequence[str] = ()) -> None:
    """Write the file, and stop the workers that are waiting for a session to go idle.

    The sessions of the config folders in `sparing` go on waiting.
    """
    write(paths.claude_config_dir())
    spared = tuple(os.path.join(folder, "projects", "") for folder in sparing)
    with contextlib.ExitStack() as opened:
        waiting = []
        for path in events.open_sessions(paths.data_dir()).values():
            if (event := events.read(path)) and event.transcript_path.startswith(spared):
                continue
            with contextlib.suppress(FileNotFoundError):
                waiting.append(opened.enter_context(open(path, "r+b")).fileno())
                os.unlink(path)
        # Wait for idle workers to exit. One that keeps its lock is already reading.
        deadline = time.monotonic() + limits.WORKER_EXIT_SECONDS
        while not all(map(files.lock, waiting)) and time.monotonic() < deadline:
            time.sleep(limits.CHILD_POLL_SECONDS)


def write(config_folder: str) -> None:
    # Without this folder there is no session to stop.
    if os.path.isdir(config_folder):
        name = os.path.basename(paths.uninstalled_marker())
        files.replace(os.path.join(config_folder, name), _TEXT)


def is_in_force() -> bool:
    """Whether grask is uninstalled: the file exists, and the plugin was not installed after it."""
    written = files.changed_at(paths.uninstalled_marker())
    if not written:
        return False
    installed = (clock.parse(record.get("installedAt")) for record in plugin.installs())
    return not any(when and when.timestamp() > written for when in installed)


def remove() -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(paths.uninstalled_marker())
