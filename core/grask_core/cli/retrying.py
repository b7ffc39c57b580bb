"""`grask retry`: finish deferred captures, and write questions for seeds that have none."""

from __future__ import annotations

from argparse import ArgumentParser

from grask_core import clock, limits, paths
from grask_core.capture import dispatch, second_look, spool
from grask_core.capture.runner import Report
from grask_core.claude.call import Claude
from grask_core.cli import spending
from grask_core.errors import FAILURES
from grask_core.storage import captures, notes
from grask_core.storage.database import Database, open_database
from grask_core.text import counted, one_line


def retry(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--go", action="store_true", help="spend; without it, only list")
    args = parser.parse_args(argv)
    with open_database(limits.WORKER_BUSY_SECONDS if args.go else limits.BUSY_SECONDS) as db:
        if not (_run(db) if args.go else _list(db)):
            print("Nothing to retry.")
        elif args.go:
            print(spending.budget_line(db))
        else:
            print(f"{spending.budget_line(db)} Nothing is spent until you add --go.")
    return 0


def _list(db: Database) -> bool:
    dispatch.tidy(db)
    lines = [_label(capture) for capture in captures.unfinished(db)]
    lines += [
        f"{one_line(stored.session_id)}  has a seed with no question"
        for stored in second_look.retriable(db)
    ]
    if unread := notes.tally(paths.data_dir()).unattended:
        lines.append(f"{counted(unread, 'session')} ended without reaching the database")
    for line in lines:
        print(line)
    return bool(lines)


def _run(db: Database) -> bool:
    spending.require_go_ahead(db)
    tried: set[int] = set()
    with dispatch.in_foreground(db, Claude(), spending.say_waiting) as run:
        for note in spool.unattended():
            spool.take_in(db, note)
        seeds = second_look.retriable(db)
        # Finishing one capture can queue a follow-up, so the list is read afresh each time.
        while capture := _least_tried(db, tried):
            tried.add(capture.id)
            print(f"{_label(capture)}: ", end="", flush=True)
            _report(run(capture.id))
        for stored in seeds:
            if capture_id := second_look.queue_retry(db, stored.id):
                tried.add(capture_id)
                print(f"{one_line(stored.session_id)}  tried again: ", end="", flush=True)
                _report(run(capture_id))
    return bool(tried)


def _least_tried(db: Database, done: set[int]) -> captures.Capture | None:
    waiting = [capture for capture in captures.unfinished(db) if capture.id not in done]
    return min(waiting, key=lambda capture: capture.attempts, default=None)


def _report(report: Report | None) -> None:
    print(spending.describe(report))
    spending.stop_if_blocked(report.failure if report else None, "`grask retry --go`")


def _label(capture: captures.Capture) -> str:
    why = FAILURES.get(capture.waiting_for or "")
    state = f"stopped at {capture.stage} because {why}" if why else f"unfinished at {capture.stage}"
    return f"{clock.local(capture.created_at)}  {one_line(capture.session_id)}  {state}"
