"""`grask inspect`: a transcript as it would be sent. It spends and stores nothing."""

from __future__ import annotations

import json
import sys
import textwrap
from argparse import ArgumentParser

from grask_core.change.selection import digest_of
from grask_core.privacy.masking.secrets import mask
from grask_core.questions.evidence import Hunk
from grask_core.session.reader import Transcript, open_transcript
from grask_core.text import counted, one_line, printable


def inspect(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("file", metavar="FILE", help="a Claude Code transcript (.jsonl)")
    parser.add_argument(
        "--json", action="store_true", help="the developer's turns, the files and the code"
    )
    args = parser.parse_args(argv)
    with open_transcript(args.file) as transcript:
        transcript.require_records()
        (_print_json if args.json else _print_text)(transcript)
        for reason, lines in transcript.skipped.items():
            print(f"grask: skipped {counted(lines, 'line')}: {reason}", file=sys.stderr)
    return 0


def _print_json(transcript: Transcript) -> None:
    # Written turn by turn, so that a huge transcript is never held whole.
    print(f'{{"session_id": {json.dumps(transcript.session_id)}, "turns": [', end="")
    for turn in range(len(transcript.turns)):
        entry = json.dumps({"index": turn, "text": transcript.words(turn)})
        print(", " * bool(turn) + entry, end="")
    files = [mask(path) for path in transcript.files]
    code = [
        {"file": hunk.path, "line": hunk.line, "lines": hunk.lines, "added": hunk.added}
        for hunk in _digest(transcript)
    ]
    print(f'], "files": {json.dumps(files)}, "code": {json.dumps(code)}}}')


def _print_text(transcript: Transcript) -> None:
    turns, files = counted(len(transcript.turns), "turn"), counted(len(transcript.files), "file")
    print(f"Session {one_line(transcript.session_id)}: {turns} typed, {files} edited.")
    print("Secrets are masked as they would be sent. A model sees parts of the dialogue.")
    for turn in range(len(transcript.turns)):
        exchange = transcript.exchange(turn)
        _print_part(f"[{turn}] developer", exchange.words)
        for reply in exchange.replies:
            _print_part(f"[{turn}] agent", reply)
    if transcript.files:
        _print_part("Files edited", "\n".join(mask(one_line(path)) for path in transcript.files))
    digest = _digest(transcript)
    print(
        "\nCode that would be sent (+ marks what the session wrote):"
        if digest
        else "\nNo code would be sent."
    )
    for hunk in digest:
        _print_part(f"{hunk.path}:{hunk.line}" if hunk.line else hunk.path, hunk.marked())


def _digest(transcript: Transcript) -> tuple[Hunk, ...]:
    return () if transcript.is_scripted else digest_of(transcript, range(len(transcript.edits)))


def _print_part(heading: str, text: str) -> None:
    print(f"\n{heading}\n{textwrap.indent(printable(text), '    ')}")
