"""Transcripts of a given size, made by repeating one exchange with fresh ids and times."""

import itertools
import json
import random
import uuid
from datetime import timedelta

from grask_core import clock
from tests.support.transcripts import Session

_VOCABULARY = (
    "the a cache index retry request commit branch queue worker lock file test build value "
    "returns because when after before every never should does this that with from into stale"
)


def prose(characters):
    words = random.Random(characters).choices(_VOCABULARY.split(), k=characters // 2)
    return " ".join(words)[:characters]


def tool_output(characters):
    """A prompt, and twenty commands whose output Claude Code stores twice."""
    session = Session().user(prose(200))
    output = "\n".join(f"{n}\t{prose(60 + n % 9)}" for n in range(characters // 70))
    for _ in range(20):
        session.call("Bash", {"command": "make test"})
        session.result(output, toolUseResult={"stdout": output, "stderr": ""})
    return session.agent(prose(400))


def dialogue(typed, replied):
    return Session().user(prose(typed)).agent(prose(replied))


def small_edits():
    session = Session().user(prose(200))
    for number in range(20):
        session.edit(f"{session.cwd}/part{number}.py", "limit = 1", "limit = 2")
    return session


SHAPES = {
    "one-line edits": small_edits,
    "tool output, 2 KB a call": lambda: tool_output(2_000),
    "tool output, 50 KB a call": lambda: tool_output(50_000),
    "prose, 60 B turns and replies": lambda: dialogue(60, 60),
    "prose, 200 B turns, 2 KB replies": lambda: dialogue(200, 2_000),
    "prose, 2 KB turns, 20 KB replies": lambda: dialogue(2_000, 20_000),
    "prose, 50 KB turns and replies": lambda: dialogue(50_000, 50_000),
    "prose, 5 MB turns and replies": lambda: dialogue(5_000_000, 5_000_000),
}


def write(exchange, megabytes, folder):
    path = folder / f"{uuid.uuid4()}.jsonl"
    began, parent, size = clock.now() - timedelta(days=1), None, 0
    with path.open("w", encoding="ascii") as file:
        for number, record in enumerate(itertools.cycle(exchange.records)):
            at = (began + timedelta(milliseconds=50 * number)).isoformat(timespec="milliseconds")
            fresh = {"parentUuid": parent, "uuid": str(uuid.uuid4()), "timestamp": at[:-6] + "Z"}
            line = json.dumps({**record, **fresh}, separators=(",", ":"))
            lap = number // len(exchange.records)
            line = line.replace('"toolu_', f'"toolu_{lap}').replace('"msg_', f'"msg_{lap}')
            size += file.write(line + "\n")
            parent = fresh["uuid"]
            if size >= megabytes * 1_000_000:
                break
    return path
