"""What the CLI is given, seen from a fake one."""

import errno
import json
import os
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from grask_core import limits
from grask_core.claude.call import Claude
from grask_core.errors import CallFailed
from grask_core.types import Request
from tests.support import fake_claude as fake

REQUEST = Request("probe", "Reply in JSON.", "The material.")


@pytest.fixture
def claude(programs):
    return fake.FakeClaude(programs)


def failure(request=REQUEST):
    with pytest.raises(CallFailed) as caught:
        Claude()(request)
    return caught.value


def value_of(flag, call):
    return call.argv[call.argv.index(flag) + 1]


def test_a_call_is_stripped_down_and_keeps_its_text_out_of_argv(claude):
    reply = Claude()(REQUEST)
    (call,) = claude.calls
    assert (reply.data["answer"], reply.cost_usd) == (fake.ANSWER, fake.COST_USD)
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


def test_a_call_works_on_wsl_1_where_files_in_memory_fail(claude, monkeypatch):
    def unsupported(*arguments):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(os, "memfd_create", unsupported, raising=False)
    Claude()(REQUEST)
    assert claude.calls[0].system == REQUEST.system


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
    claude.reply("probe", fake.raw('\ufeff{"result": "{\\"a\\": \\"なぜ\udcff\\"}"}'))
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
    ("argument", "message"),
    [
        ("--safe-mode", None),
        ("--system-prompt-file", None),
        ("dontAsk", "error: option '--permission-mode <m>' argument 'dontAsk' is invalid."),
    ],
)
def test_a_cli_without_a_safeguard_gets_no_call(claude, argument, message):
    claude.refuse(argument, message)
    error = failure()
    assert (error.kind, error.cost_usd) == ("old_cli", 0.0)
    assert claude.calls == []


def test_a_stand_in_that_only_prints_a_reply_works(programs):
    script = 'printf \'{"stage": "%s", "prompt": "%s"}\' "$GRASK_STAGE" "$(cat)"'
    (programs / "claude").write_text(f'#!/bin/sh\n[ "$1" = -p ] || exit 1\n{script}\n')
    assert Claude()(REQUEST)[:2] == ({"stage": "probe", "prompt": "The material."}, None)


@pytest.mark.parametrize(
    ("left", "cost", "kind"),
    [
        (None, 0.6, "too_costly"),
        (3, 0.6, "too_costly"),
        (0.2, 0.3, "budget"),
        (0.2, 0.8, "too_costly"),
    ],
)
def test_a_call_is_bounded_by_the_ceiling_and_by_what_is_left(claude, left, cost, kind):
    stop = fake.result_record(subtype="error_max_budget_usd", is_error=True, total_cost_usd=cost)
    claude.reply("probe", fake.raw(json.dumps(stop), status=1))
    error = failure(REQUEST._replace(most_usd=left))
    assert (error.kind, error.cost_usd) == (kind, cost)
    assert float(value_of("--max-budget-usd", claude.calls[0])) == min(left or 9, limits.CALL_USD)


def test_no_call_is_made_when_nothing_is_left(claude):
    assert failure(REQUEST._replace(most_usd=0.0)).kind == "budget"
    assert claude.calls == []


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
