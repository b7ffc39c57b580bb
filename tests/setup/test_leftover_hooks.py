"""A session that is open during an uninstall keeps the hook that it loaded."""

import os
from pathlib import Path

import pytest

from grask_core import clock, paths
from grask_core.cli.main import main
from grask_core.setup.checks import hook_warnings
from tests.setup.helpers import enable_plugin, end_session, put, session_end_commands
from tests.support.fake_claude import FakeClaude
from tests.support.loop import Loop
from tests.support.places import REPOSITORY
from tests.support.questions import column
from tests.support.transcripts import Session
from tests.support.waiting import wait_until

PLUGIN_HOOK = f"/bin/sh '{REPOSITORY}/hooks/run' grask-hook"


@pytest.fixture
def transcript(home, programs):
    FakeClaude(programs)
    return Session().user("why does the retry need a key?").agent("To match.").write(home / "logs")


@pytest.fixture
def idle_event():
    return put(Path(paths.data_dir(), paths.SPOOL, f"{Session().session_id}.idle"), "{}")


def is_marked():
    return os.path.exists(paths.uninstalled_marker())


def test_after_a_purge_it_does_nothing_until_the_next_install(transcript):
    main(["install"])
    (hook,) = session_end_commands()
    main(["exclude", "/home/dev/shop"])
    assert main(["uninstall", "--purge"]) == 0
    assert end_session(hook, transcript) == (0, "")
    assert not os.path.exists(paths.data_dir())
    main(["install"])
    end_session(hook, transcript)
    wait_until(lambda: column("SELECT id FROM probes"))


def test_a_purge_stops_a_plugin_that_is_still_on_and_says_how_to_start_it(transcript, idle_event):
    enable_plugin(installedAt=clock.ago(days=1))
    assert main(["uninstall", "--purge"]) == 0
    assert end_session(PLUGIN_HOOK, transcript) == (0, "")
    assert not os.path.exists(paths.data_dir())
    assert "`grask resume`" in hook_warnings()[0]
    main(["resume"])
    assert hook_warnings() == []


def test_a_plugin_that_is_installed_later_reads_sessions(transcript):
    main(["install"])
    main(["uninstall", "--purge"])
    os.utime(paths.uninstalled_marker(), (clock.now().timestamp() - 60,) * 2)
    enable_plugin(installedAt=clock.stamp())
    assert hook_warnings() == []
    end_session(PLUGIN_HOOK, transcript)
    wait_until(lambda: column("SELECT id FROM probes"))


def test_an_uninstall_dismisses_what_waits_for_an_idle_session(idle_event):
    assert main(["uninstall"]) == 0
    assert is_marked()
    assert not idle_event.exists()


@pytest.mark.parametrize(("flags", "is_kept"), [([], True), (["--purge"], False)], ids=str)
def test_only_a_purge_dismisses_the_sessions_of_another_config_folder(
    home, monkeypatch, flags, is_kept
):
    event = Loop(home).leave_event(Session(), idle=True)
    (home / "work").mkdir()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    assert main(["uninstall", *flags]) == 0
    assert os.path.exists(event) == is_kept


@pytest.mark.parametrize("scope", ["user", "another project"])
def test_an_uninstall_leaves_the_plugin_capturing(idle_event, home, scope):
    if scope == "user":
        enable_plugin()
    else:
        enable_plugin(projectPath="/home/dev/shop")
        put(home / ".claude" / "settings.json", {})
    assert main(["uninstall"]) == 0
    assert not is_marked()
    assert idle_event.exists()
