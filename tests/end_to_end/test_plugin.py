"""The plugin and the standalone skill in the real CLI.

The mock model takes each command from the skill's text as the CLI delivered it. A permission prompt
would stop the turn, and the wait for its reply would fail.
"""

import json
import re
import shlex
import time

import pytest

from tests.setup.helpers import copy_plugin, install_at, put
from tests.support.fake_claude import ANSWER, QUESTION
from tests.support.mock_api import Text, ToolUse
from tests.support.questions import STEM, add_question, column, outcomes
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

KEY_GAP_SECONDS = 1
ODD_FOLDER = "Ana's tools, é"
OBJECTION = [
    'it\'s "not" $(touch a) `touch b`; $HOME | {"x","y"} \\',
    "GRASK_END",
    "touch c # 日本語 =ls <(id) !!",
]


def install_plugin(cli, folder):
    cli.run("claude", "plugin", "marketplace", "add", copy_plugin(folder))
    cli.run("claude", "plugin", "install", "grask@grask-tui")


def take_grask_off_path(cli):
    cli.environment["PATH"] = f"{cli.programs}:/usr/bin:/bin"


@pytest.fixture(params=["plugin", "standalone"])
def cli(request, real_cli, tmp_path):
    if request.param == "plugin":
        install_plugin(real_cli, tmp_path / ODD_FOLDER)
    else:
        real_cli.run(*install_at(tmp_path / ODD_FOLDER), "install")
    take_grask_off_path(real_cli)
    return real_cli


def runs(ending, **values):
    """A turn that runs the skill's command whose first line ends this way."""

    def turn(request):
        pattern = rf"^```\n([^\n]* {re.escape(ending)}(?:\n.*?)??)\n```$"
        command = re.findall(pattern, request.prompt, re.DOTALL | re.MULTILINE)[-1]
        for name, value in values.items():
            command = re.sub(rf"(?<= ){name}\b", lambda _, value=value: str(value), command)
        return ToolUse("Bash", {"command": command})

    return turn


def asks(request):
    served = json.loads(request.tool_results[-1])
    options = [{"label": a, "description": text} for a, text in zip("abcd", served["options"])]
    text = f"{served['context']}\n\n{served['question']}"
    picker = {"header": "grask", "multiSelect": False, "question": text, "options": options}
    return ToolUse("AskUserQuestion", {"questions": [picker]})


def relays(field=None):
    def turn(request):
        output = request.tool_results[-1]
        return Text(json.loads(output[output.index("{") :])[field] if field else output)

    return turn


def press_until(session, key, condition):
    """The picker ignores a choice that comes just after it opens, or hard on other keys."""
    pressed_at = time.monotonic()

    def done():
        nonlocal pressed_at
        if condition():
            return True
        if time.monotonic() - pressed_at > KEY_GAP_SECONDS:
            session.press(key)
            pressed_at = time.monotonic()
        return False

    wait_until(done, session.screen)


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
    stages = [request.stage for request in real_cli.api.stage_requests]
    assert stages == ["triage", "seed", "probe", "verify"]


def test_an_objection_arrives_as_data(cli):
    reject = runs("<<'GRASK_END'", ID=add_question(), REASON="\n ".join(OBJECTION))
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
    for arguments, shown in (("doctor", "claude is logged in"), ("pause 2h", "paused until")):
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
    assert column("SELECT name FROM settings") == outcomes() == []


def test_a_database_error_reaches_the_user(real_cli, home):
    real_cli.run("grask", "install")
    put(home / ".claude" / "grask" / "grask.db", "not a database, whatever its name" * 9)
    real_cli.api.script(runs("serve --json"), relays("error"))
    session = real_cli.session()
    session.send("/grask")
    session.wait_for("Restore it from a backup")
