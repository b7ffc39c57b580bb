"""Finding a change's code again, since the files can change while a job waits."""

from __future__ import annotations

import os
from collections.abc import Sequence

from grask_core.change import following, selection
from grask_core.change.comparing import places_now
from grask_core.change.hunks import Hunk
from grask_core.change.reader import Reader, Rules, readers_of
from grask_core.change.selection import Passage
from grask_core.types import Origin


def find_again(
    origin: Origin, rules: Rules, hunks: Sequence[Hunk], since: str
) -> tuple[Reader | None, list[Passage]]:
    """The place that has most of the added lines today, and the files there that have them."""
    readers = readers_of(origin, rules, filter(None, [origin.branch]), since)
    found = {reader: _still_there(reader, hunks, since) for reader in readers}
    best = max(found, key=lambda each: sum(len(file.added) for file in found[each]), default=None)
    return best, found[best] if best else []


def _still_there(reader: Reader, hunks: Sequence[Hunk], since: str) -> list[Passage]:
    hunks, passages = [_after_any_move(reader, hunk, since) for hunk in hunks], []
    for path, lines in reader.read(hunk.path for hunk in hunks).items():
        added = {}
        for hunk in (hunk for hunk in hunks if hunk.path == path):
            now = places_now(hunk.lines, lines)
            added.update({now[place]: hunk.turn for place in hunk.added if place in now})
        if any(any(map(str.isalnum, lines[place])) for place in added):
            passages.append(selection.whole_file(path, lines, added))
    return passages


def _after_any_move(reader: Reader, hunk: Hunk, since: str) -> Hunk:
    if reader.commit or not reader.has_git or os.path.exists(os.path.join(reader.top, hunk.path)):
        return hunk
    place = following.in_another_file(reader.top, hunk.part(0, len(hunk.lines)), since)
    return hunk._replace(path=os.path.relpath(place.path, reader.top)) if place else hunk
