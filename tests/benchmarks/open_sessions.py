"""What open sessions cost while they wait to be read: `python -m tests.benchmarks.open_sessions`.

Each session replies three times. Its waiting process is then watched, and must leave when the
session ends. Linux only. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.places import COMMANDS
from tests.support.waiting import wait_until

MOST_MB = 15
MOST_CPU_PERCENT = 0.1
REPLIES = 3


def fire(home, event, session):
    payload = {"hook_event_name": event, "transcript_path": f"{home}/session-{session}.jsonl"}
    environment = {"HOME": str(home), "PATH": os.defpath}
    subprocess.run(
        [COMMANDS / "grask-hook"], input=json.dumps(payload).encode(), env=environment, check=True
    )


def workers(home):
    """The phase of each process that has one of this home's notes, by its folder in /proc."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            words = (process / "cmdline").read_text().split("\0")
        except OSError:
            continue
        notes = [place for place, word in enumerate(words) if word.startswith(f"{home}/")]
        if notes:
            found[process] = words[notes[0] - 1]
    return found


def cpu_seconds(process):
    return int((process / "schedstat").read_text().split()[0]) / 1e9


def peak_mb(process):
    lines = (process / "status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=30)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for session in [*range(args.sessions)] * REPLIES:
            fire(home, "Stop", session)
        wait_until(lambda: list(workers(home).values()) == ["wait"] * args.sessions)
        time.sleep(2)
        waiting = list(workers(home))
        before = list(map(cpu_seconds, waiting))
        time.sleep(args.seconds)
        used = max(cpu_seconds(each) - start for each, start in zip(waiting, before))
        cpu, memory = 100 * used / args.seconds, max(map(peak_mb, waiting))
        for session in range(args.sessions):
            fire(home, "SessionEnd", session)
        wait_until(lambda: not workers(home))
    print(
        f"{args.sessions} open sessions, {len(waiting)} waiting processes, none left after the end"
    )
    print(f"the busiest: {cpu:.3f}% CPU (target under {MOST_CPU_PERCENT})")
    print(f"the largest: {memory:.1f} MB at its peak (target under {MOST_MB})")
    return int(cpu >= MOST_CPU_PERCENT or memory >= MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
