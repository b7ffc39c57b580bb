"""The installed command on a pseudo-terminal: the hand-over, raw input, and every way to end."""

import re
import signal
import subprocess
import sys
import termios
import time

import pytest

from grask_core import limits
from grask_core.version import __version__
from tests.inbox.samples import add_typical
from tests.support.places import COMMANDS
from tests.support.questions import add_question, outcomes, rows
from tests.support.terminal import INBOX, Pty, Tmux

pytestmark = pytest.mark.slow

PAINTED = "carry on?"
MODE = re.compile(rb"\x1b\[\?([\d;]+)([hl])")
# Stops the launcher between its paint and its import of Textual, until a file appears.
STOPPED = """
import os, sys, time
class Gate:
    def find_spec(self, name, *_):
        while name == "textual" and not os.path.exists(os.path.expanduser("~/go")):
            time.sleep(0.01)
sys.meta_path.insert(0, Gate())
from grask_tui.launch import main
sys.exit(main())
"""


def run(*arguments):
    return subprocess.run(
        [INBOX, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


def held(**options):
    return Pty(sys.executable, "-c", STOPPED, **options)


def wait_for_textual(terminal):
    terminal.wait_for("quit")


def settle():
    """Let a key that is held take effect, if it is going to."""
    time.sleep(1.5 * limits.KEY_PAUSE_SECONDS)


def is_restored(terminal):
    same_modes = termios.tcgetattr(terminal.slave) == terminal.modes_before
    last = {mode: on for modes, on in MODE.findall(terminal.output) for mode in modes.split(b";")}
    return same_modes and {mode for mode, on in last.items() if on == b"h"} == {b"7", b"25"}


def test_help_version_and_refusals():
    assert "example:\n  grask-tui --demo" in run("--help").stdout
    assert run("--version").stdout == f"grask-tui {__version__}\n"
    for arguments, why in (([], "needs a terminal"), (["--pop"], "unrecognized arguments")):
        refused = run(*arguments)
        assert (refused.returncode, refused.stdout) == (2, "")
        assert why in refused.stderr
    with Pty(INBOX, env={"TERM": "dumb"}) as terminal:
        assert terminal.wait_for_exit() == 2


def test_the_demo_touches_no_file(home):
    with Pty(INBOX, "--demo", "--popup") as terminal:
        terminal.wait_for("example, not saved")
        terminal.send("b")
        terminal.wait_for("Correct")
        terminal.send("y")
        assert terminal.wait_for_exit() == 0
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("size", [(40, 15), (40, 20), (46, 40), (80, 24), (120, 40)], ids=str)
@pytest.mark.parametrize("env", [{}, {"NO_COLOR": "1", "COLUMNS": "50"}], ids=["colour", "plain"])
def test_no_word_of_the_early_paint_moves_when_textual_takes_over(home, size, env):
    add_typical(
        topic="日本語の長い話題の名前ですか e\u0301 [/b]", cwd="/home/dev/a-long-project-name"
    )
    with Tmux(sys.executable, "-c", STOPPED, size=size, env=env) as tmux:
        tmux.wait_for("accepted")
        painted = {place: cell[0] for place, cell in tmux.cells().items()}
        subprocess.run([COMMANDS / "grask", "install"], check=True, capture_output=True)
        (home / "go").touch()
        tmux.wait_for("q quit")
        settle()
        drawn = tmux.cells()
        assert painted.items() <= {place: cell[0] for place, cell in drawn.items()}.items()
    assert any(colour for _, _, colour, _ in drawn.values()) == (not env)
    # The palette is the terminal's own, and nothing is painted behind the text.
    assert {cell[2:] for cell in drawn.values()} <= {(n, None) for n in (None, *range(16))}


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("b", [("passed", None)]),
        ("b\r", []),
        ("cd", []),
        ("/wrong bad idea\r", [("premise_rejected", "bad idea")]),
        ("/wrong two\rmore lines", [("premise_rejected", "two")]),
        ("why\r", []),
        ("\x1b[200~b\x1b[201~", []),
        ("\x1b[200~w\r\x1b[201~", []),
        ("cat notes\r", []),
        ("\r\r\r\r\r", []),
        ("\x1b[?62;1;2c\x1b[A", []),
    ],
)
def test_input_between_the_paint_and_textual(home, typed, stored):
    add_question()
    with held() as terminal:
        terminal.wait_for(PAINTED)
        terminal.send(typed)
        (home / "go").touch()
        wait_for_textual(terminal)
        settle()
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 0
        assert is_restored(terminal)
    assert rows("SELECT outcome, objection FROM asks") == stored
    assert rows("SELECT id FROM topics WHERE muted") == []


@pytest.mark.parametrize("key", ["End", "Down"])
def test_a_scroll_between_the_paint_and_textual_is_kept(home, key):
    add_question(stem="First. " + "Some words. " * 200)
    with Tmux(sys.executable, "-c", STOPPED) as tmux:
        tmux.wait_for("First.")
        tmux.press(key)
        (home / "go").touch()
        # The warning changes the layout once more.
        tmux.wait_for("grask is not reading")
        settle()
        assert "First." not in tmux.screen()


