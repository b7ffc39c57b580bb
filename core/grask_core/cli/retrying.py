"""`grask retry`: finish the jobs that wait, and try again where no question could be written."""

from __future__ import annotations

from argparse import ArgumentParser

from grask_core import clock, paths
from grask_core.claude.account import Account
from grask_core.cli import spending
from grask_core.errors import FAILURES
from grask_core.jobs import follow_ups, queue, runner, worker
from grask_core.privacy import account_rules
from grask_core.states import Failure
from grask_core.storage import events, jobs, last_seen
from grask_core.storage.database import Database
from grask_core.text import counted, one_line


def retry(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--go", action="store_true", help="spend; without it, only list")
    args = parser.parse_args(argv)
    with spending.open_for(args.go) as db:
        if not (_run(db) if args.go else _list(db)):
            print("Nothing to retry.")
        elif args.go:
            print(spending.budget_line(db))
        else:
            print(f"{spending.budget_line(db)} Nothing is spent until you add --go.")
    return 0


def _list(db: Database) -> bool:
    worker.take_in_lost(db, only_paused_or_old=True)
    queue.tidy(db)
    waiting = [
        (job.session_id, _label(job), FAILURES[job.waiting_for or Failure.INTERRUPTED])
        for job in jobs.unfinished(db)
    ]
    waiting += [
        (stored.session_id, one_line(stored.session_id), "no usable question was written")
        for stored in follow_ups.retriable(db)
    ]
    for session_id, label, cause in waiting:
        state = (
            f"waiting because {cause}"
            if _account(db, session_id)
            else _needs_other_account(db, session_id)
        )
        print(f"{label}: {state}")
    if unread := events.tally(paths.data_dir()).unattended:
        print(f"{counted(unread, 'session')} ended without reaching the database")
    return bool(waiting or unread)


def _run(db: Database) -> bool:
    spending.require_not_paused(db)
    tried: set[int] = set()
    with spending.calls_lock(db):
        worker.take_in_lost(db)
        claims = follow_ups.retriable(db)
        # Finishing one job can queue a follow-up, so the list is read afresh each time.
        while untried := [each for each in jobs.unfinished(db) if each.id not in tried]:
            job = min(untried, key=lambda each: each.attempts)
            tried.add(job.id)
            print(f"{_label(job)}: ", end="", flush=True)
            if account := _account(db, job.session_id):
                _finish(db, job.id, account)
            else:
                print(_needs_other_account(db, job.session_id))
        for stored in claims:
            label = f"{one_line(stored.session_id)}: "
            if not (account := _account(db, stored.session_id)):
                print(label + _needs_other_account(db, stored.session_id))
            elif job_id := follow_ups.queue_retry(db, stored.id):
                print(label, end="", flush=True)
                _finish(db, job_id, account)
    return bool(tried or claims)


def _account(db: Database, session_id: str) -> Account | None:
    return account_rules.for_command(db, session_id, *last_seen.place_of(db, session_id))


def _needs_other_account(db: Database, session_id: str) -> str:
    return (
        f"waiting because {FAILURES[Failure.OTHER_ACCOUNT]}. Run `grask retry --go` in a shell set "
        f"up like that session. {account_rules.advice_for_shell(db, session_id)}"
    ).rstrip()


def _finish(db: Database, job_id: int, account: Account) -> None:
    report = runner.run(db, job_id, account)
    print(spending.describe(report))
    spending.stop_if_blocked(report.failure, "`grask retry --go`")


def _label(job: jobs.Job) -> str:
    return f"{clock.local(job.created_at)}  {one_line(job.session_id)}"
