"""Deleting grask's files, each by name: GRASK_HOME may be a folder that holds other things."""

from __future__ import annotations

import contextlib
import os
import re

from grask_core import files, paths
from grask_core.errors import GraskError
from grask_core.setup import marker, settings_file

_FILES = (
    *(paths.DATABASE + suffix for suffix in ("", "-wal", "-shm", "-journal", paths.SET_UP_SUFFIX)),
    *(paths.SPARE_CONTROLS + suffix for suffix in ("", ".part")),
    paths.LOG,
    paths.OLD_LOG,
)
# Each folder, and the names that grask gives to files in it.
_FOLDERS = {
    paths.SPOOL: r"\d{10,}-\d+\.(json|part)",
    paths.LOCKS: r"slot-\d+",
    paths.CALLS: r"tmp\w{8}",
}
_SHIM_OF_GRASK_0_1 = "grask"


def purge() -> list[str]:
    """Delete the data, and say what went and what stayed."""
    marker.stop_capturing()
    home = paths.data_dir()
    ours = [path for path in _our_files(home) if os.path.islink(path) or os.path.isfile(path)]
    # A running worker would go on spending, and would make the files again.
    if any(files.is_locked(path) for path in ours if os.path.dirname(path) != home):
        raise GraskError("A session is being captured, so no data was deleted. Try again shortly.")
    database = os.path.join(home, paths.DATABASE)
    done = []
    if os.path.islink(database):
        done.append(f"{database} was a link. Delete {os.path.realpath(database)} yourself.")
    for path in ours:
        os.unlink(path)
    folders = [os.path.join(home, name) for name in _FOLDERS]
    # A folder that GRASK_HOME names is the user's, even when it is empty.
    for folder in folders if os.environ.get("GRASK_HOME") else [*folders, home]:
        with contextlib.suppress(OSError):
            os.rmdir(folder)
    done.append(f"Deleted grask's data in {home}." if ours else f"No grask data is in {home}.")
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
