"""Which sessions count as one account, and what a call on one is given."""

import base64
import json
import os
import subprocess

import pytest

from grask_core.claude import account, program, settings
from grask_core.claude.call import Claude
from grask_core.errors import CallFailed
from grask_core.states import Failure
from grask_core.types import Request
from tests.support.fake_claude import FakeClaude

REQUEST = Request("probe", "Reply in JSON.", "The material.")
KEY = {"ANTHROPIC_API_KEY": "secret-1"}
GATEWAY = {"ANTHROPIC_BASE_URL": "https://me:secret@gateway.example/secret?key=secret"}
BEDROCK = {"CLAUDE_CODE_USE_BEDROCK": "1"}
VERTEX = {"CLAUDE_CODE_USE_VERTEX": "true"}
FOUNDRY = {"CLAUDE_CODE_USE_FOUNDRY": "1"}


def write(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values))


def log_in(home, account="a", organisation="o", **more):
    login = {"accountUuid": account, "organizationUuid": organisation}
    write(home / ".claude.json", {"oauthAccount": login, **more})


def web_token(**claims):
    body = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    return {"ANTHROPIC_AUTH_TOKEN": f"eyJhbGciOiJub25lIn0.{body}.signature"}


def account_with(env, project=None, how=account.of_shell):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in env.items():
            patch.setenv(name, value)
        return how(project and str(project))


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project/.git").mkdir(parents=True)
    return tmp_path / "project"


@pytest.fixture
def session():
    """Starts a stand-in for Claude Code, and gives the variables that it adds for a hook."""
    started = []

    def start(**env):
        started.append(subprocess.Popen(["/bin/cat"], env=env, stdin=-1, stdout=-1, bufsize=0))
        started[-1].stdin.write(b".")
        started[-1].stdout.read(1)
        return {"CLAUDECODE": "1", "CLAUDE_PID": str(started[-1].pid)}

    yield start
    for process in started:
        process.communicate()


def test_every_account_has_its_own_id_and_no_secret_shows(home):
    accounts = [
        {},
        {"CLAUDE_CONFIG_DIR": str(home / "work")},
        KEY,
        {"ANTHROPIC_API_KEY": "secret-2"},
        {"ANTHROPIC_AUTH_TOKEN": "secret-1"},
        {"CLAUDE_CODE_OAUTH_TOKEN": "secret-1"},
        {"CLAUDE_CODE_OAUTH_TOKEN": "secret-2"},
        web_token(sub="a"),
        web_token(sub="b"),
        GATEWAY,
        {**KEY, **GATEWAY},
        {**GATEWAY, "ANTHROPIC_CUSTOM_HEADERS": "x-key: secret"},
        BEDROCK,
        {**BEDROCK, "AWS_PROFILE": "work"},
        {**BEDROCK, "AWS_REGION": "eu-west-1"},
        {**BEDROCK, "AWS_ACCESS_KEY_ID": "AKIAsecret"},
        {**BEDROCK, "AWS_ACCESS_KEY_ID": "ASIAQQQQQQQQAAAAAAAA"},
        {**BEDROCK, "AWS_ACCESS_KEY_ID": "ASIARRRRRRRRAAAAAAAA"},
        {**BEDROCK, "ANTHROPIC_BEDROCK_BASE_URL": "https://gateway.example"},
        {**VERTEX, "ANTHROPIC_VERTEX_PROJECT_ID": "one"},
        {**VERTEX, "ANTHROPIC_VERTEX_PROJECT_ID": "two"},
        {**FOUNDRY, "ANTHROPIC_FOUNDRY_RESOURCE": "one"},
        {**FOUNDRY, "ANTHROPIC_FOUNDRY_RESOURCE": "two"},
        {"CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD": "1"},
    ]
    accounts = [account_with(env) for env in accounts]
    assert len({found.id for found in accounts}) == len(accounts)
    assert "secret" not in repr(accounts)


@pytest.mark.parametrize(
    ("env", "name"),
    [
        ({}, "the Claude login"),
        ({**KEY, **GATEWAY}, "an API key through gateway.example"),
        ({**BEDROCK, "AWS_PROFILE": "work"}, "Bedrock profile work"),
        ({**VERTEX, "ANTHROPIC_VERTEX_PROJECT_ID": "lab"}, "Vertex project lab"),
    ],
)
def test_an_account_has_a_name_for_people(env, name):
    assert account_with(env).name == name


