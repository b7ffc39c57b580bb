"""Every command explains itself, and docs/commands.md keeps up."""

import re
import shlex
from argparse import ArgumentParser

import pytest

from grask_core.cli.commands import COMMANDS
from grask_core.inbox import reasons
from grask_core.types import Empty
from grask_core.version import __version__
from tests.support.places import REPOSITORY
from tests.support.questions import CODE, add_question

ACTIONS = [f"topics {name}" for name in ("list", "show", "merge", "split", "mute", "unmute")]


def page():
    return (REPOSITORY / "docs" / "commands.md").read_text(encoding="utf-8")


class Parsed(BaseException):
    """Raised in place of running a command whose arguments were accepted."""


@pytest.mark.parametrize("command", [*COMMANDS, *ACTIONS])
def test_help_has_an_example_that_parses(user, monkeypatch, command):
    ran = user.grask(*command.split(), "--help")
    assert ran.code == 0 and ran.out.startswith(f"usage: grask {command}")
    assert not user.data.exists()
    example = shlex.split(ran.out.split("example:")[1].split(">>")[0])
    assert " ".join(example).startswith(f"grask {command}")

    def stop_after(parse):
        def parse_and_stop(*arguments):
            parse(*arguments)
            raise Parsed

        return parse_and_stop

    for name in ("parse_args", "parse_intermixed_args"):
        monkeypatch.setattr(ArgumentParser, name, stop_after(getattr(ArgumentParser, name)))
    with pytest.raises(Parsed):
        user.grask(*example[1:])


def test_the_overview_lists_every_command(user):
    ran = user.grask("--help")
    listed = re.findall(r"^  (\w+) ", ran.out.split("every day:")[1], re.M)
    assert listed == list(COMMANDS) and listed[0] == "ask"
    assert user.grask("help") == ran
    assert user.grask("help", "vote") == user.grask("vote", "--help")
    assert user.grask("--version") == (0, f"grask {__version__}\n", "")


@pytest.mark.parametrize("word", ["bogus", "--bogus", "", "--"])
def test_an_unknown_command_exits_2(user, word):
    ran = user.grask(word)
    assert (ran.code, ran.out) == (2, "") and "usage: grask" in ran.err


@pytest.mark.parametrize("name", COMMANDS)
def test_the_docs_have_every_command_and_its_flags(user, name):
    usage = user.grask(name, "--help").out.split("\n\n")[0]
    described = "\n".join(line for line in page().splitlines() if f"grask {name}" in line)
    assert described
    assert set(re.findall(r"--[\w-]+", usage)) <= set(re.findall(r"--[\w-]+", described))


def test_the_docs_name_every_json_key_and_empty_reason(user):
    question = add_question(code=CODE)
    user.grask("pause")
    replies = [user.serve(), user.json("record", question, "--skip"), user.serve()]
    stats = user.json("stats", "--json")
    names = {key for reply in (*replies, stats, stats["topics"]) for key in reply}
    names |= {value.reason for value in vars(reasons).values() if isinstance(value, Empty)}
    names |= {"paused", "quiet", "away", "deferred"}
    assert [name for name in names if f"`{name}`" not in page()] == []
