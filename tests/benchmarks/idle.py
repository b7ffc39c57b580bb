"""What an open pane costs while nothing happens, and how soon it notices when something does.

    python -m tests.benchmarks.idle

It reads /proc, so it needs Linux. Exits 1 if a target is missed.
"""

import argparse
import contextlib
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from grask_core.inbox.inbox import Inbox
from tests.benchmarks import inbox_databases as databases
from tests.support.questions import add_question
from tests.support.terminal import INBOX, Pty

MOST_CPU_PERCENT, MOST_MB, MOST_GROWTH_MB, MOST_NOTICE_SECONDS = 0.5, 60, 0.5, 1
SETTLE_SECONDS = 12


def usage(terminal):
    """CPU seconds over all threads, and resident megabytes."""
    process = Path("/proc", str(terminal.process.pid))
    cpu = sum(int(task.read_text().split()[0]) for task in process.glob("task/*/schedstat"))
    pages = int((process / "statm").read_text().split()[1])
    return cpu / 1e9, pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def drain(terminal):
    return sum(len(data) for data in iter(terminal.read, b""))


def idle(root, seconds):
    folders = {
        "question": databases.small(root / "question"),
        "result": databases.small(root / "result"),
        "empty": databases.small(root / "empty", pending=False),
        "large database": databases.large(root / "large", pending=False, by_0_1=False),
    }
    with contextlib.ExitStack() as stack:
        panes = {
            name: stack.enter_context(Pty(INBOX, env={"GRASK_HOME": str(folder)}))
            for name, folder in folders.items()
        }
        panes["result"].wait_for("quit")
        panes["result"].send("b")
        panes["result"].wait_for("Correct")
        # A pane cannot finish drawing until what it has written so far is read.
        for _ in range(SETTLE_SECONDS):
            time.sleep(1)
            for pane in panes.values():
                drain(pane)
        before = {name: (drain(pane), *usage(pane)) for name, pane in panes.items()}
        time.sleep(seconds)
        after = {name: (drain(pane), *usage(pane)) for name, pane in panes.items()}
    print(f"{f'idle for {seconds} s':<16} {'CPU %':>6} {'MB':>6} {'growth':>7} {'bytes out':>10}")
    met = True
    for name, (output, cpu, megabytes) in after.items():
        percent, growth = 100 * (cpu - before[name][1]) / seconds, megabytes - before[name][2]
        print(f"{name:<16} {percent:6.2f} {megabytes:6.1f} {growth:7.2f} {output:10}")
        met &= percent < MOST_CPU_PERCENT and megabytes < MOST_MB
        met &= growth < MOST_GROWTH_MB and not output
    return met


def noticing(changes):
    delays, candidates = [], random.Random(0)
    with Pty(INBOX) as pane:
        pane.wait_for("quit")

        def timed(text):
            started, pane.output = time.perf_counter(), b""
            pane.wait_for(text)
            delays.append(time.perf_counter() - started)
            time.sleep(candidates.random())

        for number in range(changes // 2):
            add_question(stem=f"Question number {number}?")
            timed(f"Question number {number}?")
            with Inbox() as inbox:
                inbox.pick(inbox.current(), 1)
            timed("somewhere else")
    median, longest = statistics.median(delays), max(delays)
    print(
        f"{len(delays)} arrivals and answers noticed: median {median:.2f} s, most {longest:.2f} s"
    )
    return longest < MOST_NOTICE_SECONDS


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=int, default=120)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as root:
        os.environ.clear()
        os.environ.update(HOME=root, LANG="C.UTF-8", PATH=os.defpath)
        return 0 if all([idle(Path(root), seconds), noticing(40)]) else 1


if __name__ == "__main__":
    sys.exit(main())
