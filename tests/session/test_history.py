"""Rewinds, replays, forks and compaction: which turns stand, and under what identity."""

import copy
import re

import pytest

from grask_core import clock as time
from tests.session.conftest import files_of
from tests.support.transcripts import Session


def started():
    session = Session().user("first").agent("one")
    return session, session.leaf


def identities(transcript):
    return [each.identity for each in transcript.turns]


@pytest.mark.parametrize("reply", ["gone", "a long reply " * 300])
def test_a_rewind_drops_its_turns_replies_and_edits(read, said, reply):
    session, start = started()
    session.user("withdrawn").edit("/shop/a.py", "", "x").agent(reply).user("this too").agent(reply)
    session.leaf = start
    transcript = read(session.user("second").agent("two"))
    assert said(session) == ["first", "second"]
    assert transcript.exchange(0).replies == ("one",)
    assert (files_of(transcript), transcript.touched) == ([], ["/shop/a.py"])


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


def test_two_terminals_on_one_session_both_stand(read, said):
    session, start = started()
    tips = {"left": start, "right": start}
    for number, side in enumerate(["left", "right", "left", "right"]):
        session.leaf = tips[side]
        tips[side] = session.user(f"{side} {number}").edit(f"/shop/{number}.py", "", "x").leaf
    assert said(session) == ["first", "left 0", "right 1", "left 2", "right 3"]
    assert [each.turn for each in read(session).edits] == [1, 2, 3, 4]
    session.user("withdrawn").agent("x").leaf = tips["right"]
    assert said(session.user("instead"))[-2:] == ["right 3", "instead"]


def test_one_prompt_from_a_second_terminal_stands(said):
    session, start = started()
    tip = session.user("here").agent("x").leaf
    session.leaf = start
    session.user("there").agent("y").leaf = tip
    assert said(session.user("more")) == ["first", "here", "there", "more"]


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
    assert files_of(read(session.edit("/shop/b.py", "", "y").user("next"))) == [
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
    assert [each.turn for each in transcript.edits] == [1]


def test_people_repeat_themselves(clock, read):
    transcript = read(Session().user("yes").agent("ok").user("yes").agent("ok").user("yes"))
    assert len(set(identities(transcript))) == 3
    assert transcript.exchange(1).replies == ("ok",)


def test_identity_survives_a_resume_and_a_fork(clock, read):
    session, _ = started()
    (each,) = read(session).turns
    assert re.fullmatch("[0-9a-f]{16}", each.identity)
    assert each.typed_at == time.stamp()
    assert read(session.user("second")).turns[0] == each
    assert identities(read(session.fork().user("third")))[:2] == identities(read(session))
    assert identities(read(started()[0])) != [each.identity]


def with_every_kind_of_turn():
    session = Session(session_id="s").user("first", uuid="u1", timestamp="2026-03-01T10:00:00.000Z")
    session.call("Bash", {}).result(
        "no",
        is_error=True,
        userFeedback="not that",
        uuid="u2",
        timestamp="2026-03-01T10:00:01.000Z",
    )
    queued = {"type": "queued_command", "prompt": "and tests", "commandMode": "prompt"}
    session.record({"type": "queue-operation", "operation": "enqueue", "content": "and tests"})
    session.record({"type": "queue-operation", "operation": "remove"})
    session.record({"type": "attachment", "attachment": queued})
    boundary = {"type": "system", "subtype": "compact_boundary", "parentUuid": None}
    session.record({**boundary, "logicalParentUuid": session.leaf, "uuid": "u3"})
    session.record({"type": "attachment", "attachment": {**queued, "prompt": "and docs"}})
    relayed = 'Another Claude session sent a message:\n<teammate-message id="a">x'
    session.unlabelled(relayed, uuid="u4", timestamp="2026-03-01T10:00:02.000Z")
    return session.record({"type": "attachment", "attachment": {**queued, "prompt": "and lint"}})


def test_identities_are_those_that_databases_already_hold(read):
    assert identities(read(with_every_kind_of_turn())) == [
        "83e1b13248498d12",
        "eb1378030dddb666",
        "2897d260ed06aa93",
        "92f51115d83cdd0f",
        "9c64d12bec14217b",
    ]


def names(each):
    return {each.identity, *each.aliases}


def test_a_fork_with_new_record_ids_is_recognised(read):
    session = with_every_kind_of_turn().edit("/shop/a.py", "", "x")
    fork = session.sdk_fork()
    original, forked, again = read(session), read(fork), read(fork.sdk_fork())
    assert len(original.turns) == len(forked.turns) == len(again.turns) == 5
    for first, second, third in zip(original.turns, forked.turns, again.turns):
        assert first.identity in second.aliases
        assert second.identity in third.aliases
        assert names(first) & names(third)
    every_name = [name for each in again.turns for name in names(each)]
    assert len(set(every_name)) == len(every_name)
    assert list(original.edits) == list(forked.edits) == list(again.edits)


def test_a_fork_that_gives_its_last_prompt_a_new_time_is_recognised(read):
    session = started()[0].user("second")
    for year in (2030, 2031):
        fork = session.sdk_fork()
        fork.records[-1]["timestamp"] = f"{year}-01-01T00:00:00.000Z"
        assert names(read(session).turns[1]) & names(read(fork).turns[1])
        session = fork


def test_the_same_words_in_another_session_share_no_name(clock, read):
    (first,) = read(Session().user("yes", uuid="u1")).turns
    clock.advance(seconds=1)
    (second,) = read(Session().user("yes", uuid="u1")).turns
    assert not names(first) & names(second)
