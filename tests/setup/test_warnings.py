"""The warnings that say why sessions are not being read."""

import os
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from grask_core import paths
from grask_core.claude import settings
from grask_core.cli.main import main
from grask_core.setup.checks import hook_warnings, run_checks
from grask_core.storage import last_seen
from grask_core.storage.database import database_path, open_database
from tests.setup.helpers import add_job, put, run, settings_path, skill_path
from tests.support.transcripts import Session

OUR_GROUP = {"hooks": [{"type": "command", "command": f"{sys.executable} -I grask-hook"}]}


@pytest.fixture(autouse=True)
def wired(tmp_path, monkeypatch, clock):
    monkeypatch.chdir(tmp_path)
    put(settings_path(), {"hooks": {"SessionEnd": [OUR_GROUP], "Stop": [OUR_GROUP]}})


@pytest.fixture
def file(clock):
    """Save a session where Claude Code does, as of the pinned time."""

    def save(session=None):
        session = session or Session().user("add a cache").agent("Done.")
        path = session.write(Path(paths.claude_config_dir(), "projects", "-home-dev-shop"))
        os.utime(path, (clock.time.timestamp(),) * 2)
        return path

    return save


def only_warning():
    (warning,) = hook_warnings()
    return warning


def see(session_id):
    with open_database() as db:
        last_seen.record(db, session_id)


def test_a_working_install_has_none():
    assert hook_warnings() == []


def test_another_tool_drops_the_hook():
    put(settings_path(), {"model": "opus"})
    assert "not reading sessions" in only_warning()
    assert "`grask install`" in only_warning()


def test_settings_that_claude_code_cannot_read():
    put(settings_path(), '{"a": }')
    assert "not valid JSON" in only_warning()


def test_hooks_switched_off(tmp_path):
    local = put(tmp_path / ".claude" / "settings.local.json", {"disableAllHooks": True})
    assert f"switched off in {local}" in only_warning()


@pytest.mark.parametrize(
    ("managed", "warning"),
    [
        ({"disableAllHooks": True}, "switched off in"),
        ({"allowManagedHooksOnly": True}, "allowManagedHooksOnly"),
        ({"allowManagedHooksOnly": True, "hooks": {"SessionEnd": [OUR_GROUP]}}, None),
        ({"allowManagedHooksOnly": True, "enabledPlugins": {"grask@grask-tui": True}}, None),
    ],
)
def test_managed_settings_that_keep_the_hooks_from_running(tmp_path, monkeypatch, managed, warning):
    monkeypatch.setattr(settings, "MANAGED_FOLDER", str(tmp_path))
    put(tmp_path / "managed-settings.json", managed)
    assert warning in only_warning() if warning else hook_warnings() == []


@pytest.mark.parametrize("place", ["shop/src/api", "worktree", "worktree/src"])
def test_local_settings_are_read_at_the_root_of_the_repository(tmp_path, monkeypatch, place):
    (tmp_path / "shop" / ".git" / "worktrees" / "fix").mkdir(parents=True)
    put(tmp_path / "worktree" / ".git", "gitdir: ../shop/.git/worktrees/fix\n")
    local = put(tmp_path / "shop" / ".claude" / "settings.local.json", {"disableAllHooks": True})
    put(tmp_path / place / ".claude" / "settings.local.json", {"disableAllHooks": False})
    monkeypatch.chdir(tmp_path / place)
    assert f"switched off in {local}" in only_warning()


def test_after_an_uninstall_only_that_is_said(file, clock):
    file()
    clock.advance(days=1)
    put(Path(paths.uninstalled_marker()), "")
    assert "uninstalled. Run `grask resume`" in only_warning()
    put(settings_path(), {})
    assert "uninstalled. Run `grask install`" in only_warning()


def test_unseen_sessions_point_to_the_catch_up_and_make_no_database(file, clock):
    for _ in range(5):
        file()
    clock.advance(days=2)
    assert only_warning().startswith("5 recent sessions went unseen")
    assert "`grask capture --recent 7`" in only_warning()
    (check,) = [check for check in run_checks() if check.name == "unseen"]
    assert f"{check.detail} {check.fix}" == only_warning()
    assert not os.path.exists(paths.data_dir())


def test_serve_names_the_catch_up_once(file, clock, capsys):
    file()
    clock.advance(days=2)
    main(["serve", "--json"])
    said = capsys.readouterr().out
    assert (said.count("capture --recent 7"), said.count("went unseen")) == (1, 1)


@pytest.mark.parametrize("age", [timedelta(minutes=50), timedelta(days=8)])
def test_a_session_in_use_or_long_past_is_left_out(file, clock, age):
    file()
    clock.time += age
    assert hook_warnings() == []


def test_a_session_that_a_catch_up_has_seen_is_left_out(file, clock):
    file()
    clock.advance(hours=2)
    see(file().stem)
    clock.advance(hours=2)
    assert hook_warnings() == []
    file()
    file(Session(session_id="agent-a1").user("search"))
    clock.advance(hours=2)
    assert only_warning().startswith("1 recent session went")


def test_only_what_changed_after_the_last_hook_counts(file, clock):
    file()
    spool = paths.private_dir(os.path.join(paths.data_dir(), paths.SPOOL))
    os.utime(spool, (clock.time.timestamp() - 60,) * 2)
    clock.advance(hours=2)
    assert hook_warnings() == []
    file()
    clock.advance(hours=2)
    assert only_warning().startswith("1 recent session went")


def test_after_grask_ask_alone_the_hooks_are_a_second_step(file, clock):
    put(settings_path(), {})
    file()
    clock.advance(days=1)
    with open_database() as db:
        db.update("captures", add_job(db), trigger="ask")
    assert only_warning().startswith("grask can also ask about your Claude Code sessions")
    found = {check.name: check.status for check in run_checks()}
    assert (found["hook"], "skill" in found, "unseen" in found) == ("note", False, False)
    put(skill_path(), "left by an install")
    assert "not reading sessions" in hook_warnings()[0]


def test_a_broken_database_does_not_hide_the_rest():
    put(Path(database_path()), "not a database, and long enough to have a header" * 9)
    put(settings_path(), {})
    assert "`grask install`" in only_warning()


def test_it_loads_no_job_code_and_can_start_no_process():
    code = "import sys, grask_core.setup.checks as c; c.hook_warnings(); print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", code).stdout.split())
    assert "grask_core.setup.unseen" in loaded
    layers = {f"grask_core.{name}" for name in ("jobs", "questions", "session")}
    assert not loaded & {"subprocess", *layers}
