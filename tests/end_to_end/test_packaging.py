"""Installed from a wheel and from a git URL, with the checkout out of reach."""

import json
import shutil
import subprocess
import sys
import time
import venv
import zipfile

import pytest

from grask_core.setup import skill
from grask_core.version import __version__
from tests.end_to_end.driving import KEY_GAP_SECONDS
from tests.setup.helpers import end_session, files_under, run, session_end_commands, skill_path
from tests.support.fake_claude import QUESTION, FakeClaude
from tests.support.places import ORIGINAL_ENVIRONMENT, REPOSITORY
from tests.support.questions import column, outcomes
from tests.support.real_cli import skip_or_fail
from tests.support.terminal import Pty
from tests.support.transcripts import Session
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

BUILT_FROM = ("core", "grask_tui", "hooks", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


def pip(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "pip", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env={**ORIGINAL_ENVIRONMENT, "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
    )
    said = done.stdout + done.stderr
    if done.returncode and ("No matching distribution" in said or "No module named pip" in said):
        skip_or_fail(f"this test needs pip and a package index:\n{said[-300:]}")
    assert done.returncode == 0, said


@pytest.fixture
def source(tmp_path):
    """A copy of the working tree, so that changes not yet committed are tested too."""
    folder = tmp_path / "source"
    folder.mkdir()
    for name in BUILT_FROM:
        copy = shutil.copytree if (REPOSITORY / name).is_dir() else shutil.copy
        copy(REPOSITORY / name, folder / name)
    return folder


def installed(folder, *what):
    venv.create(folder, symlinks=True)
    pip("--python", folder / "bin" / "python", "install", "--no-compile", *what)
    return folder / "bin"


def job_a_question(commands, programs, monkeypatch):
    """Install, check, and end a session, with none of the commands on PATH."""
    FakeClaude(programs)
    monkeypatch.setenv("PATH", f"{programs}:/usr/bin:/bin")
    assert run(commands / "grask", "--version").stdout == f"grask {__version__}\n"
    assert run(commands / "grask", "install").returncode == 0
    doctor = run(commands / "grask", "doctor")
    assert doctor.returncode == 0, doctor.stdout
    (hook,) = session_end_commands()
    assert str(commands) in hook
    assert end_session(hook, Session().user("why a key?").write(programs.parent)) == (0, "")
    wait_until(lambda: column("SELECT id FROM probes"))


def press(terminal, key):
    """Only a key that stands alone acts, so the next try waits."""
    terminal.send(key)
    quiet_until = time.monotonic() + KEY_GAP_SECONDS
    while time.monotonic() < quiet_until:
        terminal.read(0.1)


def test_a_wheel_runs_the_loop_through_the_inbox(source, tmp_path, programs, monkeypatch):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("grask_tui-*-py3-none-any.whl")
    sources = [
        *files_under(source / "core"),
        *(f for f in files_under(source) if "grask_tui/" in f),
    ]
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    expected = {name for name in sources if "__pycache__" not in name}
    assert packed == {*expected, "grask_core/setup/SKILL.md"}
    shutil.rmtree(source)

    commands = installed(tmp_path / "my tools", wheel)
    job_a_question(commands, programs, monkeypatch)
    monkeypatch.chdir(tmp_path)
    with Pty(commands / "grask-tui") as inbox:
        inbox.wait_for("idempotency")
        # A key that may have been typed before the question appeared is ignored.
        wait_until(lambda: outcomes() or press(inbox, "s"))
    assert outcomes() == ["skipped"]


def test_a_git_url_runs_the_loop_through_the_skill(source, tmp_path, programs, monkeypatch):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        assert run(*git, *step).returncode == 0
    commands = installed(tmp_path / "env", "--no-deps", f"git+{source.as_uri()}")
    shutil.rmtree(source)

    job_a_question(commands, programs, monkeypatch)
    grask = skill.words_in(skill_path().read_text())
    served = json.loads(run(*grask, "serve", "--json").stdout)
    assert served["question"] == QUESTION
    run(*grask, "record", served["probe_id"], "--skip")
    assert outcomes() == ["skipped"]
