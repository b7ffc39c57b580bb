"""The pane, the popup and the status mark, through the very lines that `grask tmux` prints."""

import os
import shutil
import subprocess
import time

import pytest

from grask_core import limits
from grask_core.cli.main import main
from grask_core.cli.status import MARK
from grask_core.errors import GraskError
from grask_core.setup import programs
from tests.inbox.user import answer_elsewhere
from tests.support.places import COMMANDS, REPOSITORY
from tests.support.questions import add_question, column, outcomes
from tests.support.terminal import INBOX, Tmux, wait_until

AWKWARD = 'it\'s "a" $HOME `id` #S #{host} 100%d (x; \\ ~ =é'


def printed(grask=COMMANDS / "grask"):
    return subprocess.run([grask, "tmux"], check=True, capture_output=True, encoding="utf-8").stdout


def server(config):
    """Like a real one, it has none of the shell's settings."""
    env = {"GRASK_HOME": "/nonexistent", "PATH": os.defpath}
    return Tmux("echo", "a shell", config=config, env=env)


def inboxes(marker):
    listing = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, text=True).stdout
    return [line for line in listing.splitlines() if f"{marker}/grask-tui" in line]


@pytest.fixture
def installed_in(home):
    def copy(name):
        folder = home / name
        folder.mkdir()
        for program in ("grask", "grask-tui"):
            shutil.copy(COMMANDS / program, folder)
        return folder

    return copy


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (200, 50)])
def test_a_long_question_is_read_and_answered_in_a_popup_by_keyboard(size):
    add_question(stem="First words. " + "Some more words. " * 60 + "Last words?")
    with server(printed()) as tmux, tmux.client(size) as client:
        client.wait_for("a shell")
        client.press("C-b", "g")
        client.wait_for("First words.")
        client.press("End")
        client.wait_for("start")
        client.press("b")
        client.wait_for("Correct")
        client.press("y")
        wait_until(lambda: "grask" not in client.screen(), client.screen)
        assert "a shell" in tmux.screen()
    assert (outcomes(), column("SELECT worth FROM votes")) == (["passed"], [1])


@pytest.mark.parametrize("way", ["q", "C-c", "close", "kill"])
def test_every_way_out_ends_the_process_and_keeps_the_question(way, installed_in):
    folder = installed_in("bin")
    add_question()
    with server(printed(folder / "grask")) as tmux, tmux.client() as client:
        client.wait_for("a shell")
        client.press("C-b", "G" if way == "kill" else "g")
        client.wait_for("pick")
        client.press("j")
        client.wait_for("▌")
        assert inboxes(folder)
        if way == "close":
            tmux.run("display-popup", "-C")
        elif way == "kill":
            tmux.run("kill-pane")
        else:
            client.press(way)
        wait_until(lambda: not inboxes(folder) and "pick" not in client.screen(), client.screen)
    assert outcomes() == []


@pytest.mark.parametrize("marked", [["-p"], []], ids=["marked", "unmarked"])
@pytest.mark.parametrize("key", ["g", "G"])
def test_a_paste_into_the_popup_or_the_pane_answers_nothing(key, marked):
    add_question()
    with server(printed()) as tmux, tmux.client() as client:
        client.wait_for("a shell")
        client.press("C-b", key)
        client.wait_for("pick")
        client.run("set-buffer", "brew install jq\n", ";", "paste-buffer", *marked)

        def takes_a_key():
            client.press("?")
            time.sleep(1.5 * limits.ARRIVAL_GUARD_SECONDS)
            return "grask keys" in client.screen()

        wait_until(takes_a_key, client.screen)
    assert outcomes() == []


def test_the_pane_follows_the_queue():
    with server(printed()) as tmux, tmux.client() as client:
        client.wait_for("a shell")
        client.press("C-b", "G")
        client.wait_for("not capturing")
        add_question()
        assert "a shell" in client.wait_for("carry on?")
        answer_elsewhere()
        client.wait_for("answered somewhere")


def test_all_three_lines_survive_awkward_paths(home, installed_in, monkeypatch):
    monkeypatch.setenv("GRASK_HOME", str(home / f"data {AWKWARD}"))
    add_question()
    lines = printed(installed_in(f"bin {AWKWARD}") / "grask")
    config = lines.replace("# set -ag", "set -ag") + "set -g status on\nset -g status-interval 1"
    with server(config) as tmux, tmux.client((120, 30)) as client:
        client.wait_for(MARK)
        client.press("C-b", "g")
        client.wait_for("carry on?")
        client.press("q")
        wait_until(lambda: "─" not in client.screen())
        client.press("C-b", "G")
        client.wait_for("carry on?")
        client.press("b")
        client.wait_for("Correct")
        wait_until(lambda: MARK not in client.screen(), client.screen)


def test_a_path_with_a_newline_is_refused(monkeypatch, capsys):
    monkeypatch.setenv("GRASK_HOME", "/data\nkill-server")
    assert main(["tmux"]) == 1
    said = capsys.readouterr()
    assert said.out == ""
    assert "cannot go in a tmux line" in said.err


def test_the_plugin_uses_a_separate_install_or_says_how_to_get_one(monkeypatch, capsys):
    def not_beside_this_python(program):
        raise GraskError(program)

    monkeypatch.setattr(programs, "invocation", not_beside_this_python)
    assert main(["tmux"]) == 0
    assert os.path.realpath(INBOX) in capsys.readouterr().out
    monkeypatch.setenv("PATH", "")
    assert main(["tmux"]) == 1
    said = capsys.readouterr()
    assert said.out == ""
    assert "uv tool install" in said.err


def test_the_docs_show_the_lines_that_are_printed(monkeypatch, capsys):
    monkeypatch.setenv("GRASK_HOME", "/data")
    monkeypatch.setattr(programs, "invocation", lambda name: ["/env/python", "-I", f"/env/{name}"])
    assert main(["tmux"]) == 0
    page = (REPOSITORY / "docs" / "inbox.md").read_text(encoding="utf-8")
    assert capsys.readouterr().out in page
