"""`grask ask`'s job: a question about a change that has no session behind it."""

from __future__ import annotations

import os
import uuid

from grask_core import clock
from grask_core.change import targets
from grask_core.change.hunks import Change
from grask_core.change.reader import Rules
from grask_core.claude.account import Account
from grask_core.claude.settings import session_denied
from grask_core.errors import GraskError
from grask_core.jobs import repository, runner
from grask_core.privacy import exclusions
from grask_core.privacy.exclusions import IGNORE_FILE, Excluded
from grask_core.questions.material import Material
from grask_core.questions.work import Work
from grask_core.states import JobKind, Stage, Trigger, Verdict
from grask_core.storage import claims, jobs, last_seen
from grask_core.storage.database import Database
from grask_core.storage.events import SeenAccount
from grask_core.text import well_formed


def read(db: Database, folder: str, given: str | None) -> tuple[str, Change]:
    """What was read, in words, and its code. Lines that have had a question are not new."""
    origin, excluded = targets.repository_at(folder), Excluded(db)
    named = [folder, *([os.path.abspath(given)] if given and os.path.lexists(given) else [])]
    if closed := excluded.containing([os.path.join(place, IGNORE_FILE) for place in named]):
        raise GraskError(f"Nothing was read, because {exclusions.cause(db, closed)}.")
    if well_formed(folder) != folder:
        raise GraskError("Nothing was read, because this folder's name is not in UTF-8.")
    target = targets.find(origin, given)
    asked = claims.lines_asked_about(db, origin.project)
    return target.description, targets.read(target, Rules(folder, excluded.containing), asked)


def enqueue(db: Database, folder: str, change: Change, account: Account) -> int:
    """Accounts, follow-ups and `forget` all go by sessions, so the job is given a session.

    It replaces any that an earlier `grask ask` about one of these files left unfinished.
    """
    session_id = f"ask-{uuid.uuid4()}"
    work = Work(material=Material(code=change.hunks), origin=change.origin, denied=session_denied())
    paths = repository.paths_of(change.origin, change.hunks)
    files = set(paths).difference(repository.paths_of(change.origin, ()))
    with db.transaction():
        for job in jobs.unfinished(db):
            if job.trigger is Trigger.ASK and files.intersection(job.paths):
                runner.cancel(db, job)
        jobs.record_session(db, session_id, "", folder, None, Verdict.CAPTURING)
        last_seen.record(db, session_id, SeenAccount(account.id, account.name))
        return jobs.enqueue(
            db,
            session_id=session_id,
            kind=JobKind.SESSION,
            trigger=Trigger.ASK,
            stage=Stage.TRIAGE,
            progress=work.packed(),
            paths=[folder, *paths],
            happened_at=clock.stamp(),
        )
