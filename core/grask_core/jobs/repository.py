"""What a job reads from the repository after it was queued: its code again, and its look-ups."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress

from grask_core import limits
from grask_core.change import look_ups, rereading, selection
from grask_core.change.comparing import tokens_of
from grask_core.change.git import GitFailed
from grask_core.change.hunks import Hunk
from grask_core.change.reader import Reader, Rules
from grask_core.change.selection import Passage
from grask_core.privacy import projects
from grask_core.privacy.exclusions import Excluded
from grask_core.questions.work import Work
from grask_core.storage import claims, jobs
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job
from grask_core.types import Origin


def paths_of(origin: Origin | None, hunks: Iterable[Hunk]) -> list[str]:
    """The project and these files in it, as a later exclusion or `forget` would name them."""
    places = (origin.checkout, origin.project) if origin else ()
    files = (os.path.join(place, hunk.path) for hunk in hunks for place in places)
    return list(dict.fromkeys([*places, *files]))


def drop_lines_asked_about(db: Database, work: Work) -> None:
    """`grask ask` may have asked about a session's code before the session is read."""
    if work.origin and work.material and work.material.code:
        asked = claims.lines_asked_about(db, work.origin.project)
        seen = {(path, tokens_of(line)) for path, line in asked}
        hunks = []
        for hunk in work.material.code:
            new = [at for at in hunk.added if (hunk.path, tokens_of(hunk.lines[at])) not in seen]
            if len(new) == len(hunk.added) or any(hunk.lines[at].strip() for at in new):
                hunks.append(hunk._replace(added=tuple(new)))
        work.material = work.material._replace(code=tuple(hunks))


def read_again(db: Database, job: Job, work: Work) -> None:
    """Keep only the code that is still in the project, with the lines that are around it today."""
    if work.origin and work.material and work.material.code:
        passages: list[Passage] = []
        with suppress(GitFailed):
            passages = _find(db, job, work, work.material.code)[1]
        work.material = work.material._replace(code=selection.best_of(passages), earlier_code=())


def look_up(db: Database, job: Job, work: Work) -> Job:
    """Add what triage asked for to the excerpt. The job is returned with those files' paths."""
    names, work.look = work.look[: limits.LOOK_UPS] if work.may_look_up else [], []
    with suppress(GitFailed):
        if names and work.origin and (reader := _find(db, job, work, work.excerpt.hunks)[0]):
            found = look_ups.look_up(reader, names, work.excerpt.hunks)
            hunks = work.excerpt.hunks + found.hunks
            work.excerpt = work.excerpt._replace(hunks=hunks, searches=found.summary)
            return jobs.add_paths(db, job, paths_of(work.origin, found.hunks))
    return job


def _find(
    db: Database, job: Job, work: Work, hunks: tuple[Hunk, ...]
) -> tuple[Reader | None, list[Passage]]:
    assert work.origin
    checkout, project = (projects.current_path(db, place) for place in work.origin[:2])
    excluded = Excluded(db)
    rules = Rules(jobs.folder_of(db, job), excluded.containing, work.denied, excluded.moves.now)
    origin = Origin(checkout, project, work.origin.branch)
    return rereading.find_again(origin, rules, hunks, job.happened_at)
