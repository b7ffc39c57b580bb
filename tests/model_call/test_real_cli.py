"""`Claude` driving the real CLI, with a mock API behind it."""

import json
import sys

import pytest

from tests.support.fake_claude import ANSWER
from tests.support.mock_api import ApiError, usage_limit

CALLER = """
import json, sys
from grask_core.claude.call import CallFailed, Claude, Request
request = Request(sys.argv[1], "OUR-INSTRUCTIONS", sys.stdin.read())
try:
    print(json.dumps(Claude()(request)._asdict()))
except CallFailed as failure:
    print(json.dumps(vars(failure)))
"""
# Makes the real CLI behave like one that has no safe mode.
NO_SAFE_MODE = """unset CLAUDE_CODE_SAFE_MODE
case "$*" in *--safe-mode*) echo "error: unknown option '--safe-mode'" >&2; exit 1;; esac"""


def call(cli, prompt="The material.", stage="probe"):
    return json.loads(cli.run(sys.executable, "-c", CALLER, stage, stdin=prompt).stdout)


def write_settings(cli, **settings):
    (cli.home / ".claude" / "settings.json").write_text(json.dumps(settings))


@pytest.fixture
def traces(real_cli, tmp_path):
    """Customise the user's CLI. Whatever of it runs leaves a file in the folder returned."""
    config = real_cli.home / ".claude"
    hooks = {
        event: [{"hooks": [{"type": "command", "command": f"touch {tmp_path}/{event}"}]}]
        for event in ("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd")
    }
    write_settings(real_cli, hooks=hooks, language="PRIVATE-LANGUAGE")
    state_file = real_cli.home / ".claude.json"
    server = {"command": "touch", "args": [str(tmp_path / "mcp")]}
    state = {**json.loads(state_file.read_text()), "mcpServers": {"mine": server}}
    state_file.write_text(json.dumps(state))
    (config / "CLAUDE.md").write_text("PRIVATE-USER-MEMORY")
    (real_cli.home / "CLAUDE.md").write_text("PRIVATE-HOME-MEMORY")
    (real_cli.project / "CLAUDE.md").write_text("PRIVATE-PROJECT-MEMORY")
    (real_cli.home / "notes.txt").write_text("PRIVATE-FILE")
    return tmp_path


def mentions(cli):
    path = cli.home / "notes.txt"
    return f'@{path} why @"{path}" and\n@~/notes.txt または、@{path} ?'


def test_a_plain_call_does_run_and_send_the_customisation(real_cli, traces):
    """Without this, the tests below would pass if the customisation were merely mistyped."""
    real_cli.run("claude", "-p", "--tools", "", stdin=mentions(real_cli))
    sent = real_cli.api.requests[-1].raw
    for name in ("USER-MEMORY", "PROJECT-MEMORY", "FILE", "LANGUAGE"):
        assert f"PRIVATE-{name}" in sent
    assert {"SessionStart", "SessionEnd", "mcp"} <= {trace.name for trace in traces.iterdir()}


@pytest.mark.parametrize("launcher", ["", NO_SAFE_MODE], ids=["current", "no safe mode"])
def test_none_of_the_users_customisation_runs_or_is_sent(real_cli, traces, launcher):
    real_cli.write_launcher(launcher)
    reply = call(real_cli, mentions(real_cli))
    (request,) = real_cli.api.requests
    assert reply["data"]["answer"] == ANSWER
    assert reply["cost_usd"] > 0
    assert request.system.endswith("OUR-INSTRUCTIONS")
    assert request.tools == []
    assert "PRIVATE" not in request.raw
    assert str(real_cli.project) not in request.raw
    assert list(traces.iterdir()) == []
    assert real_cli.transcripts == []


def test_mentions_attach_nothing_even_if_the_cli_ignores_the_switch(real_cli, traces):
    real_cli.write_launcher("unset CLAUDE_CODE_DISABLE_ATTACHMENTS")
    reply = call(real_cli, f'<turn n="0">\n{mentions(real_cli)}\n</turn>', "triage")
    assert "PRIVATE" not in real_cli.api.requests[0].raw
    assert reply["data"]["moments"][0]["quote"] == mentions(real_cli)


def test_instructions_go_on_stdin_if_the_cli_cannot_open_their_file(real_cli):
    lose_file = 'for word; do shift; set -- "$@" "$(echo "$word" | sed "s|^/proc/|/gone&|")"; done'
    real_cli.write_launcher(lose_file)
    assert call(real_cli)["data"]["answer"] == ANSWER
    (request,) = real_cli.api.requests
    assert "OUR-INSTRUCTIONS\n\nThe material." in request.prompt


def test_a_prompt_that_starts_with_a_slash_reaches_the_model(real_cli):
    assert call(real_cli, "/cost なぜ")["data"]["answer"] == ANSWER
    assert "/cost なぜ" in real_cli.api.requests[0].prompt


def test_the_users_model_is_used_and_their_view_mode_does_no_harm(real_cli):
    write_settings(real_cli, model="sonnet", viewMode="verbose")
    assert call(real_cli)["data"]["answer"] == ANSWER
    assert "sonnet" in real_cli.api.requests[0].body["model"]


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        (ApiError(401), "no_login"),
        (ApiError(429), "usage_limit"),
        (ApiError(500), "server_error"),
        (ApiError(529), "overloaded"),
        (ApiError(400, "prompt is too long: 250000 tokens > 200000 maximum"), "too_long"),
    ],
)
def test_api_errors_are_named(real_cli, error, kind):
    real_cli.api.reply("probe", error)
    failure = call(real_cli)
    assert (failure["kind"], failure["cost_usd"]) == (kind, 0.0)
    assert 1 <= len(real_cli.api.requests) <= 4


def test_a_subscriptions_limit_is_named_with_its_reset_time(real_cli):
    del real_cli.environment["ANTHROPIC_API_KEY"]
    real_cli.environment["CLAUDE_CODE_OAUTH_TOKEN"] = "made-up-token"
    real_cli.api.reply("probe", usage_limit())
    failure = call(real_cli)
    assert (failure["kind"], failure["cost_usd"]) == ("usage_limit", 0.0)
    assert "resets" in failure["detail"]


def test_a_refused_connection_is_a_network_failure(real_cli):
    real_cli.api.close()
    failure = call(real_cli)
    assert (failure["kind"], failure["cost_usd"]) == ("network", 0.0)


def test_no_login_is_named_and_sends_nothing(real_cli):
    del real_cli.environment["ANTHROPIC_API_KEY"]
    failure = call(real_cli)
    assert (failure["kind"], failure["cost_usd"]) == ("no_login", 0.0)
    assert real_cli.api.requests == []
