"""The three runs of `grask capture --go`, each printing its progress."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from grask_core import clock
from grask_core.cli import spending
from grask_core.errors import FAILURES, CallFailed, GraskError, StorageError
from grask_core.jobs import catch_up, intake
from grask_core.jobs.catch_up import Plan, Planned
from grask_core.setup.checks import hook_warnings
from grask_core.states import Signal, Skip, Stage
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
    if not plan.sessions:
        return 0
    has_question = False
    progress = _Progress(plan.sessions)
    try:
        for number, session in enumerate(plan.sessions):
            if enough and questions.count_waiting(db) >= enough:
                has_question = True
                _stop_early(db, plan.sessions[number:], enough)
                break
            failure = None
            # The lock is taken for each session, so a session that ends meanwhile gets its turn.
            with spending.calls_lock(db), progress.line(number):
                done = catch_up.read(db, session)
                if isinstance(done, Skip):
                    print(f"left out, because {intake.SKIPS[done]}")
                else:
                    print("; ".join(map(spending.describe, done)))
                    has_question = has_question or any(report.gave_question for report in done)
                    failure = done[-1].failure
            spending.stop_if_blocked(failure, _AGAIN)
    finally:
        if has_question:
            print(_HOW_TO_ANSWER)
    print(spending.budget_line(db))
    return progress.unread


def _stop_early(db: Database, left: list[Planned], enough: int) -> None:
    _record_as_seen(db, [session.session_id for session in left])
    print(
        f"Stopped with {counted(len(left), 'session')} left, since {enough} questions are waiting. "
        "Run this again once you have answered them, or add --all."
    )


def _record_as_seen(db: Database, session_ids: list[str]) -> None:
    """The user has now been told of these, so no surface need warn that they went unseen."""
    with db.transaction():
        for session_id in session_ids:
            last_seen.record(db, session_id)


def triage_only(db: Database, sessions: list[Planned]) -> int:
    """Returns how many sessions could not be read."""
    if not sessions:
        return 0
    kept, rejected = Counter[str](), Counter[str]()
    progress = _Progress(sessions)
    try:
        for number, session in enumerate(sessions):
            try:
                with spending.calls_lock(db), progress.line(number):
                    candidates, rejections = catch_up.triage_only(db, session)
                    print(counted(len(candidates), "candidate"))
                    kept.update(candidate.signal for candidate in candidates)
                    kept["relabelled"] += sum(
                        bool(candidate.relabelled_from) for candidate in candidates
                    )
                    rejected.update(rejections)
            except CallFailed as failure:
                print(f"failed, because {FAILURES[failure.kind]}")
                spending.stop_if_blocked(failure.kind, _AGAIN)
    finally:
        # What was paid for is reported, however the run ended.
        print("\nCandidates kept")
        for signal in Signal:
            print(f"  {signal:<20} {kept[signal]}")
        print(f"Relabelled as asked_why: {kept['relabelled']}")
        print(f"Rejections: {sum(rejected.values())}")
        for reason, count in rejected.most_common():
            print(f"  {reason}: {count}")
    print(spending.budget_line(db))
    return progress.unread


class _Progress:
    """A line for each session. `unread` counts those whose transcript could not be read."""

    def __init__(self, sessions: list[Planned]) -> None:
        self._sessions = sessions
        self.unread = 0

    @contextmanager
    def line(self, number: int) -> Iterator[None]:
        """A transcript can be deleted between the plan and its turn, which must not end the run."""
        position = f"[{number + 1}/{len(self._sessions)}]"
        print(f"{position} {label(self._sessions[number])}: ", end="", flush=True)
        try:
            yield
        except StorageError:
            raise
        except GraskError as error:
            print(one_line(str(error)))
            self.unread += 1


def label(session: Planned) -> str:
    project = os.path.basename(session.project or "") or "-"
    return "  ".join(map(one_line, (clock.local(session.request.at), session.session_id, project)))


def whats_new(session: Planned) -> str:
    counts = {"new turn": len(session.new_turns), "new edit": len(session.new_edits)}
    return (
        ", ".join(counted(n, noun) for noun, n in counts.items() if n)
        or "left unread or unfinished earlier"
    )
