"""What the CLI is given, seen from a fake one."""

import json
import os
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from grask_core.claude.call import Claude, find_claude
from grask_core.errors import CallFailed
from grask_core.types import Request
from tests.support import fake_claude as fake

REQUEST = Request("probe", "Reply in JSON.", "The material.")


@pytest.fixture
def claude(programs):
    return fake.FakeClaude(programs)


def failure():
    with pytest.raises(CallFailed) as caught:
        Claude()(REQUEST)
    return caught.value


def value_of(flag, call):
    return call.argv[call.argv.index(flag) + 1]


def test_a_call_is_stripped_down_and_keeps_its_text_out_of_argv(claude):
    reply = Claude()(REQUEST)
    (call,) = claude.calls
    assert (reply.data["answer"], reply.cost_usd) == (fake.ANSWER, fake.COST_USD)
    assert reply.duration_ms > 0
    assert (call.stage, call.system, call.stdin) == REQUEST[:3]
    assert {"-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"} < set(call.argv)
    assert not {"--bare", "--model", "--json-schema"} & set(call.argv)
    assert value_of("--tools", call) == ""
    assert json.loads(value_of("--settings", call))["disableAllHooks"] is True
    assert not re.search("material|Reply in", " ".join(call.argv))


def test_the_working_directory_is_private_and_left_empty(claude, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    Claude()(REQUEST)
    folder = Path(claude.calls[0].cwd)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("missing", ["memfd_create", "/proc"])
def test_instructions_arrive_and_leave_no_file_on_any_system(claude, monkeypatch, missing):
    is_folder = os.path.isdir
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(
        os.path, "isdir", lambda path: not str(path).startswith(missing) and is_folder(path)
    )
    Claude()(REQUEST)
    (call,) = claude.calls
    assert call.system == REQUEST.system
    assert os.listdir(call.cwd) == []


def test_credentials_are_inherited_and_the_ended_session_is_not(claude, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "CLAUDE_CONFIG_DIR", "CLAUDECODE", "CLAUDE_PROJECT_DIR"):
        monkeypatch.setenv(name, os.environ["HOME"])
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_ATTACHMENTS", "0")
    monkeypatch.chdir(os.environ["HOME"])
    Claude()(REQUEST)
    environment = claude.calls[0].env
    assert {"ANTHROPIC_API_KEY", "CLAUDE_CONFIG_DIR"} < environment.keys()
    assert not {"CLAUDECODE", "CLAUDE_PROJECT_DIR"} & environment.keys()
    assert environment["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    assert "GRASK_STAGE" not in os.environ


def test_text_is_utf8_in_any_locale(claude):
    claude.reply("probe", fake.raw('{"result": "{\\"a\\": \\"なぜ\udcff\\"}"}'))
    program = r"""
from grask_core.claude.call import Claude, Request
print(ascii(Claude()(Request("probe", "\u306a\u305c", "\u306a\u305c\udcb2\0")).data["a"]))
"""
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shown = subprocess.check_output([sys.executable, "-c", program], env={**os.environ, **locale})
    assert shown.decode().strip() == ascii("なぜ\ufffd")
    assert (claude.calls[0].system, claude.calls[0].stdin) == ("なぜ", "なぜ\ufffd\ufffd")


@pytest.mark.parametrize("prompt", ["/clear", " \n/etc/hosts is wrong", "\ufeff/help"])
def test_a_prompt_never_starts_like_a_command(claude, prompt):
    Claude()(REQUEST._replace(prompt=prompt))
    assert claude.calls[0].stdin == f"Input:\n{prompt}"


@pytest.mark.parametrize(
    "words", ["@a.txt?", 'why @"a b.txt"?', "なぜ、@a.txt?", "x\n@@/../a?", "as is: \u2060@a ＠b?"]
)
def test_a_mention_is_inert_on_the_way_out_and_verbatim_on_the_way_back(claude, words):
    reply = Claude()(Request("triage", "", f'<turn n="0">\n{words}\n</turn>'))
    assert not re.search(r"[\s、]@", claude.calls[0].stdin)
    assert reply.data["moments"][0]["quote"] == words


def test_other_at_signs_are_sent_as_they_are(claude):
    prompt = "mail dev+x@example.com, josé@example.org\n@@ -1,2 +1,3 @@\n+@cache\na @ b"
    Claude()(REQUEST._replace(prompt=prompt))
    assert claude.calls[0].stdin == prompt


@pytest.mark.parametrize(
    "flag",
    ["--safe-mode", "--disable-slash-commands", "--strict-mcp-config", "--no-session-persistence"],
)
def test_an_older_cli_loses_only_the_flag_it_names_and_is_asked_once(claude, flag):
    Claude()(REQUEST)
    claude.refuse(flag, f"error: unknown option '{flag}'\n(Did you mean --settings?)")
    model = Claude()
    model(REQUEST)
    model(REQUEST)
    full, *older = (call.argv[:-1] for call in claude.calls)
    assert older == [[word for word in full if word != flag]] * 2
    assert len(claude.refused_runs) == 1


def test_a_much_older_cli_gets_the_next_safest_of_everything(claude):
    for flag in ("--safe-mode", "--tools", "--system-prompt-file"):
        claude.refuse(flag)
    claude.refuse("dontAsk", "error: option '--permission-mode <m>' argument 'dontAsk' is invalid.")
    Claude()(Request("probe", "/Mind @this.", "The material."))
    (call,) = claude.calls
    assert call.stdin == "Input:\n/Mind \u2060@this.\n\nThe material."
    assert {"Bash", "Read", "WebFetch"} < set(value_of("--disallowedTools", call).split(","))
    assert value_of("--permission-mode", call) == "default"
    assert "--strict-mcp-config" in call.argv


def test_a_cli_without_json_output_is_too_old(claude):
    claude.refuse("--output-format")
    error = failure()
    assert (error.kind, error.cost_usd) == ("cli_error", 0.0)
    assert "too old" in error.detail


def test_a_missing_cli_costs_nothing(monkeypatch):
    monkeypatch.setenv("PATH", "")
    error = failure()
    assert (error.kind, error.cost_usd) == ("no_cli", 0.0)


@pytest.mark.parametrize(("text", "kind"), [("#!/no/such/node\n", "no_cli"), ("\0", "cli_error")])
def test_a_cli_that_cannot_start_costs_nothing(programs, text, kind):
    (programs / "claude").write_text(text)
    error = failure()
    assert (error.kind, error.cost_usd) == (kind, 0.0)
    assert str(programs / "claude") in error.detail


def test_an_unusable_data_folder_is_a_named_failure(claude, monkeypatch):
    monkeypatch.setenv("GRASK_HOME", str(claude.path))
    assert str(claude.path) in failure().detail
    assert claude.calls == []


def test_a_program_in_the_project_is_never_found(programs, monkeypatch):
    monkeypatch.chdir(programs)
    monkeypatch.setenv("PATH", ".::../bin")
    assert find_claude() is None


def test_path_comes_first_and_then_the_usual_install_folders(home, programs, monkeypatch):
    folder = home / ".claude" / "local"
    folder.mkdir(parents=True)
    installed = fake.FakeClaude(folder).path
    assert find_claude() == str(programs / "claude")
    monkeypatch.setenv("PATH", str(programs))
    (programs / "claude").chmod(0o644)
    assert find_claude() == str(installed)
