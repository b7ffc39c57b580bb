"""A call from a real session's hook goes where that session's own requests went, or nowhere."""

import json
import shlex
import shutil
import sys

import pytest

from tests.support.mock_api import ApiError, Text, ToolUse
from tests.support.real_cli import API_KEY, skip_or_fail
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

CALLER = """
import json, sys
from grask_core.claude import account, program
from grask_core.claude.call import CallFailed, Claude, Request
how, project, report = sys.argv[1:]
if how == "of_hook":
    program.remember()
found, failure = getattr(account, how)(project), None
try:
    Claude(found)(Request("probe", "Instructions.", "The material."))
except CallFailed as error:
    failure = error.kind
with open(report, "w") as file:
    json.dump({"id": found.id, "hidden_id": found.hidden_id, "failure": failure}, file)
"""


class User:
    def __init__(self, cli, folder):
        self.cli, self._report, self._script = cli, folder / "report.json", folder / "caller.py"
        self._script.write_text(CALLER)
        cli.run("git", "init", "-q")

    def settings(self, path, values):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values).replace("MOCK", self.cli.api.url))

    def command(self, how, project):
        return shlex.join(map(str, [sys.executable, self._script, how, project, self._report]))

    def has_reported(self):
        return self._report.exists() and self._report.read_text()

    def report(self):
        return json.loads(self._report.read_text())

    def from_hook(self, folder):
        hook = {"type": "command", "command": self.command("of_hook", folder)}
        hooks = json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})
        self.cli.run("claude", "-p", "--settings", hooks, stdin="Hello.", cwd=folder)
        return self.report()

    def from_shell(self, folder):
        self.cli.run("sh", "-c", self.command("of_shell", folder), cwd=self.cli.home)
        return self.report()

    def from_bash_tool(self, folder):
        self.cli.api.script(
            ToolUse("Bash", {"command": self.command("of_shell", folder)}), Text(".")
        )
        allowed = ["--permission-mode", "default", "--allowedTools", "Bash"]
        self.cli.run("claude", "-p", *allowed, stdin="Hello.")
        return self.report()

    def log_in(self):
        login = {"accessToken": "made-up-login", "scopes": ["user:inference"], "expiresAt": 4e12}
        self.settings(self.cli.home / ".claude/.credentials.json", {"claudeAiOauth": login})


@pytest.fixture
def user(real_cli, tmp_path):
    return User(real_cli, tmp_path)


def destination(request):
    return request.path, request.headers.get("x-api-key"), request.headers.get("authorization")


PERSONAL = {
    "apiKeyHelper": "echo personal-helper",
    "env": {"ANTHROPIC_BASE_URL": "MOCK/personal", "ANTHROPIC_API_KEY": "personal-key"},
}
GATEWAY = {"ANTHROPIC_BASE_URL": "MOCK/work"}
PROJECTS = {
    "own key": {"apiKeyHelper": "", "env": {**GATEWAY, "ANTHROPIC_API_KEY": "work-key"}},
    "relative helper": {"apiKeyHelper": "sh ./key.sh", "env": {**GATEWAY, "ANTHROPIC_API_KEY": ""}},
    "gateway alone": {"env": GATEWAY},
}


@pytest.mark.parametrize("name", PROJECTS)
def test_the_projects_account_beats_the_personal_one(user, name):
    cli = user.cli
    user.settings(cli.home / ".claude/settings.json", PERSONAL)
    user.settings(cli.project / ".claude/settings.json", PROJECTS[name])
    (cli.project / "key.sh").write_text("echo work-helper")
    hook, shell = user.from_hook(cli.project), user.from_shell(cli.project)
    assert hook == shell
    session, *calls = map(destination, cli.api.requests)
    assert calls == [session] * 2
    assert session[0] == "/work/v1/messages"
    assert ("personal" in repr(session)) == (name == "gateway alone")


@pytest.mark.parametrize(
    "options",
    [
        ["--settings", "work.json"],
        ['--settings={"apiKeyHelper": "echo work-helper"}'],
        ["--setting-sources", "user"],
        ["--setting-sources=project"],
    ],
    ids=" ".join,
)
def test_a_sessions_own_options_are_part_of_its_account(user, options):
    cli = user.cli
    hook = {"type": "command", "command": user.command("of_hook", cli.project)}
    hooks = {"hooks": {"Stop": [{"hooks": [hook]}]}}
    user.settings(cli.home / ".claude/settings.json", {**PERSONAL, **hooks})
    project = {"env": {"ANTHROPIC_CUSTOM_HEADERS": "x-team: a"}, **hooks}
    helper = {"apiKeyHelper": "echo project-helper"} if "user" in options else {}
    user.settings(cli.project / ".claude/settings.json", {**project, **helper})
    user.settings(cli.project / "work.json", {"apiKeyHelper": "echo work-helper"})
    cli.run("claude", "-p", *options, stdin="Hello.")
    session, call = map(destination, cli.api.requests)
    assert call == session


def test_local_settings_are_those_of_the_main_checkout(user):
    cli = user.cli
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    cli.run("git", *identity, "commit", "--allow-empty", "-m", "Start")
    worktree = cli.project.parent / "worktree"
    cli.run("git", "worktree", "add", worktree)
    (worktree / "src").mkdir()
    user.settings(cli.project / ".claude/settings.local.json", PROJECTS["own key"])
    assert user.from_hook(worktree / "src") == user.from_shell(worktree / "src")
    assert list(map(destination, cli.api.requests)) == [("/work/v1/messages", "work-key", None)] * 3


