import pytest

from grask_core import clock as time
from grask_core import limits
from grask_core.session import reader
from grask_core.types import Exchange
from tests.session.conftest import files_of
from tests.support.transcripts import Session

TOKEN = "ghp" + "_" + "a1B2" * 9


def test_an_exchange_runs_to_the_next_turn(read):
    session = Session().user("fix it").agent("Looking.").edit("/shop/a.py", "x\ny", "x\nz")
    transcript = read(session.agent("Done.").user("why?").edit("/shop/b.py", "", "one\ntwo\n"))
    assert transcript.exchange(0) == Exchange(0, "fix it", ("Looking.", "Done."))
    assert [(each.edit, each.turn) for each in transcript.edits] == [(0, 0), (1, 1)]
    assert files_of(transcript) == ["/shop/a.py", "/shop/b.py"]


@pytest.mark.parametrize("reply", ["No credit.", "No credit. " * 300])
def test_replies_that_the_agent_did_not_give_are_left_out(read, reply):
    session = Session().user("go").agent("Real. " * 300).agent(reply, isApiErrorMessage=True)
    session.agent(reply, isSidechain=True).agent(reply)
    session.records[-1]["message"]["model"] = "<synthetic>"
    assert read(session).exchange(0).replies == (("Real. " * 300).strip(),)


def test_of_many_replies_the_ends_and_the_longest_are_kept(read):
    long = [f"Explanation {i} of the retry loop." for i in range(limits.EXCHANGE_REPLIES - 2)]
    session = Session().user("go").agent("First.")
    for reply in long:
        session.agent("Now this.").agent(reply)
    assert read(session.agent("Last.")).exchange(0).replies == ("First.", *long, "Last.")


def test_only_edits_that_landed_count(read):
    session = Session().user("go").call("Edit", {"file_path": "/a"}).result("no", is_error=True)
    session.call("Read", {"file_path": "/b"}).result().call("Write", {"file_path": "/c"})
    transcript = read(session)
    assert files_of(transcript) == transcript.touched == []


def test_an_edit_has_an_absolute_path_and_an_identity_of_its_own(clock, read):
    session = Session()
    for text in ("one", "two"):
        session.call("Write", {"file_path": "src/../a.py", "content": text})
        session.call_id = session.records[-1]["message"]["content"][0]["id"] = "call_0"
        session.result()
    first, second = read(session).edits
    assert (first.path, first.turn, first.landed_at) == ("/home/dev/shop/a.py", -1, time.stamp())
    assert first.identity.startswith("e") and first.identity != second.identity
    assert list(read(session.fork().user("more")).edits) == [first, second]


def test_everything_shown_is_masked(read):
    session = Session().user(f"use {TOKEN}").agent(f"used \x1b[1m{TOKEN}")
    assert read(session).exchange(0) == Exchange(0, "use [masked]", ("used [masked]",))


@pytest.mark.parametrize("repeats", [1_000, 5_000])
@pytest.mark.parametrize("shift", range(0, 60, 15))
def test_clipping_leaves_no_half_secret(said, repeats, shift):
    (words,) = said(Session().user("x" * shift + f" some more words {TOKEN}" * repeats))
    assert len(words) == limits.TURN_CHARS
    assert "a1B2" not in words


def test_only_the_ends_of_a_huge_turn_are_masked_even_if_that_shortens_them(said, monkeypatch):
    lengths, mask = [], reader.mask
    monkeypatch.setattr(reader, "mask", lambda text: lengths.append(len(text)) or mask(text))
    (words,) = said(Session().user(f"use {TOKEN} then " * 20_000))
    assert words.startswith("use [masked] then") and "ghp" not in words
    assert sum(lengths) < 20 * limits.TURN_CHARS


