"""Bare `grask` as a real process, on a real terminal or on none."""

import signal
import sqlite3
import subprocess
import termios
import time
from contextlib import closing, contextmanager

import pytest

from grask_core.storage.database import database_path
from tests.support.places import COMMANDS
from tests.support.questions import add_question, column, outcomes
from tests.support.terminal import Pty

pytestmark = pytest.mark.slow

GRASK = str(COMMANDS / "grask")
CTRL_C, CTRL_D = "\x03", "\x04"


@contextmanager
def prompted(**options):
    add_question()
    with Pty(GRASK, **options) as terminal:
        terminal.wait_for("\n> ")
        yield terminal


def test_a_pick_then_a_one_key_vote_with_no_escape_codes():
    with prompted(size=(40, 12)) as terminal:
        question = terminal.output.decode()
        terminal.send("b\n")
        terminal.wait_for("worth asking?")
        terminal.send("y")
        assert terminal.wait_for_exit() == 0
        assert termios.tcgetattr(terminal.slave) == terminal.modes_before
    assert (outcomes(), column("SELECT worth FROM votes")) == (["passed"], [1])
    assert b"\x1b" not in terminal.output
    assert max(map(len, question.splitlines())) <= 40


@pytest.mark.parametrize(("skip", "leave"), [("\n", "\n"), (CTRL_D, CTRL_D), ("\n", CTRL_C)])
def test_enter_or_ctrl_d_skips_and_the_vote_can_be_left(skip, leave):
    with prompted() as terminal:
        terminal.send(skip)
        terminal.wait_for("worth asking?")
        terminal.send(leave)
        assert terminal.wait_for_exit() == 0
        assert termios.tcgetattr(terminal.slave) == terminal.modes_before
    assert (outcomes(), column("SELECT worth FROM votes")) == (["skipped"], [])


@pytest.mark.parametrize(("typed", "awaited"), [("b", "> b"), ("/wrong\n", "(optional)")])
def test_ctrl_c_records_nothing(typed, awaited):
    with prompted() as terminal:
        terminal.send(typed)
        terminal.wait_for(awaited)
        terminal.send(CTRL_C)
        assert terminal.wait_for_exit() == 130
    assert outcomes() == []
    assert b"Traceback" not in terminal.output


def test_keys_left_over_from_the_shell_are_dropped():
    with prompted(typed=b"\n\na\n") as terminal:
        terminal.send("q\n")
        assert terminal.wait_for_exit() == 0
    assert outcomes() == []


@pytest.mark.parametrize(
    "paste",
    ["git status\n\nmore text\n", "\ngit status", "a\nb\n", "x\na", "/wrong x\ny\n", "x\n\n" * 900],
    ids=lambda paste: repr(paste[:24]),
)
def test_no_line_of_a_paste_is_an_answer(paste):
    with prompted() as terminal:
        terminal.send(paste)
        terminal.wait_for("taken as an answer.\r\n> ")
        assert outcomes() == []
        terminal.send("b\n")
        terminal.wait_for("worth asking?")
    assert outcomes() == ["passed"]


def test_a_paste_can_be_the_reason_that_was_asked_for():
    with prompted() as terminal:
        terminal.send("/wrong\n")
        terminal.wait_for("(optional)")
        terminal.send("one\ntwo\n")
        assert terminal.wait_for_exit() == 0
    assert column("SELECT objection FROM asks") == ["one\ntwo"]


@pytest.mark.parametrize(
    ("line", "gap"), [("npm test", 0), ("why", 0.05), ("yarn", 0.4), ("make", 0.8), ("w", 0.8)]
)
def test_stray_typing_is_no_vote_and_does_not_reach_the_shell(line, gap):
    with prompted() as terminal:
        terminal.send("b\n")
        terminal.wait_for("worth asking?")
        for key in line:
            terminal.send(key)
            time.sleep(gap)
        assert b"ignored" not in terminal.output
        terminal.send("\n")
        terminal.wait_for("worth asking?", times=2)
        assert b"Typing ignored" in terminal.output
        terminal.send("\n")
        assert terminal.wait_for_exit() == 0
    stored = (
        "SELECT 1 FROM topics WHERE muted UNION SELECT 1 FROM votes UNION SELECT 1 FROM disputes"
    )
    assert column(stored) == []


@pytest.mark.parametrize(("reason", "stored"), [("it is c\n", ["it is c"]), (CTRL_C, [])])
def test_w_asks_for_a_reason_and_can_be_called_off(reason, stored):
    with prompted() as terminal:
        terminal.send("a\n")
        terminal.wait_for("worth asking?")
        terminal.send("w")
        terminal.wait_for("(optional)")
        terminal.send(reason)
        assert terminal.wait_for_exit() == 0
    assert column("SELECT reason FROM disputes") == stored


@pytest.mark.parametrize("controlling", [True, False])
def test_a_closed_terminal_is_not_a_skip(controlling):
    with prompted(controlling=controlling) as terminal:
        terminal.hang_up()
        ended = terminal.wait_for_exit()
    assert outcomes() == []
    assert ended == -signal.SIGHUP or not controlling


def test_a_locked_database_says_that_the_answer_was_not_stored():
    with prompted() as terminal, closing(sqlite3.connect(database_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        terminal.send("b\n")
        assert terminal.wait_for_exit() == 1
    assert b"not stored" in terminal.output and b"locked" in terminal.output
    assert b"Correct" not in terminal.output
    assert outcomes() == []


@pytest.mark.parametrize("redirection", ["<&-", "</dev/null", "<&- >&-", "</dev/null | true"])
def test_closed_streams_consume_nothing(redirection):
    add_question()
    ran = subprocess.run(["sh", "-c", f'"$0" {redirection}', GRASK], capture_output=True)
    assert (ran.returncode, ran.stderr, outcomes()) == (0, b"", [])


def test_it_works_with_no_locale():
    add_question(stem="なぜ café は等しくない？")
    env = ["env", "LC_ALL=C", "PYTHONUTF8=0", "PYTHONCOERCECLOCALE=0"]
    typed = "/wrong 違う".encode() + b"\xff\n"
    ran = subprocess.run([*env, GRASK], input=typed, capture_output=True)
    assert "なぜ café".encode() in ran.stdout
    assert column("SELECT objection FROM asks") == ["違う\ufffd"]
