"""`Claude` driving the real CLI, with a mock API behind it."""

import json
import sys

import pytest

from grask_core import limits
from tests.support.fake_claude import ANSWER
from tests.support.loop import Loop, quiet
from tests.support.mock_api import ApiError, Stop, Text, plan_headers
from tests.support.waiting import wait_until

CALLER = """
import json, sys
from grask_core.claude.call import CallFailed, Claude, Request
request = Request(sys.argv[1], "OUR-INSTRUCTIONS", sys.stdin.read(), json.loads(sys.argv[2]))
try:
    print(json.dumps(Claude()(request)._asdict()))
except CallFailed as failure:
    print(json.dumps(vars(failure)))
"""

pytestmark = pytest.mark.slow


def call(cli, prompt="The material.", stage="probe", most_usd=None):
    command = [sys.executable, "-c", CALLER, stage, json.dumps(most_usd)]
    return json.loads(cli.run(*command, stdin=prompt).stdout)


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
    names = ("SAFE_MODE", "DISABLE_ATTACHMENTS", "DISABLE_CLAUDE_MDS")
    env = {f"CLAUDE_CODE_{name}": "0" for name in names}
    write_settings(real_cli, hooks=hooks, language="PRIVATE-LANGUAGE", env=env)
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


def test_none_of_the_users_customisation_runs_or_is_sent(real_cli, traces):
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
    rename = 'for w; do shift; set -- "$@" "$(echo "$w" | sed s/DISABLE_ATTACHMENTS/OTHER/)"; done'
    real_cli.write_launcher(f"unset CLAUDE_CODE_DISABLE_ATTACHMENTS; {rename}")
    reply = call(real_cli, f'<turn n="0">\n{mentions(real_cli)}\n</turn>', "triage")
    assert "PRIVATE" not in real_cli.api.requests[0].raw
    assert reply["data"]["moments"][0]["quote"] == mentions(real_cli)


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
        (ApiError(400, "Your credit balance is too low"), "usage_limit"),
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


@pytest.mark.parametrize(
    ("headers", "said"),
    [
        ({"status": "allowed", "5h-utilization": 0.89}, None),
        ({"status": "allowed", "5h-utilization": 0.2, "7d-utilization": 0.9}, "nearly used up"),
        ({"status": "allowed_warning", "5h-utilization": 0.96}, "nearly used up"),
        ({"status": "rejected", "overage-status": "allowed", "overage-in-use": "true"}, "credits"),
        ({"status": "rejected"}, "is used up"),
    ],
)
def test_a_subscriptions_limit_stops_automatic_calls_and_no_others(real_cli, headers, said):
    del real_cli.environment["ANTHROPIC_API_KEY"]
    login = {"accessToken": "made-up", "scopes": ["user:inference"], "expiresAt": 4e12}
    credentials = {"claudeAiOauth": {**login, "subscriptionType": "max"}}
    (real_cli.home / ".claude" / ".credentials.json").write_text(json.dumps(credentials))
    real_cli.api.headers = plan_headers(headers)
    is_refused = headers == {"status": "rejected"}
    if is_refused:
        real_cli.api.reply("triage", ApiError(429))
    loop = Loop(real_cli.home)
    for words in ("Rename the helper.", "Sort the imports."):
        payload = json.dumps({"transcript_path": str(loop.write(quiet(words)))})
        real_cli.run("grask-hook", stdin=payload)
        wait_until(lambda: not loop.events() and loop.current().reason != "capturing", loop.log)
    assert len(real_cli.api.requests) == (1 if said else 2)
    assert (said or "No question yet") in loop.current().message
    if said:
        ran = real_cli.run("grask", "retry", "--go", check=not is_refused)
        assert len(real_cli.api.requests) == 2
        assert "usage limit" in ran.stderr if is_refused else said in ran.stdout


def test_a_refused_connection_is_a_network_failure(real_cli):
    real_cli.api.close()
    failure = call(real_cli)
    assert (failure["kind"], failure["cost_usd"]) == ("network", 0.0)


def test_no_login_is_named_and_sends_nothing(real_cli):
    del real_cli.environment["ANTHROPIC_API_KEY"]
    failure = call(real_cli)
    assert (failure["kind"], failure["cost_usd"]) == ("no_login", 0.0)
    assert real_cli.api.requests == []


