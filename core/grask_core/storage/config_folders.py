"""Which of Claude Code's config folders use a data folder, so that a purge can stop them all."""

from __future__ import annotations

import os

from grask_core import paths
from grask_core.storage.data_folders import add_to_list, read_list


def record(data_dir: str) -> None:
    """Add this process's config folder. The one that contains the data folder needs no entry."""
    own = paths.claude_config_dir()
    if paths.is_data_dir(data_dir) and own not in _using(data_dir):
        add_to_list(list_path(data_dir), own)


def others(data_dir: str) -> list[str]:
    """Those besides this process's own."""
    return sorted({*_using(data_dir)} - {paths.claude_config_dir()})


def _using(data_dir: str) -> list[str]:
    is_default = data_dir in paths.default_data_dirs()
    found = [os.path.dirname(data_dir)] if is_default else []
    return [*found, *read_list(list_path(data_dir))]


def list_path(data_dir: str) -> str:
    return os.path.join(data_dir, paths.CONFIG_FOLDERS)
