"""Where grask and Claude Code keep their files. `os.path` loads much faster than `pathlib`."""

from __future__ import annotations

import os
import sys

DATABASE = "grask.db"
# An empty file beside a database that has been set up. Without it, a database that had been emptied
# would look like a new one.
SET_UP_SUFFIX = "-made"
CONTROLS = "grask-controls.db"
# Format 2 kept a copy of the controls here. The user may have a file of this name too.
SPARE_CONTROLS = "controls.json"
LOG = "grask.log"
OLD_LOG = "grask.log.1"
SPOOL = "spool"
LOCKS = "locks"
# Each process that is working on jobs takes a shared lock on this file.
WORKERS = "workers"
# The config folders whose hooks use a data folder.
CONFIG_FOLDERS = "grask-config-folders"
# Every model call runs in this one folder, so that a killed call leaves nothing behind.
CALLS = "calls"


def _from_environment(name: str) -> str | None:
    value = os.environ.get(name)
    return os.path.abspath(os.path.expanduser(value)) if value else None


def claude_config_dir() -> str:
    return _from_environment("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def config_variable() -> dict[str, str]:
    """What a process in another folder needs in its environment to find the same config folder.

    Only a relative CLAUDE_CONFIG_DIR is changed, and not on macOS, whose Keychain finds a login by
    the variable's exact spelling.
    """
    given = os.environ.get("CLAUDE_CONFIG_DIR") or "~"
    stays = given.startswith(("/", "~")) or sys.platform == "darwin"
    return {} if stays else {"CLAUDE_CONFIG_DIR": claude_config_dir()}


def uninstalled_marker() -> str:
    """Open sessions still run a hook that was removed. It does nothing while this file exists."""
    return os.path.join(claude_config_dir(), "grask.uninstalled")


def is_uninstalled() -> bool:
    return os.path.exists(uninstalled_marker())


def data_dir() -> str:
    """GRASK_HOME, or this config folder's `grask/`, or ~/.claude/grask if only that has data."""
    own, usual = default_data_dirs()
    shares = is_data_dir(usual) and not is_data_dir(own)
    return _from_environment("GRASK_HOME") or (usual if shares else own)


def default_data_dirs() -> tuple[str, str]:
    """The data folder of this config folder, and the one of a shell with no CLAUDE_CONFIG_DIR."""
    return os.path.join(claude_config_dir(), "grask"), os.path.expanduser("~/.claude/grask")


def is_data_dir(folder: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in (DATABASE, CONTROLS, SPOOL))


def private_dir(path: str) -> str:
    """Create `path` if needed, readable by its owner alone. One that exists keeps its mode."""
    os.makedirs(path, mode=0o700, exist_ok=True)
    return path


def open_private(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)
