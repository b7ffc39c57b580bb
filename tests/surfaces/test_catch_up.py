"""`grask capture`."""

import json
import signal
import subprocess

import pytest

from grask_core.errors import CallFailed
from grask_core.states import Signal
from tests.support.fake_claude import blocked
from tests.support.loop import ALL_STAGES, DEFAULT, Loop, RealLoop, asking, quiet
from tests.support.places import COMMANDS
from tests.support.questions import add_question, column, rows

RECENT = ("capture", "--recent", "7")
QUESTIONS = ("Why is the cache stale?", "Why do threads deadlock?", "Why does rebase conflict?")


@pytest.fixture
def week(user, clock):
    """Three sessions a day apart, in shop, blog and client. The newest is last."""
    sessions = []
    for question, project in zip(QUESTIONS, ("shop", "blog", "client")):
        sessions.append(asking(question, f"/home/dev/{project}"))
        user.write(sessions[-1])
        clock.advance(days=1)
    return sessions


def listed(ran, sessions):
    shown = [session for session in sessions if session.session_id in ran.out]
    return sorted(shown, key=lambda session: ran.out.index(session.session_id))


def test_without_go_it_lists_newest_first_and_spends_nothing(user, week):
    ran = user.grask(*RECENT)
    assert listed(ran, week) == week[::-1]
    assert "Estimate: $" in ran.out and "--go" in ran.out
    assert (user.model.requests, rows("SELECT * FROM sessions")) == ([], [])


def test_go_reads_each_session_once(user, week):
    ran = user.grask(*RECENT, "--go")
    assert ran.code == 0 and "[3/3]" in ran.out and "Spent today: $0.12" in ran.out
    assert user.model.stages == ALL_STAGES * 3
    assert "0 sessions to read" in user.grask(*RECENT, "--go").out
    assert user.end(week[0]) == []
    assert len(user.model.stages) == 12
    assert user.serve()["context"] == "from 2026-12-27 · client · branch main"


def test_days_and_limit_narrow_it(user, week):
    assert listed(user.grask("capture", "--recent", "2.5"), week) == [week[2], week[1]]
    assert listed(user.grask(*RECENT, "--limit", 1, "--go"), week) == [week[2]]
    assert listed(user.grask(*RECENT, "--limit", 1), week) == [week[1]]


@pytest.mark.parametrize("given", ["/home/dev/client", "/home/dev/client/", "client"])
def test_exclude_takes_a_folder_or_a_listed_name(user, week, given):
    ran = user.grask(*RECENT, "--exclude", given, "--go")
    assert listed(ran, week) == [week[1], week[0]]
    assert "rebase" not in user.model.sent


def test_an_exclusion_beyond_the_limit_is_not_taken_for_a_typo(user, week):
    ran = user.grask(*RECENT, "--exclude", "shop", "--limit", 1, "--go")
    assert (ran.code, listed(ran, week)) == (0, [week[2]])


def test_a_mistyped_exclusion_sends_nothing(user, week):
    assert "cleint matches no folder" in user.grask(*RECENT, "--exclude", "cleint").err
    ran = user.grask(*RECENT, "--exclude", "cleint", "--go")
    assert (ran.code, user.model.requests) == (1, [])


def test_it_never_triggers_a_follow_up(user, clock):
    user.grask("record", add_question(), "--pick", "a")
    clock.advance(days=4)
    user.grask("capture", user.write(quiet()), "--go")
    assert user.model.stages == ["triage"]


@pytest.mark.parametrize("mode", [(), ("--triage-only",)])
def test_turns_shared_with_a_fork_are_paid_for_once(user, clock, mode):
    parent = quiet("Rename the helper.")
    user.write(parent)
    clock.advance(minutes=1)
    fork = parent.fork()
    user.write(fork.user("Move the test."))
    clock.advance(minutes=1)
    user.write(parent.user("Bump the version."))
    user.grask(*RECENT, "--go", *mode)
    assert user.model.stages == ["triage"] * 2
    assert user.model.sent.count('<turn n="0"') == 1


def test_empty_files_and_subagents_are_passed_over_in_silence(user):
    path = user.write(quiet())
    path.rename(path.with_name("agent-1.jsonl"))
    user.write(quiet()).write_text("")
    ran = user.grask("capture", "--recent", "9999")
    assert ran.err == "" and "0 sessions to read" in ran.out


def test_a_bad_file_is_named_and_the_rest_are_read(user, home):
    (home / "notes.txt").write_text("plain words\n")
    ran = user.grask("capture", home / "notes.txt", home / "gone", user.write(asking()), "--go")
    assert ran.code == 1 and "notes.txt" in ran.err and "gone" in ran.err
    assert user.model.stages == ALL_STAGES


@pytest.mark.parametrize("mode", [(), ("--triage-only",)])
def test_a_transcript_deleted_during_the_run_does_not_end_it(user, week, mode):
    paths = [user.write(session) for session in week]
    user.model.reply("triage", lambda _: paths[1].unlink(), DEFAULT)
    ran = user.grask("capture", *paths, "--go", *mode)
    assert (ran.code, user.model.stages.count("triage")) == (1, 2)
    assert paths[1].name in ran.out


