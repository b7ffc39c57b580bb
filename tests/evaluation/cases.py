"""The evaluation's inputs: the project's dialogues, and labelled public transcripts."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from tests.support.transcripts import Session

DIALOGUES = Path(__file__).with_name("dialogues")


class Case(NamedTuple):
    """`kind` is planted, routine or understood for a dialogue, and public otherwise."""

    name: str
    kind: str
    transcript: Path
    misconception: str = ""


def in_split(items, split):
    """Every third item is held out."""
    return [item for i, item in enumerate(items) if (i % 3 == 2) == (split == "held_out")]


def dialogues(split, scratch):
    return [_dialogue(path, scratch) for path in sorted((DIALOGUES / split).glob("*.txt"))]


def public(split, folder):
    """Transcripts whose label file says that the developer asked why, pushed back or explained."""
    engaged = []
    for labels in sorted(Path(folder).glob("*.expected.json")):
        if json.loads(labels.read_text(encoding="utf-8")).get("developer_engagement"):
            name = labels.name.removesuffix(".expected.json")
            engaged.append(Case(name, "public", labels.with_name(f"{name}.jsonl")))
    return in_split(engaged, split)


def _dialogue(path, scratch):
    header, *blocks = re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    labels = dict(line.split(": ", 1) for line in header.strip().splitlines())
    session = Session(cwd=labels["project"], session_id=path.stem)
    for block in blocks:
        heading, _, body = block.rstrip("\n").partition("\n")
        if heading == "developer":
            session.user(body)
        elif heading == "agent":
            session.agent(body)
        else:
            _, file, line = heading.split()
            _add_edit(session, f"{session.cwd}/{file}", int(line), body.splitlines())
    return Case(path.stem, labels["kind"], session.write(scratch), labels.get("misconception", ""))


def _add_edit(session, path, start, lines):
    old = [line[1:] for line in lines if not line.startswith("+")]
    new = [line[1:] for line in lines if not line.startswith("-")]
    hunk = {"oldStart": start, "oldLines": len(old), "newStart": start, "newLines": len(new)}
    arguments = {"file_path": path, "old_string": "\n".join(old), "new_string": "\n".join(new)}
    outcome = {"filePath": path, "structuredPatch": [{**hunk, "lines": lines}]}
    session.call("Edit", arguments).result(toolUseResult=outcome)
