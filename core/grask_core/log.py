"""The log: what happened to each session and why. It never contains conversation or model text."""

from __future__ import annotations

import contextlib
import os
import re
import traceback

from grask_core import clock, limits, paths
from grask_core.privacy.masking.secrets import mask
from grask_core.text import clip, one_line

_SESSION = re.compile(r"(session (?:ask-)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}: )?(.*)")


def write(message: str) -> None:
    # A message can name a file, and a file can be named anything. A session's id is no secret.
    session, rest = _SESSION.findall(one_line(message))[0]
    line = f"{clock.stamp()} {clip(session + mask(rest), limits.LOG_LINE_CHARS)}\n"
    # The log is where failures are reported, so its own failure has nowhere to go.
    with contextlib.suppress(OSError):
        path = os.path.join(paths.private_dir(paths.data_dir()), paths.LOG)
        if os.path.exists(path) and os.path.getsize(path) >= limits.LOG_BYTES:
            os.replace(path, os.path.join(paths.data_dir(), paths.OLD_LOG))
        with open(path, "a", encoding="utf-8", opener=paths.open_private) as log:
            log.write(line)


def crash(doing: str, error: BaseException) -> None:
    """Log where a bug was. Its message could quote the conversation, so that is left out."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = " > ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames)
    write(f"{doing}: unexpected {type(error).__name__} at {places}")