def test_a_shell_in_a_session_has_the_account_of_the_project_that_it_names(user):
    cli, other = user.cli, user.cli.project.parent / "other"
    other.mkdir()
    user.settings(cli.project / ".claude/settings.json", {"env": {"ANTHROPIC_AUTH_TOKEN": "work"}})
    assert user.from_bash_tool(cli.project) == user.from_shell(cli.project)
    assert user.from_bash_tool(other) == user.from_shell(other)
    sent = [destination(request)[1:] for request in cli.api.stage_requests]
    assert sent == [(API_KEY, "Bearer work")] * 2 + [(API_KEY, None)] * 2


def scrub(cli):
    if not shutil.which("bwrap", path=cli.environment["PATH"]):
        skip_or_fail("bubblewrap is not installed")
    cli.environment["CLAUDE_CODE_SUBPROCESS_ENV_SCRUB"] = "1"


@pytest.mark.parametrize("hidden", ["scrubbed key", "token"])
def test_a_hidden_credential_is_never_replaced_by_the_login(user, hidden):
    cli = user.cli
    user.log_in()
    if hidden == "token":
        cli.environment["CLAUDE_CODE_OAUTH_TOKEN"] = cli.environment.pop("ANTHROPIC_API_KEY")
    else:
        scrub(cli)
    hook = user.from_hook(cli.project)
    assert hook["failure"] == "unknown_account"
    assert cli.api.stage_requests == []
    assert user.from_shell(cli.project)["id"] == hook["id"]
    session, call = map(destination, cli.api.requests)
    assert call == session
    cli.environment["CLAUDE_CODE_OAUTH_TOKEN" if hidden == "token" else "ANTHROPIC_API_KEY"] = "own"
    assert hook["id"] not in user.from_shell(cli.project).values()


@pytest.mark.parametrize(
    "env", [{}, {"ANTHROPIC_API_KEY": "key"}, {"CLAUDE_CODE_OAUTH_TOKEN": "t"}]
)
def test_scrubbing_hides_neither_a_login_nor_what_the_settings_hold(user, env):
    cli = user.cli
    user.log_in()
    scrub(cli)
    del cli.environment["ANTHROPIC_API_KEY"]
    user.settings(cli.home / ".claude/settings.json", {"env": env})
    assert user.from_hook(cli.project) == user.from_shell(cli.project)
    session, *calls = map(destination, cli.api.requests)
    assert calls == [session] * 2


def test_a_withheld_token_is_noticed_though_the_cli_does_not_name_its_process(user, monkeypatch):
    cli, command = user.cli, user.command
    user.log_in()
    cli.environment["CLAUDE_CODE_OAUTH_TOKEN"] = cli.environment.pop("ANTHROPIC_API_KEY")
    monkeypatch.setattr(user, "command", lambda *words: f"unset CLAUDE_PID; {command(*words)}")
    assert user.from_hook(cli.project)["failure"] == "unknown_account"
    assert cli.api.stage_requests == []


def test_a_key_declined_in_an_interactive_session_is_not_used_for_its_calls(user):
    cli = user.cli
    user.log_in()
    state = json.loads((cli.home / ".claude.json").read_text())
    state["customApiKeyResponses"] = {"approved": [], "rejected": [API_KEY[-20:]]}
    user.settings(cli.home / ".claude.json", state)
    hook = {"type": "command", "command": user.command("of_hook", cli.project), "async": True}
    user.settings(cli.home / ".claude/settings.json", {"hooks": {"Stop": [{"hooks": [hook]}]}})
    cli.session().send("Hello.")
    wait_until(user.has_reported)
    assert user.report() == user.from_shell(cli.project)
    assert len(cli.api.stage_requests) == 2
    sent = {destination(request)[1:] for request in cli.api.requests}
    assert sent == {(None, "Bearer made-up-login")}


def test_a_projects_bedrock_profile_beats_the_personal_one(user):
    cli = user.cli
    (cli.home / ".aws").mkdir()
    profiles = "[{0}]\naws_access_key_id={0}-id\naws_secret_access_key=made-up\n"
    (cli.home / ".aws/credentials").write_text(profiles.format("work") + profiles.format("own"))
    cli.environment.update(AWS_ENDPOINT_URL=cli.api.url, AWS_EC2_METADATA_DISABLED="true")
    env = {"CLAUDE_CODE_USE_BEDROCK": "1", "ANTHROPIC_BEDROCK_BASE_URL": "MOCK"}
    env.update(AWS_REGION="us-east-1", CLAUDE_CODE_MAX_RETRIES="0")
    hook = {"type": "command", "command": user.command("of_hook", cli.project), "timeout": 60}
    personal = {"env": {**env, "AWS_PROFILE": "own"}, "hooks": {"SessionEnd": [{"hooks": [hook]}]}}
    user.settings(cli.home / ".claude/settings.json", personal)
    user.settings(cli.project / ".claude/settings.json", {"env": {"AWS_PROFILE": "work"}})
    cli.api.respond = lambda request: ApiError(400)
    cli.run("claude", "-p", stdin="Hello.", check=False)
    assert user.report() == user.from_shell(cli.project)
    assert cli.api.stage_requests
    assert all("=work-id/" in request.headers["authorization"] for request in cli.api.requests)
