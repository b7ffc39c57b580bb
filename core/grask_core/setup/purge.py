"""Deleting grask's files, each by name: GRASK_HOME may be a folder that holds other things."""

from __future__ import annotations

import contextlib
import os
import re

from grask_core import paths
from grask_core.capture.claude import CALLS_FOLDER
from grask_core.errors import GraskError, StorageError
from grask_core.setup import settings_file
from grask_core.storage import queue
from grask_core.storage.database import Database, database_path

_FILES = (
    *(paths.DATABASE + suffix for suffix in ("", "-wal", "-shm", "-journal")),
    paths.LOG,
    paths.OLD_LOG,
)
# Each folder, and the names that grask gives to files in it.
_FOLDERS = {
    paths.SPOOL: r"\d+-\d+\.\w+",
    paths.LOCKS: r"slot-\d+",
    CALLS_FOLDER: r"tmp\w{8}",
}
_SHIM_OF_GRASK_0_1 = "grask"


def purge() -> list[str]:
    """Delete the data, and say what went and what stayed."""
    _refuse_while_capturing()
    home = paths.data_dir()
    database = database_path()
    done = []
    if os.path.islink(database):
        done.append(f"{database} was a link. Delete {os.path.realpath(database)} yourself.")
    files = [path for path in _our_files(home) if os.path.islink(path) or os.path.isfile(path)]
    for path in files:
        os.unlink(path)
    folders = [os.path.join(home, name) for name in _FOLDERS]
    # A folder that GRASK_HOME names is the user's, even when it is empty.
    for folder in folders if os.environ.get("GRASK_HOME") else [*folders, home]:
        with contextlib.suppress(OSError):
            os.rmdir(folder)
    done.append(f"Deleted grask's data in {home}." if files else f"No grask data is in {home}.")
    if os.path.isdir(home) and os.listdir(home):
        done.append("Other files there are not grask's, and were left.")
    with contextlib.suppress(FileNotFoundError):
        os.unlink(settings_file.backup_path())
        done.append(f"Deleted {settings_file.backup_path()}.")
    return done


def _our_files(home: str) -> list[str]:
    found = [os.path.join(home, name) for name in _FILES]
    for name, pattern in _FOLDERS.items():
        folder = os.path.join(home, name)
        inside = os.listdir(folder) if os.path.isdir(folder) else []
        found += [os.path.join(folder, file) for file in inside if re.fullmatch(pattern, file)]
    shim = os.path.join(home, _SHIM_OF_GRASK_0_1)
    with contextlib.suppress(OSError), open(shim, "rb") as file:
        if re.fullmatch(rb'#!.*\nexec .* -m grask\.cli "\$@"\n?', file.read(8192)):
            found.append(shim)
    return found


def _refuse_while_capturing() -> None:
    """A running worker would go on spending, and would make the files again."""
    if not os.path.isfile(database_path()):
        return
    # A database too damaged to ask can still be deleted.
    with contextlib.suppress(StorageError), Database(database_path()) as db:
        if queue.unfinished(db).running:
            raise GraskError(
                "A session is being captured, so no data was deleted. Try again in a minute."
            )
