"""No test can reach the real home folder or a real account."""

import os
import subprocess
import sys

import pytest

from grask_core import paths
from grask_core.claude import program
from grask_core.claude.call import Claude
from grask_core.errors import CallFailed
from grask_core.types import Request
from tests.support.places import REPOSITORY


def test_every_folder_that_grask_uses_is_in_the_scratch_home(home, tmp_path_factory):
    assert tmp_path_factory.getbasetemp() in home.parents
    assert list(home.iterdir()) == []
    assert paths.claude_config_dir() == str(home / ".claude")
    assert paths.data_dir() == str(home / ".claude" / "grask")


def test_a_child_process_has_the_same_home(home):
    code = "from grask_core import paths; print(paths.data_dir())"
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert said == f"{home}/.claude/grask\n"


def test_nothing_is_inherited_from_the_shell():
    assert {name for name in os.environ if not name.startswith("PYTEST_")} == {
        "PATH",
        "HOME",
        "LANG",
    }


def test_an_unscripted_model_call_meets_a_claude_that_refuses(programs):
    assert program.find() == str(programs / "claude")
    with pytest.raises(CallFailed) as failure:
        Claude()(Request("triage", "system", "prompt"))
    assert "exit status 97" in failure.value.detail


def test_the_guard_holds_when_the_shell_names_data_and_an_account(tmp_path):
    users_own = tmp_path / "own"
    users_own.mkdir()
    shell = dict.fromkeys(("HOME", "GRASK_HOME", "CLAUDE_CONFIG_DIR"), str(users_own))
    shell.update(
        PATH=os.environ["PATH"], ANTHROPIC_API_KEY="made-up", CLAUDE_CODE_OAUTH_TOKEN="too"
    )
    command = [sys.executable, "-m", "pytest", __file__, "-k", "not guard_holds", "-q"]
    command += ["-p", "no:cacheprovider", "--basetemp", tmp_path / "inner"]
    done = subprocess.run(command, env=shell, cwd=REPOSITORY, capture_output=True, text=True)
    assert "4 passed" in done.stdout
    assert list(users_own.iterdir()) == []
