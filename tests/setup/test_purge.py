import os
from pathlib import Path

import pytest

from grask_core import log, paths
from grask_core.cli.main import main
from grask_core.jobs import waiting
from grask_core.storage import events
from grask_core.storage.database import open_database
from tests.setup.helpers import (
    end_session,
    files_under,
    put,
    session_end_commands,
    settings_path,
)
from tests.support.fake_claude import FakeClaude, blocked
from tests.support.loop import Loop
from tests.support.questions import add_question, column
from tests.support.transcripts import Session
from tests.support.waiting import wait_until


def test_uninstall_keeps_the_data_and_says_where(capsys):
    main(["install"])
    add_question()
    assert main(["uninstall"]) == 0
    assert f"Your data stays in {paths.data_dir()}" in capsys.readouterr().out
    assert column("SELECT count(*) FROM probes") == [1]


def test_purge_waits_for_a_job_and_then_leaves_only_the_settings(home, programs, tmp_path):
    claude = FakeClaude(programs)
    claude.reply("seed", blocked())
    put(settings_path(), "{}")
    main(["install"])
    end_session(session_end_commands()[0], Session().user("why a key?").write(tmp_path))
    claude.wait_for_call("seed")
    assert main(["uninstall", "--purge"]) == 1
    claude.release()
    wait_until(lambda: column("SELECT id FROM probes"))
    wait_until(lambda: main(["uninstall", "--purge"]) == 0)
    assert sorted(os.listdir(home / ".claude")) == ["grask.uninstalled", "settings.json"]


def test_purge_in_a_shared_folder_deletes_only_our_files(tmp_path, monkeypatch):
    monkeypatch.setenv("GRASK_HOME", str(tmp_path))
    theirs = ["calls/monday.txt", "grask", "grask.db.bak", "locks/yarn.lock", "spool/mail.json"]
    theirs = sorted([*theirs, "controls.json"])
    ours = ["spool/1798191488-41.json", "spool/1798191488-42.part", "spool/0f3a-77.idle"]
    for name in [*theirs, *ours, "grask.log.1", "locks/calls", "locks/slot-0"]:
        put(tmp_path / name, "text")
    log.write("something")
    add_question()
    with open_database():
        assert main(["uninstall", "--purge"]) == 0
        assert files_under(tmp_path) == theirs


def test_purge_takes_a_corrupt_database_and_what_earlier_releases_left():
    folder = Path(paths.data_dir())
    put(folder / "grask.db", "not a database, whatever its name")
    put(folder / "calls" / "node_modules" / ".npmrc", "")
    put(folder / "controls.json", {"pauses": [], "exclusions": [{"path": "/a"}], "settings": []})
    assert main(["uninstall", "--purge"]) == 0
    assert not folder.exists()


def test_purge_names_the_data_of_another_config_folder_and_then_leaves_nothing(
    home, monkeypatch, capsys
):
    with monkeypatch.context() as work:
        work.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
        add_question()
    add_question()
    main(["uninstall", "--purge"])
    assert f"More data is in {home}/work/grask." in capsys.readouterr().out
    monkeypatch.setenv("GRASK_HOME", str(home / "work" / "grask"))
    main(["uninstall", "--purge"])
    assert files_under(home) == [".claude/grask.uninstalled"]


def test_purging_a_shared_data_folder_stops_the_hook_of_its_own_config_folder(home, monkeypatch):
    add_question()
    (home / "work").mkdir()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    main(["uninstall", "--purge"])
    assert files_under(home) == [".claude/grask.uninstalled", "work/grask.uninstalled"]


@pytest.mark.parametrize("known_from", ["its install", "its hook"])
def test_a_purge_stops_every_other_config_folder_that_shares_the_data(
    home, monkeypatch, capsys, known_from
):
    add_question()
    (home / "work").mkdir()
    with monkeypatch.context() as work:
        work.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
        if known_from == "its install":
            main(["install"])
        else:
            event = Loop(home).leave_event(Session(), idle=True)
            waiting.begin(event, lock := events.take_over(event))
            os.close(lock)
    assert main(["uninstall", "--purge"]) == 0
    assert (home / "work" / "grask.uninstalled").exists()
    assert f"stopped reading the sessions of {home}/work too" in capsys.readouterr().out
    assert not (home / ".claude" / "grask").exists()


def test_purge_follows_no_link_and_says_so(tmp_path, capsys):
    target = put(tmp_path / "synced.db", "")
    os.makedirs(paths.data_dir())
    Path(paths.data_dir(), "grask.db").symlink_to(target)
    main(["uninstall", "--purge"])
    assert target.exists()
    assert "synced.db yourself" in capsys.readouterr().out


def test_a_plugin_user_is_told_that_the_controls_went_too(capsys):
    put(settings_path(), {"enabledPlugins": {"grask@grask-tui": True}})
    assert main(["uninstall", "--purge"]) == 0
    assert "pause, exclusions and budget went" in capsys.readouterr().out
