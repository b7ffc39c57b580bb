import io
import json
import os
import tracemalloc

import pytest

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.transcript import lines
from grask_core.transcript.reader import open_transcript
from tests.support.transcripts import Session


def dialogue():
    session = Session().user("¿por qué? 何故 😀").agent("one " * 500).edit("/shop/é.py", "a", "b")
    return session.call("Bash", {}).result("output " * 500).user("second").agent("two")


def saved(session, **options):
    return "".join(json.dumps(record, **options) + "\n" for record in session.records)


SAVES = {
    "BOM": lambda s: saved(s).encode("utf-8-sig"),
    "CRLF": lambda s: saved(s).replace("\n", "\r\n").encode(),
    "blank lines": lambda s: saved(s).replace("\n", " \n\n\t\n  ").encode(),
    "no last newline": lambda s: saved(s).rstrip().encode(),
    "raw UTF-8": lambda s: saved(s, ensure_ascii=False).encode(),
    "sorted keys": lambda s: saved(s, sort_keys=True).encode(),
    "wide spacing": lambda s: saved(s, separators=(" , ", " : ")).encode(),
    "UTF-16": lambda s: saved(s, ensure_ascii=False).encode("utf-16"),
    "UTF-16 with no BOM": lambda s: saved(s, ensure_ascii=False).encode("utf-16-be"),
}


@pytest.mark.parametrize("save", SAVES)
def test_another_way_of_saving_changes_nothing(read, save):
    session = dialogue()
    plain, other = read(session), read(SAVES[save](session))
    assert other.turns == plain.turns
    assert [other.exchange(turn) for turn in (0, 1)] == [plain.exchange(turn) for turn in (0, 1)]
    assert (other.files, other.records, other.skipped) == (plain.files, plain.records, {})


@pytest.mark.parametrize("flaw", [b"\xff", b"\x00", b"\\u0000", b"\\udcb2"])
def test_a_bad_character_is_replaced_and_its_turn_kept(said, flaw):
    assert said(saved(Session().user("a@b")).encode().replace(b"@", flaw)) == ["a\ufffdb"]


def test_terminal_controls_are_removed(said):
    assert said(Session().user("a\x1b[31mb\x07\r\nc\u202e")) == ["ab\nc"]


BAD_LINES = {
    "cut": (lambda line: line[: len(line) // 2], lines.UNPARSEABLE),
    "not an object": (lambda _: "[1]", lines.UNPARSEABLE),
    "two records": (lambda line: line + line, lines.UNPARSEABLE),
    "deep": (lambda _: '{"a":' + "[" * 250 + "]" * 250 + "}", lines.TOO_DEEP),
    "very deep": (lambda _: "[" * 2_000_000, lines.TOO_DEEP),
    "long": (lambda _: '{"a":"' + "x" * limits.LINE_BYTES + '"}', lines.TOO_LONG),
    "many values": (lambda _: '{"a":[' + "{}," * 500_000 + "1]}", lines.TOO_MANY_VALUES),
}


@pytest.mark.parametrize("kind", BAD_LINES)
def test_a_bad_line_is_skipped_with_its_reason(read, said, kind):
    spoil, reason = BAD_LINES[kind]
    rows = saved(Session().user("first").agent("one").user("second").agent("two")).splitlines()
    rows[1] = spoil(rows[1])
    data = "\n".join(rows).encode()
    assert said(data) == ["first", "second"]
    assert read(data).skipped == {reason: 1}


def test_an_edit_whose_result_was_lost_counts_as_touched(read):
    transcript = read(saved(Session().user("go").edit("/shop/a.py", "a", "b")).encode()[:-40])
    assert (transcript.files, transcript.touched) == ([], ["/shop/a.py"])


@pytest.mark.parametrize("size", [2_000_000, 2 * limits.LINE_BYTES])
def test_big_images_and_original_files_are_normal(read, size):
    image = {"type": "image", "source": {"type": "base64", "data": "A" * size}}
    session = Session().user([image, {"type": "text", "text": "why red?"}]).edit("/a", "x", "y")
    session.records[-1]["toolUseResult"]["originalFile"] = 'say("a long line\\")\n' * (size // 20)
    transcript = read(session)
    assert transcript.skipped == {}
    exchange = transcript.exchange(0)
    assert (exchange.words, exchange.edits[0].diff) == ("why red?", "@@ -1 +1 @@\n-x\n+y")


@pytest.mark.parametrize("filler", ["word ", "\\", '"', "何", "😀", "x"])
def test_a_huge_turn_keeps_both_ends(said, filler):
    session = Session().user("start " + filler * 600_000 + " end")
    for ascii_only in (True, False):
        (words,) = said(saved(session, ensure_ascii=ascii_only).encode())
        assert words.startswith("start " + filler) and words.endswith(filler + " end")
        assert len(words) == limits.TURN_CHARS


def test_words_between_huge_pastes_are_kept(said):
    paste = '<pasted_content id="a">' + "log " * 300_000 + '</pasted_content id="a">'
    assert said(Session().user(f"{paste} why? {paste}")) == ["why?"]


def test_text_is_not_held_in_memory(tmp_path):
    session = Session()
    for number in range(100):
        session.user(f"{number} " + "prose " * 10_000).agent("reply " * 10_000)
    path = session.write(tmp_path)
    tracemalloc.start()
    with open_transcript(str(path)) as transcript:
        peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(transcript.turns) == 100
    assert peak < path.stat().st_size / 10


@pytest.mark.parametrize(
    ("make", "cause"),
    [(lambda _: None, "no such file"), (os.mkdir, "a folder"), (os.mkfifo, "a pipe")],
)
def test_what_cannot_be_read_is_named(tmp_path, make, cause):
    make(tmp_path / "s.jsonl")
    with pytest.raises(GraskError, match=cause):
        open_transcript(str(tmp_path / "s.jsonl"))


@pytest.mark.parametrize("data", [b"", b"plain text\n", bytes(range(256))])
def test_another_kind_of_file_has_no_records(read, data):
    transcript = read(data)
    assert (transcript.records, transcript.turns, transcript.cwd) == (0, [], None)


def test_an_open_stream_outlives_its_file(tmp_path):
    path = dialogue().write(tmp_path)
    with open(path, "rb") as stream:
        stream.read(10)
        path.unlink()
        with open_transcript(str(path), stream) as transcript:
            assert transcript.words(1) == "second"
        assert not stream.closed


def test_a_file_rewritten_while_open_is_an_error():
    stream = io.BytesIO(saved(dialogue()).encode())
    with open_transcript("/gone/s.jsonl", stream) as transcript:
        stream.truncate(0)
        with pytest.raises(GraskError, match="rewritten"):
            transcript.words(0)
