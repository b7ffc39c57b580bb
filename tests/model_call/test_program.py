"""Where `claude` is found."""

import os
import shutil
import subprocess

import pytest

from grask_core.claude import program
from grask_core.claude.call import Claude
from grask_core.types import Request

NVM = ".nvm/versions/node/v22.1.0/bin"


@pytest.fixture(autouse=True)
def bare_path(monkeypatch):
    monkeypatch.setattr(os, "environ", {**os.environ, "PATH": "/nowhere"})


def install(path, script="#!/bin/sh\necho; read line\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script)
    path.chmod(0o755)
    return str(path)


def test_a_program_in_the_project_is_never_found(programs, monkeypatch):
    monkeypatch.chdir(programs)
    os.environ["PATH"] = ".::../bin"
    assert program.find() is None


@pytest.mark.parametrize(
    "folder",
    [
        ".claude/local",
        NVM,
        ".local/share/mise/installs/node/22/bin",
        ".local/share/mise/installs/claude/2.1.300",
        ".asdf/installs/nodejs/22.1.0/bin",
        ".local/share/fnm/node-versions/v22.1.0/installation/bin",
        ".vscode-server/extensions/anthropic.claude-code-2.1.300-linux-x64/resources/native-binary",
        ".cursor/extensions/anthropic.claude-code-2.1.300/resources/native-binary",
    ],
)
def test_path_comes_first_and_then_the_usual_places(home, programs, folder):
    installed = install(home / folder / "claude")
    os.environ["PATH"] = str(programs)
    assert program.find() == str(programs / "claude")
    (programs / "claude").chmod(0o644)
    assert program.find() == installed


def test_a_shim_is_the_last_resort(home):
    shim = install(home / ".asdf/shims/claude")
    os.environ["PATH"] = os.path.dirname(shim)
    assert program.find() == shim
    installed = install(home / ".asdf/installs/nodejs/22.1.0/bin/claude")
    assert program.find() == installed


def test_an_npm_install_runs_with_its_own_node(home):
    install(home / NVM / "claude", "#!/usr/bin/env node\n")
    install(home / NVM / "node", '#!/bin/sh\necho \'{"from": "node"}\'\n')
    assert Claude()(Request("probe", "", "")).data == {"from": "node"}


@pytest.mark.parametrize(
    ("running", "found"),
    [
        ("claude", "claude"),
        ("script/claude", "script/claude"),
        ("claude/versions/2.1.300", "claude/versions/2.1.300"),
        ("npm/node", "npm/claude"),
        ("npm/editor", None),
    ],
)
def test_the_sessions_own_program_is_remembered_after_it_has_gone(tmp_path, running, found):
    install(tmp_path / "npm/claude")
    path = install(tmp_path / running)
    command = [path]
    if not running.startswith("script"):
        command = [shutil.copy("/bin/sh", path), "-c", "echo; read line"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as session:
        session.stdout.readline()
        os.environ["CLAUDE_PID"] = str(session.pid)
        program.remember()
    assert program.find() == (found and str(tmp_path / found))
