"""Capture never fails in silence, and does not nag."""

import json
import os
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from grask_core import paths
from grask_core.claude import settings
from grask_core.cli.main import main
from grask_core.privacy import exclusions
from grask_core.setup.checks import hook_warnings, run_checks
from grask_core.storage import erasure, last_seen, stops
from grask_core.storage.controls import EVERYTHING
from grask_core.storage.database import database_path, open_database
from tests.setup.helpers import put, run, settings_path
from tests.support.questions import add_session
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
    assert "Capture is off" in only_warning()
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


@pytest.mark.parametrize("words", [[], ["serve", "--json"]], ids=str)
def test_the_first_empty_note_names_the_catch_up_once(file, clock, capsys, words):
    file()
    clock.advance(days=2)
    main(words)
    said = capsys.readouterr().out
    assert (said.count("capture --recent 7"), said.count("went unseen")) == (1, 1)


def test_counting_stops_at_twenty(file, clock):
    for _ in range(25):
        file()
    clock.advance(days=2)
    assert only_warning().startswith("At least 20 recent sessions")


@pytest.mark.parametrize("age", [timedelta(minutes=50), timedelta(days=8)])
def test_a_session_in_use_or_long_past_is_left_out(file, clock, age):
    file()
    clock.time += age
    assert hook_warnings() == []


def test_what_holds_nothing_to_read_is_left_out(file, clock):
    file(Session().unlabelled("review this", entrypoint="sdk-cli").agent("", entrypoint="sdk-cli"))
    file(Session(session_id="agent-a1").user("search").agent("Found."))
    file(Session().unlabelled("<command-name>/clear</command-name>"))
    odd = file(Session())
    put(odd.with_name("bad.jsonl"), b'[1]\n"x"\n\xff\n{"type":')
    os.mkfifo(odd.with_name("pipe.jsonl"))
    for path in odd.parent.iterdir():
        os.utime(path, (clock.time.timestamp(),) * 2)
    clock.advance(days=1)
    assert hook_warnings() == []


def test_each_record_of_a_sighting_counts(file, clock):
    spool = Path(paths.data_dir(), paths.SPOOL)
    see(file().stem)
    put(spool / f"{file().stem}.idle", "{}")
    ended = {"transcript_path": str(file()), "ended_at": 0, "cwd": None, "headless": False}
    put(spool / "1798191488000000000-41.json", json.dumps(ended))
    with open_database() as db:
        file(Session(session_id=add_session(db)).user("add a cache"))
    clock.advance(days=1)
    assert hook_warnings() == []


def test_a_session_is_unseen_again_only_once_more_is_said_in_it(file, clock):
    session = Session().user("add a cache").agent("Done.")
    see(file(session).stem)
    clock.advance(days=1)
    file(session.record({"type": "custom-title"}))
    clock.advance(days=1)
    assert hook_warnings() == []
    file(session.user("and expire it").agent("Done."))
    clock.advance(days=1)
    assert only_warning().startswith("1 recent session went")


@pytest.mark.parametrize("forgotten", [EVERYTHING, "/home/dev", "/home/dev/shop", "one"])
def test_what_was_forgotten_is_left_out(file, clock, forgotten):
    file(Session(session_id="one").user("add a cache"))
    clock.advance(hours=2)
    with open_database() as db:
        erasure.record(db.controls, [forgotten], [])
    assert hook_warnings() == []


def test_excluded_folders_are_left_out(file, clock, tmp_path):
    put(tmp_path / "client" / ".graskignore", "")
    file(Session(tmp_path / "client" / "api").user("add a cache"))
    file(Session("/home/dev/shop/api").user("add a cache"))
    clock.advance(hours=2)
    with open_database() as db:
        exclusions.add(db, "/home/dev/shop")
    assert hook_warnings() == []


def test_only_what_came_after_a_pause_counts(file, clock):
    file()
    clock.advance(hours=2)
    with open_database() as db:
        stops.pause(db, None)
        file()
        clock.advance(hours=2)
        assert hook_warnings() == []
        stops.resume(db)
    clock.advance(hours=2)
    file()
    clock.advance(hours=2)
    assert only_warning().startswith("1 recent session went")


def test_a_broken_database_does_not_hide_the_rest():
    put(Path(database_path()), "not a database, and long enough to have a header" * 9)
    put(settings_path(), {})
    assert "`grask install`" in only_warning()


def test_it_loads_no_capture_code_and_can_start_no_process():
    code = "import sys, grask_core.setup.checks as c; c.hook_warnings(); print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", code).stdout.split())
    assert "grask_core.setup.unseen" in loaded
    layers = {f"grask_core.{name}" for name in ("jobs", "questions", "session")}
    assert not loaded & {"subprocess", *layers}
