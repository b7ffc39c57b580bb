import contextlib
import json

import pytest

from grask_core import limits
from grask_core.errors import FAILURES, CallFailed, StorageError
from grask_core.inbox.inbox import Inbox
from grask_core.jobs import queue, runner, worker
from grask_core.setup import marker
from grask_core.states import Failure
from grask_core.storage import events, topics
from grask_core.storage.database import open_database
from tests.safety.helpers import count, jobs, on_disk, verdicts
from tests.support.fake_claude import raw, result_record
from tests.support.loop import ALL_STAGES, DEFAULT, asking, quiet
from tests.support.questions import column

PASSING = ["usage_limit", "overloaded", "network", "no_login", "no_cli", "timeout"]
LATER = "Why does pagination repeat entries?"


def failing(kind):
    return CallFailed(kind, cost_usd=0.0)


def result_of_skipping():
    with Inbox() as inbox:
        return {line.kind: line.text for line in inbox.skip(inbox.current()).lines}


@pytest.mark.parametrize("stage", ALL_STAGES)
@pytest.mark.parametrize("kind", PASSING)
def test_a_passing_failure_waits_and_resumes_at_its_stage(loop, clock, stage, kind):
    session = asking()
    loop.model.reply(stage, failing(kind), DEFAULT)
    loop.end(session)
    assert jobs() == [("deferred", stage, kind)]
    assert column("SELECT verdict FROM sessions") == ["error"]
    assert loop.current().reason == "deferred"
    assert FAILURES[kind] in loop.current().message
    assert FAILURES[kind] in loop.grask("retry").out
    loop.write(session).unlink()
    clock.advance(hours=5)
    assert loop.end(quiet()) == ["triage", *ALL_STAGES[ALL_STAGES.index(stage) :]]
    assert verdicts() == ["ask", "silent"]
    assert "caveat" not in result_of_skipping()


def test_doctor_says_what_is_waiting_and_why(loop):
    loop.model.reply("seed", failing("usage_limit"))
    loop.end(asking())
    assert "1 job is waiting because Claude's usage limit" in loop.grask("doctor").out


def test_retry_spends_only_with_go(loop):
    loop.model.reply("probe", failing("network"), DEFAULT)
    called = loop.end(asking())
    assert "--go" in loop.grask("retry").out
    assert loop.model.stages == called
    assert "a question is waiting" in loop.grask("retry", "--go").out
    assert loop.grask("retry", "--go").out == "Nothing to retry.\n"
    assert loop.model.stages == [*called, "probe", "verify"]


def test_retry_stops_at_the_first_failure_that_the_rest_would_meet(loop):
    loop.model.reply("triage", failing("usage_limit"))
    loop.end(asking())
    loop.end(asking(LATER))
    ran = loop.grask("retry", "--go")
    assert (ran.code, len(loop.model.requests)) == (1, 3)
    assert "usage limit" in ran.err


@pytest.mark.parametrize("hooks", [1, 2])
def test_a_long_outage_uses_one_attempt_for_each_session(loop, clock, hooks):
    sessions = 2 * limits.JOB_ATTEMPTS
    for _ in range(sessions):
        session = quiet()

        def second_hook_then_fail(_, session=session):
            if hooks == 2:
                loop.end(session)
            return failing("overloaded")

        loop.model.reply("triage", second_hook_then_fail, failing("overloaded"))
        loop.end(session)
        clock.advance(minutes=10)
    assert column("SELECT attempts FROM captures") == [1] * sessions
    loop.model.reply("triage")
    loop.end(quiet())
    assert verdicts() == ["silent"] * (sessions + 1)


def test_a_second_hook_that_starts_after_the_failure_retries_nothing(loop, clock):
    loop.model.reply("triage", failing("usage_limit"))
    loop.end(quiet())
    session = quiet("Sort the imports.")
    events = [loop.leave_event(session), loop.leave_event(session)]
    late = loop.events()[-1]
    hidden = late.rename(loop.data / "late")
    clock.advance(seconds=1)
    assert loop.run_worker(events[0]) == ["triage"]
    hidden.rename(late)
    assert loop.run_worker(events[1]) == []


def test_one_unreadable_reply_does_not_hold_back_other_work(loop, clock):
    loop.model.reply("triage", failing("network"), failing("bad_reply"), DEFAULT)
    loop.end(asking())
    clock.advance(minutes=1)
    loop.end(quiet())
    assert verdicts() == ["ask", None]


