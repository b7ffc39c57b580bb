"""Bursts, kills and huge transcripts through the real hook and worker, beside grask 0.1.

    python -m venv /tmp/peer && /tmp/peer/bin/pip install grask==0.1.0rc8
    python -m tests.benchmarks.stress --peer /tmp/peer/bin

Each run has a scratch home and a scripted `claude`. A time runs from the hook's start until its
last descendant has left. It adopts detached workers, so it needs Linux. Exits 1 on a missed target.
"""

import argparse
import contextlib
import ctypes
import json
import os
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import large_transcripts
from tests.support.fake_claude import FakeClaude, blocked, default, raw, result_record, slow
from tests.support.loop import ALL_STAGES, asking, quiet
from tests.support.places import COMMANDS

SESSIONS, CALL_SECONDS = 50, 0.2
MOST_MB, MOST_GROWTH = 100, 12
_PR_SET_CHILD_SUBREAPER = 36


class User:
    """A new user of one tool, or of grask 0.1 if `peer` is given."""

    def __init__(self, root, peer=None):
        self.home = Path(tempfile.mkdtemp(dir=root))
        self.claude = FakeClaude(self.home)
        self.hook = (peer or COMMANDS) / "grask-hook"
        self.env = {"HOME": str(self.home), "PATH": f"{self.home}:{os.defpath}", "LANG": "C.UTF-8"}
        self.no_candidates = {"moments": []}
        if peer:
            # The scripted `claude` tells stages apart by this, and grask 0.1 does not set it.
            self.env["GRASK_STAGE"] = "triage"
            self.no_candidates = raw(json.dumps(result_record(result="[]", duration_ms=1)))

    def end(self, *transcripts):
        """Fire a hook for each at once. Returns the hooks' exit codes."""
        hooks = [
            subprocess.Popen([self.hook], stdin=subprocess.PIPE, env=self.env) for _ in transcripts
        ]
        for hook, path in zip(hooks, transcripts):
            with hook.stdin:
                hook.stdin.write(json.dumps({"transcript_path": str(path)}).encode())
        return [hook.wait() for hook in hooks]

    def timed(self, *transcripts):
        """Seconds until every worker has left, and the largest one's peak megabytes."""
        started = time.perf_counter()
        assert not any(self.end(*transcripts))
        megabytes = wait_for_workers()
        return time.perf_counter() - started, megabytes

    def column(self, sql):
        with contextlib.closing(sqlite3.connect(self.home / ".claude/grask/grask.db")) as db:
            return [row[0] for row in db.execute(sql)]

    def most_calls_at_once(self):
        calls = self.claude.calls
        return max(sum(c.started <= call.started < c.ended for c in calls) for call in calls)


def wait_for_workers():
    kilobytes = 0
    with contextlib.suppress(ChildProcessError):
        while True:
            kilobytes = max(kilobytes, os.wait4(-1, 0)[2].ru_maxrss)
    return kilobytes * 1024 / 1e6


def burst(root, peer):
    print(f"\n{SESSIONS} sessions ending at once, with {CALL_SECONDS} s a call")
    transcripts = [asking(f"Why is module{n:02} slow?").write(root) for n in range(SESSIONS)]
    met = True
    runs = [
        ("grask-tui", None, "ask"),
        ("grask-tui", None, "silent"),
        ("grask 0.1", peer, "silent"),
    ]
    for name, tool, verdict in runs if peer else runs[:2]:
        user = User(root, tool)
        for stage in ALL_STAGES:
            user.claude.reply(
                stage, slow(CALL_SECONDS, None if verdict == "ask" else user.no_candidates)
            )
        seconds, _ = user.timed(*transcripts)
        captured = user.column("SELECT verdict FROM sessions").count(verdict)
        calls, at_once = len(user.claude.calls), user.most_calls_at_once()
        print(f"  {name}, all {verdict}: {captured} captured in {seconds:.1f} s", end="")
        print(f", by {calls} calls, at most {at_once} at once")
        wanted = (SESSIONS, SESSIONS * (len(ALL_STAGES) if verdict == "ask" else 1))
        met &= bool(tool) or ((captured, calls) == wanted and at_once == 1)
    return met


def kills(root, peer):
    print("\nSIGKILL during a call, and then another session ends")
    met = True
    for tool, stage in [
        *((None, stage) for stage in ALL_STAGES),
        *([(peer, "triage")] if peer else []),
    ]:
        user, session = User(root, tool), asking()
        user.claude.reply(stage, blocked(), user.no_candidates if tool else default())
        user.end(session.write(root))
        call = user.claude.wait_for_call(stage)
        worker = int(Path(f"/proc/{call.pid}/stat").read_text().rpartition(")")[2].split()[1])
        os.kill(worker, signal.SIGKILL)
        user.claude.release()
        wait_for_workers()
        user.timed(quiet().write(root))
        verdict = user.column("SELECT verdict FROM sessions ORDER BY rowid")[0]
        repeated = len(user.claude.calls) - 1 - (1 if tool else len(ALL_STAGES))
        name = "grask 0.1" if tool else "grask-tui"
        print(f"  {name}, at {stage}: {verdict}, calls repeated: {repeated}")
        met &= bool(tool) or (verdict, repeated) == ("ask", 1)
    return met


def read_once(root, tool, transcript):
    user = User(root, tool)
    user.claude.reply("triage", user.no_candidates)
    seconds, megabytes = user.timed(transcript)
    return seconds, megabytes, *user.column("SELECT verdict FROM sessions")


def huge(root, peer, megabytes, rounds):
    print(f"\n{megabytes} MB through triage; median time and highest peak of {rounds}")
    met = True
    for shape, exchange in large_transcripts.SHAPES.items():
        large, tenth = (
            large_transcripts.write(exchange(), n, root) for n in (megabytes, megabytes / 10)
        )
        runs = {
            "large": (None, large),
            "tenth": (None, tenth),
            **({"peer": (peer, large)} if peer else {}),
        }
        results = [
            {name: read_once(root, *run) for name, run in runs.items()} for _ in range(rounds)
        ]
        seconds = {name: statistics.median(each[name][0] for each in results) for name in runs}
        peak = {name: max(each[name][1] for each in results) for name in runs}
        verdict = {name: results[-1][name][2] for name in runs}
        growth = seconds["large"] / seconds["tenth"]
        ratio = seconds["large"] / seconds["peer"] if peer else 0
        fine = peak["large"] < MOST_MB and growth <= MOST_GROWTH
        fine &= verdict["large"] == "silent"
        print(f"  {shape}{'' if fine else ': MISSED'}")
        said = {
            name: f"{verdict[name]}, {seconds[name]:.2f} s, {peak[name]:.0f} MB" for name in runs
        }
        print(f"    grask-tui: {said['large']}; {growth:.1f} times its time for a tenth")
        if peer:
            print(f"    grask 0.1: {said['peer']}; our time over its, {ratio:.2f}")
        met &= fine
        large.unlink()
        tenth.unlink()
    return met


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peer", type=Path, help="the bin folder of grask 0.1's environment")
    parser.add_argument("--megabytes", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if not sys.platform.startswith("linux"):
        parser.error("this needs Linux")
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        root, peer = Path(folder), args.peer and args.peer.resolve()
        met = [burst(root, peer), kills(root, peer), huge(root, peer, args.megabytes, args.rounds)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
