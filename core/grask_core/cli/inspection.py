"""`grask inspect`: a session as it would be sent. It spends nothing and stores nothing."""

from __future__ import annotations

import json
import os
import sys
import textwrap
from argparse import ArgumentParser
from typing import Any

from grask_core import clock, paths
from grask_core.change.hunks import NO_CHANGE, Change
from grask_core.jobs import intake
from grask_core.jobs.intake import JobRequest
from grask_core.privacy import account_rules
from grask_core.privacy.masking.secrets import mask_path
from grask_core.session.reader import Transcript, open_transcript
from grask_core.states import Skip, Trigger
from grask_core.storage import stops
from grask_core.storage.connection import IN_MEMORY
from grask_core.storage.database import Database, open_database
from grask_core.text import counted, one_line, printable
from grask_core.types import Exchange

_WITHHELD = "it was written while grask was paused, or you erased it with `grask forget`"


def inspect(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("file", metavar="FILE", help="a Claude Code transcript (.jsonl)")
    parser.add_argument("--json", action="store_true", help="your turns, the files and the code")
    args = parser.parse_args(argv)
    with open_transcript(args.file) as transcript, open_without_creating() as db:
        transcript.require_records()
        exchanges, files, change, why_not = _sendable(db, transcript, args.file)
        if args.json:
            turns = [{"index": each.turn, "text": each.words} for each in exchanges]
            fields = {"session_id": transcript.session_id, "turns": turns, "files": files}
            print(json.dumps({**fields, **code_as_json(change), "not_sent": why_not or None}))
        elif why_not:
            print(f"Nothing of this session would be sent, because {one_line(why_not)}.")
        else:
            _print_session(transcript.session_id, exchanges, files)
            print_code(change)
        for reason, lines in transcript.skipped.items():
            print(f"grask: skipped {counted(lines, 'line')}: {reason}", file=sys.stderr)
    return 0


def open_without_creating() -> Database:
    return open_database() if paths.is_data_dir(paths.data_dir()) else Database(IN_MEMORY)


def code_as_json(change: Change) -> dict[str, Any]:
    code = [
        {"file": hunk.path, "line": hunk.line, "lines": hunk.lines, "added": hunk.added}
        for hunk in change.hunks
    ]
    return {"code": code, "left_out": change.left_out}


def print_code(change: Change) -> None:
    heading = "Code that would be sent (+ marks the new lines):"
    print(f"\n{heading if change.hunks else 'No code would be sent.'}")
    for hunk in change.hunks:
        _print_part(f"{hunk.path}:{hunk.line}" if hunk.line else hunk.path, hunk.marked())
    if change.hunks and change.origin:
        print(
            "\nThe model may then name things to look up, which sends their definitions and uses "
            f"from {one_line(change.origin.checkout)}. The names of your topics are sent too."
        )
    for sentence in change.left_out:
        print(sentence)


def _sendable(
    db: Database, transcript: Transcript, path: str
) -> tuple[list[Exchange], list[str], Change, str]:
    """All that may be sent, read already or not, and the files edited; or else why nothing may."""
    now = clock.stamp()
    at = now if stops.pause_at(db, now) else transcript.last_activity or now
    request = JobRequest(Trigger.NOW, os.path.abspath(path), at)
    permitted = intake.check_permission(db, transcript, request)
    if permitted.skip not in (None, Skip.NOTHING_NEW):
        why_not = intake.why_not(db, transcript, permitted.skip or Skip.EMPTY, permitted)
        return [], [], NO_CHANGE, why_not
    if account_rules.is_hidden(db, transcript.session_id, request.path, transcript.cwd):
        return [], [], NO_CHANGE, "it used another Claude account; inspect it in a terminal"
    turns = [turn.turn for turn in transcript.turns if turn.turn not in permitted.withheld_turns]
    edits = [edit for edit in transcript.edits if edit.edit not in permitted.withheld_edits]
    if not (turns or edits):
        return [], [], NO_CHANGE, _WITHHELD
    permitted = permitted._replace(new_edits=[edit.edit for edit in edits])
    change = intake.read_code(db, transcript, permitted, request)
    files = transcript.files_edited(edits)
    if change.origin:
        files += (os.path.join(change.origin.checkout, hunk.path) for hunk in change.hunks)
    exchanges = [transcript.exchange(turn, paused_at=permitted.paused_at) for turn in turns]
    return exchanges, [mask_path(file) for file in dict.fromkeys(files)], change, ""


def _print_session(session_id: str, exchanges: list[Exchange], files: list[str]) -> None:
    counts = f"{counted(len(exchanges), 'turn')} typed, {counted(len(files), 'file')} edited"
    print(f"Session {one_line(session_id)}: {counts}.")
    print("Secrets are masked as they would be sent. A model sees parts of the conversation.")
    for exchange in exchanges:
        _print_part(f"[{exchange.turn}] developer", exchange.words)
        for reply in exchange.replies:
            _print_part(f"[{exchange.turn}] agent", reply)
    if files:
        _print_part("Files edited", "\n".join(map(one_line, files)))


def _print_part(heading: str, text: str) -> None:
    print(f"\n{heading}\n{textwrap.indent(printable(text), '    ')}")
