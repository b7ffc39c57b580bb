"""`grask capture`: read past sessions."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from typing import Callable, TypeVar

from grask_core import clock, limits
from grask_core.capture import catch_up, dispatch, intake, slots, spool
from grask_core.capture.catch_up import Past, Plan
from grask_core.claude.call import Claude
from grask_core.cli import spending
from grask_core.delivery.reasons import describe_hold
from grask_core.errors import FAILURES, CallFailed, GraskError, StorageError
from grask_core.storage import holds, reports
from grask_core.storage.database import Database, open_database
from grask_core.text import counted, one_line
from grask_core.types import SIGNALS

_Found = TypeVar("_Found")
_AGAIN = "the same command"

_LEFT_OUT = {
    "paused": "ended during a pause",
    "excluded": "excluded",
    "no_turns": "nothing typed",
    "seen": "no new turns",
}


def capture(parser: ArgumentParser, argv: list[str]) -> int:
    args = _parse(parser, argv)
    files = args.files or catch_up.recent_transcripts(args.recent)
    excluded = [os.path.expanduser(path) for path in args.exclude]
    with open_database(limits.WORKER_BUSY_SECONDS if args.go else limits.BUSY_SECONDS) as db:
        # A visit is a write, which a triage-only run makes only to end an absence.
        if args.go and (holds.current(db) or not args.triage_only):
            spending.require_go_ahead(db)
        plan = catch_up.plan(db, files, excluded, args.limit, resuming=not args.triage_only)
        for problem in plan.problems:
            print(f"grask: {one_line(problem)}", file=sys.stderr)
        for given in plan.unmatched:
            mistyped = f"--exclude {one_line(given)} matches no folder and no session."
            if args.go:
                raise GraskError(f"{mistyped} Nothing was sent; correct it or leave it out.")
            print(f"grask: {mistyped}", file=sys.stderr)
        _print_plan(plan, listed=not args.go)
        unread = len(plan.problems)
        if plan.sessions and not args.go:
            _print_estimate(db, len(plan.sessions), args.triage_only)
        elif plan.sessions:
            unread += (_triage if args.triage_only else _capture)(db, plan.sessions)
            print(spending.budget_line(db))
    return 1 if unread and args.files else 0


def _parse(parser: ArgumentParser, argv: list[str]) -> Namespace:
    parser.add_argument("files", nargs="*", metavar="FILE", help="transcripts to read")
    parser.add_argument("--recent", type=_days, metavar="DAYS", help="sessions of the last DAYS")
    parser.add_argument(
        "--limit", type=_count, metavar="N", help="at most N sessions, newest first"
    )
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="PATH",
        help="leave out this folder, or projects of this name; can be repeated",
    )
    parser.add_argument("--triage-only", action="store_true", help="run stage 1, and store nothing")
    parser.add_argument("--go", action="store_true", help="spend; without it, only list")
    args = parser.parse_intermixed_args(argv)
    if bool(args.files) == (args.recent is not None):
        parser.error("give either transcript files or --recent DAYS")
    if "" in args.exclude:
        parser.error("--exclude is empty")
    return args


def _days(text: str) -> float:
    if not re.fullmatch(r"\d{1,5}(\.\d+)?", text) or not float(text):
        raise ArgumentTypeError(f"{text!r} is not a number of days above 0")
    return float(text)


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _print_plan(plan: Plan, listed: bool) -> None:
    print(f"{counted(len(plan.sessions), 'session')} to read.")
    if listed:
        for past in plan.sessions:
            new = counted(len(past.new_turns), "new turn") if past.new_turns else "unfinished"
            print(f"  {_label(past)}  {new}")
    for reason, count in plan.skipped.items():
        print(f"Left out {counted(count, 'session')} ({_LEFT_OUT[reason]}).")


def _print_estimate(db: Database, sessions: int, triage_only: bool) -> None:
    usual = reports.usual_cost(db, triage_only)
    if usual:
        mean, history = usual
        print(f"Estimate: ${mean * sessions:.2f}, from your {counted(history, 'earlier session')}.")
    else:
        print("No estimate: there is no history of your own to base one on yet.")
    print(f"{spending.budget_line(db)} Nothing is spent until you add --go.")
    if hold := holds.current(db):
        print(describe_hold(hold))


def _capture(db: Database, sessions: list[Past]) -> int:
    """Returns how many sessions could not be read."""
    asked, unread = False, 0
    try:
        with dispatch.in_foreground(db, Claude(), spending.say_waiting) as run:
            for number, past in enumerate(sessions, start=1):
                _print_progress(number, sessions)
                queued = _unless_unreadable(catch_up.queue, db, past)
                if queued is None:
                    unread += 1
                elif isinstance(queued, str):
                    print(f"left out, because {intake.SKIPS[queued]}")
                    spending.stop_if_blocked(queued if queued == "held" else None, _AGAIN)
                else:
                    done = [run(capture_id) for capture_id in queued]
                    print("; ".join(map(spending.describe, done)))
                    for report in filter(None, done):
                        asked = asked or report.verdict == "ask"
                        spending.stop_if_blocked(report.failure, _AGAIN)
    finally:
        if asked:
            print("Answer with `grask-tui` or `grask`.")
    return unread


def _triage(db: Database, sessions: list[Past]) -> int:
    """Returns how many sessions could not be read."""
    kept, rejected = Counter[str](), Counter[str]()
    model, unread = Claude(), 0
    try:
        with slots.held(slots.FOREGROUND, wait=True, on_wait=spending.say_waiting):
            spool.clear_unsendable(db)
            for number, past in enumerate(sessions, start=1):
                _print_progress(number, sessions)
                try:
                    found = _unless_unreadable(catch_up.triage_only, db, model, past)
                except CallFailed as failure:
                    print(f"failed, because {FAILURES[failure.kind]}")
                    spending.stop_if_blocked(failure.kind, _AGAIN)
                    continue
                if found is None:
                    unread += 1
                    continue
                moments, rejections = found
                print(counted(len(moments), "moment"))
                kept.update(moment.signal for moment in moments)
                kept["relabelled"] += sum(bool(moment.relabelled_from) for moment in moments)
                rejected.update(re.sub(r"^turn -?\d+: ", "", reason) for reason in rejections)
    finally:
        # What was paid for is reported, however the run ended.
        print("\nMoments kept")
        for signal in SIGNALS:
            print(f"  {signal:<20} {kept[signal]}")
        print(f"Relabelled as asked_why: {kept['relabelled']}")
        print(f"Rejections: {sum(rejected.values())}")
        for reason, count in rejected.most_common():
            print(f"  {reason}: {count}")
    return unread


def _unless_unreadable(read: Callable[..., _Found], *arguments: object) -> _Found | None:
    """A transcript can be deleted between the plan and its turn, which must not end the run."""
    try:
        return read(*arguments)
    except StorageError:
        raise
    except GraskError as error:
        print(one_line(str(error)))
        return None


def _print_progress(number: int, sessions: list[Past]) -> None:
    print(f"[{number}/{len(sessions)}] {_label(sessions[number - 1])}: ", end="", flush=True)


def _label(past: Past) -> str:
    project = os.path.basename(past.cwd or "") or "-"
    return "  ".join((clock.local(past.ended_at), one_line(past.session_id), one_line(project)))
