"""The figures in docs/transcripts.md: python -m tests.transcript.measure [PYTHON_WITH_GRASK_0_1]"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grask_core.masking.secrets import mask
from tests.support.places import PUBLIC_DATA
from tests.support.transcripts import Session

PROSE = "The retry loop holds one key, so why would a timeout charge the order twice?\n"
CODE = '    totals["gross"] = {row.id: price(row) for row in orders}  # before tax\n'
OURS = "from grask_core.transcript.reader import open_transcript as read"
PEER = "from grask.transcript import extract as read"
TIMED = """
import pathlib, resource, sys, time
times = []
for _ in range(5):
    start = time.process_time()
    read(pathlib.Path(sys.argv[1]))
    times.append(time.process_time() - start)
# On Linux, ru_maxrss includes the parent's peak.
if sys.platform == "linux":
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
else:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(min(times), peak / 1e6)
"""
KEY_EDGE = "-----{} PRIVATE" + " KEY-----"
AWKWARD = [
    *("a", " ", "1:", "key_", "password", "password=", "password=a1 ", 'token="', 'token=\\"'),
    *('token="""a', "token:(", "eyJ-", "\\neyJaaaaaaaaaa.", "sk-", "SG.", "ya29....", "aws/"),
    *("://", "://a:", "://a:@", "curl ", "curl -u a:$", "mysql ", "bearer ", "Basic ", "cookie: a"),
    *(KEY_EDGE.format(edge) + rest for edge in ("BEGIN", "END") for rest in ("", "\n" + "A" * 20)),
]


def filled(line, size):
    return (line * (size // len(line) + 1))[:size]


def tool_output(size):
    output = filled(CODE, size)
    return lambda s: s.call("Bash", {}).result(output, toolUseResult={"stdout": output})


def prose(size):
    return lambda s: s.user(f"{s.leaf} {filled(PROSE, size)}").agent(filled(PROSE, size))


SHAPES = {
    "Tool output, 1 KB a call": tool_output(1_000),
    "Tool output, 100 KB a call": tool_output(100_000),
    "Prose, 60 bytes a message": prose(40),
    "Prose, 2 KB a message": prose(2_000),
    "Prose, 50 KB a message": prose(50_000),
    "Prose, 5 MB a message": prose(5_000_000),
    "One-line edits": lambda s: s.edit("/shop/a.py", "x = 1", "x = 2"),
}


def write(path, step, megabytes):
    leaf = None
    with open(path, "w") as file:
        while file.tell() < megabytes * 1e6:
            session = Session(session_id="measured")
            session.leaf = leaf
            file.writelines(step(session).lines())
            leaf = session.leaf


def timed(python, reader, path):
    output = subprocess.check_output([python, "-c", reader + TIMED, path])
    return [float(figure) for figure in output.split()]


def reading(peer):
    for name, step in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "measured.jsonl"
            write(path, step, 20)
            tenth, _ = timed(sys.executable, OURS, path)
            write(path, step, 200)
            seconds, memory = timed(sys.executable, OURS, path)
            row = f"| {name} | {seconds:.1f} s | {memory:.0f} MB | {seconds / tenth:.1f} |"
            if peer:
                peer_seconds, peer_memory = timed(peer, PEER, path)
                row += f" {seconds / peer_seconds:.2f} | {peer_memory:.0f} MB |"
            print(row, flush=True)


def masking_seconds(text):
    start = time.process_time()
    mask(text)
    return time.process_time() - start


def masking_growth():
    ratios = []
    for unit in AWKWARD:
        runs = [[masking_seconds(filled(unit, n)) for n in (50_000, 500_000)] for _ in range(3)]
        small, large = map(min, zip(*runs))
        ratios.append(large / small)
    print(f"{len(ratios)} awkward inputs, ten times longer: {min(ratios):.1f} to {max(ratios):.1f}")


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def masking_of_public_data():
    files = PUBLIC_DATA.glob("transcripts/**/*.jsonl")
    records = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    texts = set(strings(records))
    changed = sum(mask(text) != text for text in texts)
    print(f"{changed} of {len(texts)} public strings changed ({sum(map(len, texts))} characters)")


if __name__ == "__main__":
    reading(sys.argv[1] if len(sys.argv) > 1 else None)
    masking_growth()
    masking_of_public_data()
