"""The hook commands, standalone and in the plugin, run as Claude Code runs them."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from grask_core import paths
from grask_core.setup.checks import hook_is_wired
from grask_core.version import __version__
from tests.setup.helpers import (
    GRASK_0_1_GROUP,
    GRASK_0_1_SKILL,
    copy_plugin,
    end_session,
    install_at,
    put,
    run,
    session_end_commands,
    settings_path,
    skill_path,
    write_scripts,
)
from tests.support.fake_claude import FakeClaude
from tests.support.places import REPOSITORY
from tests.support.questions import column
from tests.support.transcripts import Session
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

SILENT = (0, "")
HOOKS = json.loads((REPOSITORY / "hooks" / "hooks.json").read_text())["hooks"]
PLUGIN_HOOK = HOOKS["SessionEnd"][0]["hooks"][0]


@pytest.fixture
def transcript(home, programs):
    FakeClaude(programs)
    return Session().user("why does the retry need a key?").agent("To match.").write(home / "logs")


@pytest.fixture
def project(tmp_path):
    """A project with files named like modules that grask imports. Importing one leaves a mark."""
    for name in ("json.py", "sqlite3.py", "sitecustomize.py", "grask_core/__init__.py"):
        put(tmp_path / "project" / name, f"open({str(tmp_path / 'imported')!r}, 'w')")
    yield tmp_path / "project"
    assert not (tmp_path / "imported").exists()


@pytest.fixture
def plugin(tmp_path):
    return copy_plugin(tmp_path / "my plugin")


def wait_for_question():
    wait_until(lambda: column("SELECT id FROM probes"))


def script(path, body):
    put(path, f"#!/bin/sh\n{body}\n").chmod(0o755)
    return path.parent


@pytest.mark.parametrize("python_path", [".", ":/nowhere"])
def test_the_hook_runs_from_an_odd_path_and_imports_nothing_of_the_project(
    tmp_path, transcript, project, python_path
):
    assert run(*install_at(tmp_path / "Ana's $tools é"), "install").returncode == 0
    (command,) = session_end_commands()
    assert end_session(command, transcript, cwd=project, PYTHONPATH=python_path) == SILENT
    wait_for_question()


def test_a_removed_install_is_silent_and_a_new_one_takes_its_entry(tmp_path, transcript):
    run(*install_at(tmp_path / "old"), "install")
    assert hook_is_wired()
    shutil.rmtree(tmp_path / "old")
    assert end_session(session_end_commands()[0], transcript) == SILENT
    assert not hook_is_wired()
    run(*install_at(tmp_path / "new"), "install")
    (command,) = session_end_commands()
    assert str(tmp_path / "new" / "bin" / "grask-hook") in command


def test_an_install_in_the_user_site_is_run_without_hiding_it(home, transcript, project):
    python = sys._base_executable
    site = run(python, "-c", "import site; print(site.getusersitepackages())").stdout.strip()
    if os.path.realpath(sys.prefix) == os.path.realpath(sys.base_prefix):
        pytest.skip("grask is installed in the base Python")
    python = os.path.realpath(python)
    put(Path(site) / "grask.pth", f"{REPOSITORY / 'core'}\n")
    write_scripts(home / ".local" / "bin")
    assert run(python, home / ".local" / "bin" / "grask", "install").returncode == 0
    (command,) = session_end_commands()
    assert shlex.split(command)[1] == "-E"
    assert end_session(command, transcript, cwd=project, PYTHONPATH=".") == SILENT
    wait_for_question()


def test_an_install_that_works_only_through_pythonpath_is_refused(tmp_path):
    grask = install_at(tmp_path / "env")
    next((tmp_path / "env").rglob("grask.pth")).unlink()
    done = run(*grask, "install", PYTHONPATH=REPOSITORY / "core")
    assert (done.returncode, "no PYTHONPATH" in done.stderr) == (1, True)
    assert not settings_path().exists()


def test_the_plugin_has_one_hook_for_both_events_and_the_package_version():
    assert "async" not in PLUGIN_HOOK
    assert HOOKS["Stop"] == [{"hooks": [{**PLUGIN_HOOK, "async": True}]}]
    manifest = json.loads((REPOSITORY / ".claude-plugin" / "plugin.json").read_text())
    assert manifest["version"] == __version__


def test_the_plugin_hook_passes_over_pythons_that_it_must_not_use(
    tmp_path, plugin, transcript, project
):
    leaves_mark = f": > '{tmp_path}/imported'"
    script(project / "python3", leaves_mark)
    old = script(tmp_path / "old" / "python3", "exit 1")
    stub = script(tmp_path / "macos" / "python3", leaves_mark)
    script(stub / "xcode-select", "exit 2")
    search = os.pathsep.join(["", ".", str(old), str(stub), os.environ["PATH"]])
    options = {"cwd": project, "PYTHONPATH": ".", "PATH": search, "CLAUDE_PLUGIN_ROOT": plugin}
    assert end_session(PLUGIN_HOOK["command"], transcript, **options) == SILENT
    wait_for_question()


def test_the_plugin_gets_past_a_shim_that_runs_c_and_refuses_scripts(tmp_path, plugin, transcript):
    real = shlex.quote(sys.executable)
    body = f'case "$*" in *"-c "*) exec {real} "$@" ;; esac; cat >/dev/null; echo Use uv; exit 1'
    search = f"{script(tmp_path / 'shims' / 'python3', body)}:{os.environ['PATH']}"
    options = {"PATH": search, "CLAUDE_PLUGIN_ROOT": plugin}
    assert end_session(PLUGIN_HOOK["command"], transcript, **options) == SILENT
    wait_for_question()
    record = ["record", "1", "--wrong", "--objection-stdin"]
    done = run("/bin/sh", plugin / "hooks" / "run", "grask", *record, stdin="not so", **options)
    assert (done.returncode, "Use uv" in done.stdout) == (0, False)
    assert column("SELECT objection FROM asks") == ["not so"]


def test_the_plugin_hook_starts_python_once(tmp_path, plugin):
    counted = f"echo started >> '{tmp_path}/starts'; exec {shlex.quote(sys.executable)} \"$@\""
    folder = script(tmp_path / "python3", counted)
    options = {"PATH": f"{folder}:{folder}", "CLAUDE_PLUGIN_ROOT": plugin, "GRASK_STAGE": "seed"}
    assert end_session(PLUGIN_HOOK["command"], "unread.jsonl", **options) == SILENT
    assert (tmp_path / "starts").read_text() == "started\n"


def test_the_plugin_uses_the_python_of_macos_once_the_developer_tools_are_there(tmp_path, plugin):
    folder = script(tmp_path / "macos" / "xcode-select", f"echo '{tmp_path}'")
    script(folder / "python3", f'exec {shlex.quote(sys.executable)} "$@"')
    done = run("/bin/sh", plugin / "hooks" / "run", "grask", "--version", PATH=folder)
    assert done.stdout == f"grask {__version__}\n"


@pytest.mark.parametrize("python", ["missing", "old"])
def test_without_a_python_the_plugin_hook_is_silent_and_the_skill_says_why(
    tmp_path, plugin, transcript, python
):
    if python == "old":
        pretend = (
            "import runpy, sys; sys.version_info = (3, 8, 18); del sys.argv[:3]; "
            "runpy.run_path(sys.argv[0], run_name='__main__')"
        )
        script(tmp_path / "python3", f'exec {shlex.join([sys.executable, "-c", pretend])} "$@"')
    options = {"PATH": tmp_path, "CLAUDE_PLUGIN_ROOT": plugin}
    assert end_session(PLUGIN_HOOK["command"], transcript, **options) == SILENT
    assert not os.path.exists(paths.data_dir())
    done = run("/bin/sh", plugin / "hooks" / "run", "grask", "doctor", **options)
    assert (done.returncode, "3.9 or later" in done.stderr) == (1, True)


def test_the_plugin_counts_as_wired_and_installs_nothing(plugin):
    grask = ["/bin/sh", plugin / "hooks" / "run", "grask"]
    checks = json.loads(run(*grask, "doctor", "--json").stdout)["checks"]
    assert [check["status"] for check in checks if check["name"] in ("hook", "skill")] == ["ok"] * 2
    assert "nothing to install" in run(*grask, "install").stderr
    assert not settings_path().exists()


def test_the_plugin_removes_what_grask_0_1_wrote_and_goes_on_capturing(plugin):
    put(settings_path(), {"hooks": {"SessionEnd": [GRASK_0_1_GROUP]}})
    put(skill_path(), GRASK_0_1_SKILL)
    grask = ["/bin/sh", plugin / "hooks" / "run", "grask"]
    assert run(*grask, "doctor").stdout.count("Run `/grask:grask uninstall`") == 2
    run(*grask, "uninstall")
    assert "uninstall" not in run(*grask, "doctor").stdout
