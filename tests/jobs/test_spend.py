import contextlib
import time

import pytest

from grask_core import limits
from grask_core.errors import CallFailed
from grask_core.types import Reply
from tests.safety.helpers import count, jobs, verdicts
from tests.support.fake_claude import FakeClaude, blocked, failure, reporting_plan
from tests.support.loop import ALL_STAGES, DEFAULT, asking, quiet
from tests.support.transcripts import Session
from tests.support.waiting import wait_until


def defer_one(loop, clock):
    loop.model.reply("triage", CallFailed("network", cost_usd=0.0), DEFAULT)
    loop.end(asking())
    clock.advance(minutes=1)


def test_the_default_cap_and_the_estimate_are_stated(loop):
    said = loop.grask("budget").out
    assert "$3.00" in said
    assert f"${limits.UNREPORTED_CALL_USD:.2f}" in said


@pytest.mark.parametrize("amount", ["-1", "nan", "inf", "1e9", "lots", "1,50", ""])
def test_a_bad_amount_changes_nothing(loop, amount):
    assert loop.grask("budget", amount).code == 2
    assert "$3.00" in loop.grask("budget").out


def test_the_cap_is_checked_before_each_call_and_the_rest_waits_for_tomorrow(loop, clock):
    loop.grask("budget", "$0.02")
    assert loop.end(asking()) == ["triage", "seed"]
    assert "daily budget was reached" in loop.current().message
    for _ in range(2 * limits.JOB_ATTEMPTS):
        ran = loop.grask("retry", "--go")
        assert (ran.code, "grask budget" in ran.err) == (1, True)
    clock.advance(days=1)
    loop.grask("retry", "--go")
    assert loop.model.stages == ALL_STAGES
    assert verdicts() == ["ask"]


def test_retry_after_raising_the_budget_reports_only_what_came_of_it(loop):
    loop.grask("budget", "0")
    loop.end(asking())
    loop.grask("budget", "3")
    said = loop.grask("retry", "--go").out
    assert "a question is waiting" in said
    assert "budget" not in said


@pytest.fixture
def claude(loop, programs):
    """The loop runs this program in place of its scripted model."""
    loop.model.as_claude = contextlib.nullcontext
    return FakeClaude(programs)


def test_a_nearly_used_plan_gets_no_automatic_call_until_it_resets(loop, clock, claude):
    claude.reply("triage", reporting_plan(utilization=0.9, resetsAt=clock.time.timestamp() + 7200))
    loop.end(asking())
    claude.reply("triage")
    clock.advance(minutes=119)
    loop.end(quiet())
    assert claude.stages == ["triage"]
    assert "plan is nearly used up, so until 2026-12-25 " in loop.current().message
    with pytest.MonkeyPatch.context() as another_account:
        another_account.setenv("ANTHROPIC_API_KEY", "made-up")
        loop.end(quiet("Sort the imports."))
    assert claude.stages == ["triage"] * 2
    clock.advance(minutes=2)
    loop.end(quiet("Tidy the tests."))
    assert verdicts() == ["ask", "silent", "silent", "silent"]


@pytest.mark.parametrize("flags", [[], ["--triage-only"]])
def test_a_command_goes_ahead_on_paid_credits_and_says_so(loop, claude, flags):
    claude.reply("triage", reporting_plan(isUsingOverage=True, resetsAt="never"))
    loop.end(quiet())
    assert "paid credits" in loop.current().message
    ran = loop.grask("capture", loop.write(quiet("Sort the imports.")), "--go", *flags)
    assert (ran.code, "paid credits" in ran.out, len(claude.calls)) == (0, True, 2)


def test_sessions_that_end_during_a_usage_limit_are_all_read_after_it(loop, clock, claude):
    report = {"status": "rejected", "resetsAt": clock.time.timestamp() + 3600}
    claude.reply("triage", reporting_plan(failure("usage_limit"), **report))
    # A job that the user asked for becomes automatic once it has to wait.
    loop.grask("capture", loop.write(quiet()), "--go")
    for number in range(limits.JOB_ATTEMPTS):
        loop.end(quiet(f"Rename helper {number}."))
        clock.advance(minutes=9)
    assert len(claude.calls) == 1
    claude.reply("triage")
    clock.advance(minutes=9)
    loop.end(quiet("Sort the imports."))
    assert verdicts() == ["silent"] * (limits.JOB_ATTEMPTS + 2)


