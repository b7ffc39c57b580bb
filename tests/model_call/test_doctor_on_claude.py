"""What `grask doctor` says of the CLI and of this folder's account."""

import json

import pytest

from grask_core.claude.account import SCRUB
from grask_core.limits import OLDEST_CLI
from grask_core.setup import check_claude
from tests.support.fake_claude import FakeClaude


@pytest.fixture(autouse=True)
def claude(programs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".claude").mkdir()
    return FakeClaude(programs)


def finding(name):
    (found,) = [check for check in check_claude.claude() if check.name == name]
    return found


@pytest.mark.parametrize(
    ("version", "status"),
    [("2.1.99", "fail"), ("2.1.168", "fail"), ("2.1.169", "ok"), ("10.0.0", "ok"), ("dev", "ok")],
)
def test_an_old_cli_is_told_which_version_is_needed(programs, version, status):
    FakeClaude(programs, version=version)
    found = finding("claude")
    assert found.status == status
    assert status == "ok" or (OLDEST_CLI in found.detail and "claude update" in found.fix)


def test_the_projects_own_account_is_named_and_needs_no_login(programs, tmp_path):
    FakeClaude(programs, logged_in=False)
    env = {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "work"}
    (tmp_path / ".claude/settings.local.json").write_text(json.dumps({"env": env}))
    assert finding("login")[1:3] == ("ok", "Sessions in this folder use Bedrock profile work.")
    assert "billed to Bedrock profile work" in finding("billing").detail


def test_scrubbing_is_a_fault_only_for_a_credential_in_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv(SCRUB, "1")
    assert finding("login").status == "ok"
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    assert finding("login").status == "fail"
    assert SCRUB in finding("login").detail
    settings = {"env": {"ANTHROPIC_API_KEY": "made-up"}}
    (tmp_path / ".claude/settings.local.json").write_text(json.dumps(settings))
    assert finding("login").status == "ok"
