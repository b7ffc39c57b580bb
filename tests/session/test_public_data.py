import json

import pytest

from grask_core.session.reader import open_transcript
from tests.session.conftest import files_of
from tests.support.places import PUBLIC_DATA, needs_public_data

pytestmark = needs_public_data
LABELS = sorted(PUBLIC_DATA.glob("transcripts/*/*.expected.json"))


@pytest.mark.parametrize("labels", LABELS, ids=lambda path: path.name)
def test_a_real_transcript_is_read_as_labelled(labels):
    expected = json.loads(labels.read_text(encoding="utf-8"))
    with open_transcript(str(labels).replace(".expected.json", ".jsonl")) as transcript:
        turns = [transcript.exchange(each.turn).words for each in transcript.turns]

    def is_found(text):
        return any(text in words for words in turns)

    assert [text for text in expected["must_include"] if not is_found(text)] == []
    assert [text for text in expected["must_exclude"] if is_found(text)] == []
    assert set(files_of(transcript)) == set(expected["files_edited"])
    assert transcript.skipped == {}


def test_a_real_resume_and_fork_keep_identities():
    ids = []
    for name in ("resume_part1", "resume_part2", "fork"):
        with open_transcript(str(PUBLIC_DATA / f"transcripts/cli-2.1.358/{name}.jsonl")) as read:
            ids.append([each.identity for each in read.turns])
    first, resumed, forked = ids
    assert [len(turns) for turns in ids] == [2, 4, 5]
    assert (resumed[:2], forked[:4]) == (first, resumed)
