"""How truly real transcripts are read: python -m tests.session.measure

It needs the public data, which is not in the repository.
"""

import json
from collections import Counter

from grask_core.session.reader import open_transcript
from tests.support.places import PUBLIC_DATA


def labelled_turns():
    tally = Counter()
    for labels in PUBLIC_DATA.glob("transcripts/*/*.expected.json"):
        expected = json.loads(labels.read_text(encoding="utf-8"))
        with open_transcript(str(labels).replace(".expected.json", ".jsonl")) as transcript:
            turns = [transcript.words(each.turn) for each in transcript.turns]
        for kind in ("must_include", "must_exclude"):
            tally[kind] += len(expected[kind])
            tally[kind, "found"] += sum(any(t in words for words in turns) for t in expected[kind])
    print(f"Labelled turns found: {tally['must_include', 'found']} of {tally['must_include']}")
    print(f"Excluded text found: {tally['must_exclude', 'found']} of {tally['must_exclude']}")


if __name__ == "__main__":
    labelled_turns()
