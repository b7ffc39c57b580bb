import json

import pytest

from grask_core.errors import CallFailed
from grask_core.questions import material
from tests.safety.helpers import count, verdicts
from tests.support.loop import ALL_STAGES, DEFAULT, asking, quiet
from tests.support.places import REPOSITORY
from tests.support.questions import column, rows

LATER = "Why does pagination repeat entries?"


def test_the_same_file_twice_is_paid_for_once(loop):
    session = asking()
    assert loop.end(session) == ALL_STAGES
    assert loop.end(session) == []
    assert "nothing new" in loop.grask("capture", loop.write(session), "--go").out
    assert column("SELECT verdict FROM sessions") == verdicts() == ["ask"]


def test_a_resumed_session_is_triaged_for_its_new_turns_only(loop):
    session = quiet("Rename the helper.")
    loop.end(session)
    assert loop.end(session.user(LATER)) == ALL_STAGES
    prompt = loop.model.prompts("triage")[-1]
    assert '<earlier n="0">\nRename the helper.' in prompt
    assert '<turn n="0"' not in prompt
    assert rows("SELECT verdict FROM sessions") == [("ask",)]


@pytest.mark.parametrize("first", ["parent", "fork"])
def test_a_fork_and_its_parent_pay_once_for_what_they_share(loop, first):
    parent = asking()
    fork = parent.fork()
    order = (parent, fork) if first == "parent" else (fork, parent)
    assert [loop.end(session) for session in order] == [ALL_STAGES, []]
    assert loop.end(fork.user("Thanks.")) == ["triage"]
    assert count("probes") == 1


def test_the_same_words_typed_again_are_a_new_turn(loop, clock):
    for _ in range(2):
        assert loop.end(quiet("Carry on.")) == ["triage"]
        clock.advance(seconds=1)


def test_a_turn_that_replaces_a_rewound_one_is_new(loop):
    session = quiet()
    fork_point = session.leaf
    loop.end(session.user("Delete it.").agent("Deleted."))
    session.leaf = fork_point
    assert loop.end(session.user(LATER).agent("Offsets shift.")) == ALL_STAGES


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n\r\n").encode(),
        lambda text: "".join(
            json.dumps(json.loads(line), ensure_ascii=False) + "\n" for line in text.splitlines()
        ).encode(),
    ],
    ids=["BOM", "CRLF and blank lines", "unescaped"],
)
def test_a_transcript_saved_another_way_is_the_same_session(loop, resave):
    session = asking("なぜキャッシュが古くなるのですか？")
    assert loop.end(session) == ALL_STAGES
    path = loop.write(session)
    note = loop.leave_event(session)
    path.write_bytes(resave(path.read_text()))
    assert loop.run_worker(note) == []
    assert "no new turns" in loop.log()


@pytest.mark.parametrize("stage", ALL_STAGES)
def test_a_session_that_ends_again_in_mid_job_is_not_dropped(loop, stage):
    session = asking()
    loop.model.reply(stage, lambda _: loop.end(session.user(LATER)) or None, DEFAULT)
    loop.end(session)
    assert sorted(loop.model.stages) == sorted(2 * ALL_STAGES)
    assert verdicts() == ["ask", "ask"]
    assert column("SELECT verdict FROM sessions") == ["ask"]


def test_new_turns_are_read_while_the_first_job_is_deferred(loop, clock):
    session = asking()
    loop.model.reply("seed", CallFailed("overloaded"), DEFAULT)
    loop.end(session)
    clock.advance(minutes=1)
    assert loop.end(session.user(LATER)) == [*ALL_STAGES, *ALL_STAGES[1:]]
    assert verdicts() == ["ask", "ask"]


def test_turns_claimed_by_a_rival_during_reading_are_not_claimed_again(loop, monkeypatch):
    session, gather = asking(), material.conversation

    def while_a_rival_finishes(*arguments):
        monkeypatch.setattr(material, "conversation", gather)
        loop.end(session.fork())
        return gather(*arguments)

    monkeypatch.setattr(material, "conversation", while_a_rival_finishes)
    assert loop.end(session) == ALL_STAGES
    assert count("captures") == 1


@pytest.mark.slow
def test_plugin_and_standalone_hooks_firing_together_pay_once(real):
    payload = real.payload(asking())
    plugin = ("/bin/sh", REPOSITORY / "hooks" / "run", "grask-hook")
    hooks = [real.launch(payload, **how) for how in 2 * [{}, {"command": plugin}]]
    assert [hook.communicate() for hook in hooks] == 4 * [(b"", b"")]
    real.wait()
    assert real.claude.stages == ALL_STAGES
    assert (count("captures"), count("probes"), real.events()) == (1, 1, [])
    assert real.log().count("no new turns") == 3
