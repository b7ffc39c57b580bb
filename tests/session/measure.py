"""How truly real transcripts are read: python -m tests.session.measure

It needs the public data, which is not in the repository.
"""

import io
import json
import re
from collections import Counter, defaultdict

from grask_core.session import shell, shell_changes
from grask_core.session.reader import open_transcript
from grask_core.session.records import blocks, content, mapping
from tests.support.places import PUBLIC_DATA

SESSIONS = sorted(PUBLIC_DATA.glob("sessions/tune/*.jsonl"))


def labelled_turns():
    tally = Counter()
    for labels in PUBLIC_DATA.glob("transcripts/*/*.expected.json"):
        expected = json.loads(labels.read_text(encoding="utf-8"))
        with open_transcript(str(labels).replace(".expected.json", ".jsonl")) as transcript:
            turns = [transcript.words(mark.turn) for mark in transcript.turns]
        for kind in ("must_include", "must_exclude"):
            tally[kind] += len(expected[kind])
            tally[kind, "found"] += sum(any(t in words for words in turns) for t in expected[kind])
    print(f"Labelled turns found: {tally['must_include', 'found']} of {tally['must_include']}")
    print(f"Excluded text found: {tally['must_exclude', 'found']} of {tally['must_exclude']}")


def witness(record):
    """The path and the numbered lines that a Read, or an edit's original file, shows."""
    outcome = mapping(record.get("toolUseResult"))
    if outcome.get("type") == "text":
        read = outcome["file"]
        return read["filePath"], dict(enumerate(read["content"].split("\n"), read["startLine"]))
    if outcome.get("originalFile"):
        return outcome["filePath"], dict(enumerate(outcome["originalFile"].split("\n"), 1))
    return None, {}


def verdicts(path):
    """Each shipped line of a transcript cut just before a witness, judged by that witness."""
    rows = path.read_bytes().splitlines(keepends=True)
    with open_transcript(str(path)) as whole:
        edited = set(whole.files)
    for number, row in enumerate(rows):
        file, true_lines = witness(json.loads(row))
        if file not in edited:
            continue
        with open_transcript(str(path), io.BytesIO(b"".join(rows[:number]))) as earlier:
            lines = [line for run in earlier.shipped(file) for line in run]
        for line in lines:
            if line.number in true_lines and "[masked]" not in line.text:
                verdict = "moved" if line.text in true_lines.values() else "gone"
                is_true = true_lines[line.number].rstrip("\r") == line.text
                yield number, file, line, "true" if is_true else verdict


def truth_of_shipped_lines():
    tally, witnesses = defaultdict(Counter), defaultdict(set)
    for path in SESSIONS:
        for number, _, line, verdict in verdicts(path):
            tally["Context" if line.edit is None else "Written"][verdict] += 1
            witnesses[path, number].add(verdict)
    for kind, counts in tally.items():
        share = counts["true"] / sum(counts.values())
        print(f"{kind} lines with the right text and number: {share:.2%} {dict(counts)}")
    agreeing = sum(found == {"true"} for found in witnesses.values())
    print(f"Later views of a file that agree in every line: {agreeing} of {len(witnesses)}")


def ways_of_writing(record):
    """How a record's calls write files, with the lines of text that each carries."""
    for call in blocks(content(record), "tool_use"):
        arguments = call["input"]
        if call["name"] in ("Edit", "Write"):
            yield "Edit or Write", arguments.get("content") or arguments.get("new_string", "")
        for command in shell.commands(arguments.get("command", ""), "/"):
            changes, program = shell_changes.changes([command]), "".join(command.words[:1])
            if any(change.text for change in changes):
                yield "heredoc to a file", command.heredoc
            elif changes and re.fullmatch(r"sed|perl|tee|patch|python3?|node", program):
                yield program, command.heredoc or command.words[-1]
            elif command.words[:2] == ["git", "apply"]:
                yield "git apply", command.heredoc


def use_of_the_shell():
    sessions, calls, lines = defaultdict(set), Counter(), Counter()
    for path in SESSIONS:
        for row in path.read_bytes().splitlines():
            for way, text in ways_of_writing(json.loads(row)):
                sessions[way].add(path)
                calls[way] += 1
                lines[way] += len(text.splitlines())
    for way, count in lines.most_common():
        print(f"{way}: {len(sessions[way])} of {len(SESSIONS)} sessions", end="")
        print(f", {calls[way]} calls, {count} lines")


if __name__ == "__main__":
    labelled_turns()
    use_of_the_shell()
    truth_of_shipped_lines()