LAVISH = {
    "effortLevel": "xhigh",
    "advisorModel": "opus",
    "fastMode": True,
    "env": {
        "CLAUDE_CODE_EFFORT_LEVEL": "max",
        "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "128000",
        "MAX_THINKING_TOKENS": "100000",
        "CLAUDE_CODE_EXTRA_BODY": '{"max_tokens": 99999, "team": "payments"}',
        "CLAUDE_CODE_ENABLE_EXPERIMENTAL_ADVISOR_TOOL": "1",
        "CLAUDE_CODE_DISABLE_ADVISOR_TOOL": "0",
        "CLAUDE_CODE_RETRY_WATCHDOG": "1",
        "CLAUDE_CODE_MAX_RETRIES": "50",
        "CLAUDE_CODE_DISABLE_REFUSAL_RETRY": "0",
        "CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK": "0",
    },
}


def test_the_users_settings_cannot_raise_the_bounds(real_cli):
    write_settings(real_cli, **LAVISH)
    call(real_cli, "ultrathink about this")
    (request,) = real_cli.api.requests
    assert request.body["max_tokens"] == limits.CALL_OUTPUT_TOKENS
    assert request.body["output_config"] == {"effort": "medium"}
    assert request.body["team"] == "payments"
    assert (request.tools, request.body.get("speed")) == ([], None)


def test_a_model_without_effort_levels_keeps_room_for_its_reply(real_cli):
    write_settings(real_cli, **LAVISH, model="claude-sonnet-4-5")
    call(real_cli)
    assert real_cli.api.requests[0].body["thinking"]["budget_tokens"] == limits.CALL_THINKING_TOKENS


CUT_OFF = [Text('{"question": '), Stop("max_tokens", limits.CALL_OUTPUT_TOKENS)]


@pytest.mark.parametrize(
    ("turn", "most_usd", "kind", "requests"),
    [
        (CUT_OFF, None, "too_costly", 2),
        (CUT_OFF, 0.05, "budget", 1),
        ([Text("{"), Stop("max_tokens")], None, "too_costly", 4),
        ([Text("{}"), Stop("refusal")], None, "refused", 1),
        (ApiError(529), None, "overloaded", 3),
        ([Text('{"answerable": true}'), Text("But it is not.")], None, "bad_reply", 1),
        ([Text("<think>"), Text('{"answerable": true}')], None, "bad_reply", 1),
    ],
)
def test_a_call_that_goes_wrong_stops_early(real_cli, turn, most_usd, kind, requests):
    write_settings(real_cli, **LAVISH)
    real_cli.api.reply("verify", turn)
    failure = call(real_cli, stage="verify", most_usd=most_usd)
    assert (failure["kind"], len(real_cli.api.requests)) == (kind, requests)
    assert failure["cost_usd"] < 2 * limits.CALL_USD


def test_a_reply_that_was_paid_for_is_kept_though_it_passed_the_bound(real_cli):
    reply = call(real_cli, most_usd=0.00001)
    assert reply["data"]["answer"] == ANSWER
    assert reply["cost_usd"] > 0.00001


def test_a_reply_that_was_continued_is_read_whole(real_cli):
    real_cli.api.reply("probe", CUT_OFF, Text('{"inner": 1}}'))
    assert call(real_cli)["data"] == {"question": {"inner": 1}}


def test_expired_cloud_credentials_are_a_login_problem(real_cli):
    real_cli.environment.update(
        CLAUDE_CODE_USE_BEDROCK="1",
        ANTHROPIC_BEDROCK_BASE_URL=real_cli.api.url,
        AWS_ENDPOINT_URL=real_cli.api.url,
        AWS_EC2_METADATA_DISABLED="true",
        AWS_REGION="us-east-1",
        AWS_ACCESS_KEY_ID="made-up",
        AWS_SECRET_ACCESS_KEY="made-up",
    )
    real_cli.api.respond = lambda request: ApiError(403, "The security token is expired")
    failure = call(real_cli)
    assert (failure["kind"], failure["cost_usd"]) == ("cloud_login", 0.0)
