"""Knowing a project's folder after it has been moved or renamed."""

from __future__ import annotations

from grask_core.storage.database import Database


def current_path(db: Database, folder: str) -> str:
    """Where a stored folder is now. It is the same path unless it is known to have moved."""
    return folder
