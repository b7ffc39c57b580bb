"""`grask capture --now`, and a first catch-up."""

import re

import pytest

from grask_core.errors import CallFailed
from grask_core.states import Failure
from tests.support.loop import CODE_STAGES, DEFAULT, quiet, shipping


@pytest.fixture
def here(project, monkeypatch):
    monkeypatch.chdir(project)
    return project


def now(loop, *more):
    return loop.grask("capture", "--now", "--go", *more)


def test_it_reads_the_latest_session_of_this_folder_and_shows_progress(loop, here, clock):
    for session in (shipping("orders", here), shipping("refunds", here), shipping("elsewhere")):
        clock.advance(minutes=1)
        loop.write(session)
    ran = now(loop)
    assert (ran.code, loop.model.stages) == (0, CODE_STAGES)
    assert re.search("Looking .*\nWriting .*\nChecking .*\nA question is waiting", ran.out)
    assert loop.current().code.path == "refunds.py"


def test_it_works_from_a_subfolder_of_the_repository(loop, here, monkeypatch):
    (here / ".git").mkdir()
    loop.write(shipping(cwd=here))
    monkeypatch.chdir(here / "src")
    assert "A question is waiting" in now(loop).out


def test_inside_claude_code_it_reads_that_session(loop, here, clock, monkeypatch):
    current = shipping("orders", here)
    loop.write(current)
    clock.advance(minutes=1)
    loop.write(shipping("refunds", here))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", current.session_id)
    now(loop)
    assert loop.current().code.path == "orders.py"
    assert "saved nothing of session absent" in now(loop, "--session", "absent").err


def test_it_says_why_there_is_no_question(loop, here):
    assert "No Claude Code session" in now(loop).err
    session = quiet(cwd=here)
    loop.write(session)
    assert "No question: nothing worth asking." in now(loop).out
    assert "no new turns or code" in now(loop).out
    loop.write(session.user("Go on."))
    loop.grask("exclude", here)
    assert "you excluded" in now(loop).out
    loop.grask("pause")
    assert "paused" in now(loop).err
    assert loop.model.stages == ["triage"]


def test_after_a_failure_the_same_command_carries_on(loop, here):
    loop.write(shipping(cwd=here))
    loop.model.reply("verify", CallFailed(Failure.USAGE_LIMIT), DEFAULT)
    assert "usage limit" in now(loop).err
    assert "A question is waiting" in now(loop).out
    assert loop.model.stages == [*CODE_STAGES, "verify"]


def test_without_go_it_spends_nothing(loop, here):
    loop.write(shipping(cwd=here))
    assert "1 new turn, 1 new edit" in loop.grask("capture", "--now").out
    assert loop.model.requests == []


def test_a_first_catch_up_estimates_stops_at_a_few_and_serves_the_newest_first(loop, clock):
    for name in ("orders", "refunds", "invoices", "payouts", "coupons"):
        clock.advance(hours=1)
        loop.write(shipping(name))
    listed = loop.grask("capture", "--recent", "7").out
    low, high = map(float, re.search(r"Estimate: \$([\d.]+) to \$([\d.]+)", listed).groups())
    assert 0 < low < high
    ran = loop.grask("capture", "--recent", "7", "--go")
    assert (ran.code, loop.model.stages) == (0, CODE_STAGES * 3)
    assert re.search("2 sessions left.*--all", ran.out)
    loop.grask("capture", "--recent", "7", "--go", "--all")
    assert loop.model.stages == CODE_STAGES * 5
    assert loop.current().code.path == "coupons.py"


def test_it_leads_to_the_question_that_an_idle_reading_gave_already(loop, here):
    session = shipping(cwd=here)
    loop.idle(session)
    assert "\nA question is waiting." in now(loop).out
    loop.grask("record", loop.current().id, "--skip")
    assert "A question is waiting" not in now(loop).out


def test_it_says_when_no_hook_is_wired(loop, here):
    loop.write(quiet(cwd=here))
    assert "Run `grask install`." in now(loop).out
