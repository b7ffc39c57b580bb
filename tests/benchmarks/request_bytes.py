"""Request bytes for a kept session, beside grask 0.1, through the real CLI and the mock API.

    python -m venv /tmp/peer && /tmp/peer/bin/pip install grask==0.1.0rc8
    python -m tests.benchmarks.request_bytes --peer /tmp/peer/bin TRANSCRIPT...

Both are handed the same candidate, in the last turn that both read, and the same question, which
passes at the first attempt. Ours is also run with a candidate in the shipped code, with up to four
look-ups, and the larger of its two runs counts. Give it transcripts whose repositories are here,
such as those that the evaluation leaves in its work folder under projects/.
Bytes are whole request bodies, from a user with no customisation.
It finds the CLI as the tests do, and spends nothing. Exits 1 if the target is missed.
"""

import argparse
import json
import os
import re
import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.fake_claude import ANSWER, DISTRACTORS, EXPLANATION, QUESTION, default_reply
from tests.support.mock_api import Text
from tests.support.real_cli import RealCli, Unavailable

TARGET_RATIO = 0.6
STAGES = ("triage", "seed", "probe", "verify")
QUOTE_CHARS = 80


class NotComparable(Exception):
    pass


class SharedCandidate:
    """Chosen when the peer shows its turns, since it numbers them differently and reads fewer."""

    def __init__(self, our_turns):
        self.our_turns = our_turns
        self.quote = self.our_turn = None

    def choose(self, peer_prompt):
        """Returns the peer's number for the turn."""
        for number, line in reversed(re.findall(r"^\[(\d+)\] (.+)", peer_prompt, re.MULTILINE)):
            quote = line[:QUOTE_CHARS].strip()
            holders = [turn for turn in self.our_turns if turn["text"].lstrip().startswith(quote)]
            if len(holders) == 1:
                self.quote, self.our_turn = quote, holders[0]["index"]
                return int(number)
        return None

    def reply(self, turn):
        # This signal stands on any quote, whether or not it is a question.
        candidate = {"turn": turn, "quote": self.quote, "signal": "pushed_back"}
        return {**candidate, "topic": "idempotency keys", "shows": "The developer objected."}


@contextmanager
def new_user():
    with tempfile.TemporaryDirectory() as root, RealCli(root) as cli:
        yield cli


def peer_reply(stage, prompt, candidate):
    if stage == "triage":
        turn = candidate.choose(prompt)
        return [] if turn is None else [candidate.reply(turn)]
    if stage == "seed":
        return default_reply(stage, f"<quote>{candidate.quote}</quote>")
    if stage == "probe":
        options = [ANSWER, *DISTRACTORS]
        return {"question": QUESTION, "options": options, "correct": 0, "explanation": EXPLANATION}
    options = re.findall(r"^\([a-d]\) (.+)", prompt, re.MULTILINE)
    return [
        {"index": index, "true": option == ANSWER, "reason": "The key decides."}
        for index, option in enumerate(options)
    ]


def run_peer(peer, transcript, candidate):
    with new_user() as cli:

        def respond(request):
            stage = STAGES[min(len(cli.api.requests), len(STAGES)) - 1]
            return Text(json.dumps(peer_reply(stage, request.prompt, candidate)))

        cli.api.respond = respond
        cli.run(peer / "python", "-m", "grask.capture", transcript)
        if candidate.quote is None:
            raise NotComparable("it has no developer turn that both tools read")
        return request_sizes(cli, "grask 0.1", len(STAGES))


def run_ours(transcript, candidate, calls):
    with new_user() as cli:
        cli.api.reply("triage", {"moments": [candidate]})
        cli.run("grask", "capture", transcript, "--go")
        return request_sizes(cli, "grask-tui", calls)


def candidate_in(hunk):
    line = max((hunk["lines"][place] for place in hunk["added"]), key=len)
    stated = "Someone who approved this would expect a retry to be safe. " * 6
    return {
        "quote": line,
        "signal": "new_pattern",
        "topic": "keys",
        "shows": stated,
        "file": hunk["file"],
        "look": list(dict.fromkeys(re.findall(r"(\w{4,})\(", "\n".join(hunk["lines"]))))[:4],
    }


def request_sizes(cli, name, calls):
    """Only a run that stored its question after one request a stage is a kept session."""
    with closing(sqlite3.connect(cli.home / ".claude" / "grask" / "grask.db")) as db:
        (questions,) = db.execute("SELECT count(*) FROM probes").fetchone()
    sizes = [request.size for request in cli.api.requests]
    if questions != 1 or len(sizes) != calls:
        raise NotComparable(f"{name} made {len(sizes)} requests and stored {questions} questions")
    return sizes


def compare(peer, transcript):
    with new_user() as cli:
        inspected = cli.run("grask", "inspect", transcript, "--json", check=False)
    if inspected.returncode:
        raise NotComparable(inspected.stderr.strip())
    shown = json.loads(inspected.stdout)
    candidate = SharedCandidate(shown["turns"])
    theirs = sum(run_peer(peer, transcript, candidate))
    from_words = sum(run_ours(transcript, candidate.reply(candidate.our_turn), 4))
    from_code = sum(run_ours(transcript, candidate_in(shown["code"][0]), 3)) if shown["code"] else 0
    return theirs, from_words, from_code


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("transcripts", nargs="+", type=Path, metavar="TRANSCRIPT")
    parser.add_argument(
        "--peer",
        type=Path,
        default=os.environ.get("GRASK_TEST_PEER"),
        help="the bin folder of a venv that holds grask 0.1 (default: $GRASK_TEST_PEER)",
    )
    args = parser.parse_args()
    if args.peer is None or not (args.peer / "grask").exists():
        parser.error("--peer must name the bin folder of a venv that holds grask 0.1")
    return args


def main():
    args = parse_arguments()
    print("| Transcript | grask 0.1 | From words | From code | Ratio |\n|---|--:|--:|--:|--:|")
    count = their_total = our_total = 0
    for transcript in args.transcripts:
        try:
            theirs, *ours = compare(args.peer.absolute(), transcript.absolute())
        except Unavailable as problem:
            sys.exit(str(problem))
        except NotComparable as problem:
            print(f"| {transcript.stem} | not compared: {problem} |")
            continue
        count += 1
        cells = [transcript.stem, *(f"{size:,}" for size in (theirs, *ours))]
        print(f"| {' | '.join(cells)} | {max(ours) / theirs:.2f} |", flush=True)
        their_total += theirs
        our_total += max(ours)
    if not count:
        sys.exit("No transcript could be compared.")
    ratio = our_total / their_total
    print(
        f"\nMean bytes of {count} sessions: grask 0.1 {their_total // count:,}, grask-tui "
        f"{our_total // count:,}. Ratio {ratio:.2f}; the target is at most {TARGET_RATIO}."
    )
    return int(ratio > TARGET_RATIO)


if __name__ == "__main__":
    sys.exit(main())
