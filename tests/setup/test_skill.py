"""The skill's text, and its standalone copy."""

import fnmatch
import json
import re
import shlex

import pytest

from grask_core.cli.commands import COMMANDS
from grask_core.cli.main import main
from grask_core.setup import skill
from tests.setup.helpers import (
    GRASK_0_1_SKILL,
    files_under,
    install_at,
    put,
    run,
    session_end_commands,
    skill_path,
)
from tests.support.places import REPOSITORY
from tests.support.questions import STEM, add_question, column

FOREIGN = "---\nname: grask\n---\nMy own notes on `grask serve --json`.\n"


def commands_in(text):
    return re.findall(r"^```\n(.*?)\n```$", text, re.DOTALL | re.MULTILINE)


def is_approved(arguments):
    rules = re.findall(rf"Bash\({re.escape(skill.PLUGIN_COMMAND)} (.*)\)", skill.source())
    return any(fnmatch.fnmatch(arguments, rule) or rule == f"{arguments} *" for rule in rules)


def test_the_standalone_copy_is_the_plugin_text_with_another_command(capsys):
    manifest = json.loads((REPOSITORY / ".claude-plugin" / "plugin.json").read_text())
    in_plugin = (REPOSITORY / manifest["skills"] / "grask" / "SKILL.md").read_text()
    assert main(["skill"]) == 0
    printed = capsys.readouterr().out
    assert "CLAUDE_PLUGIN_ROOT" not in printed
    assert printed.replace(shlex.join(skill.words_in(printed)), skill.PLUGIN_COMMAND) == in_plugin


def test_nothing_runs_before_the_model_has_read_the_arguments():
    assert not re.search("!`|```!", skill.source())
    assert skill.source().count("$ARGUMENTS") == 1
    assert not any("$ARGUMENTS" in command for command in commands_in(skill.source()))


def test_every_command_is_reachable_or_left_out_on_purpose():
    listed = re.search(r"The commands are (.*?)\. If", skill.source(), re.DOTALL)[1]
    left_out = {"dispute", "serve", "record", "install", "skill", "tmux"}
    assert set(re.findall(r"`(\w+)`", listed)) == set(COMMANDS) - left_out


def test_a_command_that_grask_names_is_offered_through_the_skill_unless_it_needs_a_terminal():
    for_every_part = skill.source().split("\n#")[0]
    assert "`/grask SOMETHING` does that here, unless it says to use a terminal" in for_every_part


def test_only_what_neither_spends_nor_erases_is_approved_in_advance():
    for harmless in ("serve --json", "record 1 --skip", "doctor", "pause 2h", "budget"):
        assert is_approved(harmless)
    for weighty in ("forget --all", "retry --go", "capture --go", "uninstall", "budget 99"):
        assert not is_approved(weighty)


def test_its_commands_run_with_no_grask_on_path_and_an_objection_stays_data(tmp_path, home):
    run(*install_at(tmp_path / "Ana's tools"), "skill", "--install")
    serve, *others = commands_in(skill_path().read_text())
    (reject,) = (command for command in others if "--objection-stdin" in command)
    question_id = add_question()
    assert json.loads(run("/bin/sh", "-c", serve, PATH="/nowhere").stdout)["question"] == STEM
    lines = ['it\'s "not" $(: > a) `: > b` \\', "GRASK_END", ": > c"]
    reject = reject.replace(" ID ", f" {question_id} ").replace("REASON", "\n ".join(lines))
    assert run("/bin/sh", "-c", reject, PATH="/nowhere").returncode == 0
    (stored,) = column("SELECT objection FROM asks")
    assert stored.split("\n") == lines
    assert [path.name for path in home.iterdir()] == [".claude"]


def test_dir_names_the_skills_folder(tmp_path, home):
    assert main(["skill", "--install", "--dir", str(tmp_path)]) == 0
    assert files_under(tmp_path) == ["grask/SKILL.md"]
    assert files_under(home) == []


def test_a_skill_that_is_not_ours_is_never_replaced_or_removed(capsys):
    put(skill_path(), FOREIGN)
    assert main(["skill", "--install"]) == 1
    assert main(["install"]) == 0
    assert "skill was not installed" in capsys.readouterr().out
    assert len(session_end_commands()) == 1
    assert main(["uninstall", "--purge"]) == 0
    assert skill_path().read_text() == FOREIGN


@pytest.mark.parametrize("earlier", [GRASK_0_1_SKILL, skill.rendered(["/moved/grask"])], ids=len)
def test_an_earlier_copy_is_replaced_and_files_beside_it_stay(earlier):
    put(skill_path(), earlier)
    put(skill_path().with_name("notes.md"), "mine")
    main(["install"])
    assert skill_path().read_text() != earlier
    main(["uninstall"])
    assert files_under(skill_path().parent) == ["notes.md"]