@pytest.mark.parametrize(
    ("kind", "attempts"),
    [
        ("overloaded", limits.JOB_ATTEMPTS),
        ("cli_error", limits.JOB_ATTEMPTS),
        ("bad_reply", limits.BAD_REPLY_ATTEMPTS),
    ],
)
def test_attempts_are_bounded_and_a_failure_is_never_silent(loop, kind, attempts):
    session = asking()
    loop.model.reply("triage", failing(kind))
    for _ in range(10):
        loop.end(session)
        loop.grask("retry", "--go")
    assert len(loop.model.requests) == attempts
    assert column("SELECT verdict FROM sessions") == verdicts() == ["error"]
    assert loop.current().reason == "failed"


def test_the_last_attempt_is_reported_as_the_last(loop):
    loop.model.reply("triage", failing("overloaded"))
    loop.end(asking())
    said = [loop.grask("retry", "--go").out for _ in range(limits.JOB_ATTEMPTS - 1)]
    assert ["given up" in each for each in said] == [False] * (len(said) - 1) + [True]


def test_a_usage_limit_uses_no_attempt(loop):
    loop.model.reply("triage", failing("usage_limit"))
    loop.end(asking())
    for _ in range(limits.JOB_ATTEMPTS):
        loop.grask("retry", "--go")
    assert column("SELECT attempts FROM captures WHERE state = 'deferred'") == [0]


def test_waiting_out_an_outage_does_not_use_up_the_tries_for_a_bad_reply(loop):
    loop.model.reply(
        "triage", failing("network"), failing("network"), failing("bad_reply"), DEFAULT
    )
    loop.end(asking())
    for _ in range(3):
        loop.grask("retry", "--go")
    assert verdicts() == ["ask"]


@pytest.mark.parametrize("stage", ALL_STAGES)
def test_nothing_is_spent_after_seven_days_and_the_copy_is_erased(loop, clock, stage):
    loop.model.reply(stage, failing("no_login"), DEFAULT)
    called = loop.end(asking())
    clock.advance(days=limits.QUESTION_DAYS, minutes=1)
    assert loop.current().reason != "deferred"
    assert loop.grask("retry", "--go").out == "Nothing to retry.\n"
    assert loop.model.stages == called
    assert jobs() == [("finished", stage, "error")]
    assert column("SELECT progress FROM captures") == [None]


def test_a_dead_workers_job_and_an_event_also_expire(loop, clock):
    loop.model.reply("seed", SystemExit(), DEFAULT)
    with pytest.raises(SystemExit):
        loop.end(asking())
    loop.leave_event(asking(LATER))
    clock.advance(days=limits.QUESTION_DAYS, minutes=1)
    assert loop.end(quiet()) == ["triage"]
    assert (verdicts(), loop.events()) == (["error", "silent"], [])


@pytest.mark.parametrize(
    ("kind", "read"), [("no_login", True), ("cli_error", True), ("bad_reply", False)]
)
def test_catch_up_reads_a_session_that_no_model_ever_saw(loop, kind, read):
    loop.model.reply("triage", failing(kind))
    loop.end(asking())
    for _ in range(limits.JOB_ATTEMPTS):
        loop.grask("retry", "--go")
    loop.model.reply("triage")
    for _ in range(2):
        loop.grask("capture", "--recent", 7, "--go")
    assert verdicts() == ["error", "ask"][: 1 + read]


@pytest.mark.parametrize("reply", [failing("cli_error"), failing("server_error"), {"options": 1}])
def test_a_question_whose_check_failed_waits_for_it(loop, reply):
    loop.model.reply("verify", reply, DEFAULT)
    assert loop.end(asking()) == ALL_STAGES
    assert (count("probes"), loop.current().reason) == (0, "deferred")
    assert "a question is waiting" in loop.grask("retry", "--go").out
    assert loop.model.stages == [*ALL_STAGES, "verify"]


@pytest.mark.parametrize("reply", [failing("timeout"), failing("bad_reply"), RuntimeError()])
def test_a_question_that_can_never_be_checked_is_dropped(loop, reply):
    loop.model.reply("verify", reply)
    loop.end(asking())
    for _ in range(limits.JOB_ATTEMPTS):
        loop.grask("retry", "--go")
    assert (verdicts()[0], count("probes")) == ("error", 0)


@pytest.mark.parametrize("stage", ALL_STAGES)
def test_a_refusal_is_final(loop, clock, stage):
    loop.model.reply(stage, CallFailed("refused", cost_usd=0.01))
    session = asking()
    called = loop.end(session)
    clock.advance(hours=1)
    loop.end(session)
    loop.grask("retry", "--go")
    loop.grask("capture", "--recent", 7, "--go")
    assert loop.model.stages == called == ALL_STAGES[: ALL_STAGES.index(stage) + 1]


