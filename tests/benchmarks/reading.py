"""Reading real sessions, beside a bare `json.loads` loop over the same files, in one process.

    python -m tests.benchmarks.reading FOLDER

Reading is all that every session costs: the index, the ids of its turns and edits, and the paths
that it named. A file's time is its least CPU time in several rounds.
It exits 1 on a missed target.
"""

import argparse
import json
import sys
import time
from pathlib import Path

from grask_core.session.reader import open_transcript

MOST_RATIO = 2.0


def parse(path):
    with open(path, encoding="utf-8") as file:
        for line in file:
            json.loads(line)


def read(path):
    with open_transcript(str(path)) as transcript:
        return list(transcript.turns), list(transcript.edits), transcript.looked_at


def timed(job, path):
    started = time.process_time()
    job(path)
    return time.process_time() - started


def least_times(jobs, path, rounds):
    """The jobs take turns, so that a busy moment slows them alike."""
    return map(min, zip(*([timed(job, path) for job in jobs] for _ in range(rounds))))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="transcripts are its */*.jsonl")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    paths = sorted(args.folder.glob("*/*.jsonl"))
    if not paths:
        parser.error(f"no folder in {args.folder} holds a transcript")
    times = [least_times((parse, read), path, args.rounds) for path in paths]
    bare, ours = map(sum, zip(*times))
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    print(f"{len(paths)} sessions, {megabytes:.0f} MB, Python {sys.version.split()[0]}")
    print(f"  json.loads: {bare:.3f} s")
    print(f"  reading: {ours:.3f} s, {ours / bare:.2f} times as long (target {MOST_RATIO})")
    return 0 if ours <= MOST_RATIO * bare else 1


if __name__ == "__main__":
    sys.exit(main())
