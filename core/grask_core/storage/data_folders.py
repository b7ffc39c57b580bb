"""A user's data folders: which are linked, what in them is ours, and what disk they are on."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from grask_core import paths

# Of the files directly in a data folder, these are ours.
_FILE_NAMES = (
    *(paths.DATABASE + suffix for suffix in ("", "-wal", "-shm", "-journal", paths.SET_UP_SUFFIX)),
    *(paths.CONTROLS + suffix for suffix in ("", "-journal")),
    paths.LOG,
    paths.OLD_LOG,
)
MOUNTS = "/proc/self/mounts"
# The beginnings of the names of network disks, disks shared with a host, and those of WSL 1.
_NOT_LOCAL = (
    *("nfs", "cifs", "smb", "afs", "ceph", "lustre", "gpfs"),
    *("9p", "fuse", "virtiofs", "vboxsf"),
    *("lxfs", "wslfs", "drvfs"),
)


def register_path() -> str:
    """The list of data folders. It must be found whatever the shell's environment says."""
    return os.path.expanduser("~/.local/state/grask/data-folders")


def linked_to(folder: str) -> list[str]:
    """The user's other data folders, which share this one's controls.

    Each of Claude Code's config folders can have one. A folder elsewhere, named by GRASK_HOME, is
    linked to no other.
    """
    own, usual = map(os.path.realpath, paths.default_data_dirs())
    known = dict.fromkeys([usual, own, *_registered()])
    folder = os.path.realpath(folder)
    if folder not in known:
        return []
    return [other for other in known if other != folder and paths.is_data_dir(other)]


def register(folder: str) -> None:
    """Let a shell with another CLAUDE_CONFIG_DIR, or none, find this folder."""
    own, usual = map(os.path.realpath, paths.default_data_dirs())
    if os.path.realpath(folder) == own != usual and own not in _registered():
        # With a read-only home folder there is no list, and no usual data folder to link to.
        with suppress(OSError):
            paths.private_dir(os.path.dirname(register_path()))
            with open(register_path(), "ab", opener=paths.open_private) as file:
                file.write(os.fsencode(own) + b"\n")


def our_files(folder: str) -> list[str]:
    """The path of every file of ours that can be directly in a data folder."""
    spare = spare_controls(folder)
    drafts = [spare[0], f"{spare[0]}.part"] if spare else []
    return [*(os.path.join(folder, name) for name in _FILE_NAMES), *drafts]


def spare_controls(folder: str) -> tuple[str, dict[str, list[tuple[str, ...]]]] | None:
    """The path and rows of format 2's `controls.json`. A file of any other shape is the user's."""
    path = os.path.join(folder, paths.SPARE_CONTROLS)
    shape = {"pauses": ["started_at", "ends_at"], "exclusions": ["path"]}
    shape["settings"] = ["name", "value"]
    with suppress(OSError, ValueError, TypeError, AttributeError), open(path, "rb") as file:
        tables = json.load(file)
        if list(tables) == list(shape) and all(
            list(row) == shape[table] for table in shape for row in tables[table]
        ):
            return path, {name: [tuple(row.values()) for row in tables[name]] for name in shape}
    return None


def close_to_others(folder: str) -> None:
    """Give our files their right modes. The folder may be the user's, and keeps its own."""
    for name in _FILE_NAMES:
        path = os.path.join(folder, name)
        with suppress(OSError):
            # grask 0.1 left its files open to all.
            if (mode := os.stat(path).st_mode) & 0o077:
                os.chmod(path, mode & 0o700)
            # A journal made while the database was read-only is read-only too, and blocks writes.
            if name.endswith(("-wal", "-shm")) and not mode & 0o200:
                os.chmod(path, os.stat(os.path.join(folder, paths.DATABASE)).st_mode & 0o700)


def is_on_local_disk(path: str) -> bool:
    """Whether every process that opens the file shares memory with this one, as WAL requires."""
    path = os.path.realpath(path)
    if not os.path.exists(MOUNTS):
        # macOS has no such table, so only the system's own disk is taken to be local.
        return os.stat(path).st_dev == os.stat("/var").st_dev
    with open(MOUNTS, "rb") as file:
        mounts = [os.fsdecode(line).split(" ")[1:3] for line in file]
    kinds = {place.replace(r"\040", " ").rstrip("/") + "/": kind for place, kind in mounts}
    nearest = max(filter(path.startswith, kinds), key=len, default="")
    return not kinds.get(nearest, "").startswith(_NOT_LOCAL)


def _registered() -> list[str]:
    try:
        with open(register_path(), "rb") as file:
            return [os.fsdecode(line) for line in file.read().splitlines() if line]
    except OSError:
        return []