@pytest.mark.parametrize(
    ("env", "noise"),
    [
        ({}, {"AWS_PROFILE": "work", "CLAUDE_CODE_USE_BEDROCK": "0", "TMUX_PANE": "%3"}),
        ({}, {"CLAUDE_CONFIG_DIR": "~/.claude/", "ANTHROPIC_API_KEY": "", "ANTHROPIC_MODEL": "m"}),
        ({}, {"ANTHROPIC_BASE_URL": "https://api.anthropic.com/", "HTTPS_PROXY": "http://proxy"}),
        (KEY, {"CLAUDE_CODE_OAUTH_TOKEN": "unused"}),
        (BEDROCK, {**KEY, "AWS_PROFILE": "default"}),
        (web_token(sub="a", exp=1), web_token(sub="a", exp=2)),
        (
            {**BEDROCK, "AWS_ACCESS_KEY_ID": "ASIAQQQQQQQQAAAAAAAA", "AWS_SESSION_TOKEN": "1"},
            {"AWS_ACCESS_KEY_ID": "ASIAQQQQQQQQBBBBBBBB", "AWS_SESSION_TOKEN": "2"},
        ),
    ],
)
def test_one_account_keeps_its_id(home, project, env, noise):
    log_in(home)
    assert account_with(env).id == account_with({**env, **noise}, project).id


def test_another_login_is_another_account_unless_a_key_is_used(home):
    ids = []
    for login in [("a", "o"), ("a", "other"), ("b", "o")]:
        log_in(home, *login)
        ids.append((account_with({}).id, account_with(KEY).id))
    assert [len(set(column)) for column in zip(*ids)] == [3, 1]


def test_a_key_that_the_user_declined_is_not_used(home):
    log_in(home, customApiKeyResponses={"rejected": ["secret-1"]})
    assert account_with(KEY).id == account_with({}).id
    assert "ANTHROPIC_API_KEY" not in account_with(KEY).environment


def test_each_level_of_settings_beats_the_one_before(home, project, tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "MANAGED_FOLDER", str(tmp_path / "managed"))
    files = [
        home / ".claude/settings.json",
        project / "src/.claude/settings.json",
        project / ".claude/settings.local.json",
        tmp_path / "managed/managed-settings.json",
        tmp_path / "managed/managed-settings.d/10-gateway.json",
    ]
    (project / "src").mkdir()
    for number, file in enumerate(files):
        write(file, {"env": {"ANTHROPIC_BASE_URL": f"https://level{number}"}})
        assert account_with(GATEWAY, project / "src").name.endswith(f"through level{number}")
    listed = settings.files_in_effect(str(project / "src"))
    assert list(filter(os.path.exists, listed)) == list(map(str, files))


@pytest.mark.parametrize(
    ("helper", "accounts"), [("/opt/key.sh work", 1), ("./key.sh", 2), ("make key", 2)]
)
def test_a_helper_that_depends_on_its_folder_is_an_account_of_its_own(tmp_path, helper, accounts):
    for name in "ab":
        write(tmp_path / name / ".claude/settings.json", {"apiKeyHelper": helper})
    assert len({account_with({}, tmp_path / name).id for name in "ab"}) == accounts


@pytest.mark.parametrize(
    "content",
    [
        b"{",
        b"[]",
        b"\xff\xfe",
        b"[" * 100000,
        b'{"env": 1, "apiKeyHelper": 2, "oauthAccount": 3}',
        rb'{"env": {"A=B": "1", "C": "\u0000", "D": null, "AWS_X": "\ud800", "E": [1]}}',
    ],
    ids=range(6),
)
def test_a_bad_file_changes_nothing(home, project, programs, content):
    usual = account_with({}, project).id
    (project / ".claude").mkdir()
    for file in (home / ".claude.json", project / ".claude/settings.json"):
        file.write_bytes(content)
    os.mkfifo(project / ".claude/settings.local.json")
    FakeClaude(programs)
    assert account_with({}, project).id == usual
    assert Claude(account_with({}, project))(REQUEST).data


def test_a_shell_in_another_projects_session_does_not_keep_its_account(project, session):
    inside = {**session(**KEY), **KEY, **GATEWAY}
    assert account_with(inside, project).id == account_with(KEY, project).id
    assert account_with({**inside, "ANTHROPIC_API_KEY": "the other project's"}, project).hidden
    assert account_with({"CLAUDECODE": "1", "CLAUDE_CODE_ENTRYPOINT": "cli", **KEY}, project).hidden


