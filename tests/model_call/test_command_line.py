"""What is learned from the command line and variables that a session started with."""

import ctypes
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from grask_core.claude import account, process, program, settings

# It prints a line once it runs, and stays until its input closes.
STAND_IN = ["/bin/sh", "-c", "echo; read line", "claude"]
SYSCTL = ctypes.CFUNCTYPE(
    *(ctypes.c_int, ctypes.POINTER(ctypes.c_int), ctypes.c_uint, ctypes.c_void_p),
    *(ctypes.POINTER(ctypes.c_size_t), ctypes.c_void_p, ctypes.c_size_t),
)


def on_macos(monkeypatch, pid, arguments, variables):
    """A `sysctl` that answers for one process, in the layout of macOS's KERN_PROCARGS2."""
    words = [*arguments, *map("=".join, variables.items()), "", "ptr_munge=", ""]
    raw = len(arguments).to_bytes(4, sys.byteorder) + b"/bin/sh\0\0\0\0" + "\0".join(words).encode()

    def sysctl(name, length, buffer, size, *_):
        if name[:length] != [1, 49, pid] or size[0] < len(raw):
            return -1
        ctypes.memmove(buffer, raw, len(raw))
        size[0] = len(raw)
        return 0

    monkeypatch.setattr(process, "sys", SimpleNamespace(platform="darwin", byteorder=sys.byteorder))
    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace(sysctl=SYSCTL(sysctl)))


@pytest.fixture(params=["this system", "macOS"])
def start(request, monkeypatch, tmp_path):
    """Starts a session, and makes this process its hook."""
    started = []

    def start(*arguments, **variables):
        command, variables = [*STAND_IN, *arguments], {"LANG": "C", **variables}
        started.append(subprocess.Popen(command, env=variables, stdin=-1, stdout=-1))
        started[0].stdout.readline()
        if request.param == "macOS":
            on_macos(monkeypatch, started[0].pid, command, variables)
        os.environ.update(CLAUDECODE="1", CLAUDE_PID=str(started[0].pid))

    monkeypatch.setattr(os, "environ", {**os.environ, "CLAUDE_PROJECT_DIR": str(tmp_path)})
    yield start
    started[0].communicate()


@pytest.mark.parametrize(
    "arguments",
    [
        ["why is ANTHROPIC_API_KEY=abc ignored?"],
        ["ANTHROPIC_API_KEY=abc"],
        ["explain --setting-sources user and --settings=x.json"],
        ["", "--", "--setting-sources", "user", "--settings=x.json"],
        ["--append-system-prompt", "--setting-sources=user"],
    ],
    ids=" ".join,
)
def test_a_prompt_is_never_read_as_flags_or_variables(start, arguments):
    usual = account.of_shell(None).id
    start(*arguments)
    assert settings.session_options() == settings.Options({"env": {}})
    assert account.of_hook(None).id == usual


def test_flags_beside_a_prompt_are_read_and_remembered(start, tmp_path):
    (tmp_path / "my work.json").write_text('{"apiKeyHelper": "work"}')
    start("--settings", "my work.json", "fix the bug", "--setting-sources=user")
    program.remember()
    os.environ["CLAUDE_PID"] = "99999999"
    assert settings.session_options() == ({"apiKeyHelper": "work", "env": {}}, "user")


def test_a_withheld_variable_is_read_whole(start):
    start(CLAUDE_CODE_OAUTH_TOKEN="two words")
    assert program.withheld()["CLAUDE_CODE_OAUTH_TOKEN"] == program.checksum("two words")


def test_a_session_that_cannot_be_read_gets_no_call(start):
    start()
    os.environ["CLAUDE_PID"] = "99999999"
    found = account.of_hook(None)
    assert (found.hidden, "could not read" in found.name) == (True, True)
