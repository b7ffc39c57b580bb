"""The evaluation's inputs: the project's dialogues, and whole public sessions."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from tests.support.transcripts import Session

DIALOGUES = Path(__file__).with_name("dialogues")
CODE_SESSION_LINES = 20


class Case(NamedTuple):
    """`kind` is planted, routine or understood for a dialogue, and code or other for a session."""

    name: str
    kind: str
    transcript: Path
    misconception: str = ""


def in_split(items, split):
    """Every third item is held out."""
    return [item for i, item in enumerate(items) if (i % 3 == 2) == (split == "held_out")]


def dialogues(split, scratch):
    return [_dialogue(path, scratch) for path in sorted((DIALOGUES / split).glob("*.txt"))]


def sessions(split, folder):
    """Those in `index.jsonl` that lie in tune/, or for the held-out split in check/."""
    lines = (Path(folder) / "index.jsonl").read_text(encoding="utf-8").splitlines()
    part = "check/" if split == "held_out" else "tune/"
    return [
        Case(
            Path(entry["file"]).stem,
            "code" if entry["code_lines"] >= CODE_SESSION_LINES else "other",
            Path(folder) / entry["file"],
        )
        for entry in map(json.loads, lines)
        if entry["file"].startswith(part)
    ]


def every_edit(case):
    """Each edit that did not fail, as the agent asked for it, and not by our reader."""
    asked = {}
    for line in case.transcript.read_text(encoding="utf-8").split("\n")[:-1]:
        content = (json.loads(line).get("message") or {}).get("content")
        for block in content if isinstance(content, list) else ():
            if block.get("name") in ("Edit", "MultiEdit", "Write"):
                asked[block["id"]] = block["input"]
            elif block.get("is_error"):
                asked.pop(block.get("tool_use_id"), None)
    return "\n\n".join(
        "\n".join(f"[{name}]\n{value}" for name, value in edit.items() if name != "replace_all")
        for edit in asked.values()
    )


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
