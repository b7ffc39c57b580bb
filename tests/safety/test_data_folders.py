"""A user whose shells have different values of CLAUDE_CONFIG_DIR, or none."""

import itertools
import shutil
import sqlite3
from contextlib import closing

import pytest

from grask_core.cli import forgetting
from grask_core.storage.controls import EVERYTHING, hashed
from grask_core.storage.database import open_database
from tests.compatibility.files import create
from tests.compatibility.make_fixture import DUMPS
from tests.safety.helpers import OTHER, PRIVATE, count, obeying_file_modes, on_disk
from tests.support.loop import ALL_STAGES, asking, quiet

SHELLS = ("plain", "work", "side")


@pytest.fixture
def use(home, monkeypatch):
    def switch(shell):
        monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
        if shell != "plain":
            monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / shell))

    return switch


@pytest.fixture
def folders(loop, use):
    """Each shell has a database of its own."""
    found = {}
    for shell in reversed(SHELLS):
        use(shell)
        assert loop.grask("stats").code == 0
        found[shell] = loop.data
    assert len(set(found.values())) == len(SHELLS)
    return found


@pytest.mark.parametrize("order", list(itertools.permutations(SHELLS)), ids=" ".join)
def test_no_shell_moves_another_shells_data(loop, use, order):
    first_used = {}
    for shell in order * 2:
        use(shell)
        loop.grask("stats")
        assert first_used.setdefault(shell, loop.data) == loop.data


def test_nor_does_moving_a_corrupt_database_aside(loop, use, folders):
    use("work")
    (loop.data / "grask.db").unlink()
    assert loop.data == folders["work"]


def test_one_cap_bounds_what_they_all_spend(loop, use, folders):
    loop.grask("budget", "0.04")
    assert loop.end(asking(PRIVATE)) == ALL_STAGES
    use("work")
    assert loop.end(asking(OTHER)) == []
    assert "Spent today: $0.04" in loop.grask("budget").out


def test_a_config_folder_alone_makes_nothing_in_the_usual_one(loop, use, home):
    use("work")
    loop.grask("pause")
    assert not (home / ".claude").exists()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("work", "plain"),
        *(
            pytest.param(*pair, marks=pytest.mark.slow)
            for pair in [("plain", "work"), ("work", "side")]
        ),
    ],
)
@pytest.mark.parametrize(
    ("control", "undo"),
    [
        ("exclude /home/dev/shop", "exclude --undo /home/dev/shop"),
        ("pause", "resume"),
        ("budget 0", "budget 1"),
    ],
)
def test_controls_are_set_and_undone_from_any(loop, clock, use, folders, one, other, control, undo):
    use(one)
    loop.grask(*control.split())
    use(other)
    assert loop.end(quiet()) == []
    assert loop.grask(*undo.split()).code == 0
    clock.advance(minutes=1)
    use(one)
    assert loop.end(asking()) == ALL_STAGES


def test_a_folder_that_is_made_later_obeys_earlier_controls_and_keeps_them(loop, use, home):
    use("work")
    loop.grask("exclude", "/home/dev/shop")
    use("plain")
    assert loop.end(asking()) == []
    shutil.rmtree(home / "work")
    assert loop.end(asking(OTHER)) == []


@pytest.mark.parametrize("damaged", ["work", "plain"])
def test_emptied_controls_stop_every_folder_and_a_reset_keeps_the_others_copy(
    loop, use, folders, damaged
):
    loop.grask("exclude", "/home/dev/shop")
    emptied = folders[damaged] / "grask-controls.db"
    emptied.write_bytes(b"")
    assert f"{emptied.resolve()} is corrupt" in loop.grask("stats").err
    assert "/home/dev/shop" in loop.grask("resume", "--reset-controls").out
    use(damaged)
    assert loop.end(asking()) == []


