"""Commands that Claude Code runs in a sandbox, or without the session's credential."""

import json
import re
import shutil

import pytest

from grask_core import paths
from grask_core.claude.account import SCRUB
from tests.end_to_end.driving import runs, stages
from tests.setup.helpers import put, settings_path
from tests.support.mock_api import Text
from tests.support.places import COMMANDS
from tests.support.questions import add_question, outcomes
from tests.support.real_cli import skip_or_fail

pytestmark = pytest.mark.slow


def confine(cli, how, **sandbox):
    if how == "credential":
        cli.environment["CLAUDE_CODE_OAUTH_TOKEN"] = cli.environment.pop("ANTHROPIC_API_KEY")
    elif not all(shutil.which(tool, path=cli.environment["PATH"]) for tool in ("bwrap", "socat")):
        skip_or_fail("the sandbox needs bubblewrap and socat")
    elif how == SCRUB:
        cli.environment[SCRUB] = "1"
    else:
        settings = json.loads(settings_path().read_text())
        put(settings_path(), {**settings, "sandbox": {"enabled": True, **sandbox}})


def output_of(cli, session, typed, turn):
    """What the skill's command printed."""
    done = f"Ran {typed}."
    cli.api.script(turn, Text(done))
    session.send(typed)
    session.wait_for(done)
    return cli.api.session_requests[-1].tool_results[-1]


@pytest.mark.parametrize("cause", ["sandbox", SCRUB, "credential"])
def test_grask_now_names_the_cause_and_a_command_that_works_in_a_terminal(cli, cause):
    confine(cli, cause)
    cli.api.script(Text("So that the server can match it."))
    session = cli.session()
    session.send("why does the retry need a key?")
    session.wait_for("So that the server can match it.")
    transcript = cli.transcript_with("So that the server can match it.")
    now = runs(f"capture --now --go --session {transcript.stem}")
    said = output_of(cli, session, "/grask now", now)
    assert cause in said
    assert stages(cli) == []

    (command,) = re.findall(r"Run `(.*)` in a terminal", said)
    if command.startswith("grask "):
        cli.environment["PATH"] += f":{COMMANDS}"
    assert "A question is waiting." in cli.run("sh", "-c", command).stdout


@pytest.mark.parametrize("cause", ["sandbox", SCRUB])
def test_serve_and_doctor_blame_the_sandbox_and_not_the_data(real_cli, cause):
    real_cli.run("grask", "install")
    confine(real_cli, cause)
    add_question()
    session = real_cli.session()
    for typed, turn in (
        ("/grask", runs("serve --json")),
        ("/grask doctor", runs("ARGUMENTS", ARGUMENTS="doctor")),
    ):
        said = output_of(real_cli, session, typed, turn)
        assert cause in said
        assert "in a terminal" in said
        assert "GRASK_HOME" not in said


def test_a_sandbox_that_may_write_the_data_folder_can_record_an_answer(real_cli):
    real_cli.run("grask", "install")
    confine(real_cli, "sandbox", filesystem={"allowWrite": [paths.data_dir()]})
    skip = runs("record ID --skip", ID=add_question())
    output_of(real_cli, real_cli.session(), "/grask", skip)
    assert outcomes() == ["skipped"]
