"""The files in `spool/`: sessions that have ended and are not yet in the database."""

from __future__ import annotations

import os
from typing import NamedTuple

from grask_core import paths


class Tally(NamedTuple):
    """A note is attended while its worker lives, since that worker holds its lock."""

    attended: int = 0
    unattended: int = 0


def listing(data_dir: str, suffix: str = ".json") -> list[str]:
    """Oldest first. GRASK_HOME may hold other things, so only the hook's own names count."""
    folder = os.path.join(data_dir, paths.SPOOL)
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return sorted(
        os.path.join(folder, name)
        for name in names
        if name.endswith(suffix) and "-" in name and name[: -len(suffix)].replace("-", "").isdigit()
    )


def open_sessions(data_dir: str) -> dict[str, str]:
    """The note of each session that a Stop hook has seen, and that has not been read since."""
    folder = os.path.join(data_dir, paths.SPOOL)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return {
        name.removesuffix(".idle"): os.path.join(folder, name)
        for name in names
        if name.endswith(".idle")
    }


def tally(data_dir: str) -> Tally:
    held = [_is_held(path) for path in listing(data_dir)]
    return Tally(held.count(True), held.count(False))


def _is_held(path: str) -> bool | None:
    import fcntl

    try:
        with open(path, "rb") as note:
            fcntl.flock(note, fcntl.LOCK_SH | fcntl.LOCK_NB)
            # A worker that finished just now has deleted its note before letting go of it.
            return False if os.path.exists(path) else None
    except BlockingIOError:
        return True
    except OSError:
        return None