@pytest.mark.parametrize("layout", ["inline", "relayed", "beside", "subagents", "subagents/deep"])
def test_a_subagents_edit_belongs_to_the_turn_under_way(clock, read, tmp_path, layout):
    session = Session().user("first").agent("one")
    clock.advance(minutes=1)
    session.user("delegate")
    clock.advance(minutes=1)
    helper = session if layout == "inline" else Session("/home/dev/other", session.session_id)
    helper.unlabelled("Audit", isSidechain=True).edit("/shop/a.md", "", "x", isSidechain=True)
    if layout == "relayed":
        for record in helper.records:
            session.record({"type": "progress", "data": {"message": record}, "cwd": helper.cwd})
    elif layout != "inline":
        folder = tmp_path if layout == "beside" else tmp_path / session.session_id / layout
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "agent-a1.jsonl").write_text("".join(helper.lines()))
    Session(session_id="agent-b2").edit("/elsewhere/b.md", "", "y").write(tmp_path)
    clock.advance(minutes=1)
    transcript = read(session.user("why?"))
    assert [each.turn for each in transcript.edits] == [1]
    assert transcript.written(0).patches == [("/shop/a.md", 1, "", "x")]
    assert files_of(transcript) == ["/shop/a.md"]
    assert set(transcript.folders) == {session.cwd, helper.cwd}


def test_an_edit_that_is_relayed_and_in_a_subagents_file_counts_once(read, tmp_path):
    session = Session().user("delegate")
    helper = Session(session_id="agent-a1").edit("/shop/a.py", "a\nb", "a\nc", isSidechain=True)
    for record in helper.records:
        bare = {key: record[key] for key in ("type", "message")}
        session.record({"type": "progress", "data": {"message": bare}})
    (relayed,) = read(session).edits
    helper.write(tmp_path / session.session_id / "subagents")
    transcript = read(session)
    assert [each.identity for each in transcript.edits] == [relayed.identity]
    assert transcript.written(0).patches == [("/shop/a.py", 1, "a\nb", "a\nc")]


def test_a_subagents_edit_is_rewound_with_its_turn(clock, read, tmp_path):
    session = Session().user("first").agent("one")
    start = session.leaf
    clock.advance(minutes=1)
    session.user("delegate").agent("on it").leaf = start
    helper = Session(session_id="agent-a1").edit("/shop/a.md", "", "x", isSidechain=True)
    helper.write(tmp_path / session.session_id / "subagents")
    clock.advance(minutes=1)
    transcript = read(session.user("instead"))
    assert (files_of(transcript), transcript.touched) == ([], ["/shop/a.md"])


def test_the_facts_of_a_session(clock, read):
    session = Session().user("go").call("Bash", {}).result("output " * 500)
    session.call("Bash", {}).result("output " * 500, cwd="/home/dev/other").call("Bash", {})
    clock.advance(minutes=5)
    transcript = read(session.result("output " * 500, cwd="/home/dev/other"))
    assert (transcript.session_id, transcript.git_branch) == (session.session_id, "main")
    assert (transcript.cwd, transcript.folders) == (session.cwd, (session.cwd, "/home/dev/other"))
    assert transcript.skipped == {}
    assert transcript.last_activity == time.stamp()
    assert list(transcript.turns) == [transcript.turns[-1]] == transcript.turns[:5]


HEADLESS = {"entrypoint": "sdk-cli"}


@pytest.mark.parametrize(
    ("opening", "fields", "is_scripted"),
    [
        ("Add carts", HEADLESS, True),
        ("Add carts", {"promptSource": "sdk"}, True),
        ("Add carts", {"turnOrigin": "scheduled"}, True),
        ("Implement the following plan: carts", HEADLESS, True),
        ("Implement the following plan: carts", {}, False),
        ("Carts", {"planContent": "Carts", "promptSource": "sdk"}, False),
        ("Add carts", {"promptSource": "sdk", "origin": {"kind": "human"}}, False),
        ("<command-name>/ship</command-name>", {}, False),
    ],
)
def test_a_run_is_scripted_if_no_person_is_behind_it(read, opening, fields, is_scripted):
    session = Session().unlabelled(opening, **fields).edit("/shop/a.py", "", "x")
    assert read(session).is_scripted is is_scripted
    assert not read(session.user("now by hand")).is_scripted
