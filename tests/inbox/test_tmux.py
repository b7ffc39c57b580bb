"""The pane, the popup and the status mark, through the very lines that `grask tmux` prints."""

import os
import shutil
import subprocess
import time

import pytest

from grask_core.cli.main import main
from grask_core.errors import GraskError
from grask_core.setup import programs
from grask_core.setup.install import install
from tests.inbox.samples import CODE, OPTIONS, add_typical, answer_elsewhere
from tests.inbox.stray import LINES
from tests.inbox.user import stored
from tests.support.places import COMMANDS
from tests.support.questions import add_question, column, outcomes
from tests.support.terminal import INBOX, Tmux, wait_until

pytestmark = pytest.mark.slow

AWKWARD = 'it\'s "a" $HOME `id` #S #{host} 100%d (x; \\ ~ =é }'
PAUSE_SECONDS = 1.3


def printed(grask=COMMANDS / "grask"):
    return subprocess.run([grask, "tmux"], check=True, capture_output=True, encoding="utf-8").stdout


def server(config):
    """Like a real one, it has none of the shell's settings."""
    env = {"GRASK_HOME": "/nonexistent", "PATH": os.defpath, "EDITOR": ""}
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


@pytest.mark.parametrize("size", [(40, 16), (80, 24), (200, 50)])
def test_a_long_question_is_read_and_answered_in_a_popup_by_keyboard(size):
    install()
    add_question(stem="First words. " + "Some more words. " * 60 + "Last words?")
    with server(printed()) as tmux, tmux.client(size) as client:
        client.wait_for("a shell")
        client.press("C-b", "g")
        client.wait_for("First words.")
        client.wait_for("quit")
        client.press("End")
        client.wait_for("words?")
        time.sleep(PAUSE_SECONDS)
        client.press("b")
        client.wait_for("Correct")
        client.press("y")
        wait_until(lambda: "─" not in client.screen(), client.screen)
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
        assert inboxes(folder)
        if way == "close":
            tmux.run("display-popup", "-C")
        elif way == "kill":
            tmux.run("kill-pane", "-t", "1")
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
        client.press(*["C-b", key] * (1 + (key == "G")))
        client.wait_for("pick")
        client.run("set-buffer", "brew install jq\n", ";", "paste-buffer", *marked)
        client.wait_for("ignored")
        time.sleep(PAUSE_SECONDS)
    assert outcomes() == []


def test_the_pane_follows_the_queue():
    with server(printed()) as tmux, tmux.client() as client:
        client.wait_for("a shell")
        client.press("C-b", "G")
        client.wait_for("i install")
        add_question()
        assert "a shell" in client.wait_for("carry on?")
        answer_elsewhere()
        client.wait_for("answered somewhere")


def test_all_three_lines_survive_awkward_paths(home, installed_in, monkeypatch):
    monkeypatch.setenv("GRASK_HOME", str(home / f"data {AWKWARD}"))
    monkeypatch.setenv("EDITOR", AWKWARD)
    add_question()
    lines = printed(installed_in(f"bin {AWKWARD}") / "grask")
    config = lines.replace("# set -ag", "set -ag") + "set -g status on\nset -g status-interval 1"
    with server(config) as tmux, tmux.client((120, 30)) as client:
        client.wait_for("grask ?")
        client.press("C-b", "g")
        client.wait_for("pick")
        client.press("q")
        wait_until(lambda: "─" not in client.screen())
        client.press("C-b", "G", "C-b", "G")
        client.wait_for("pick")
        client.press("b")
        client.wait_for("Correct")
        wait_until(lambda: "grask ?" not in client.screen(), client.screen)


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


def test_the_pane_leaves_the_focus_alone_and_opens_once():
    def panes():
        listing = tmux.run("list-panes", "-a", "-F", "#{window_index}:#{pane_width}:#{pane_active}")
        return listing.split()

    with server(printed()) as tmux, tmux.client((120, 30)) as client:
        client.wait_for("a shell")
        for keys, expected in (
            (["C-b", "G"], ["0:73:1", "0:46:0"]),
            (["C-b", "G"], ["0:73:0", "0:46:1"]),
            (["C-b", "c", "C-b", "G"], ["0:120:1", "1:73:1", "1:46:0"]),
        ):
            client.press(*keys)
            wait_until(lambda expected=expected: panes() == expected, panes)


def test_the_popup_on_a_standard_terminal_shows_all_and_leads_to_the_editor_and_the_clipboard(
    home, monkeypatch
):
    source, editor = home / CODE.path, home / "my-editor"
    source.parent.mkdir(parents=True)
    source.write_text("\n" * (CODE.line - 1) + "\n".join(CODE.lines))
    editor.write_text('#!/bin/sh\necho "editing $1"\nread -r line\necho "$line $2" > ~/edited\n')
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(editor))
    add_typical(cwd=str(home))
    with server(printed()) as tmux, tmux.client() as client:
        # The outer server stands for a terminal on the far side of SSH.
        client.run("set", "-g", "set-clipboard", "on")
        client.wait_for("a shell")
        client.press("C-b", "g")
        screen = client.wait_for("quit")
        assert all(text in screen for text in ("97 const", "101 return", "nightly", *OPTIONS[1:]))
        client.press("a")
        client.wait_for("Incorrect")
        time.sleep(PAUSE_SECONDS)
        client.press("o")
        client.wait_for("editing +97")
        client.press("yes", "Enter")
        client.wait_for("Incorrect")
        assert (home / "edited").read_text() == f"yes {source}\n"
        time.sleep(PAUSE_SECONDS)
        client.press("p")
        client.wait_for("prefix ]")
        assert f"{source}:97" in tmux.run("show-buffer")
        wait_until(lambda: client.run("list-buffers"))
        assert client.run("show-buffer") == tmux.run("show-buffer")
    assert column("SELECT worth FROM votes") == []


@pytest.mark.parametrize("answered", [False, True], ids=["question", "result"])
def test_real_typing_at_any_speed_stores_nothing(answered):
    add_typical()
    with Tmux(INBOX) as tmux:
        tmux.wait_for("quit")
        if answered:
            tmux.press("a")
            tmux.wait_for("Incorrect")
            wait_until(outcomes)
        before = stored()
        for lines, gap in ((["cd", "make"], 0.8), (["ssh", "yarn"], 0.4), (LINES[::32], 0.05)):
            for line in lines:
                time.sleep(PAUSE_SECONDS - gap)
                tmux.type(line + "\r", gap)
        time.sleep(PAUSE_SECONDS)
        assert (stored(), tmux.run("list-buffers")) == (before, "")
        tmux.press("y" if answered else "b")
        tmux.wait_for("Voted" if answered else "Correct")


@pytest.mark.parametrize("key", ["g", "G"])
def test_the_popup_and_the_pane_prefer_the_project_of_the_pane_in_use(home, key):
    here = home / f"shop {AWKWARD}"
    here.mkdir()
    add_question(stem="About this project?", cwd=str(here), days_old=1)
    add_question()
    with server(printed()) as tmux, tmux.client() as client:
        tmux.run("new-window", "/bin/sh", "-c", 'cd "$0" && echo arrived && exec cat', str(here))
        client.wait_for("arrived")
        client.press("C-b", key)
        client.wait_for("About this project?")
