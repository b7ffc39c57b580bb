"""`grask history` and `grask forget --project` after a year of heavy use, against a release.

    python -m tests.benchmarks.heavy_use RELEASE_VENV/bin

The release must write format 2. Both get a copy of one database, and ours is migrated before it is
timed. Exits 1 if a target is missed.
"""

import argparse
import hashlib
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import closing
from pathlib import Path

from grask_core import clock, paths
from tests.support.places import COMMANDS

SESSIONS, PROJECTS, TURNS = 18_000, 12, 8
SESSIONS_TO_A_QUESTION, TOPICS = 5, 2_400
MOST_RATIO = 0.1
PROSE = (
    "the a request `retry()` waits for its lock and then writes each row to `orders` before cache "
    "is cleared so that second worker sees stale value when connection closes early"
)
CODE = {
    "path": "src/orders/sync.py",
    "line": 118,
    "lines": [f"    rows[{n}] = fetch_page(cursor, limit=PAGE_SIZE)" for n in range(5)],
}


class Year:
    def __init__(self, db):
        self.db, self.chance = db, random.Random(1)

    def fill(self):
        for number in range(1, TOPICS + 1):
            name = f"subject {number}"
            self.insert("topics", name=name, folded=name, named=0, muted=0)
        for number in range(SESSIONS):
            self.session(number, clock.ago(days=365 * (1 - number / SESSIONS)))

    def session(self, number, at):
        session_id = str(uuid.UUID(int=self.chance.getrandbits(128)))
        cwd = f"/home/dev/project{self.chance.randrange(PROJECTS)}"
        asks = number % SESSIONS_TO_A_QUESTION == 0
        shared = {
            "session_id": session_id,
            "verdict": "ask" if asks else "silent",
            "cost_usd": 0.02,
        }
        transcript = f"/home/dev/transcripts/{session_id}.jsonl"
        self.insert("sessions", transcript_path=transcript, cwd=cwd, triaged_at=at, **shared)
        job_id = self.insert(
            "captures",
            kind="session",
            turns=json.dumps(list(range(TURNS))),
            paths=json.dumps(
                [cwd, *(f"{cwd}/src/m{self.chance.randrange(200)}.py" for _ in "abc")]
            ),
            state="finished",
            stage="triage",
            attempts=1,
            **dict.fromkeys(("happened_at", "created_at", "updated_at"), at),
            **shared,
        )
        for turn in range(TURNS):
            identity = hashlib.sha256(f"{session_id} {turn}".encode()).hexdigest()[:24]
            self.insert("turns", identity=identity, capture_id=job_id, withheld=0)
        for stage in ("triage", "seed", "probe", "verify")[: 4 if asks else 1]:
            call = {"cost_usd": 0.02, "estimated": 0, "started_at": at}
            self.insert("calls", capture_id=job_id, stage=stage, **call)
        if asks:
            self.question(session_id, at, topic_id=number // SESSIONS_TO_A_QUESTION % TOPICS + 1)

    def question(self, session_id, at, topic_id):
        topic, stem, options = f"subject {topic_id}", self.text(45), [self.text(9) for _ in "abcd"]
        claim_id = self.insert(
            "seeds",
            session_id=session_id,
            turn=0,
            signal="asked_why",
            topic=topic,
            quotes=json.dumps([self.text(12)]),
            refs='["src/orders/sync.py:118"]',
            decision=self.text(15),
            hypothesis=self.text(20),
            created_at=at,
        )
        seen = {"wording": topic, "folded": topic, "seen_at": at}
        self.insert(
            "occurrences", topic_id=topic_id, session_id=session_id, seed_id=claim_id, **seen
        )
        question_id = self.insert(
            "probes",
            seed_id=claim_id,
            question=stem,
            criteria="[]",
            options=json.dumps(options),
            correct_idx=0,
            explanation=self.text(40),
            reasons=json.dumps([self.text(18) for _ in options]),
            closed=1,
            created_at=at,
        )
        picked = self.chance.randrange(2)
        outcome = ("passed", "failed")[picked]
        ask_id = self.insert("asks", probe_id=question_id, asked_at=at, outcome=outcome, turns=1)
        answer = {"question": stem, "answer": options[picked], "created_at": at}
        self.insert("answers", ask_id=ask_id, turn=0, **answer)

    def text(self, words):
        return " ".join(self.chance.choices(PROSE.split(), k=words))

    def insert(self, table, **fields):
        sql = f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
        return self.db.execute(sql, tuple(fields.values())).lastrowid


def run(programs, home, *words):
    """How long the command took, in seconds."""
    environment = {"HOME": str(home), "GRASK_HOME": str(home / "data"), "LANG": "C.UTF-8"}
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    start = time.perf_counter()
    subprocess.run([programs / "grask", *words], env=environment, check=True, **quiet)
    return time.perf_counter() - start


def connect(home):
    return closing(sqlite3.connect(home / "data" / paths.DATABASE))


def time_on_a_copy(programs, home, words):
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(home, Path(scratch) / "home")
        # Or else the command's first fsync would be timed writing out the copy.
        with open(copy / "data" / paths.DATABASE, "rb") as file:
            os.fsync(file)
        return run(programs, copy, *words)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("release", type=Path, help="the folder that holds the release's `grask`")
    parser.add_argument("--runs", type=int, default=3, help="the quickest of these counts")
    parser.add_argument("--only", choices=("history", "forget"))
    args = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        theirs, ours, with_code = (Path(scratch) / name for name in ("release", "ours", "code"))
        theirs.mkdir()
        run(args.release.absolute(), theirs, "stats")
        with connect(theirs) as db, db:
            Year(db).fill()
        run(COMMANDS, shutil.copytree(theirs, ours), "stats")
        with connect(shutil.copytree(ours, with_code)) as db, db:
            db.execute("UPDATE probes SET code = ?", [json.dumps(CODE)])
        print(f"{SESSIONS} sessions, {SESSIONS // SESSIONS_TO_A_QUESTION} answered questions")
        forget = ["forget", "--project", "/home/dev/project0", "--yes"]
        # The release shows no code, so the comparison with code has no target.
        for name, words, home, most in (
            ("history", ["history"], ours, MOST_RATIO),
            ("history, all with code", ["history"], with_code, None),
            ("forget --project", forget, ours, MOST_RATIO),
        ):
            if args.only not in (None, words[0]):
                continue
            sides = ((args.release.absolute(), theirs), (COMMANDS, home))
            runs = [[time_on_a_copy(*side, words) for side in sides] for _ in range(args.runs)]
            before, after = map(min, zip(*runs))
            target = f", target {most}" if most else ""
            print(f"{name}: {after:.2f} s against {before:.2f} s, {after / before:.3f}{target}")
            missed |= bool(most and after / before > most)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
