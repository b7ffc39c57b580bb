"""Request bytes for a kept session, beside grask 0.1, through the real CLI and the mock API.

    python -m venv /tmp/peer && /tmp/peer/bin/pip install grask==0.1.0rc8
    python -m tests.benchmarks.request_bytes --peer /tmp/peer/bin TRANSCRIPT...

Both are handed the same moment, in the last turn that both read, and the same question, which
passes at the first attempt. Bytes are whole request bodies, from a user with no customisation.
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

TARGET_RATIO = 0.5
STAGES = ("triage", "seed", "probe", "verify")
QUOTE_CHARS = 80


class NotComparable(Exception):
    pass


class SharedMoment:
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
        moment = {"turn": turn, "quote": self.quote, "signal": "pushed_back"}
        return {**moment, "topic": "idempotency keys", "shows": "The developer objected."}


@contextmanager
def new_user():
    with tempfile.TemporaryDirectory() as root, RealCli(root) as cli:
        yield cli


def peer_reply(stage, prompt, moment):
    if stage == "triage":
        turn = moment.choose(prompt)
        return [] if turn is None else [moment.reply(turn)]
    if stage == "seed":
        return default_reply(stage, f"<quote>{moment.quote}</quote>")
    if stage == "probe":
        options = [ANSWER, *DISTRACTORS]
        return {"question": QUESTION, "options": options, "correct": 0, "explanation": EXPLANATION}
    options = re.findall(r"^\([a-d]\) (.+)", prompt, re.MULTILINE)
    return [
        {"index": index, "true": option == ANSWER, "reason": "The key decides."}
        for index, option in enumerate(options)
    ]


def run_peer(peer, transcript, moment):
    with new_user() as cli:

        def respond(request):
            stage = STAGES[min(len(cli.api.requests), len(STAGES)) - 1]
            return Text(json.dumps(peer_reply(stage, request.prompt, moment)))

        cli.api.respond = respond
        cli.run(peer / "python", "-m", "grask.capture", transcript)
        if moment.quote is None:
            raise NotComparable("it has no developer turn that both tools read")
        return request_sizes(cli, "grask 0.1")


def run_ours(transcript, moment):
    with new_user() as cli:
        cli.api.reply("triage", {"moments": [moment.reply(moment.our_turn)]})
        cli.run("grask", "capture", transcript, "--go")
        return request_sizes(cli, "grask-tui")


def request_sizes(cli, name):
    """Only a run that stored its question after one request a stage is a kept session."""
    with closing(sqlite3.connect(cli.home / ".claude" / "grask" / "grask.db")) as db:
        (probes,) = db.execute("SELECT count(*) FROM probes").fetchone()
    sizes = [request.size for request in cli.api.requests]
    if probes != 1 or len(sizes) != len(STAGES):
        raise NotComparable(f"{name} made {len(sizes)} requests and stored {probes} questions")
    return sizes


def compare(peer, transcript):
    with new_user() as cli:
        inspected = cli.run("grask", "inspect", transcript, "--json", check=False)
    if inspected.returncode:
        raise NotComparable(inspected.stderr.strip())
    moment = SharedMoment(json.loads(inspected.stdout)["turns"])
    theirs = run_peer(peer, transcript, moment)
    return moment, theirs, run_ours(transcript, moment)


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
    print("| Transcript | Turn | grask 0.1 | grask-tui | Ratio | " + " | ".join(STAGES) + " |")
    print("|---" + "|--:" * (4 + len(STAGES)) + "|")
    their_total = our_total = 0
    for transcript in args.transcripts:
        try:
            moment, theirs, ours = compare(args.peer.absolute(), transcript.absolute())
        except (NotComparable, Unavailable) as problem:
            sys.exit(f"cannot measure {transcript}: {problem}")
        cells = [transcript.stem, f"{moment.our_turn + 1} of {len(moment.our_turns)}"]
        cells += [f"{sum(theirs):,}", f"{sum(ours):,}", f"{sum(ours) / sum(theirs):.2f}"]
        print("| " + " | ".join([*cells, *(f"{size:,}" for size in ours)]) + " |", flush=True)
        their_total += sum(theirs)
        our_total += sum(ours)
    count, ratio = len(args.transcripts), our_total / their_total
    print(
        f"\nMean bytes a session: grask 0.1 {their_total // count:,}, grask-tui "
        f"{our_total // count:,}. Ratio {ratio:.2f}; the target is at most {TARGET_RATIO}."
    )
    return int(ratio > TARGET_RATIO)


if __name__ == "__main__":
    sys.exit(main())
