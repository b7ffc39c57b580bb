"""Knowing a project's folder after it has been moved or renamed."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator

from grask_core.folders import lineage, subfolders, working_folder
from grask_core.storage import sessions
from grask_core.storage.database import Database
from grask_core.storage.moves import Moves


def current_path(db: Database, folder: str) -> str:
    """Where a stored folder is now. It is the same path unless it is known to have moved."""
    return folder if os.path.isdir(folder) else moves(db).now(folder)


def moves(db: Database, near: Collection[str] = ()) -> Moves:
    """It looks where grask is run, where the latest sessions ran, and in and above `near`."""

    def likely() -> Iterator[str]:
        for folder in {working_folder(), *near, *sessions.latest_folders(db)}:
            yield from lineage(folder)
        for folder in near:
            yield from subfolders(folder)

    return Moves(db.controls, likely)
