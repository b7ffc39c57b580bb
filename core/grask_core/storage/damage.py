"""Why a SQLite file cannot be used: the fault in one sentence, and then the way out."""

from __future__ import annotations

import os

from grask_core import paths
from grask_core.errors import StorageError

RESET = (
    "run `grask resume --reset-controls` to go on without the pauses, exclusions, budget and "
    "record of forgotten sessions that it had."
)


class Damaged(StorageError):
    """A file has lost its contents, as opposed to being locked or out of reach."""


def explain(path: str, error: Exception) -> StorageError:
    # Python 3.9 exposes no SQLite error codes, so the text is all there is to go by.
    said = (getattr(error, "strerror", None) or str(error)).lower()
    # Python 3.9 gives no text at all when it cannot decode SQLite's.
    if isinstance(error, UnicodeDecodeError) or not said or "malformed database schema" in said:
        said = "malformed database schema"
    signs = ("malformed", "not a database", "no such", "file format", "column", "mismatch")
    if not isinstance(error, OSError) and any(sign in said for sign in signs):
        return Damaged(corrupt(path, said))
    return StorageError(_out_of_reach(path, said))


def _out_of_reach(path: str, said: str) -> str:
    if "locked" in said or "busy" in said:
        return f"{path} is locked by another program. Close it or wait a moment, then try again."
    if any(sign in said for sign in ("readonly", "read-only", "permission", "not permitted")):
        return read_only(path)
    if any(sign in said for sign in ("full", "no space", "quota")):
        return f"The disk with {path} is full. Free some space, then try again."
    if "i/o" in said or "too large" in said:
        return f"{path} could not be written or read ({said}). Check that its disk is not full."
    return f"{path} could not be opened ({said}). Check that it is writable, or set GRASK_HOME."


def read_only(path: str) -> str:
    return f"{path} is read-only. Make it and its folder writable, or set GRASK_HOME."


def corrupt(path: str, sign: str) -> str:
    way_out = (
        f"Restore it from a backup, or {RESET}"
        if os.path.basename(path) == paths.CONTROLS
        else "Restore it from a backup, or move it aside to start afresh. Either way, your pauses, "
        "exclusions and budget still apply, and what you forgot stays forgotten."
    )
    return f"{path} is corrupt ({sign}) and has been left as it is. {way_out}"
