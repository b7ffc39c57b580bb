"""Other tests trust the fake to behave as these say."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from grask_core.claude.call import Claude
from grask_core.errors import FAILURES, CallFailed
from grask_core.types import Request
from tests.support import fake_claude as fake


def ask(stage, prompt=""):
    return Claude()(Request(stage, "Instructions.", prompt))


def test_default_replies_follow_the_prompt(programs):
    fake.FakeClaude(programs)
    turns = '<earlier n="2">old?</earlier>\n<turn n="3">\nwhy a lock?\n</turn><turn n="4">ok</turn>'
    (candidate,) = ask("triage", turns).data["moments"]
    assert (candidate["turn"], candidate["quote"]) == (3, "why a lock?")
    assert ask("triage", '<turn n="0">ship it</turn>').data == {"moments": []}
    assert ask("seed", "<quote>why a lock?</quote>").data["quotes"] == ["why a lock?"]
    options = f'<option n="1">No</option>\n<option n="2">{ask("probe").data["answer"]}</option>'
    assert [option["correct"] for option in ask("verify", options).data["options"]] == [False, True]


def test_a_script_starts_at_the_next_call_and_its_last_reply_repeats(programs):
    claude = fake.FakeClaude(programs)
    ask("probe")
    claude.reply("probe", {"n": 1}, fake.costing(None, {"n": 2}))
    replies = [ask("probe")[:2] for _ in range(3)]
    assert replies == [({"n": 1}, fake.COST_USD), ({"n": 2}, None), ({"n": 2}, None)]


@pytest.mark.parametrize("kind", fake.FAILURE_KINDS)
def test_each_scripted_failure_arrives_as_its_kind(programs, kind):
    fake.FakeClaude(programs).reply("probe", fake.failure(kind))
    with pytest.raises(CallFailed) as caught:
        ask("probe")
    assert caught.value.kind == kind
    assert kind in FAILURES


def test_a_blocked_call_ends_when_released(programs):
    claude = fake.FakeClaude(programs)
    claude.reply("probe", fake.blocked())
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(ask, "probe")
        assert claude.wait_for_call("probe").ended is None
        claude.release()
        assert reply.result().data["answer"] == fake.ANSWER
    assert claude.calls[0].ended > claude.calls[0].started


def test_version_and_login_are_answered_without_a_call(programs):
    claude = fake.FakeClaude(programs, version="1.0.3", logged_in=False)
    assert subprocess.check_output(["claude", "--version"]) == b"1.0.3 (Claude Code)\n"
    assert subprocess.run(["claude", "auth", "status"], capture_output=True).returncode == 1
    assert claude.calls == []
