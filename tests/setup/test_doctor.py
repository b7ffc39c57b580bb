import json
import os
import shutil
from pathlib import Path

import pytest

from grask_core import clock
from grask_core.cli.main import main
from grask_core.setup import check_wiring
from grask_core.setup.checks import hook_is_wired, run_checks
from grask_core.setup.install import install
from grask_core.storage import jobs, outcomes, stops
from grask_core.storage.database import database_path, open_database
from tests.setup.helpers import (
    GRASK_0_1_GROUP,
    GRASK_0_1_SKILL,
    add_job,
    copy_plugin,
    enable_plugin,
    end_session,
    files_under,
    install_at,
    put,
    run,
    session_end_commands,
    settings_path,
    skill_path,
)
from tests.support.fake_claude import FakeClaude, failure
from tests.support.loop import Loop, asking
from tests.support.questions import add_question, column
from tests.support.transcripts import Session
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def claude(programs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return FakeClaude(programs)


def finding(name):
    (found,) = [check for check in run_checks() if check.name == name]
    assert found.fix or found.status != "fail"
    return found.status, f"{found.detail} {found.fix}"


def assert_finding(name, status, *phrases):
    found, text = finding(name)
    assert found == status, text
    for phrase in phrases:
        assert phrase in text


def job(folder, state):
    install()
    end_session(session_end_commands()[0], Session().user("why a key?").write(folder))
    wait_until(lambda: column("SELECT state FROM captures") == [state])


def test_a_new_install_is_healthy_and_doctor_spends_and_writes_nothing(home, claude, capsys):
    install()
    before = {name: (home / name).read_bytes() for name in files_under(home)}
    assert main(["doctor", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["ok"] is True
    assert [(check["name"], check["status"]) for check in report["checks"]] == [
        (name, "ok") for name in ("python", "claude", "login", "hook", "skill", "database")
    ]
    assert {name: (home / name).read_bytes() for name in files_under(home)} == before
    assert claude.calls == []


def test_before_install_it_fails_with_the_fix(capsys):
    assert main(["doctor"]) == 1
    assert capsys.readouterr().out.count("Fix: Run `grask install`.") == 2
    assert not hook_is_wired()


def test_a_missing_claude(monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    assert_finding("claude", "fail", "Install Claude Code")


def test_a_missing_login(programs):
    FakeClaude(programs, logged_in=False)
    assert_finding("login", "fail", "not logged in", "claude auth login")


def test_a_login_that_hooks_cannot_inherit(claude, monkeypatch):
    claude.path.write_text(
        '#!/bin/sh\n[ "$CLAUDE_CODE_OAUTH_TOKEN" ] && is=true || is=false\n'
        'echo "{\\"loggedIn\\": $is}"\n'
    )
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "made-up")
    assert_finding("login", "fail", "withholds from hooks")


def test_a_claude_too_old_to_report_its_login_is_only_a_note(claude):
    claude.path.write_text('#!/bin/sh\n[ "$1" = --version ] && echo "1.0.9 (Claude Code)"\n')
    assert_finding("login", "note", "not checked")


def test_an_api_key_is_said_to_be_billed_and_does_reach_the_call(claude, monkeypatch, tmp_path):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key")
    assert_finding("billing", "note", "billed to the API key from ANTHROPIC_API_KEY")
    assert "made-up-key" not in repr(run_checks())
    job(tmp_path, "finished")
    assert claude.calls[0].env["ANTHROPIC_API_KEY"] == "made-up-key"


def test_an_api_key_in_settings_is_billed_too():
    put(settings_path(), {"env": {"ANTHROPIC_API_KEY": "made-up-key"}})
    assert_finding("billing", "note", str(settings_path()))


def test_a_hook_and_skill_whose_program_is_gone(tmp_path):
    run(*install_at(tmp_path / "env"), "install")
    shutil.rmtree(tmp_path / "env")
    assert_finding("hook", "fail", "does not run", "grask install")
    assert_finding("skill", "fail", "does not run", "grask install")


def test_an_install_path_that_no_permission_rule_can_name(tmp_path):
    run(*install_at(tmp_path / "tools (old)"), "install")
    assert_finding("hook", "ok")
    assert_finding("skill", "note", "parenthesis")


def test_the_entry_of_grask_0_1(programs):
    put(settings_path(), {"hooks": {"SessionEnd": [GRASK_0_1_GROUP]}})
    assert [check.fix for check in run_checks() if "session's PATH" in check.detail] == [
        "Run `grask install`."
    ]
    put(programs / "grask-hook", "#!/bin/sh\n").chmod(0o755)
    assert_finding("hook", "fail", "not grask-tui's")


def test_an_older_install_is_told_to_add_the_stop_hook():
    install()
    values = json.loads(settings_path().read_text())
    del values["hooks"]["Stop"]
    put(settings_path(), values)
    (check,) = [check for check in run_checks() if check.status != "ok"]
    assert "no Stop hook" in check.detail and "`grask install`" in check.fix


def test_settings_that_cannot_be_parsed():
    put(settings_path(), '{\n"a": }')
    assert_finding("hook", "fail", "line 2, column 6")


def test_disable_all_hooks_and_the_project_that_overrides_it(tmp_path):
    put(settings_path(), {"disableAllHooks": True})
    assert_finding("hooks enabled", "fail", str(settings_path()))
    put(tmp_path / ".claude" / "settings.local.json", {"disableAllHooks": False})
    assert "hooks enabled" not in [check.name for check in run_checks()]


def test_a_stale_skill():
    install()
    put(skill_path(), skill_path().read_text().replace("Ask the question", "Ask"))
    assert_finding("skill", "fail", "stale")
    put(skill_path(), GRASK_0_1_SKILL)
    assert_finding("skill", "fail", "stale")
    install()
    assert_finding("skill", "ok")


def test_the_plugin_provides_hook_and_skill_if_it_has_a_python(tmp_path, programs, monkeypatch):
    enable_plugin("grask@grask-tui", copy_plugin(tmp_path / "plugin"))
    assert hook_is_wired()
    assert [check for check in run_checks() if check.status != "ok"] == []
    monkeypatch.setenv("PATH", str(programs))
    assert_finding("hook", "fail", "python3")


def test_the_plugin_of_grask_0_1(tmp_path):
    (tmp_path / "src" / "grask").mkdir(parents=True)
    enable_plugin("grask@grask", tmp_path)
    assert_finding("hook", "fail", "claude plugin uninstall grask@grask")
    assert not hook_is_wired()
    assert "claude plugin uninstall grask@grask" in install()[-1]


@pytest.mark.parametrize(
    "content",
    [
        "{",
        "[]",
        '{"hooks": 1, "enabledPlugins": []}',
        '{"hooks": {"SessionEnd": [1, {"hooks": [null, {"command": 2}]}]}}',
        '{"enabledPlugins": {"grask@grask-tui": false, "grasky@x": true}}',
    ],
)
def test_odd_settings_are_not_wired(content):
    put(settings_path(), content)
    assert not hook_is_wired()
    assert_finding("hook", "fail")


def test_a_file_that_is_not_a_database_is_reported_and_left():
    path = put(Path(database_path()), "a shopping list, and long enough to have a header" * 9)
    assert_finding("database", "fail", "corrupt", "backup")
    assert path.read_text().startswith("a shopping list")


def test_damage_that_opening_does_not_notice():
    add_question()
    (page,) = column("SELECT rootpage FROM sqlite_master WHERE name = 'seeds'")
    (size,) = column("PRAGMA page_size")
    with open(database_path(), "r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * 64)
    assert_finding("database", "fail", "corrupt")


def test_a_data_folder_that_cannot_be_made(tmp_path, monkeypatch):
    monkeypatch.setenv("GRASK_HOME", str(put(tmp_path / "file", "") / "grask"))
    assert_finding("database", "fail", "GRASK_HOME")


def test_the_last_jobs_and_the_spend(tmp_path):
    job(tmp_path, "finished")
    assert_finding("captures", "ok", "gave a question (1 job)")
    assert_finding("spend", "ok", "$0.04 today", "$3.00")


def test_what_is_waiting_and_why(claude, tmp_path):
    claude.reply("seed", failure("usage_limit"))
    job(tmp_path, "deferred")
    assert_finding("waiting", "note", "1 job is waiting", "usage limit", "grask retry --go")


def test_failed_jobs_are_a_note_until_they_keep_failing():
    for status in ("note", "note", "fail"):
        with open_database() as db:
            job_id = add_job(db)
            found = outcomes.Findings("error", "the claude command failed")
            outcomes.finish(db, jobs.begin(db, job_id), found)
        assert_finding("captures", status, "the claude command failed", "grask.log")


def test_code_that_a_limit_holds_back_is_called_unread():
    with open_database() as db:
        db.update("captures", add_job(db), state="unread")
    assert_finding("captures", "ok", "1 recent job", "code unread")


def test_a_session_that_never_reached_the_database():
    put(Path(database_path()).with_name("spool") / "1798191488-41.json", "{}")
    assert_finding("unread", "note", "1 session ended", "grask retry --go")


def test_a_pause():
    with open_database() as db:
        stops.pause(db, clock.later(clock.stamp(), 1))
    assert_finding("hold", "note", "paused until", "grask resume")


def test_a_bug_in_one_check_does_not_stop_the_others(monkeypatch):
    monkeypatch.setattr(check_wiring, "hooks", lambda: 1 / 0)
    assert_finding("hook", "fail", "ZeroDivisionError")
    assert_finding("database", "ok")


def test_a_deleted_working_directory(tmp_path):
    install()
    os.rmdir(tmp_path)
    assert [check for check in run_checks() if check.status != "ok"] == []


def test_a_matcher_that_narrows_the_hook_is_pointed_out():
    put(settings_path(), {"hooks": {"SessionEnd": [{**GRASK_0_1_GROUP, "matcher": "clear"}]}})
    install()
    (check,) = [check for check in run_checks() if check.status != "ok"]
    assert "'clear'" in check.detail and "matcher" in check.fix


def test_a_backlog_does_not_hide_the_jobs_that_finished(home):
    loop = Loop(home)
    loop.end(asking())
    loop.grask("budget", 0)
    for _ in range(12):
        loop.end(asking())
    assert_finding("captures", "ok", "gave a question (1 job)")