@pytest.mark.parametrize("env", [KEY, GATEWAY, BEDROCK, {account.SCRUB: "1"}])
def test_an_editors_terminal_is_an_ordinary_shell(project, env):
    found = account_with({"CLAUDECODE": "1", "CLAUDE_CODE_SSE_PORT": "1", **env}, project)
    assert (found.id, found.hidden) == (account_with(env, project).id, False)


def test_a_withheld_token_is_remembered_after_the_session_has_gone(session, monkeypatch):
    monkeypatch.setattr(os, "environ", {**os.environ, **session(CLAUDE_CODE_OAUTH_TOKEN="secret")})
    program.remember()
    del os.environ["CLAUDE_PID"]
    found = account.of_hook(None)
    assert (found.hidden, found.name) == (True, "an OAuth token, hidden from hooks")
    assert "secret" not in repr([os.environ, *found])


@pytest.mark.parametrize(("holder", "hidden"), [("a", False), ("b", True)])
def test_an_apps_token_gives_way_only_to_a_login_of_the_same_account(home, session, holder, hidden):
    log_in(home)
    env = {"CLAUDE_CODE_ACCOUNT_UUID": holder, "CLAUDE_CODE_ORGANIZATION_UUID": "o"}
    found = account_with({**env, **session(CLAUDE_CODE_OAUTH_TOKEN="t")}, how=account.of_hook)
    assert (found.hidden, found.id != account_with({}).id) == (hidden, hidden)


def test_a_hook_that_cannot_tell_does_not_guess(project):
    def hidden(env, folder=project):
        return account_with({"CLAUDECODE": "1", **env}, folder, account.of_hook).hidden

    assert not hidden(GATEWAY)
    assert hidden({account.SCRUB: "1"})
    assert hidden(GATEWAY, project.parent / "deleted")
    write(project / ".claude/settings.json", {"env": GATEWAY})
    assert hidden({})
    assert not hidden(GATEWAY, project / ".claude/worktrees/removed")


@pytest.mark.parametrize(("given", "hidden"), [('{"hooks": {}}', False), ("/dev/fd/63", True)])
def test_a_sessions_own_settings_matter_only_if_they_could_name_an_account(project, given, hidden):
    found = account_with(
        {"CLAUDECODE": "1", "GRASK_SESSION_SETTINGS": given}, project, account.of_hook
    )
    assert (found.hidden, found.id != account_with({}, project).id) == (hidden, hidden)


@pytest.mark.parametrize("change", ["login", "edit", "removal"])
def test_no_call_is_made_once_the_account_has_changed(home, project, programs, monkeypatch, change):
    claude, file = FakeClaude(programs), project / ".claude/settings.json"
    write(file, {"env": GATEWAY})
    for name, value in {"CLAUDECODE": "1", **GATEWAY}.items():
        monkeypatch.setenv(name, value)
    model = Claude(account.of_hook(str(project)))
    write(file, {"env": GATEWAY, "theme": "dark"})
    model(REQUEST)
    if change == "login":
        log_in(home)
    else:
        write(file, {"env": {"ANTHROPIC_BASE_URL": "https://other"} if change == "edit" else {}})
    with pytest.raises(CallFailed) as caught:
        model(REQUEST)
    assert (caught.value.kind, caught.value.cost_usd) == (Failure.OTHER_ACCOUNT, 0.0)
    assert len(claude.calls) == 1


@pytest.mark.parametrize("spelling", ["{}/work/", "{}//work", "{}/./work", "~/work"])
def test_the_config_folder_is_passed_on_as_it_was_spelled(home, spelling):
    env = {"CLAUDE_CONFIG_DIR": spelling.format(home)}
    assert account_with(env).environment["CLAUDE_CONFIG_DIR"] == env["CLAUDE_CONFIG_DIR"]


def test_an_accounts_id_is_the_one_that_earlier_releases_stored():
    env = {"CLAUDE_CONFIG_DIR": "/nowhere/.claude", **KEY, **GATEWAY}
    assert account_with(env).id == "a65ef4b53f402267"


def test_no_credential_is_in_argv_or_left_on_disk(home, project, programs):
    claude = FakeClaude(programs)
    write(home / ".claude/settings.json", {"env": {"ANTHROPIC_API_KEY": "personal"}})
    write(project / ".claude/settings.json", {"env": KEY, "apiKeyHelper": "echo secret"})
    Claude(account.of_shell(str(project)))(REQUEST)
    (call,) = claude.calls
    assert call.env["ANTHROPIC_API_KEY"] == "secret-1"
    assert "secret" not in " ".join(call.argv)
    assert not any(b"secret" in file.read_bytes() for file in home.rglob("*") if file.is_file())
