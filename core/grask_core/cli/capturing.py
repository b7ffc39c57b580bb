"""`grask capture`: which sessions it would read, and at what cost. `capture_runs` reads them."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import defaultdict

from grask_core import limits
from grask_core.cli import capture_runs, spending
from grask_core.errors import GraskError
from grask_core.inbox.reasons import describe_stop
from grask_core.jobs import catch_up
from grask_core.jobs.catch_up import Plan, Planned
from grask_core.privacy import account_rules
from grask_core.session import finding
from grask_core.states import Skip, Trigger
from grask_core.storage import stops
from grask_core.storage.database import Database
from grask_core.text import counted, one_line

_LEFT_OUT = {
    Skip.PAUSED: "ended during a pause",
    Skip.EXCLUDED: "excluded",
    Skip.EMPTY: "nothing typed or edited, or run by a script or through the SDK",
    Skip.NOTHING_NEW: "nothing new",
    Skip.OTHER_ACCOUNT: "another account or provider; run this in a shell set up for that one",
}


def capture(parser: ArgumentParser, argv: list[str]) -> int:
    args = _parse(parser, argv)
    if args.now:
        files, trigger = [_current_session(args.session)], Trigger.NOW
    else:
        files, trigger = args.files or finding.recent_transcripts(args.recent), Trigger.CATCH_UP
    excluded = [os.path.expanduser(path) for path in args.exclude]
    is_open_ended = args.recent and not (args.limit or args.all)
    enough = limits.WAITING_AFTER_CATCH_UP if is_open_ended else None
    with spending.open_for(args.go) as db:
        # This also records that the user is back, which --triage-only need not do.
        if args.go and (stops.current(db) or not args.triage_only):
            spending.require_not_paused(db)
        plan = catch_up.plan(db, files, trigger, excluded, args.limit, not args.triage_only)
        _report_problems(plan, args.go)
        unread = len(plan.problems)
        if args.go and args.now and not args.triage_only:
            capture_runs.now(db, plan)
        elif args.go:
            _print_plan(db, plan, listed=False)
            if not args.triage_only:
                unread += capture_runs.past(db, plan, enough)
            elif plan.sessions:
                unread += capture_runs.triage_only(db, plan.sessions)
            print(spending.budget_line(db))
        else:
            _print_plan(db, plan, listed=True)
            _print_estimate(db, plan.sessions, args.triage_only, enough)
    return 1 if unread and not args.recent else 0


def _parse(parser: ArgumentParser, argv: list[str]) -> Namespace:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="transcripts to read")
    add("--now", action="store_true", help="the current session, or the latest in this folder")
    add("--session", nargs="?", const="", metavar="ID", help="with --now, the session to read")
    add("--recent", type=_days, metavar="DAYS", help="sessions of the last DAYS")
    add("--limit", type=_count, metavar="N", help="at most N sessions, newest first")
    add("--all", action="store_true", help="with --recent, go on when a few questions are waiting")
    add(
        "--exclude",
        action="append",
        default=[],
        metavar="PATH",
        help="leave out this folder, or projects of this name; can be repeated",
    )
    add(
        "--triage-only",
        action="store_true",
        help="make only the first call, and count what it finds",
    )
    add("--go", action="store_true", help="spend; without it, only list")
    args = parser.parse_intermixed_args(argv)
    if bool(args.files) + (args.recent is not None) + args.now != 1:
        parser.error("give one of: transcript files, --recent DAYS or --now")
    if args.session is not None and not args.now:
        parser.error("--session goes with --now")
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


def _current_session(named: str | None) -> str:
    if session_id := named or os.environ.get("CLAUDE_CODE_SESSION_ID"):
        if filed := finding.filed_transcripts(session_id):
            return filed[0]
        raise GraskError(f"Claude Code has saved nothing of session {session_id} yet.")
    if latest := finding.latest_in(os.getcwd()):
        return latest
    raise GraskError(
        f"No Claude Code session has been saved for {os.getcwd()}. Run this in the folder of one, "
        "or list them all with `grask capture --recent 7`."
    )


def _report_problems(plan: Plan, is_spending: bool) -> None:
    for problem in plan.problems:
        print(f"grask: {one_line(problem)}", file=sys.stderr)
    for given in plan.unmatched:
        mistyped = f"--exclude {one_line(given)} matches no folder and no session."
        if is_spending:
            raise GraskError(f"{mistyped} Nothing was sent; correct it or leave it out.")
        print(f"grask: {mistyped}", file=sys.stderr)


def _print_plan(db: Database, plan: Plan, listed: bool) -> None:
    print(f"{counted(len(plan.sessions), 'session')} to read.")
    by_account = defaultdict(list)
    for each in plan.sessions if listed else ():
        account = account_rules.for_command(db, each.session_id, each.request.path, each.project)
        name = account_rules.shown_name(account) if account else "not available in this shell"
        by_account[name].append(f"  {capture_runs.label(each)}  {capture_runs.whats_new(each)}")
    for name, lines in by_account.items():
        print(f"Account: {name}", *lines, sep="\n")
    for reason, count in plan.count_skipped().items():
        print(f"Left out {counted(count, 'session')} ({_LEFT_OUT[reason]}).")
    for doubt in {decision.permitted.doubt for decision in plan.skipped.values()}:
        if doubt:
            print(f"  {one_line(doubt)}.")


def _print_estimate(
    db: Database, sessions: list[Planned], triage_only: bool, enough: int | None
) -> None:
    if not sessions:
        return
    most_questions = 0 if triage_only else enough or len(sessions)
    low, high = catch_up.estimate(db, sessions, most_questions)
    print(
        f"Estimate: ${max(low, 0.01):.2f} to ${max(high, 0.02):.2f} at API prices, "
        "from the size of what would be sent."
    )
    if enough and not triage_only:
        print(f"It stops once {enough} questions are waiting, unless you add --all.")
    print(f"{spending.budget_line(db)} Nothing is spent until you add --go.")
    if stop := stops.current(db):
        print(describe_stop(stop))
