"""Checks of the excluded folders."""

from __future__ import annotations

from collections.abc import Iterator

from grask_core.setup.check import Check
from grask_core.storage.database import Database


def exclusions(db: Database) -> Iterator[Check]:
    yield from ()