def test_a_forget_from_before_folders_were_linked_erases_nothing_in_another(loop, use):
    use("work")
    loop.end(asking())
    use("plain")
    forget_all = f"INSERT INTO forgotten VALUES ('{hashed(EVERYTHING)}', '2026-12-25T09:00:01');"
    create((DUMPS / "2.sql").read_text(encoding="utf-8") + forget_all)
    loop.grask("stats")
    use("work")
    assert count("probes") == 1


@pytest.mark.parametrize("what", ["session", "--project /home/dev/shop", "--all"])
def test_forget_reaches_every_folder(loop, use, folders, what):
    use("work")
    session = asking(PRIVATE)
    loop.end(session)
    use("plain")
    ran = loop.grask("forget", "--yes", *what.replace("session", session.session_id).split())
    assert "Erased 1 session" in ran.out
    stored = b"".join(path.read_bytes() for path in folders["work"].rglob("*") if path.is_file())
    assert b"Halvorsen" not in stored
    assert session.session_id.encode() not in stored


def test_forget_says_which_folders_it_would_erase_from(loop, folders):
    asked = loop.grask("forget", "--all", stdin="n\n", terminal=True).out
    assert all(str(folder) in asked for folder in folders.values())


def test_each_keeps_its_history_and_nothing_is_read_twice(loop, use, folders):
    sessions = {"work": asking(PRIVATE), "plain": asking(OTHER)}
    for shell, session in sessions.items():
        use(shell)
        loop.end(session)
    for shell in sessions:
        use(shell)
        assert [loop.end(session) for session in sessions.values()] == [[], []]
        assert count("probes") == 1
    assert f"GRASK_HOME={folders['work'].resolve()}" in loop.grask("doctor").out


def test_a_corrupt_database_elsewhere_is_reported_and_erased_once_mended(loop, clock, use, folders):
    use("work")
    loop.end(asking(PRIVATE))
    loop.grask("exclude", "/home/dev/client")
    theirs = folders["work"] / "grask.db"
    whole = theirs.read_bytes()
    theirs.write_text("not a database at all\n" * 100)
    use("plain")
    assert loop.end(asking(cwd="/home/dev/client")) == []
    ran = loop.grask("forget", "--all", "--yes")
    assert (ran.code, str(theirs) in ran.err) == (1, True)
    theirs.write_bytes(whole)
    loop.grask("status")
    assert b"Halvorsen" not in theirs.read_bytes()


@pytest.mark.slow
def test_a_read_only_folder_elsewhere_stops_nothing_here(real, use, folders):
    real.end(asking())
    for path in (*folders["plain"].iterdir(), folders["plain"]):
        path.chmod(0o500)
    use("work")
    assert real.end(asking(PRIVATE), preexec_fn=obeying_file_modes()) == ALL_STAGES
    ran = real.grask("forget", "--all", "--yes", preexec_fn=obeying_file_modes())
    folders["plain"].chmod(0o700)
    assert (ran.code, "but not from another of your data folders" in ran.err) == (1, True)
    assert b"Halvorsen" not in on_disk(real)


def test_a_locked_database_elsewhere_does_not_keep_this_one_from_being_erased(
    loop, use, folders, monkeypatch
):
    loop.end(asking(PRIVATE))
    monkeypatch.setattr(forgetting, "open_database", lambda: open_database(busy_seconds=0.01))
    with closing(sqlite3.connect(folders["work"] / "grask.db")) as other, open_database():
        other.execute("BEGIN IMMEDIATE")
        ran = loop.grask("forget", "--all", "--yes")
        assert (ran.code, "locked" in ran.err) == (1, True)
        assert b"Halvorsen" not in on_disk(loop)


def test_a_folder_named_by_grask_home_stands_alone(loop, home, monkeypatch):
    loop.end(asking())
    monkeypatch.setenv("GRASK_HOME", str(home / "trial"))
    loop.grask("pause")
    loop.grask("forget", "--all", "--yes")
    monkeypatch.delenv("GRASK_HOME")
    assert loop.end(asking(OTHER)) == ALL_STAGES
    assert count("probes") == 2