def test_a_cap_of_zero_stops_every_command(loop):
    loop.grask("budget", "0")
    loop.end(asking())
    path = loop.write(quiet())
    for words in (["retry"], ["capture", path, "--triage-only"], ["capture", path]):
        assert loop.grask(*words, "--go").code == 1
    assert loop.model.requests == []


def test_the_day_is_the_users_own(loop, clock, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "WEST+10")
        time.tzset()
        loop.end(quiet())
        before_midnight = loop.grask("budget").out
        clock.advance(hours=2)
        after_midnight = loop.grask("budget").out
    time.tzset()
    assert "today: $0.01" in before_midnight
    assert "today: $0.00" in after_midnight


@pytest.mark.parametrize(
    ("reply", "spent"),
    [
        (Reply({"moments": []}, None), limits.UNREPORTED_CALL_USD),
        (Reply({"moments": []}, 0.0), 0),
        (CallFailed("timeout"), limits.UNREPORTED_CALL_USD),
        (CallFailed("bad_reply", cost_usd=0.25), 0.25),
    ],
)
def test_failed_and_unpriced_calls_count(loop, reply, spent):
    loop.model.reply("triage", reply)
    loop.end(quiet())
    assert f"today: ${spent:.2f}" in loop.grask("budget").out


def scripted():
    return Session().unlabelled("Why is this failing?", promptSource="sdk", entrypoint="sdk-py")


def test_a_script_or_an_empty_session_does_not_even_wake_deferred_work(loop, clock):
    defer_one(loop, clock)
    assert loop.end(asking("Why is this run headless?"), headless=True) == []
    assert loop.end(scripted()) == []
    assert loop.end(Session()) == []
    never_written = Session()
    note = loop.leave_event(never_written)
    loop.write(never_written).unlink()
    assert loop.run_worker(note) == []
    assert jobs() == [("deferred", "triage", "network")]


@pytest.mark.parametrize("entrypoint", ["sdk-cli", "sdk-ts", "sdk-py"])
@pytest.mark.slow
def test_a_script_that_resumes_a_persons_session_costs_nothing(real, entrypoint):
    session = quiet()
    real.end(session)
    real.grask("budget", "0")
    real.end(asking())
    real.grask("budget", "3")
    session.unlabelled("Why is this failing?", promptSource="sdk", entrypoint=entrypoint)
    assert real.end(session, env={"CLAUDE_CODE_ENTRYPOINT": entrypoint}) == []


@pytest.mark.slow
def test_a_person_in_an_editor_that_uses_the_sdk_is_read(real):
    session = Session().user("Why is this failing?", promptSource="sdk", entrypoint="sdk-ts")
    assert real.end(session, env={"CLAUDE_CODE_ENTRYPOINT": "sdk-ts"}) == ALL_STAGES


@pytest.mark.slow
def test_one_call_runs_at_a_time(real):
    real.claude.reply("triage", blocked())
    for number in range(6):
        real.hook(quiet(f"Rename helper {number}."))
    real.claude.wait_for_call("triage")
    wait_until(lambda: count("captures") == 6)
    assert real.current().reason == "capturing"
    command = real.start("retry", "--go")
    assert b"Waiting for a job" in command.stderr.readline()
    real.claude.release()
    command.communicate()
    real.wait()
    calls = real.claude.calls
    at_once = [
        sum(other.started <= call.started < other.ended for other in calls) for call in calls
    ]
    assert (len(calls), max(at_once)) == (6, 1)
    assert verdicts() == ["silent"] * 6


def test_catch_up_does_not_read_our_own_prompts_as_saved_by_an_old_cli(loop):
    loop.write(Session(loop.data / "calls").unlabelled("<turn>why a lock?</turn>"))
    assert "0 sessions to read" in loop.grask("capture", "--recent", "1", "--go").out
    assert loop.model.requests == []


def test_each_call_is_told_what_is_left_of_the_budget(loop):
    loop.grask("budget", "0.025")
    assert loop.end(asking()) == ALL_STAGES[:3]
    assert [round(request.most_usd, 3) for request in loop.model.requests] == [0.025, 0.015, 0.005]
