"""Sessions that do not end, in the real CLI, with the plugin and with the standalone install."""

import json
import os

import pytest

from grask_core import paths
from grask_core.storage import events
from tests.end_to_end.driving import asks, install_plugin, press_until, relays, runs, stages
from tests.setup.helpers import put
from tests.support.fake_claude import ANSWER, QUESTION
from tests.support.mock_api import Text
from tests.support.questions import column, outcomes
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

WHY = "why does the retry need a key?"
BECAUSE = "So that the server can match it."
STAGES = ["triage", "seed", "probe", "verify"]


def open_session(cli, idle_seconds):
    """A session in which one turn has ended, and the Stop hook has run."""
    cli.environment["GRASK_IDLE_SECONDS"] = str(idle_seconds)
    cli.api.script(Text(BECAUSE))
    session = cli.session()
    session.send(WHY)
    cli.transcript_with(BECAUSE)
    wait_until(lambda: events.open_sessions(paths.data_dir()) or stages(cli), session.screen)
    return session


def wait_for_question(cli):
    wait_until(lambda: column("SELECT id FROM probes"), lambda: str(stages(cli)))
    assert stages(cli) == STAGES
    assert WHY in cli.api.stage_requests[0].prompt


def test_an_idle_session_is_read_while_it_stays_open(cli):
    session = open_session(cli, idle_seconds=1)
    wait_for_question(cli)
    (seen_while_open,) = column("SELECT seen_at FROM sightings")
    assert session.exit() == 0
    assert "hook" not in session.screen()

    wait_until(lambda: column("SELECT seen_at FROM sightings") != [seen_while_open])
    wait_until(lambda: not events.listing(paths.data_dir()))
    assert stages(cli) == STAGES


def test_a_killed_session_is_read(cli):
    open_session(cli, idle_seconds=6).kill()
    assert stages(cli) == []
    wait_for_question(cli)
    wait_until(lambda: not events.open_sessions(paths.data_dir()))


def test_grask_now_asks_about_the_session_that_it_is_typed_in(cli):
    session = open_session(cli, idle_seconds=600)
    assert stages(cli) == []
    (transcript,) = cli.transcripts
    own = f"--session {transcript.stem}"
    cli.api.script(runs(f"capture --now --go {own}"), runs(f"serve --json {own}"), asks)
    session.send("/grask now")
    session.wait_for("Type something")
    assert session.shows(QUESTION)
    wait_for_question(cli)

    key = json.loads(column("SELECT options FROM probes")[0]).index(ANSWER)
    cli.api.script(runs("record ID --pick LETTER", ID=1, LETTER="abcd"[key]), relays("display"))
    press_until(session, str(key + 1), outcomes)
    session.wait_for("✓ Correct")
    assert outcomes() == ["passed"]


def test_a_purge_stops_an_open_session_and_a_plugin_installed_later_reads(real_cli, tmp_path):
    real_cli.run("grask", "install")
    real_cli.run("grask", "exclude", real_cli.project)
    session = open_session(real_cli, idle_seconds=600)
    real_cli.run("grask", "uninstall", "--purge")
    assert session.exit() == 0
    assert not os.path.exists(paths.data_dir())
    assert stages(real_cli) == []

    install_plugin(real_cli, tmp_path / "plugin")
    open_session(real_cli, idle_seconds=1)
    wait_for_question(real_cli)


def test_a_session_on_a_withheld_token_is_not_sent_through_the_login_when_it_ends(cli):
    login = {"accessToken": "made-up-login", "scopes": ["user:inference"], "expiresAt": 4e12}
    put(cli.home / ".claude" / ".credentials.json", {"claudeAiOauth": login})
    cli.environment["CLAUDE_CODE_OAUTH_TOKEN"] = cli.environment.pop("ANTHROPIC_API_KEY")
    assert open_session(cli, idle_seconds=600).exit() == 0
    wait_until(lambda: stages(cli) or column("SELECT id FROM captures WHERE state = 'deferred'"))
    assert stages(cli) == []


@pytest.mark.parametrize("removal", ["uninstall", "disable"])
def test_an_open_session_is_not_read_once_the_plugin_is_removed(real_cli, tmp_path, removal):
    install_plugin(real_cli, tmp_path / "plugin")
    session = open_session(real_cli, idle_seconds=600)
    real_cli.run("claude", "plugin", removal, "grask@grask-tui")
    assert session.exit() == 0
    wait_until(lambda: not os.listdir(os.path.join(paths.data_dir(), paths.SPOOL)))
    assert column("SELECT id FROM captures") == stages(real_cli) == []
