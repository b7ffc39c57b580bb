"""The three runs of `grask capture --go`, each printing its progress."""

from __future__ import annotations

import os
from collections import Counter
from typing import Callable

from grask_core import clock
from grask_core.cli import spending
from grask_core.errors import FAILURES, CallFailed, GraskError, StorageError
from grask_core.jobs import catch_up, intake
from grask_core.jobs.catch_up import Plan, Planned
from grask_core.jobs.runner import Report
from grask_core.setup.checks import hook_warnings
from grask_core.states import Failure, Signal, Skip, Stage
from grask_core.storage import last_seen, questions
from grask_core.storage.database import Database
from grask_core.text import counted, one_line

_AGAIN = "the same command"
_HOW_TO_ANSWER = "Answer with `grask-tui` or `grask`."
_QUESTION_WAITS = f"A question is waiting. {_HOW_TO_ANSWER}"
PROGRESS = {
    Stage.TRIAGE: "Looking for something worth asking...",
    Stage.SEED: "Taking a closer look...",
    Stage.PROBE: "Writing a question...",
    Stage.VERIFY: "Checking its answer...",
}


def now(db: Database, plan: Plan) -> None:
    for session_id, decision in plan.skipped.items():
        _say_not_read(db, session_id, decision.skip, decision.why_not)
        for sentence in decision.change.left_out:
            print(sentence)
    for session in plan.sessions:
        print(
            f"Reading {label(session)}: {whats_new(session)}.",
            *session.left_out,
            sep="\n",
            flush=True,
        )
        with spending.calls_lock(db):
            done = catch_up.read(db, session, lambda stage: print(PROGRESS[stage], flush=True))
        if isinstance(done, Skip):
            _say_not_read(db, session.session_id, done, intake.SKIPS[done])
            continue
        spending.stop_if_blocked(done[-1].failure, _AGAIN)
        if any(report.gave_question for report in done):
            print(_QUESTION_WAITS)
        else:
            print(f"No question: {spending.describe(done[-1])}.")
        print(spending.budget_line(db))
    for warning in hook_warnings():
        print(warning)


def _say_not_read(db: Database, session_id: str, skip: Skip | None, why: str) -> None:
    print(f"This session was not read, because {one_line(why)}.")
    if skip is Skip.EMPTY:
        print("Try one that wrote code: `claude --continue` resumes the latest.")
    if skip is Skip.OTHER_ACCOUNT:
        print("Run this in a terminal that is set up like that session.")
    # It may have been read while idle, and that question is the one that the user is after.
    if skip is Skip.NOTHING_NEW and any(
        stored.question and stored.session_id == session_id for stored in questions.pending(db)
    ):
        print(_QUESTION_WAITS)


def past(db: Database, plan: Plan, enough: int | None) -> int:
    """Stop once `enough` questions wait. Returns how many sessions could not be read."""
    _record_as_seen(db, list(plan.skipped))
    reports: list[Report] = []

    def read(session: Planned) -> Failure | None:
        done = catch_up.read(db, session)
        if isinstance(done, Skip):
            print(f"left out, because {intake.SKIPS[done]}")
            return None
        reports.extend(done)
        print("; ".join(map(spending.describe, done)))
        return done[-1].failure

    unread, left = 0, []
    try:
        for number in range(len(plan.sessions)):
            if enough and questions.count_waiting(db) >= enough:
                left = [session.session_id for session in plan.sessions[number:]]
                _record_as_seen(db, left)
                print(
                    f"Stopped with {counted(len(left), 'session')} left, since {enough} questions "
                    "are waiting. Run this again once you have answered them, or add --all."
                )
                break
            unread += not _read_one(db, plan.sessions, number, read)
    finally:
        if left or any(report.gave_question for report in reports):
            print(_HOW_TO_ANSWER)
    return unread


def _record_as_seen(db: Database, session_ids: list[str]) -> None:
    """The user now knows of these sessions, so grask need not warn that no hook saw them."""
    with db.transaction():
        for session_id in session_ids:
            last_seen.record(db, session_id)


def triage_only(db: Database, sessions: list[Planned]) -> int:
    """Returns how many sessions could not be read."""
    kept, rejected = Counter[str](), Counter[str]()

    def read(session: Planned) -> Failure | None:
        try:
            candidates, rejections = catch_up.triage_only(db, session)
        except CallFailed as failure:
            print(f"failed, because {FAILURES[failure.kind]}")
            return failure.kind
        print(counted(len(candidates), "candidate"))
        kept.update(each.signal for each in candidates)
        kept["relabelled"] += sum(bool(each.relabelled_from) for each in candidates)
        rejected.update(rejections)
        return None

    try:
        return sum(not _read_one(db, sessions, number, read) for number in range(len(sessions)))
    finally:
        # What was paid for is reported, however the run ended.
        print("\nCandidates kept")
        for signal in Signal:
            print(f"  {signal:<20} {kept[signal]}")
        print(f"Relabelled as asked_why: {kept['relabelled']}")
        print(f"Rejections: {sum(rejected.values())}")
        for reason, count in rejected.most_common():
            print(f"  {reason}: {count}")


def _read_one(
    db: Database, sessions: list[Planned], number: int, read: Callable[[Planned], Failure | None]
) -> bool:
    """False if its transcript cannot be read, as when it was deleted after the plan was made."""
    # The lock is taken for each session, so a session that ends meanwhile gets its turn.
    with spending.calls_lock(db):
        print(f"[{number + 1}/{len(sessions)}] {label(sessions[number])}: ", end="", flush=True)
        try:
            failure = read(sessions[number])
        except StorageError:
            raise
        except GraskError as error:
            print(one_line(str(error)))
            return False
    spending.stop_if_blocked(failure, _AGAIN)
    return True


def label(session: Planned) -> str:
    project = os.path.basename(session.project or "") or "-"
    return "  ".join(map(one_line, (clock.local(session.request.at), session.session_id, project)))


def whats_new(session: Planned) -> str:
    counts = {"new turn": len(session.new_turns), "new edit": len(session.new_edits)}
    return (
        ", ".join(counted(n, noun) for noun, n in counts.items() if n)
        or "left unread or unfinished earlier"
    )