def test_an_old_cli_uses_no_attempt_and_the_inbox_names_the_version(loop):
    loop.model.reply("triage", failing("old_cli"))
    loop.end(asking())
    assert column("SELECT attempts FROM captures") == [0]
    assert limits.OLDEST_CLI in loop.current().message


def test_ctrl_c_keeps_what_was_paid_for(loop):
    loop.model.reply("probe", KeyboardInterrupt(), DEFAULT)
    assert loop.grask("capture", loop.write(asking()), "--go").code == 130
    assert loop.current().reason == "deferred"
    loop.grask("retry", "--go")
    assert loop.model.stages == ["triage", "seed", "probe", "probe", "verify"]


def test_a_bug_in_one_job_is_recorded_without_its_message(loop):
    loop.model.reply("seed", RuntimeError("Halvorsen"))
    loop.end(asking())
    assert verdicts() == ["error"]
    assert "unexpected RuntimeError" in loop.log()
    assert b"Halvorsen" not in on_disk(loop)


def test_unreadable_progress_ends_the_job(loop):
    loop.model.reply("seed", failing("network"))
    loop.end(asking())
    with open_database() as db:
        db.run("UPDATE captures SET progress = x'00'")
    assert loop.end(quiet()) == ["triage"]
    assert verdicts() == ["error", "silent"]


def test_findings_that_cannot_be_stored_are_rolled_back_and_do_not_block_the_queue(
    loop, monkeypatch
):
    def refuse(*_):
        raise StorageError("constraint failed")

    monkeypatch.setattr(topics, "add_occurrence", refuse)
    loop.grask("budget", "100")
    session = asking()
    for _ in range(limits.JOB_ATTEMPTS + 1):
        with contextlib.suppress(StorageError):
            loop.end(session)
        assert count("seeds") == count("probes") == 0
    loop.end(quiet())
    assert verdicts() == ["error", "silent"]


def test_between_two_jobs_the_inbox_still_says_capturing(loop, monkeypatch):
    reasons, run = [], runner.run

    def run_and_look(*arguments):
        report = run(*arguments)
        reasons.append(loop.current().reason)
        return report

    monkeypatch.setattr(runner, "run", run_and_look)
    loop.leave_event(quiet("Sort the imports."))
    loop.end(quiet())
    assert reasons[0] == "capturing"


@pytest.mark.parametrize("as_error", [False, True])
@pytest.mark.slow
def test_not_logged_in_with_exit_0_is_deferred(real, as_error):
    notice = "Not logged in · Please run /login"
    printed = json.dumps(result_record(result=notice, is_error=True)) if as_error else notice
    real.claude.reply("triage", raw(printed))
    real.end(asking())
    assert jobs() == [("deferred", "triage", "no_login")]
    assert "not logged in" in real.current().message
    assert "--bare" not in real.claude.calls[0].argv


def test_a_job_that_always_fails_does_not_hold_up_the_others(loop):
    loop.grask("budget", 0)
    loop.end(asking("Why does the poisoned prompt fail?"))
    loop.end(asking())
    loop.grask("budget", 3)
    failure = CallFailed("server_error", cost_usd=0.0)
    loop.model.reply("triage", lambda request: failure if "poisoned" in request.prompt else None)
    for _ in range(2):
        loop.grask("retry", "--go")
    assert loop.model.stages == ["triage", *ALL_STAGES, "triage"]


def test_a_follow_up_that_the_model_refused_is_not_called_due(loop, clock):
    loop.end(asking())
    [key] = column("SELECT correct_idx FROM probes")
    loop.grask("record", 1, "--pick", "abcd"[key - 1])
    clock.advance(days=4)
    loop.model.reply("probe", CallFailed(Failure.REFUSED))
    assert loop.end(quiet()) == ["triage", "probe"]
    assert " refused " in loop.grask("topics").out


def test_after_an_uninstall_no_further_job_is_begun(loop):
    loop.leave_event(quiet("Sort the imports."))
    loop.model.reply("triage", lambda _: marker.stop_reading())
    assert loop.end(quiet()) == ["triage"]


def test_a_worker_that_starts_after_a_purge_makes_no_database(loop):
    note = loop.leave_event(asking())
    marker.stop_reading()
    assert worker.main(note, events.take_over(note))
    assert (loop.events(), list(loop.data.glob("*.db"))) == ([], [])


def test_a_purge_waits_for_a_worker_that_has_yet_to_get_its_turn(loop):
    with queue.at_work():
        assert "no data was deleted" in loop.grask("uninstall", "--purge").err
