"""Start-up times on a real pseudo-terminal, interleaved with grask 0.1 and a bare Textual app.

    python -m venv /tmp/peer && /tmp/peer/bin/pip install grask==0.1.0rc8
    python -m tests.benchmarks.startup --peer /tmp/peer/bin

It uses a scratch home and a `claude` that refuses to run. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import inbox_databases as databases
from tests.support.places import COMMANDS
from tests.support.terminal import INBOX, Pty

QUESTION, EMPTY = databases.LAST_WORDS, "caught up"
ACKNOWLEDGED, RESULT = "pick…", "Correct"
BARE_TEXTUAL = f"""
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("{QUESTION}")

    def on_key(self):
        self.query_one(Static).update("{ACKNOWLEDGED}")

Bare().run()
"""
# (what is timed, what it is compared with, the most that the ratio may be)
TARGETS = [
    ("inbox: question", "grask 0.1: question", 0.75),
    ("inbox: question", "bare Textual: question", 0.25),
    ("inbox: key acknowledged", "bare Textual: key acknowledged", 1.25),
    ("hook, SessionEnd", "grask 0.1 hook", 0.33),
    ("hook, Stop", "grask 0.1 hook", 0.33),
    ("large: question", "inbox: question", 1.1),
    ("large, from 0.1: question", "inbox: question", 1.1),
    ("large, all answered: reason", "all answered: reason", 1.1),
    ("large, from 0.1, all answered: reason", "all answered: reason", 1.1),
]
MOST_RESULT_MS = 500
# The hook's worker carries on alone, and must be gone before the next run is timed.
WORKER_SECONDS = 0.6


class Bench:
    def __init__(self, root, peer):
        self.root, self.peer = root, peer
        self.samples = {}
        programs = root / "bin"
        programs.mkdir()
        (programs / "claude").write_text("#!/bin/sh\nexit 97\n")
        (programs / "claude").chmod(0o755)
        (root / "bare.py").write_text(BARE_TEXTUAL)
        (root / "session.jsonl").touch()
        os.environ.clear()
        os.environ.update(HOME=str(root), LANG="C.UTF-8", PATH=f"{programs}:{os.defpath}")
        subprocess.run([COMMANDS / "grask", "install"], check=True, stdout=subprocess.DEVNULL)

    def runs(self):
        def inbox(name, database, text=QUESTION):
            return lambda: self.launch(name, [INBOX], database, text)

        small = databases.small(self.root / "small")
        theirs = databases.small(self.root / "theirs")
        bare = [sys.executable, self.root / "bare.py"]
        runs = [
            lambda: self.launch("grask 0.1", [self.peer / "grask"], theirs),
            lambda: self.launch("bare Textual", bare, small, key="b"),
            lambda: self.launch("inbox", [INBOX], small, key="b"),
            inbox("all answered", databases.small(self.root / "done", pending=False), EMPTY),
            lambda: self.hook("hook, SessionEnd", COMMANDS / "grask-hook"),
            lambda: self.hook("hook, Stop", COMMANDS / "grask-hook", "Stop"),
            lambda: self.hook("grask 0.1 hook", self.peer / "grask-hook"),
        ]
        for name, by_0_1 in (("large", False), ("large, from 0.1", True)):
            for suffix, text in (("", QUESTION), (", all answered", EMPTY)):
                folder = databases.large(self.root / (name + suffix), text == QUESTION, by_0_1)
                runs.append(inbox(name + suffix, folder, text))
        return runs

    def launch(self, name, command, database, text=QUESTION, key=None):
        if key:
            # An answer is permanent, so it goes into a copy.
            shutil.rmtree(self.root / "copy", ignore_errors=True)
            database = shutil.copytree(database, self.root / "copy")
        with Pty(*command, env={"GRASK_HOME": str(database)}, controlling=False) as terminal:
            terminal.wait_for(text)
            self.note(f"{name}: {'question' if text == QUESTION else 'reason'}", terminal.started)
            if key:
                terminal.send(key)
                terminal.wait_for(ACKNOWLEDGED)
                self.note(f"{name}: key acknowledged", terminal.started)
            if command == [INBOX]:
                if key:
                    acknowledged = time.perf_counter()
                    terminal.wait_for(RESULT)
                    self.note(f"{name}: from then to the result", acknowledged)
                # Leave as a user would, so that the next launch finds the file closed.
                terminal.send("\x03")
                terminal.wait_for_exit()

    def hook(self, name, program, event="SessionEnd"):
        session = {"session_id": "session", "transcript_path": str(self.root / "session.jsonl")}
        payload = json.dumps({**session, "hook_event_name": event}).encode()
        # After a Stop the worker waits for the session to go idle, and must not linger.
        settings = {"GRASK_HOME": str(self.root / name), "GRASK_IDLE_SECONDS": "0.1"}
        environment = {**os.environ, **settings}
        started = time.perf_counter()
        subprocess.run([program], input=payload, env=environment, check=True)
        self.note(name, started)
        time.sleep(WORKER_SECONDS)

    def note(self, name, started):
        self.samples.setdefault(name, []).append((time.perf_counter() - started) * 1000)


def report(samples):
    print(f"{'ms':<40} {'median':>7} {'quartiles':>15} {'first run':>10}")
    medians = {}
    # The first round writes bytecode and does any one-off upkeep of a database.
    for name, (first, *rest) in sorted(samples.items()):
        low, medians[name], high = statistics.quantiles(rest)
        print(f"{name:<40} {medians[name]:7.1f} {low:7.1f} {high:7.1f} {first:10.1f}")
    print()
    met = medians["inbox: from then to the result"] <= MOST_RESULT_MS
    print(f"{'ok' if met else 'MISSED'} ({MOST_RESULT_MS} ms)  inbox: from a key to its result")
    for ours, theirs, most in TARGETS:
        ratio = medians[ours] / medians[theirs]
        met = met and ratio <= most
        print(f"{ratio:5.2f}x  {'ok' if ratio <= most else 'MISSED'} ({most}x)  {ours} / {theirs}")
    return met


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peer", type=Path, required=True, help="the bin folder of grask 0.1")
    parser.add_argument("--rounds", type=int, default=31)
    args = parser.parse_args()
    if not (args.peer / "grask-hook").exists() or args.rounds < 2:
        parser.error("--peer must hold grask 0.1's commands, and --rounds must be 2 or more")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as root:
        bench = Bench(Path(root), args.peer.absolute())
        runs, order = bench.runs(), random.Random(0)
        for _ in range(args.rounds + 1):
            for run in order.sample(runs, len(runs)):
                run()
    return 0 if report(bench.samples) else 1


if __name__ == "__main__":
    sys.exit(main())
