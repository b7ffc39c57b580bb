"""Saying that an exclusion is what keeps the inbox empty."""

from __future__ import annotations

from grask_core.storage.database import Database
from grask_core.types import Empty


def explain(db: Database) -> Empty | None:
    return None
