"""`grask retry`: finish deferred captures, and write questions for seeds that have none."""

from __future__ import annotations

from argparse import ArgumentParser

from grask_core import clock, paths
from grask_core.capture import follow_ups, queue, routing, runner, worker
from grask_core.claude.route import Route
from grask_core.cli import spending
from grask_core.errors import FAILURES
from grask_core.storage import captures, notes, sightings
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
    worker.take_in_lost(db, only_unsendable=True)
    queue.tidy(db)
    waiting = [(capture.session_id, _label(capture)) for capture in captures.unfinished(db)]
    waiting += [
        (stored.session_id, f"{one_line(stored.session_id)}  has a seed with no question")
        for stored in follow_ups.retriable(db)
    ]
    for session_id, label in waiting:
        print(label if _route(db, session_id) else f"{label}: {_elsewhere(db, session_id)}")
    if unread := notes.tally(paths.data_dir()).unattended:
        print(f"{counted(unread, 'session')} ended without reaching the database")
    return bool(waiting or unread)


def _run(db: Database) -> bool:
    spending.require_go_ahead(db)
    tried: set[int] = set()
    with spending.calls_lock(db):
        worker.take_in_lost(db)
        seeds = follow_ups.retriable(db)
        # Finishing one capture can queue a follow-up, so the list is read afresh each time.
        while untried := [each for each in captures.unfinished(db) if each.id not in tried]:
            capture = min(untried, key=lambda each: each.attempts)
            tried.add(capture.id)
            print(f"{_label(capture)}: ", end="", flush=True)
            if route := _route(db, capture.session_id):
                _finish(db, capture.id, route)
            else:
                print(_elsewhere(db, capture.session_id))
        for stored in seeds:
            label = f"{one_line(stored.session_id)}  tried again: "
            if not (route := _route(db, stored.session_id)):
                print(label + _elsewhere(db, stored.session_id))
            elif capture_id := follow_ups.queue_retry(db, stored.id):
                print(label, end="", flush=True)
                _finish(db, capture_id, route)
    return bool(tried or seeds)


def _route(db: Database, session_id: str) -> Route | None:
    return routing.for_command(db, session_id, *sightings.place_of(db, session_id))


def _elsewhere(db: Database, session_id: str) -> str:
    recorded = routing.recorded_route(db, session_id)
    name = one_line(recorded.name) if recorded else "another CLAUDE_CONFIG_DIR"
    return f"left, because it used {name}. Run `grask retry --go` in a shell set up like that"


def _finish(db: Database, capture_id: int, route: Route) -> None:
    report = runner.run(db, capture_id, route)
    print(spending.describe(report))
    spending.stop_if_blocked(report.failure, "`grask retry --go`")


def _label(capture: captures.Capture) -> str:
    why = capture.waiting_for and FAILURES[capture.waiting_for]
    state = f"stopped at {capture.stage} because {why}" if why else f"unfinished at {capture.stage}"
    return f"{clock.local(capture.created_at)}  {one_line(capture.session_id)}  {state}"
