"""Finding a folder again after it has been moved or renamed.

For each path that grask has seen, the controls keep the path's hash and what identified the folder
there. When that folder is no longer at its path, it is looked for in the places it is likely to be.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.errors import StorageError
from grask_core.folders import Identity, identity, lineage, subfolders
from grask_core.storage.controls import Controls, Kind, hashed


class Seen(NamedTuple):
    """A folder that has been at a path `since` that time. `at_ns` is when this last changed."""

    since: str
    at_ns: int
    reflog_size: int
    reflog_hash: str
    identity: Identity


class Moves:
    """Answers are cached, so make a new one for each decision.

    `likely` gives places to look in. It is only called if a folder has to be looked for.
    """

    def __init__(self, controls: Controls, likely: Callable[[], Iterable[str]] = tuple) -> None:
        self._controls = controls
        self._likely = likely
        self._identities: dict[str, Identity | None] = {}
        self._by_birth: dict[tuple[int, int], str] = {}
        self._by_repository: dict[int, list[tuple[str, Identity]]] = {}
        self._remembered: set[str] = set()
        self._history = cache(self._read_history)
        self._look_in = cache(lambda folder: self.look_at(subfolders(folder)))

    def remember(self, places: Iterable[str]) -> None:
        """Record which folder is at each of these paths. Paths that are no folder are left out."""
        changed = {}
        for place in set(places) - self._remembered:
            self._remembered.add(place)
            if not (found := self._identity(place)):
                continue
            history = self._history(place)
            seen = Seen(clock.stamp(), time.time_ns(), *_reflog(place), found)
            if history and history[-1][2:] == seen[2:]:
                continue
            if history and history[-1].identity[:2] == found[:2]:
                seen = seen._replace(since=history.pop().since)
            history.append(seen)
            changed[hashed(place)] = json.dumps(history[-limits.FOLDERS_PER_PATH :])
        # This only serves later decisions, and must not fail the present one.
        with suppress(StorageError):
            self._controls.put_each(Kind.FOLDER, changed.items())

    def now(self, path: str, at: str | None = None) -> str:
        """Where a path from the time `at` is now. With no time, one that exists has not moved."""
        place = ""
        for folder in reversed(list(lineage(path))):
            if at is None and self._identity(folder):
                place = folder
                continue
            place = os.path.join(place, os.path.basename(folder) or folder)
            if history := self._history(folder):
                earlier = [seen for seen in history if at is None or seen.since <= at]
                place = self._find(earlier[-1] if earlier else history[0], place)
        return place

    def all_since(self, path: str, since: str = "") -> set[str]:
        """Where each of the folders that have had this path since then is now."""
        changes = {seen.since for folder in lineage(path) for seen in self._history(folder)[1:]}
        return {self.now(path, max(since, at)) for at in {since, *changes}}

    def has_left(self, path: str) -> bool:
        """Whether grask once saw a folder at or above this path that is no longer there."""
        return any(self._history(each) and not self._identity(each) for each in lineage(path))

    def look_at(self, places: Iterable[str]) -> None:
        """A moved folder can only be found at a place that has been looked at."""
        for place in places:
            self._identity(place)

    def _identity(self, place: str) -> Identity | None:
        if place not in self._identities:
            found = self._identities[place] = identity(place)
            # Without a time of birth, a deleted folder and the next to get its inode look alike.
            if found and found.born:
                self._by_birth[found[:2]] = place
            if found and found.repository:
                self._by_repository.setdefault(found.repository, []).append((place, found))
        return self._identities[place]

    def _find(self, seen: Seen, expected: str) -> str:
        there = self._identity(expected)
        if there and there[:2] == seen.identity[:2]:
            return expected
        self._look_in(os.path.dirname(expected))
        likely, self._likely = self._likely, tuple
        self.look_at(likely())
        found = self._by_birth.get(seen.identity[:2]) or self._copy_of(seen)
        return os.path.realpath(found) if found else expected

    def _copy_of(self, seen: Seen) -> str | None:
        """A move to another disk makes a new folder, with the same repository and history in it."""
        for place, found in self._by_repository.get(seen.identity.repository, ()):
            is_older = 0 < found.born < seen.at_ns
            if not is_older and _reflog(place, seen.reflog_size)[1] == seen.reflog_hash:
                return place
        return None

    def _read_history(self, path: str) -> list[Seen]:
        stored = json.loads(self._stored.get(hashed(path), "[]"))
        return [Seen(*row)._replace(identity=Identity(*row[-1])) for row in stored]

    @cached_property
    def _stored(self) -> dict[str, str]:
        return self._controls.listing(Kind.FOLDER)


def _reflog(folder: str, size: int | None = None) -> tuple[int, str]:
    """The size of git's log of a checkout's commits, and a hash of how it ended at that size."""
    with suppress(OSError), open(os.path.join(folder, ".git", "logs", "HEAD"), "rb") as file:
        size = file.seek(0, os.SEEK_END) if size is None else size
        start = file.seek(max(0, size - limits.REFLOG_BYTES))
        return size, hashed(file.read(size - start).hex())
    return 0, hashed("")
