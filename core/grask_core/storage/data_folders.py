"""A user's data folders: which are linked, and what in them is ours."""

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


def register_path() -> str:
    """The list of data folders. It must be found whatever the shell's environment says."""
    return os.path.expanduser("~/.local/state/grask/data-folders")


def linked_to(folder: str) -> list[str]:
    """The user's other data folders, which share this one's controls.

    Each of Claude Code's config folders can have one. A folder elsewhere, named by GRASK_HOME, is
    linked to no other.
    """
    own, usual = map(os.path.realpath, paths.default_data_dirs())
    known = dict.fromkeys([usual, own, *read_list(register_path())])
    folder = os.path.realpath(folder)
    if folder not in known:
        return []
    return [other for other in known if other != folder and paths.is_data_dir(other)]


def register(folder: str) -> None:
    """Let a shell with another CLAUDE_CONFIG_DIR, or none, find this folder."""
    own, usual = map(os.path.realpath, paths.default_data_dirs())
    if os.path.realpath(folder) == own != usual:
        # With a read-only home folder there is no list, and no usual data folder to link to.
        with suppress(OSError):
            paths.private_dir(os.path.dirname(register_path()))
            add_to_list(register_path(), own)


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


def read_list(path: str) -> list[str]:
    """The folders in a file that has one on each line."""
    with suppress(OSError), open(path, "rb") as file:
        return [os.fsdecode(line) for line in file.read().splitlines() if line]
    return []


def add_to_list(path: str, folder: str) -> None:
    if folder not in read_list(path):
        with open(path, "ab", opener=paths.open_private) as file:
            file.write(os.fsencode(folder) + b"\n")
