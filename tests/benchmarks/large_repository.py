"""Reading a change in a repository of 100,000 files, beside `git status` in the same run.

    python -m tests.benchmarks.large_repository

It uses a scratch home and a scripted `claude`, whose own time is subtracted from `grask ask`.
Each figure is the median of several rounds. Exits 1 if a target is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tests.support.fake_claude import FakeClaude
from tests.support.places import COMMANDS
from tests.support.repositories import Project

NEW = "def send(order):\n    key = fresh_key()\n    post(order, key)\n"
CANDIDATE = {
    "quote": "key = fresh_key()",
    "signal": "new_pattern",
    "topic": "idempotency keys",
    "shows": "A retry would be expected to keep its key.",
    "file": "part0/pay.py",
    "look": ["fresh_key", "post", "send", "value_17"],
}
MOST = {
    "a session's change: seconds over git status": 1,
    "a session's change: megabytes": 100,
    "grask ask: seconds to its first line": 0.3,
    "grask ask: seconds over its model calls": 1,
    "grask ask: megabytes": 100,
}


def make_repository(folder, count):
    body = "def value_{0}(order):\n    return order.total * {0}\n" * 20
    files = {f"part{n // 200}/module{n}.py": body.format(n) for n in range(count)}
    project = Project(folder)
    project.git("config", "gc.auto", "0")
    project.save(files)
    # Git reads a file again for as long as it is no older than the index.
    time.sleep(1.1)
    return project.commit(minutes=-60)


def run(command, project, env):
    """Seconds to the first line and to the end, and the peak megabytes of it or a child."""
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=project.top, env=env, stdout=subprocess.PIPE) as process:
        output = process.stdout.readline()
        first = time.perf_counter() - started
        output += process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    assert status == 0 and b"pay.py" in output, output
    return first, time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6


def one_round(root, project, transcript):
    home = Path(tempfile.mkdtemp(dir=root))
    claude = FakeClaude(home)
    claude.reply("triage", {"moments": [CANDIDATE]})
    env = {"HOME": str(home), "PATH": f"{home}:{os.defpath}", "LANG": "C.UTF-8"}
    _, status, _ = run(["git", "status"], project, env)
    _, reading, reading_mb = run([COMMANDS / "grask", "inspect", transcript], project, env)
    first, asking, asking_mb = run([COMMANDS / "grask", "ask"], project, env)
    assert claude.stages == ["triage", "probe", "verify"] and "<found>" in claude.calls[1].stdin
    in_calls = sum(call.ended - call.started for call in claude.calls)
    figures = (reading - status, reading_mb, first, asking - in_calls, asking_mb)
    return {"git status: seconds": status, **dict(zip(MOST, figures))}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as root:
        # A child starts with its parent's peak memory, so the repository is made in another one.
        if os.fork() == 0:
            make_repository(Path(root, "shop"), args.files)
            os._exit(0)
        os.wait()
        project = Project(Path(root, "shop"))
        transcript = project.write(project.session(), CANDIDATE["file"], NEW).write(root)
        for _ in range(args.rounds):
            for name, value in one_round(root, project, transcript).items():
                samples[name].append(value)
    medians = {name: statistics.median(values) for name, values in samples.items()}
    for name, value in medians.items():
        print(f"{name:<46} {value:7.2f}", f"(at most {MOST[name]})" if name in MOST else "")
    return int(any(medians[name] > most for name, most in MOST.items()))


if __name__ == "__main__":
    sys.exit(main())
