"""How much ordinary code masking changes, and how many secrets it catches.

python -m tests.masking.measure [--show] PATH...

A folder holds Claude Code sessions. A file holds JSON lines of {"text": ..., "secret": ...}.
"""

import argparse
import difflib
import json
import time
from pathlib import Path

from grask_core.privacy.masking.secrets import MASK, mask

PIECE = 6


def is_caught(text, secret):
    """No six characters in a row of the secret are left, nor the whole of a shorter one."""
    left = mask(text).replace(MASK, "\0")
    starts = range(max(len(secret) - PIECE, 0) + 1)
    return not any(secret[start : start + PIECE] in left for start in starts)


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def edits(session):
    """The old and the new text of each Edit, MultiEdit and Write call."""
    for record in records(session):
        content = record.get("message", {}).get("content")
        for block in content if isinstance(content, list) else ():
            if block.get("name") in ("Edit", "MultiEdit", "Write"):
                for edit in block["input"].get("edits", [block["input"]]):
                    new = edit.get("new_string", edit.get("content", ""))
                    yield edit.get("old_string", ""), new


def added_lines(old, new):
    """Each added line that is not blank, as written and as masked in its place."""
    lines, masked = new.split("\n"), mask(new).split("\n")
    assert len(lines) == len(masked)
    for change, _, _, start, end in difflib.SequenceMatcher(
        a=old.split("\n"), b=lines
    ).get_opcodes():
        if change != "equal":
            yield from ((lines[at], masked[at]) for at in range(start, end) if lines[at].strip())


def measure_sessions(folder, show):
    found = [edit for session in sorted(folder.rglob("*.jsonl")) for edit in edits(session)]
    lines = [line for edit in found for line in added_lines(*edit)]
    changed = [(line, masked) for line, masked in lines if line != masked]
    for line, masked in dict.fromkeys(changed) if show else ():
        print(f"- {line.strip()}\n+ {masked.strip()}")
    start = time.process_time()
    characters = sum(len(mask(new)) for _, new in found)
    speed = characters / 1e6 / (time.process_time() - start)
    share = f"{len(changed)} of {len(lines)} added lines changed ({len(changed) / len(lines):.2%})"
    print(f"{folder.name}: {share}, at {speed:.1f} million characters a second")


def measure_secrets(path, show):
    cases = records(path)
    missed = [case["text"] for case in cases if not is_caught(case["text"], case["secret"])]
    for text in missed if show else ():
        print(repr(mask(text)))
    caught = len(cases) - len(missed)
    print(f"{path.name}: {caught} of {len(cases)} secrets caught ({caught / len(cases):.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print changed lines and missed texts")
    arguments = parser.parse_args()
    for path in arguments.paths:
        (measure_sessions if path.is_dir() else measure_secrets)(path, arguments.show)


if __name__ == "__main__":
    main()
