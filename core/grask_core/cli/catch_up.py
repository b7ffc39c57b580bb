"""`grask capture`: read past sessions, or the current one."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from grask_core import clock, limits
from grask_core.capture import catch_up, finding, intake, routing, runner
from grask_core.capture.catch_up import Plan, Planned
from grask_core.capture.runner import Report
from grask_core.cli import spending
from grask_core.delivery.reasons import describe_hold
from grask_core.errors import FAILURES, CallFailed, GraskError, StorageError
from grask_core.states import Failure, Signal, Skip, Stage, Trigger
from grask_core.storage import captures, holds, questions, reports, sightings
from grask_core.storage.database import Database, open_database
from grask_core.text import counted, one_line
from grask_core.transcript.reader import open_transcript

_AGAIN = "the same command"
_LEFT_OUT = {
    Skip.PAUSED: "ended during a pause",
    Skip.EXCLUDED: "excluded",
    Skip.EMPTY: "nothing typed or edited",
    Skip.NOTHING_NEW: "nothing new",
    Skip.OTHER_ACCOUNT: "another account or provider; run this in a shell set up for that one",
}
_PROGRESS = {
    Stage.TRIAGE: "Looking for something worth asking...",
    Stage.SEED: "Taking a closer look...",
    Stage.PROBE: "Writing a question...",
    Stage.VERIFY: "Checking its answer...",
}


def capture(parser: ArgumentParser, argv: list[str]) -> int:
    args = _parse(parser, argv)
    if args.now:
        files, trigger = [_current_session(args.session)], Trigger.NOW
    else:
        files, trigger = args.files or finding.recent_transcripts(args.recent), Trigger.CATCH_UP
    excluded = [os.path.expanduser(path) for path in args.exclude]
    enough = (
        None if args.files or args.now or args.limit or args.all else limits.WAITING_AFTER_CATCH_UP
    )
    with open_database(limits.WORKER_BUSY_SECONDS if args.go else limits.BUSY_SECONDS) as db:
        # A visit is a write, which a triage-only run makes only to end an absence.
        if args.go and (holds.current(db) or not args.triage_only):
            spending.require_go_ahead(db)
        plan = catch_up.plan(db, files, trigger, excluded, args.limit, not args.triage_only)
        _check(plan, args.go)
        unread = len(plan.problems)
        if not args.go:
            _print_plan(plan, listed=True)
            _print_estimate(db, plan.sessions, args.triage_only, enough)
        elif args.triage_only:
            _print_plan(plan, listed=False)
            unread += _triage(db, plan.sessions)
        elif args.now:
            _read_now(db, plan)
        else:
            _print_plan(plan, listed=False)
            unread += _catch_up(db, plan, enough)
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
    add("--triage-only", action="store_true", help="run stage 1, and store nothing")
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
        for path in finding.filed_transcripts(session_id):
            return path
        raise GraskError(f"Claude Code has saved nothing of session {session_id} yet.")
    if latest := finding.latest_in(os.getcwd()):
        return latest
    raise GraskError(
        f"No Claude Code session has been saved for {os.getcwd()}. Run this in the folder of one, "
        "or list them all with `grask capture --recent 7`."
    )


def _check(plan: Plan, is_spending: bool) -> None:
    for problem in plan.problems:
        print(f"grask: {one_line(problem)}", file=sys.stderr)
    for given in plan.unmatched:
        mistyped = f"--exclude {one_line(given)} matches no folder and no session."
        if is_spending:
            raise GraskError(f"{mistyped} Nothing was sent; correct it or leave it out.")
        print(f"grask: {mistyped}", file=sys.stderr)


def _print_plan(plan: Plan, listed: bool) -> None:
    print(f"{counted(len(plan.sessions), 'session')} to read.")
    for session in plan.sessions if listed else ():
        print(f"  {_label(session)}  {_whats_new(session)}")
    for reason, count in plan.count_skipped().items():
        print(f"Left out {counted(count, 'session')} ({_LEFT_OUT[reason]}).")
    for doubt in {decision.screened.doubt for decision in plan.skipped.values()}:
        if doubt:
            print(f"  {one_line(doubt)}.")


def _print_estimate(
    db: Database, sessions: list[Planned], triage_only: bool, enough: int | None
) -> None:
    if not sessions:
        return
    if usual := reports.usual_cost(db, triage_only):
        mean, history = usual
        earlier = counted(history, "earlier session")
        print(f"Estimate: ${mean * len(sessions):.2f}, from your {earlier}.")
    else:
        most_questions = 0 if triage_only else enough or len(sessions)
        low, high = catch_up.first_estimate(db, sessions, most_questions)
        print(
            f"Estimate: ${max(low, 0.01):.2f} to ${max(high, 0.02):.2f} at API prices, "
            "from the size of what would be sent."
        )
    if enough and not triage_only:
        print(f"It stops once {enough} questions are waiting, unless you add --all.")
    print(f"{spending.budget_line(db)} Nothing is spent until you add --go.")
    if hold := holds.current(db):
        print(describe_hold(hold))


def _read_now(db: Database, plan: Plan) -> None:
    for decision in plan.skipped.values():
        print(f"This session was not read, because {one_line(decision.why_not)}.")
    for session in plan.sessions:
        print(f"Reading {_label(session)}: {_whats_new(session)}.", flush=True)
        with spending.calls_lock(db):
            done = _read(db, session, lambda stage: print(_PROGRESS[stage], flush=True))
        if isinstance(done, Skip):
            print(f"This session was not read, because {intake.SKIPS[done]}.")
            return
        spending.stop_if_blocked(done[-1].failure, _AGAIN)
        if any(report.gave_question for report in done):
            print("A question is waiting. Answer with `grask-tui` or `grask`.")
        else:
            print(f"No question: {spending.describe(done[-1])}.")
        print(spending.budget_line(db))


def _catch_up(db: Database, plan: Plan, enough: int | None) -> int:
    """Returns how many sessions could not be read."""
    _note_as_seen(db, list(plan.skipped))
    if not plan.sessions:
        return 0
    asked, unread = False, Counter[str]()
    try:
        for number, session in enumerate(plan.sessions):
            if enough and questions.count_waiting(db) >= enough:
                left = plan.sessions[number:]
                _note_as_seen(db, [each.session_id for each in left])
                print(
                    f"Stopped with {counted(len(left), 'session')} left, since {enough} questions "
                    "are waiting. Run this again once you have answered them, or add --all."
                )
                asked = True
                break
            # The lock is taken for each session, so a session that ends meanwhile gets its turn.
            with spending.calls_lock(db), _progress(number, plan.sessions, unread):
                done = _read(db, session)
                if isinstance(done, Skip):
                    print(f"left out, because {intake.SKIPS[done]}")
                    continue
                print("; ".join(map(spending.describe, done)))
                asked = asked or any(report.gave_question for report in done)
            if not unread[session.session_id] and not isinstance(done, Skip):
                spending.stop_if_blocked(done[-1].failure, _AGAIN)
    finally:
        if asked:
            print("Answer with `grask-tui` or `grask`.")
    print(spending.budget_line(db))
    return sum(unread.values())


def _note_as_seen(db: Database, session_ids: list[str]) -> None:
    """The user has now been told of these, so no surface need warn that they went unseen."""
    with db.transaction():
        for session_id in session_ids:
            sightings.record(db, session_id, None, None)


def _read(
    db: Database, session: Planned, on_call: runner.OnCall | None = None
) -> list[Report] | Skip:
    """Take the session in, and run each of its captures and any follow-up that they bring."""
    route = routing.for_command(db, session.session_id, session.reading.path, session.project)
    if route is None:
        return Skip.OTHER_ACCOUNT
    with open_transcript(session.reading.path) as transcript:
        reading = session.reading._replace(route=(route.id, route.name))
        skip = intake.take_in(db, transcript, reading).skip
    waiting = catch_up.unfinished_of(db, session.session_id)
    if skip and not (skip is Skip.NOTHING_NEW and waiting):
        return skip
    done: list[Report] = []
    while waiting and not (done and done[-1].blocks_others):
        capture_id = waiting.pop(0)
        done.append(runner.run(db, capture_id, route, on_call))
        waiting += captures.in_place_of(db, capture_id)
    return done or Skip.NOTHING_NEW


def _triage(db: Database, sessions: list[Planned]) -> int:
    """Returns how many sessions could not be read."""
    if not sessions:
        return 0
    kept, rejected, unread = Counter[str](), Counter[str](), Counter[str]()
    try:
        for number, session in enumerate(sessions):
            try:
                with spending.calls_lock(db), _progress(number, sessions, unread):
                    moments, rejections = catch_up.triage_only(db, session)
                    print(counted(len(moments), "moment"))
                    kept.update(moment.signal for moment in moments)
                    kept["relabelled"] += sum(bool(moment.relabelled_from) for moment in moments)
                    rejected.update(rejections)
            except CallFailed as failure:
                print(f"failed, because {FAILURES[failure.kind]}")
                spending.stop_if_blocked(Failure(failure.kind), _AGAIN)
    finally:
        # What was paid for is reported, however the run ended.
        print("\nMoments kept")
        for signal in Signal:
            print(f"  {signal:<20} {kept[signal]}")
        print(f"Relabelled as asked_why: {kept['relabelled']}")
        print(f"Rejections: {sum(rejected.values())}")
        for reason, count in rejected.most_common():
            print(f"  {reason}: {count}")
    print(spending.budget_line(db))
    return sum(unread.values())


@contextmanager
def _progress(number: int, sessions: list[Planned], unread: Counter[str]) -> Iterator[None]:
    """A transcript can be deleted between the plan and its turn, which must not end the run."""
    session = sessions[number]
    print(f"[{number + 1}/{len(sessions)}] {_label(session)}: ", end="", flush=True)
    try:
        yield
    except StorageError:
        raise
    except GraskError as error:
        print(one_line(str(error)))
        unread[session.session_id] += 1


def _label(session: Planned) -> str:
    project = os.path.basename(session.project or "") or "-"
    return "  ".join(map(one_line, (clock.local(session.reading.at), session.session_id, project)))


def _whats_new(session: Planned) -> str:
    counts = {"new turn": len(session.new_turns), "new edit": len(session.new_edits)}
    return ", ".join(counted(n, noun) for noun, n in counts.items() if n) or "unfinished"
