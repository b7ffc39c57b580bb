"""Rewinds, replays, forks and compaction: which turns stand, and under what identity."""

import copy
import re

import pytest

from grask_core import clock as time
from tests.support.transcripts import Session


def started():
    session = Session().user("first").agent("one")
    return session, session.leaf


def identities(transcript):
    return [mark.identity for mark in transcript.turns]


@pytest.mark.parametrize("reply", ["gone", "a long reply " * 300])
def test_a_rewind_drops_its_turns_replies_and_edits(read, said, reply):
    session, start = started()
    session.user("withdrawn").edit("/shop/a.py", "", "x").agent(reply).user("this too").agent(reply)
    session.leaf = start
    transcript = read(session.user("second").agent("two"))
    assert said(session) == ["first", "second"]
    assert transcript.exchange(0).replies == ("one",)
    assert (transcript.files, transcript.touched) == ([], ["/shop/a.py"])


def test_a_rewind_is_seen_through_bookkeeping_and_to_a_wordless_prompt(said):
    session, start = started()
    session.record({"type": "system"}).user("withdrawn").agent("x")
    session.leaf = start
    session.unlabelled("caveat", isMeta=True).user("go on", promptSource="suggestion_accepted")
    assert said(session.agent("y").user("second")) == ["first", "second"]


def test_a_rewind_to_long_tool_output(said):
    session = Session().user("first")
    for _ in range(2):
        session.call("Bash", {}).result("output " * 500)
    start = session.leaf
    session.user("withdrawn").agent("x").leaf = start
    assert said(session.user("second")) == ["first", "second"]


def test_returning_to_an_earlier_branch_restores_it(said):
    session, start = started()
    tip = session.user("kept").agent("x").leaf
    session.leaf = start
    session.user("tried").agent("y").leaf = tip
    assert said(session.user("more")) == ["first", "kept", "more"]


def test_the_first_prompt_can_be_rewound(said):
    session, _ = started()
    session.leaf = None
    assert said(session.user("again").agent("x")) == ["again"]
    session.user("more").agent("y").leaf = None
    assert said(session.user("anew", turnPosition={"promptIndex": 1})) == ["anew"]


@pytest.mark.parametrize("parent", [None, "never-written", 7])
def test_a_broken_chain_loses_nothing(said, parent):
    session = started()[0].user("second").agent("two").user("third", parentUuid=parent)
    assert said(session) == ["first", "second", "third"]


def test_records_with_no_links_all_stand(said):
    session = Session()
    for words in "abc":
        session.user(words, parentUuid=None).agent("ok", parentUuid=None)
    assert said(session) == ["a", "b", "c"]


def test_parallel_calls_are_no_rewind(read):
    session, start = started()
    session.edit("/shop/a.py", "", "x").leaf = start
    assert read(session.edit("/shop/b.py", "", "y").user("next")).files == [
        "/shop/a.py",
        "/shop/b.py",
    ]


@pytest.mark.parametrize(
    "late",
    [
        {"type": "user", "message": {"content": "<command-name>/status</command-name>"}},
        {"type": "user", "message": {"content": "<task-notification>x</task-notification>"}},
        {"type": "system", "subtype": "stop_hook_summary"},
    ],
)
def test_a_late_record_with_an_old_parent_is_no_rewind(said, late):
    session, start = started()
    session.user("second").agent("two").record({**late, "parentUuid": start})
    assert said(session) == ["first", "second"]


def test_turns_before_a_compaction_stand(said):
    session, start = started()
    boundary = {"type": "system", "subtype": "compact_boundary", "logicalParentUuid": start}
    session.user("second").agent("two").record({**boundary, "parentUuid": None})
    session.unlabelled("summary", isCompactSummary=True).user("third")
    assert said(session) == ["first", "second", "third"]


def test_a_rewind_followed_by_a_typed_compact_is_seen(said):
    session, start = started()
    boundary = {"type": "system", "subtype": "compact_boundary", "logicalParentUuid": start}
    session.user("rewound").agent("two")
    session.record({**boundary, "parentUuid": None, "compactMetadata": {"trigger": "manual"}})
    session.unlabelled("summary", isCompactSummary=True).user("third")
    assert said(session) == ["first", "third"]


@pytest.mark.parametrize("suffix", ["", "-again"])
def test_a_replay_counts_once_and_keeps_its_identity(read, said, suffix):
    session = started()[0].user("second").edit("/shop/a.py", "", "x").agent("two")
    before = identities(read(session))
    for record in copy.deepcopy(session.records):
        parent = record["parentUuid"] and record["parentUuid"] + suffix
        session.record({**record, "uuid": record["uuid"] + suffix, "parentUuid": parent})
    transcript = read(session.user("third"))
    assert said(session) == ["first", "second", "third"]
    assert identities(transcript)[:2] == before
    assert transcript.exchange(1).replies == ("two",)
    assert len(transcript.exchange(1).edits) == 1


def test_people_repeat_themselves(clock, read):
    transcript = read(Session().user("yes").agent("ok").user("yes").agent("ok").user("yes"))
    assert len(set(identities(transcript))) == 3
    assert transcript.exchange(1).replies == ("ok",)


def test_identity_survives_a_resume_and_a_fork(clock, read):
    session, _ = started()
    (mark,) = read(session).turns
    assert re.fullmatch("[0-9a-f]{16}", mark.identity)
    assert mark.typed_at == time.stamp()
    assert read(session.user("second")).turns[0] == mark
    assert identities(read(session.fork().user("third")))[:2] == identities(read(session))
    assert identities(read(started()[0])) != [mark.identity]
