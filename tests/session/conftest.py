from contextlib import ExitStack

import pytest

from grask_core.session.reader import open_transcript


def files_of(transcript):
    return transcript.files_edited(transcript.edits)


@pytest.fixture
def read(tmp_path):
    """Opens a Session, or the bytes of a file."""
    with ExitStack() as opened:

        def read(source):
            if isinstance(source, bytes):
                path = tmp_path / "saved.jsonl"
                path.write_bytes(source)
            else:
                path = source.write(tmp_path)
            return opened.enter_context(open_transcript(str(path)))

        yield read


@pytest.fixture
def said(read):
    """The words of every turn."""

    def said(source):
        transcript = read(source)
        return [transcript.words(each.turn) for each in transcript.turns]

    return said
