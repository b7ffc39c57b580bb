"""Deleting grask's files, each by name: GRASK_HOME may be a folder with other things in it."""

from __future__ import annotations

import contextlib
import os
import re
import shutil

from grask_core import files, paths
from grask_core.errors import GraskError
from grask_core.setup import marker, settings_file
from grask_core.storage import config_folders, data_folders

# Each folder, and the names that any release has given to files in it.
_FOLDERS = {
    paths.SPOOL: r"\d{10,}-\d+\.(json|part)",
    paths.LOCKS: r"calls|workers|slot-\d+",
    paths.CALLS: r"tmp\w{8}",
}


def purge() -> list[str]:
    """Delete the data, and say what went and what stayed."""
    home = paths.data_dir()
    others = data_folders.linked_to(home)
    marker.stop_reading()
    # The exclusions go with the data, so every config folder that shares it must stop reading.
    sharing = config_folders.others(home)
    for config_folder in sharing:
        marker.write(config_folder)
    inside = _in_our_folders(home)
    # A running worker would go on spending, and would make the files again.
    if any(map(files.is_locked, inside)):
        raise GraskError("A session is being read, so no data was deleted. Try again shortly.")
    ours = [*data_folders.our_files(home), *inside, *_shim_of_grask_0_1(home)]
    ours.append(config_folders.list_path(home))
    ours = [path for path in ours if os.path.islink(path) or os.path.isfile(path)]
    done = [
        f"{path} was a link. Delete {os.path.realpath(path)} yourself."
        for path in filter(os.path.islink, ours)
    ]
    for path in ours:
        os.unlink(path)
    folders = [os.path.join(home, name) for name in _FOLDERS]
    # A folder that GRASK_HOME names is the user's, even when it is empty.
    if not os.environ.get("GRASK_HOME"):
        # Claude Code's sandbox leaves stubs of many names where our calls run.
        shutil.rmtree(os.path.join(home, paths.CALLS), ignore_errors=True)
        folders.append(home)
    for folder in folders:
        with contextlib.suppress(OSError):
            os.rmdir(folder)
    done.append(f"Deleted grask's data in {home}." if ours else f"No grask data is in {home}.")
    if os.path.isdir(home) and os.listdir(home):
        done.append("Other files there are not grask's, and were left.")
    done += [
        f"grask has stopped reading the sessions of {each} too, which used the same data."
        for each in filter(os.path.isdir, sharing)
    ]
    done += [f"More data is in {each}. Set GRASK_HOME to it and purge again." for each in others]
    own = paths.default_data_dirs()[0]
    if not (paths.is_data_dir(own) or data_folders.linked_to(own)):
        with contextlib.suppress(OSError):
            os.unlink(data_folders.register_path())
            os.rmdir(os.path.dirname(data_folders.register_path()))
    with contextlib.suppress(FileNotFoundError):
        os.unlink(settings_file.backup_path())
        done.append(f"Deleted {settings_file.backup_path()}.")
    return done


def _in_our_folders(home: str) -> list[str]:
    return [
        os.path.join(home, folder, name)
        for folder, pattern in _FOLDERS.items()
        if os.path.isdir(os.path.join(home, folder))
        for name in os.listdir(os.path.join(home, folder))
        if re.fullmatch(pattern, name)
    ]


def _shim_of_grask_0_1(home: str) -> list[str]:
    shim = os.path.join(home, "grask")
    with contextlib.suppress(OSError), open(shim, "rb") as file:
        if re.fullmatch(rb'#!.*\nexec .* -m grask\.cli "\$@"\n?', file.read(8192)):
            return [shim]
    return []
