"""The log: what happened to each session and why. It never holds conversation or model text."""

from __future__ import annotations

import contextlib
import os
import traceback

from grask_core import clock, limits, paths
from grask_core.text import one_line


def note(message: str) -> None:
    # The log is where failures are reported, so its own failure has nowhere to go.
    with contextlib.suppress(OSError):
        folder = paths.private_dir(paths.data_dir())
        path = os.path.join(folder, paths.LOG)
        with contextlib.suppress(FileNotFoundError):
            paths.keep_private(path)
            if os.path.getsize(path) >= limits.LOG_BYTES:
                os.replace(path, os.path.join(folder, paths.OLD_LOG))
        with open(path, "a", encoding="utf-8", opener=paths.open_private) as log:
            log.write(f"{clock.stamp()} {one_line(message)}\n")


def crash(doing: str, error: BaseException) -> None:
    """Log where a bug struck. Its message could quote the conversation, so that is left out."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = " > ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames)
    note(f"{doing}: unexpected {type(error).__name__} at {places}")


def erase() -> None:
    for name in (paths.LOG, paths.OLD_LOG):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(os.path.join(paths.data_dir(), name))
