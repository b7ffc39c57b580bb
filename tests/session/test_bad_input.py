import io
import json
import os
import tracemalloc

import pytest

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.session import records
from grask_core.session.reader import open_transcript
from tests.session.conftest import files_of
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
}


@pytest.mark.parametrize("save", SAVES)
def test_another_way_of_saving_changes_nothing(read, save):
    session = dialogue()
    plain, other = read(session), read(SAVES[save](session))
    assert [each[:3] for each in other.turns] == [each[:3] for each in plain.turns]
    assert list(other.edits) == list(plain.edits)
    assert [other.exchange(turn) for turn in (0, 1)] == [plain.exchange(turn) for turn in (0, 1)]
    assert (files_of(other), other.skipped) == (files_of(plain), {})


@pytest.mark.parametrize("flaw", [b"\xff", b"\x00", b"\\u0000", b"\\udcb2"])
def test_a_bad_character_is_replaced_and_its_turn_kept(said, flaw):
    assert said(saved(Session().user("a@b")).encode().replace(b"@", flaw)) == ["a\ufffdb"]


def test_terminal_controls_are_removed(said):
    assert said(Session().user("a\x1b[31mb\x07\r\nc\u202e")) == ["ab\nc"]


BAD_LINES = {
    "cut": (lambda line: line[: len(line) // 2], records.UNPARSEABLE),
    "not an object": (lambda _: "[1]", records.UNPARSEABLE),
    "two records": (lambda line: line + line, records.UNPARSEABLE),
    "deep": (lambda _: '{"a":' + "[" * 250 + "]" * 250 + "}", records.TOO_DEEP),
    "very deep": (lambda _: "[" * 200_000, records.TOO_DEEP),
    "long": (lambda _: '{"a":"' + "x" * limits.LINE_BYTES + '"}', records.TOO_LONG),
    "many values": (lambda _: '{"a":[' + "{}," * 500_000 + "1]}", records.TOO_MANY_BRACKETS),
}


@pytest.mark.parametrize("kind", BAD_LINES)
def test_a_bad_line_is_skipped_with_its_reason(read, said, kind):
    spoil, reason = BAD_LINES[kind]
    rows = saved(Session().user("first").agent("one").user("second").agent("two")).splitlines()
    rows[1] = spoil(rows[1])
    data = "\n".join(rows).encode()
    assert said(data) == ["first", "second"]
    assert read(data).skipped == {reason: 1}


def test_an_edit_whose_result_was_lost_can_still_exclude_its_session(read):
    transcript = read(saved(Session().user("go").edit("/shop/a.py", "a", "b")).encode()[:-40])
    assert (files_of(transcript), transcript.looked_at) == ([], ["/shop/a.py"])


@pytest.mark.parametrize("size", [1_000_000, limits.LINE_BYTES])
def test_a_prompt_with_big_images_keeps_its_words(read, size):
    image = {"type": "image", "source": {"type": "base64", "data": "iV+/" * (size // 4)}}
    session = Session().user([image, {"type": "text", "text": "why\nred?"}, image])
    transcript = read(session.agent("Because.").user("thanks"))
    assert transcript.skipped == {}
    assert transcript.exchange(0)[1:3] == ("why\nred?", ("Because.",))
    assert transcript.words(1) == "thanks"


@pytest.mark.parametrize("filler", ["word ", "\\", '"', "何", "😀", "x"])
def test_a_huge_turn_keeps_both_ends(said, filler):
    session = Session().user("start " + filler * 60_000 + " end")
    for ascii_only in (True, False):
        (words,) = said(saved(session, ensure_ascii=ascii_only).encode())
        assert words.startswith("start " + filler) and words.endswith(filler + " end")
        assert len(words) == limits.TURN_CHARS


def test_words_between_huge_pastes_are_kept(said):
    paste = '<pasted_content id="a">' + "log " * 30_000 + '</pasted_content id="a">'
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


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_another_encoding_is_refused_by_name(read, encoding):
    with pytest.raises(GraskError, match=r"not a transcript.*UTF-8"):
        read(saved(dialogue()).encode(encoding)).require_records()


@pytest.mark.parametrize(
    "data",
    [b"plain text\n", bytes(range(256)), json.dumps(dialogue().records, indent=1).encode()],
    ids=["text", "binary", "indented"],
)
def test_a_file_that_is_not_json_lines_is_refused(read, data):
    with pytest.raises(GraskError, match="not a transcript"):
        read(data).require_records()


def json_lines(rows):
    return "\n".join(map(json.dumps, rows)).encode()


@pytest.mark.parametrize(
    "rows",
    [
        [
            {"timestamp": "2026-01-05T09:00:00Z", "type": "session_meta", "payload": {"id": "a"}},
            {"type": "response_item", "payload": {"type": "message", "role": "user"}},
        ],
        [{"sessionId": "a", "projectHash": "b"}, {"type": "user", "content": [{"text": "hi"}]}],
        [{"type": "system", "sessionId": "a"}, {"type": "user", "message": {"parts": ["hi"]}}],
        [{"role": "user", "message": {"content": "hi"}}],
        [{"display": "hi", "sessionId": "a"}],
    ],
)
def test_another_programs_log_is_refused_by_name(read, rows):
    with pytest.raises(GraskError, match="another agent's log"):
        read(json_lines(rows)).require_records()


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [{"type": "summary", "summary": "Carts", "leafUuid": "a"}],
        [{"type": "file-history-snapshot", "messageId": "a"}, {"type": "new-kind"}],
        [{"type": "permission-mode", "permissionMode": "plan", "sessionId": "a"}],
    ],
)
def test_bookkeeping_alone_is_an_empty_session(read, rows):
    transcript = read(json_lines(rows))
    transcript.require_records()
    assert not (transcript.turns or transcript.edits or transcript.is_scripted)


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