@pytest.mark.parametrize("after", ["", "a"])
def test_keys_typed_before_the_question_shows_are_dropped(home, after):
    add_question()
    with held(typed=b"b\ncd sr") as terminal:
        terminal.wait_for(PAINTED)
        terminal.send(after)
        (home / "go").touch()
        wait_for_textual(terminal)
        settle()
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 0
    assert outcomes() == []


def test_nothing_after_ctrl_c_is_an_answer(home):
    add_question()
    with held() as terminal:
        terminal.wait_for(PAINTED)
        terminal.send("\x03b")
        (home / "go").touch()
        assert terminal.wait_for_exit() == 0
        assert is_restored(terminal)
    assert outcomes() == []


def test_enter_twice_skips_and_esc_leaves():
    add_question()
    with Pty(INBOX) as terminal:
        wait_for_textual(terminal)
        terminal.send("\r")
        terminal.wait_for("again")
        terminal.send("\r")
        terminal.wait_for("Skipped")
        terminal.send("\x1b")
        assert terminal.wait_for_exit() == 0
    assert outcomes() == ["skipped"]


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("early", [True, False], ids=["painted", "running"])
def test_a_signal_restores_the_terminal(number, early):
    add_question()
    with held() if early else Pty(INBOX) as terminal:
        terminal.wait_for(PAINTED if early else "quit")
        terminal.process.send_signal(number)
        assert terminal.wait_for_exit() == 128 + number
        assert is_restored(terminal)
    assert outcomes() == []


@pytest.mark.parametrize("way", ["hang-up", "hang-up with no signal", "terminate"])
def test_an_answer_is_stored_if_the_inbox_ends_as_soon_as_its_result_shows(way):
    add_question()
    with Pty(INBOX, controlling="no signal" not in way) as terminal:
        wait_for_textual(terminal)
        terminal.send("b")
        terminal.wait_for("Correct")
        if way == "terminate":
            terminal.process.terminate()
        else:
            terminal.hang_up()
        terminal.wait_for_exit()
    assert outcomes() == ["passed"]


@pytest.mark.parametrize("controlling", [True, False], ids=["with SIGHUP", "without"])
def test_a_closed_terminal_ends_the_process(controlling):
    add_question()
    with Pty(INBOX, controlling=controlling) as terminal:
        wait_for_textual(terminal)
        terminal.hang_up()
        assert terminal.wait_for_exit() in (0, 128 + signal.SIGHUP)
    assert outcomes() == []


def test_a_terminal_that_sends_another_encoding_is_told_so():
    add_question()
    with Pty(INBOX) as terminal:
        wait_for_textual(terminal)
        terminal.send("ça".encode("latin-1"))
        assert terminal.wait_for_exit() == 1
        assert b"needs a terminal that sends UTF" in terminal.output
        assert b"Traceback" not in terminal.output
        assert is_restored(terminal)
    assert outcomes() == []


def test_any_script_survives_the_c_locale():
    add_question(stem="なぜ続くのですか？", options=["はい \udcb2", "いいえ"])
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with Pty(INBOX, env=ascii_only) as terminal:
        terminal.wait_for("はい \ufffd", times=2)
        terminal.send("/wrong 違う\r")
        terminal.wait_for("Premise rejected ·")
    assert rows("SELECT objection FROM asks") == [("違う",)]


def test_a_write_that_changes_nothing_shown_causes_no_output():
    add_question()
    with Pty(INBOX) as terminal:
        wait_for_textual(terminal)
        terminal.send("j")
        terminal.wait_for("▌")
        while terminal.read(limits.POLL_SECONDS):
            pass
        add_question(stem="A newer one?")
        assert terminal.read(3 * limits.POLL_SECONDS) == b""


def test_a_real_resize_and_click():
    add_question()
    with Tmux(INBOX) as tmux:
        tmux.wait_for("quit")
        tmux.press("-l", "\x1b[<0;10;6M\x1b[<0;10;6m")
        tmux.wait_for("▌ b)")
        tmux.run("resize-window", "-x", "40", "-y", "12")
        assert "▌ b)" in tmux.wait_for("a-d pick s skip w reject q quit ? keys")
    assert outcomes() == []


def test_it_opens_on_the_question_that_is_named_or_says_that_there_is_none():
    older = add_question(stem="An older one?", days_old=1)
    add_question()
    with Pty(INBOX, "--popup", "--question", str(older)) as terminal:
        wait_for_textual(terminal)
        assert b"An older one?" in terminal.output
        assert PAINTED.encode() not in terminal.output
    with Pty(INBOX, "--question", "9" * 30) as terminal:
        assert terminal.wait_for_exit() == 1
        assert b"grask-tui: There is no question 999" in terminal.output
