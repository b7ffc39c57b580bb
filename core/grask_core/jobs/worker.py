"""The detached process that reads the session that an event names, and then runs what is queued.

Nobody watches it, so every failure is logged. An event is deleted only once it has been dealt with.
"""

from __future__ import annotations

import contextlib
import os
import stat
import time
from datetime import datetime, timezone
from typing import BinaryIO

from grask_core import clock, limits, log, paths
from grask_core.claude import account as accounts
from grask_core.claude.account import Account
from grask_core.errors import GraskError, StorageError
from grask_core.jobs import intake, queue, runner, supply, waiting
from grask_core.jobs.intake import Decision, JobRequest
from grask_core.privacy.account_rules import Sendable
from grask_core.session import finding
from grask_core.session.reader import open_transcript, session_id_of
from grask_core.states import Skip, Trigger
from grask_core.storage import events, jobs, last_seen, stops
from grask_core.storage.database import Database, open_database
from grask_core.storage.events import Event
from grask_core.storage.jobs import Job


def main(event_path: str, event_lock: int, transcript: int = -1) -> bool:
    """Returns False if the caller should wait and call again, as the session must be read later.

    `event_lock` and `transcript` are file descriptors from the hook.
    """
    if paths.is_uninstalled():
        # Opening the database would make it again after a purge.
        events.release(event_path, event_lock)
        return True
    is_file = transcript >= 0 and stat.S_ISREG(os.fstat(transcript).st_mode)
    try:
        with open_database(limits.WORKER_BUSY_SECONDS) as db:
            return handle(
                db, event_path, event_lock, os.fdopen(transcript, "rb") if is_file else None
            )
    except StorageError as error:
        log.write(f"worker: {error} The session is kept for the next worker.")
        return True


@queue.at_work()
def handle(
    db: Database, event_path: str, event_lock: int, kept_open: BinaryIO | None = None
) -> bool:
    # This session may be a fork of one that ended in a pause and whose worker died. Record that
    # one's turns as paused first, or the fork would send them.
    take_in_lost(db, only_paused_or_old=True)
    began = clock.now().timestamp()
    event = events.read(event_path)
    decision = _take_in(db, event, kept_open) if event else None
    queue.tidy(db)
    if event is None or decision is None:
        events.release(event_path, event_lock)
        return True
    is_put_off = decision.skip is Skip.ASKED_TODAY
    if not is_put_off:
        events.release(event_path, event_lock)
    if not (event.is_idle or event.headless) and decision.skip is not Skip.PAUSED:
        _dismiss_late_stop(event, began)
    if _sets_off_calls(event, decision):
        if not stops.current(db):
            take_in_lost(db)
        with queue.calls_lock(db):
            account = accounts.of_hook(event.project)
            waited = jobs.unread(db)
            queue.drain(db, account, since=_stamp(event))
            _read_what_waited(db, account, waited)
    if is_put_off:
        allowed = clock.parse(intake.next_idle_job(db, session_id_of(event.transcript_path)))
        events.add_to(event_lock, not_before=(allowed or clock.now()).timestamp())
    return not is_put_off


def _read_what_waited(db: Database, account: Account, unread: list[Job]) -> None:
    """Read the code that the limits on questions delayed, for as long as they now allow it."""
    own = Sendable(db, account).is_on_account
    for job in (job for job in unread if own(job.session_id)):
        # A job that could not finish just now shows that calls are failing.
        is_blocked = any(own(other.session_id) for other in jobs.for_hooks(db))
        if is_blocked or stops.current(db) or paths.is_uninstalled() or not supply.has_room(db):
            return
        runner.run(db, job.id, account)


def _dismiss_late_stop(ended: Event, read_at: float) -> None:
    """Stop is asynchronous, so its event can land after the end, with nothing left to wait for."""
    late = events.open_sessions(paths.data_dir()).get(session_id_of(ended.transcript_path))
    if late and waiting.last_write(ended.transcript_path) <= read_at:
        events.discard(late)


def take_in_lost(db: Database, only_paused_or_old: bool = False) -> None:
    """Deal with the events of ended sessions whose worker died, or could not store them.

    With `only_paused_or_old`, it takes only those that ended in a pause or too long ago.
    """
    home = paths.data_dir()
    for path in events.listing(home):
        if (event_lock := events.take_over(path)) is None:
            continue
        try:
            event = events.read(path)
            if event and only_paused_or_old and _is_sendable(db, event):
                continue
            if event:
                _take_in(db, event)
            events.discard(path)
        finally:
            os.close(event_lock)
    for draft in events.listing(home, events.DRAFT):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - os.path.getmtime(draft) > limits.DRAFT_EVENT_SECONDS:
                os.unlink(draft)


def _is_sendable(db: Database, event: Event) -> bool:
    return not (_is_overdue(event) or stops.pause_at(db, _stamp(event)))


def _is_overdue(event: Event) -> bool:
    return _stamp(event) < clock.ago(days=limits.QUESTION_DAYS)


def _take_in(db: Database, event: Event, kept_open: BinaryIO | None = None) -> Decision | None:
    """None if the session could not be read."""
    name, path = session_id_of(event.transcript_path), event.transcript_path
    if _is_overdue(event) and not stops.pause_at(db, _stamp(event)):
        last_seen.record(db, name, event.account)
        log.write(f"session {name}: not read: still waiting after {limits.QUESTION_DAYS} days")
        return None
    if kept_open is None:
        path = finding.located(path)
    trigger = Trigger.IDLE if event.is_idle else Trigger.ENDED
    at = clock.stamp() if event.is_idle else _stamp(event)
    try:
        with open_transcript(path, kept_open) as transcript:
            transcript.require_records()
            seen = event.cwd, event.account, event.headless, event.main_checkout, event.denied
            request = JobRequest(trigger, path, at, *seen)
            decision = intake.take_in(db, transcript, request)
    except StorageError:
        raise
    except GraskError as error:
        log.write(f"session {name}: not read: {str(error).replace(path, 'its file')}")
    except Exception as error:
        log.crash(f"session {name}: reading", error)
    else:
        if decision.skip:
            log.write(f"session {name}: not read: {decision.why_not}")
        return decision
    return None


def _sets_off_calls(event: Event, decision: Decision) -> bool:
    """A script's run, or a session that is empty or switched off, must not lead to spending."""
    if decision.skip in (Skip.NOTHING_NEW, Skip.ASKED_TODAY):
        return not event.through_sdk
    return decision.skip is None


def _stamp(event: Event) -> str:
    return clock.stamp(datetime.fromtimestamp(event.at, timezone.utc))
