"""The three ways in which `grask ask` runs: showing its question, as JSON, and as a dry run."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from typing import Any, TextIO

from grask_core import limits
from grask_core.change.hunks import Change
from grask_core.claude import account as accounts
from grask_core.cli import capture_runs, inspection, plain_prompt, serving, spending
from grask_core.errors import FAILURES, GraskError
from grask_core.inbox import layout
from grask_core.inbox.inbox import Inbox
from grask_core.jobs import asking, runner
from grask_core.privacy import account_rules
from grask_core.setup import programs, sandbox
from grask_core.states import Silence, Verdict
from grask_core.storage import jobs
from grask_core.storage.database import Database
from grask_core.text import counted, one_line
from grask_core.types import Empty


def and_show(folder: str, target: str | None) -> int:
    found = _write_question(folder, target, sys.stdout)
    if isinstance(found, Empty):
        print(found.message)
    elif not (sys.stdin.isatty() and sys.stdout.isatty()):
        with Inbox() as inbox:
            print("", *layout.question_rows(inbox.question(found), limits.CODE_COLUMNS), sep="\n")
        print(f"\nAnswer it with `grask-tui --question {found}` or `grask`.")
    elif find_spec("textual") and find_spec("grask_tui"):
        command = [*programs.invocation("grask-tui"), "--question", str(found)]
        os.execv(command[0], command)
    else:
        return plain_prompt.ask(found)
    return 0


def as_json(folder: str, target: str | None) -> int:
    def work(inbox: Inbox) -> dict[str, Any]:
        found = _write_question(folder, target, sys.stderr)
        return serving.served(found if isinstance(found, Empty) else inbox.question(found))

    return serving.print_json(work)


def preview(folder: str, target: str | None, wants_json: bool) -> int:
    def read() -> tuple[str, Change]:
        with inspection.open_without_creating() as db:
            return asking.read(db, folder, target)

    def work(_: Inbox) -> dict[str, Any]:
        description, change = read()
        return {"read": description, **inspection.code_as_json(change)}

    if wants_json:
        return serving.print_json(work)
    description, change = read()
    print(f"Read {description}. Nothing has been sent.")
    inspection.print_code(change)
    return 0


def _write_question(folder: str, target: str | None, progress: TextIO) -> int | Empty:
    """The new question's id, or why there is none."""

    def say(line: str) -> None:
        print(line, file=progress, flush=True)

    with spending.open_for(go=True) as db:
        description, change = asking.read(db, folder, target)
        summary = [_what_was_read(description, change), *change.left_out]
        # A program that reads the JSON does not show progress, so the JSON repeats this summary.
        repeated = summary if progress is sys.stderr else []
        for line in summary:
            say(line)
        if not change.hunks:
            advice = "No question: there is no new code here. Try a path, or `grask ask HEAD`."
            return Empty(Silence.NOTHING_TO_ASK, " ".join([*repeated, advice]))
        spending.require_not_paused(db)
        account = _account(db, folder)
        with spending.calls_lock(db):
            job_id = asking.enqueue(db, folder, change, account)
            report = runner.run(db, job_id, account, lambda at: say(capture_runs.PROGRESS[at]))
        spending.stop_if_blocked(report.failure, "`grask retry --go`")
        say(spending.budget_line(db))
        if question_id := jobs.question_of(db, job_id):
            return question_id
    if report.failure or (report.conclusion and report.conclusion.verdict is Verdict.ERROR):
        cause = FAILURES[report.failure] if report.failure else "no usable question was written"
        raise GraskError(f"Stopped because {cause}. You can ask again.")
    why = f"No question: {spending.describe(report)}."
    return Empty(Silence.NOTHING_TO_ASK, " ".join([*repeated, why]))


def _account(db: Database, folder: str) -> accounts.Account:
    session_id = os.environ.get("CLAUDE_CODE_SESSION_ID")
    if session_id is None:
        return accounts.of_shell(folder)
    account = account_rules.for_command(db, session_id, "", folder)
    if account is None or account.hidden:
        raise sandbox.NeedsTerminal("A command cannot use this session's account.")
    return account


def _what_was_read(description: str, change: Change) -> str:
    files = list(dict.fromkeys(one_line(hunk.path) for hunk in change.hunks))
    lines = counted(sum(len(hunk.added) for hunk in change.hunks), "new line")
    where = files[0] if len(files) == 1 else counted(len(files), "file")
    return f"Read {description}: {lines} in {where}." if files else f"Read {description}."
