"""Where grask and Claude Code keep their files. `os.path` loads much faster than `pathlib`."""

from __future__ import annotations

import os

DATABASE = "grask.db"
# An empty file beside a database that has been set up. SQLite alone takes a file that has lost all
# its bytes for a new one.
SET_UP_SUFFIX = "-made"
SPARE_CONTROLS = "controls.json"
LOG = "grask.log"
OLD_LOG = "grask.log.1"
SPOOL = "spool"
LOCKS = "locks"
# Every model call runs in this one folder, so that a killed call leaves nothing behind.
CALLS = "calls"


def _from_environment(name: str) -> str | None:
    value = os.environ.get(name)
    return os.path.abspath(os.path.expanduser(value)) if value else None


def claude_config_dir() -> str:
    return _from_environment("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def uninstalled_marker() -> str:
    """While this file exists the hook does nothing. Open sessions keep a hook that was removed."""
    return os.path.join(claude_config_dir(), "grask.uninstalled")


def data_dir() -> str:
    chosen = _from_environment("GRASK_HOME")
    if chosen:
        return chosen
    # grask 0.1 ignores CLAUDE_CONFIG_DIR, so its users' data is here whatever that says.
    original = os.path.expanduser("~/.claude/grask")
    if os.path.exists(os.path.join(original, DATABASE)):
        return original
    return os.path.join(claude_config_dir(), "grask")


def private_dir(path: str) -> str:
    """Create `path` if needed, readable by its owner alone."""
    os.makedirs(path, mode=0o700, exist_ok=True)
    keep_private(path)
    return path


def keep_private(path: str) -> None:
    """Take away group and world access, which grask 0.1 left on. Owner bits stay as they are."""
    try:
        mode = os.stat(path).st_mode
        # A sticky folder such as /tmp is shared on purpose, and is not ours to close.
        if mode & 0o077 and not mode & 0o1000:
            os.chmod(path, mode & 0o700)
    except OSError:
        pass


def open_private(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)
