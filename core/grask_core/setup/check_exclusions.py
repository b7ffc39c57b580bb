"""Checks of the excluded folders."""

from __future__ import annotations

import os
from collections.abc import Iterator

from grask_core.privacy.exclusions import Excluded, cause, may_name, way_out
from grask_core.setup.check import Check, Status
from grask_core.storage.database import Database
from grask_core.text import one_line


def exclusions(db: Database) -> Iterator[Check]:
    excluded = Excluded(db)
    by_command = excluded.by_command()
    for folder in dict.fromkeys([*by_command, *excluded.by_file()]):
        detail = f"Some sessions are not read, because {cause(db, folder)}."
        if folder not in by_command:
            # A checkout that has been deleted, with its `.graskignore`, needs no attention.
            if os.path.isdir(folder) or any(excluded.disk.checkouts(folder)):
                yield Check("exclusion", Status.NOTE, detail, way_out(db, folder))
        elif os.path.exists(folder):
            yield Check("exclusion", Status.OK, detail)
        else:
            name = one_line(folder) if may_name(folder) else "A folder"
            fix = (
                "If it has moved, exclude its new path. If it is gone, use `grask exclude --undo`."
            )
            yield Check("exclusion", Status.NOTE, f"{name} is excluded, but cannot be found.", fix)