def test_a_usage_limit_stops_the_run_and_the_same_command_finishes_it(user, week):
    user.model.reply("probe", DEFAULT, CallFailed("usage_limit", cost_usd=0.0), DEFAULT)
    ran = user.grask(*RECENT, "--go")
    assert ran.code == 1 and "usage limit" in ran.err and "Answer with" in ran.out
    assert "unfinished" in user.grask(*RECENT).out
    assert user.grask(*RECENT, "--go").code == 0
    assert user.model.stages.count("seed") == len(column("SELECT id FROM probes")) == 3


def test_the_budget_stops_it(user, week):
    user.grask("budget", "0.04")
    ran = user.grask(*RECENT, "--go")
    assert ran.code == 1 and "grask budget" in ran.err
    assert user.model.stages == ALL_STAGES


def test_a_pause_refuses_it_or_stops_it_midway(user, week):
    user.model.reply("verify", lambda _: user.grask("pause") and None)
    ran = user.grask(*RECENT, "--go")
    assert ran.code == 1 and "paused" in ran.err and "[3/3]" not in ran.out
    assert "grask resume" in user.grask(*RECENT, "--go").err
    assert user.model.stages == ALL_STAGES


@pytest.mark.parametrize("mode", [(), ("--triage-only",)])
def test_go_ends_an_absence(user, week, mode):
    for _ in range(3):
        add_question(days_old=9)
    assert "expired unseen" in user.grask(*RECENT, *mode).out
    assert user.grask(*RECENT, "--go", *mode).code == 0
    assert user.model.stages.count("triage") == 3


def test_triage_only_reports_by_signal_and_writes_only_the_ledger(user, week):
    def contents():
        tables = column("SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'calls'")
        return {table: rows(f"SELECT * FROM {table}") for table in tables}

    add_question()
    before = contents()
    invented = {"turn": 0, "quote": "never typed", "signal": "pushed_back", "topic": "x"}
    user.model.reply("triage", {"moments": [invented]}, DEFAULT)
    report = " ".join(user.grask(*RECENT, "--triage-only", "--go").out.split())
    assert all(f"{name} {2 * (name == 'asked_why')}" in report for name in Signal)
    assert "the quote is not in that turn: 1" in report
    assert contents() == before
    assert column("SELECT stage FROM calls") == user.model.stages == ["triage"] * 3


@pytest.mark.parametrize(
    "argv",
    [
        "",
        "a --recent 7",
        "--recent 0",
        "--recent nan",
        "--recent -1",
        "a --limit 0",
        "a --exclude=",
    ],
)
def test_bad_usage_exits_2(user, argv):
    assert user.grask("capture", *argv.split()).code == 2


def test_retry_writes_a_question_from_a_claim_alone_within_seven_days(user, clock):
    add_question(topic="too old", days_old=8)
    add_question()
    rows("DELETE FROM probes")
    assert user.grask("retry").out.count("no usable question") == 1
    assert user.model.requests == []
    assert user.grask("retry", "--go").code == 0
    assert user.model.stages == ["probe", "verify"]
    assert "why did it keep going?" in user.model.prompts("probe")[0]
    assert user.current().topic == "pipeline exit status"
    assert user.grask("retry", "--go").out == "Nothing to retry.\n"


def test_ctrl_c_loses_nothing_and_pays_for_no_finished_stage_twice(home, programs):
    real = RealLoop(home, programs)
    real.write(asking())
    real.claude.reply("probe", blocked())
    command = [COMMANDS / "grask", *RECENT, "--go"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        real.claude.wait_for_call("probe")
        running.send_signal(signal.SIGINT)
        _, errors = running.communicate(timeout=60)
    assert (running.returncode, errors.strip()) == (130, b"")
    real.claude.release()
    assert "a question is waiting" in real.grask(*RECENT, "--go").out
    assert real.claude.stages == ["triage", "seed", "probe", "probe", "verify"]


@pytest.mark.parametrize("key_from", ["shell", "project"])
def test_inside_claude_code_nothing_is_printed_of_another_accounts_transcript(
    home, monkeypatch, key_from
):
    loop = Loop(home)
    client, key = home / "halvorsen", {"ANTHROPIC_API_KEY": "sk-made-up-1"}
    (client / ".claude").mkdir(parents=True)
    with monkeypatch.context() as shell:
        if key_from == "shell":
            shell.setenv(*key.popitem())
            loop.end(asking(cwd=client))
        (client / ".claude" / "settings.json").write_text(json.dumps({"env": key}))
        unseen = loop.write(asking("Why does halvorsen double-count?", client))
        listed = loop.grask("capture", unseen).out
        assert ("Account: " in listed, "API key" in listed, "halvorsen" in listed) == (True,) * 3
    here = asking()
    loop.end(here)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", here.session_id)
    for command in (("inspect", unseen), ("capture", "--recent", 7)):
        said = loop.grask(*command).out
        assert ("another" in said, "halvorsen" in said) == (True, False)
