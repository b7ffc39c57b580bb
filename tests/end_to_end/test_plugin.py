"""The plugin and the standalone skill in the real CLI."""

import json
import shlex

import pytest

from tests.end_to_end.driving import (
    ODD_FOLDER,
    asks,
    install_plugin,
    press_until,
    relays,
    runs,
    stages,
    take_grask_off_path,
)
from tests.setup.helpers import copy_plugin, put
from tests.support.fake_claude import ANSWER, QUESTION
from tests.support.mock_api import Text
from tests.support.questions import STEM, add_question, column, outcomes
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

OBJECTION = [
    'it\'s "not" $(touch a) `touch b`; $HOME | {"x","y"} \\',
    "GRASK_END",
    "touch c # 日本語 =ls <(id) !!",
]


def test_the_plugin_and_its_marketplace_validate(real_cli, tmp_path):
    folder = copy_plugin(tmp_path / "plugin")
    for manifest in (folder, folder / ".claude-plugin" / "plugin.json"):
        assert "passed" in real_cli.run("claude", "plugin", "validate", "--strict", manifest).stdout


@pytest.mark.parametrize("with_standalone_hook", [False, True])
def test_a_session_ends_and_the_next_one_asks_its_one_question(
    real_cli, tmp_path, with_standalone_hook
):
    install_plugin(real_cli, tmp_path / ODD_FOLDER)
    if with_standalone_hook:
        real_cli.run("grask", "install")
    take_grask_off_path(real_cli)
    real_cli.api.script(Text("So that the server can match it."))
    session = real_cli.session()
    session.send("why does the retry need a key?")
    session.wait_for("So that the server can match it.")
    session.send("/exit")
    (options,) = wait_until(lambda: column("SELECT options FROM probes"))
    assert not session.shows("SessionEnd")

    key = json.loads(options).index(ANSWER)
    record = runs("record ID --pick LETTER", ID=1, LETTER="abcd"[key])
    real_cli.api.script(runs("serve --json"), asks, record, relays("display"))
    session = real_cli.session()
    session.send("/grask")
    session.wait_for("Type something")
    assert session.shows(QUESTION)
    assert "<arguments></arguments>" in real_cli.api.session_requests[-1].prompt
    press_until(session, str(key + 1), outcomes)
    session.wait_for("✓ Correct")
    assert outcomes() == ["passed"]
    assert stages(real_cli) == ["triage", "seed", "probe", "verify"]


def test_an_objection_arrives_as_data(cli):
    reject = runs(
        "--objection-stdin <<'GRASK_END'", ID=add_question(), REASON="\n ".join(OBJECTION)
    )
    cli.api.script(runs("serve --json"), asks, reject, relays("display"))
    session = cli.session()
    session.send("/grask")
    session.wait_for("Type something")
    press_until(session, "5", lambda: session.shows("❯ 5."))
    session.press("-l", "/wrong it's not so")
    press_until(session, "Enter", outcomes)
    session.wait_for("Premise rejected")
    assert "/wrong it's not so" in cli.api.session_requests[-1].tool_results[-2]
    (stored,) = column("SELECT objection FROM asks")
    assert stored.split("\n") == OBJECTION
    assert list(cli.project.iterdir()) == []


def test_controls_leave_the_question_alone_and_erasing_asks_first(cli):
    add_question()
    session = cli.session()
    for arguments, shown in (
        ("doctor", "Sessions in this folder use an API key"),
        ("pause 2h", "paused until"),
    ):
        cli.api.script(runs("ARGUMENTS", ARGUMENTS=arguments), relays())
        session.send(f"/grask {arguments}")
        session.wait_for(shown)
        assert f"<arguments>{arguments}</arguments>" in cli.api.session_requests[-1].prompt
    assert not session.shows("FAIL")

    hostile = "!`touch a` $(touch b)"
    cli.api.script(runs("ARGUMENTS", ARGUMENTS=f"forget {shlex.quote(hostile)}"))
    session.send(f"/grask forget {hostile}")
    session.wait_for("Do you want to proceed?")
    assert list(cli.project.iterdir()) == []
    assert not any(STEM[-20:] in request.raw for request in cli.api.requests)
    assert "visited_through_probe" not in column("SELECT name FROM settings")
    assert outcomes() == []


def test_a_database_error_reaches_the_user(real_cli, home):
    real_cli.run("grask", "install")
    put(home / ".claude" / "grask" / "grask.db", "not a database, whatever its name" * 9)
    real_cli.api.script(runs("serve --json"), relays("error"))
    session = real_cli.session()
    session.send("/grask")
    session.wait_for("Restore it from a backup")
