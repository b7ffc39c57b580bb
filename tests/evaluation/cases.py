"""The evaluation's inputs: the project's dialogues, and whole public sessions."""

import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple, Optional

from grask_core.session.reader import open_transcript
from tests.support.transcripts import Session

DIALOGUES = Path(__file__).with_name("dialogues")


class Case(NamedTuple):
    """`kind` is planted, routine or understood for a dialogue, and else session or ask."""

    name: str
    kind: str
    transcript: Path
    misconception: str = ""
    repository: Optional[Path] = None


def in_split(items, split):
    """Every third item is held out."""
    return [item for i, item in enumerate(items) if (i % 3 == 2) == (split == "held_out")]


def dialogues(split, scratch):
    return [_dialogue(path, scratch) for path in sorted((DIALOGUES / split).glob("*.txt"))]


def sessions(split, folder, work):
    """Those in `index.jsonl` that have a repository: in tune/, or in check/ if held out."""
    lines = (Path(folder) / "index.jsonl").read_text(encoding="utf-8").splitlines()
    part = "check/" if split == "held_out" else "tune/"
    return [
        _beside_its_repository(entry, Path(folder), Path(work).resolve())
        for entry in map(json.loads, lines)
        if entry["file"].startswith(part) and "repo" in entry
    ]


def changes(members, count):
    """`grask ask HEAD` in this many of the sessions' repositories, evenly spread."""
    chosen = [members[number * len(members) // count] for number in range(count)]
    return [case._replace(name=f"{case.name} (ask)", kind="ask") for case in chosen]


def _beside_its_repository(entry, folder, work):
    name = Path(entry["file"]).stem
    clone, transcript = work / "projects" / name, work / "projects" / f"{name}.jsonl"
    if not transcript.exists():
        command = ["git", "clone", "--quiet", "--single-branch", "--branch", name]
        subprocess.run([*command, folder / entry["repo"], clone], check=True)
        text = (folder / entry["file"]).read_text(encoding="utf-8")
        transcript.write_text(text.replace(entry["cwd"], str(clone)), encoding="utf-8")
    return Case(name, "session", transcript, repository=clone)


def conversation(case):
    """The path of a file with the session's turns and replies, for a judge."""
    path = case.transcript.with_suffix(".txt")
    with open_transcript(str(case.transcript)) as transcript:
        exchanges = [transcript.exchange(turn.turn) for turn in transcript.turns]
    parts = (f"DEVELOPER: {each.words}\n\nAGENT: {' '.join(each.replies)}" for each in exchanges)
    path.write_text("\n\n".join(parts), encoding="utf-8")
    return path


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
