"""Saying that an exclusion is what keeps the inbox empty."""

from __future__ import annotations

from grask_core.folders import working_folder
from grask_core.privacy import exclusions
from grask_core.states import EmptyReason
from grask_core.storage import sessions, settings
from grask_core.storage.controls import hashed
from grask_core.storage.database import Database
from grask_core.types import Empty


def explain(db: Database) -> Empty | None:
    """An exclusion is the reason if it covers the working folder or the last session."""
    excluded = exclusions.Excluded(db, only_look=True)
    if folder := excluded.containing([working_folder()]):
        what = "Sessions here are not read"
    elif folder := excluded.containing(_excluded_last(db)):
        what = "Your last session was not read"
    else:
        return None
    why = f"{what}, because {exclusions.cause(db, folder)}. {exclusions.way_out(db, folder)}"
    return Empty(EmptyReason.EXCLUDED, why)


def _excluded_last(db: Database) -> list[str]:
    """The folder that kept the last session unread, if one did."""
    at, name = settings.read(db, settings.LAST_EXCLUDED, ("", ""))
    if not sessions.is_latest(db, at):
        return []
    known = (*exclusions.listing(db), *exclusions.ignored_folders(db))
    return [folder for folder in known if hashed(folder) == name]
