"""After the advice for a corrupt database, what was switched off or erased stays so."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from grask_core import paths
from grask_core.storage.database import database_path
from tests.safety.helpers import OTHER, PRIVATE, count, on_disk
from tests.support.loop import ALL_STAGES, asking, quiet
from tests.support.questions import column


@pytest.fixture(params=["a backup", "a new database"])
def recovery(request, loop, tmp_path):
    """Call it to take the backup, and call what it returns to recover."""

    def back_up():
        loop.grask("budget")
        backup = shutil.copy(database_path(), tmp_path)
        if request.param == "a backup":
            return lambda: shutil.copy(backup, database_path())
        return lambda: os.unlink(database_path())

    return back_up


@pytest.mark.parametrize("control", ["exclude /home/dev/shop", "pause", "budget 0"])
def test_a_newer_control_holds(loop, clock, recovery, control):
    recover = recovery()
    loop.grask(*control.split())
    clock.advance(minutes=1)
    loop.leave_event(asking())
    recover()
    clock.advance(minutes=1)
    assert loop.grask("resume").code == 0
    loop.grask("retry", "--go")
    loop.grask("capture", "--recent", 1, "--go")
    assert loop.model.requests == []


def test_a_session_keeps_its_account(loop, recovery, monkeypatch):
    recover = recovery()
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-work")
    loop.end(asking(PRIVATE))
    recover()
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-own")
    assert "another account" in loop.grask("capture", "--recent", 1, "--go").out


def test_a_control_that_was_undone_stays_undone(loop, clock, recovery):
    loop.grask("exclude", "/home/dev/shop")
    loop.grask("pause")
    recover = recovery()
    loop.grask("resume")
    loop.grask("exclude", "--undo", "/home/dev/shop")
    recover()
    clock.advance(minutes=1)
    assert loop.end(asking()) == ALL_STAGES


def test_a_session_that_ended_in_a_pause_is_not_caught_up_on(loop, clock, recovery):
    recover, session = recovery(), asking(PRIVATE)
    for step in (lambda: loop.grask("pause"), lambda: loop.end(session)):
        clock.advance(minutes=1)
        step()
    clock.advance(minutes=1)
    loop.grask("resume")
    recover()
    loop.grask("capture", "--recent", 1, "--go")
    loop.end(session.sdk_fork())
    assert loop.model.requests == []


@pytest.mark.parametrize("what", ["session", "--project /home/dev/shop", "--all"])
def test_what_was_forgotten_is_erased_again_and_never_sent(loop, clock, recovery, what):
    session = asking(PRIVATE)
    loop.end(session)
    recover = recovery()
    clock.advance(minutes=1)
    loop.grask("forget", "--yes", *what.replace("session", session.session_id).split())
    recover()
    clock.advance(minutes=1)
    loop.model.requests.clear()
    loop.grask("capture", "--recent", 1, "--go")
    assert loop.end(session.fork()) == loop.model.stages == []
    assert count("sessions") == 0
    assert b"Halvorsen" not in on_disk(loop)


def test_a_backup_keeps_what_was_not_forgotten(loop, clock, tmp_path):
    resumed, later = asking(), asking(PRIVATE)
    loop.end(resumed)
    clock.advance(minutes=1)
    loop.grask("forget", resumed.session_id)
    clock.advance(minutes=1)
    loop.end(resumed.user(OTHER))
    loop.end(later)
    backup = shutil.copy(database_path(), tmp_path)
    loop.grask("forget", later.session_id)
    shutil.copy(backup, database_path())
    assert column("SELECT session_id FROM seeds") == [resumed.session_id]


def test_no_question_id_is_used_again(loop, recovery):
    recover = recovery()
    loop.end(asking())
    recover()
    loop.end(asking(OTHER))
    assert column("SELECT id FROM probes") == [2]


@pytest.mark.parametrize(
    ("content", "fault"),
    [(b"not a database\n" * 100, "corrupt"), (b"", "empty"), (b"\n", "empty"), (None, "missing")],
    ids=["corrupt", "empty", "one byte", "missing"],
)
def test_nothing_is_sent_until_lost_controls_are_reset(loop, content, fault):
    loop.grask("exclude", "/home/dev/shop")
    assert "nothing was reset" in loop.grask("resume", "--reset-controls").err
    controls = loop.data / paths.CONTROLS
    controls.unlink()
    if content is not None:
        controls.write_bytes(content)
    loop.write(asking())
    for command in ("capture --recent 1 --go", "resume", "capture --recent 1 --go"):
        ran = loop.grask(*command.split())
        assert (ran.code, paths.CONTROLS in ran.err, fault in ran.err) == (1, True, True)
    assert "--reset-controls" in loop.grask("doctor").out
    assert loop.model.requests == []
    assert loop.grask("resume", "--reset-controls").code == 0
    assert loop.end(quiet()) == ["triage"]


@pytest.mark.parametrize("lost", [paths.DATABASE, paths.DATABASE + paths.SET_UP_SUFFIX])
def test_emptied_controls_are_noticed_when_another_file_is_lost_too(loop, lost):
    loop.grask("pause")
    (loop.data / paths.CONTROLS).write_bytes(b"")
    (loop.data / lost).unlink()
    assert [loop.grask("stats").code for _ in range(2)] == [1, 1]


def test_a_database_that_is_copied_without_what_it_forgot_is_refused(loop, home, monkeypatch):
    loop.write(asking(PRIVATE))
    loop.grask("forget", "--all", "--yes")
    copy = home / "copy"
    copy.mkdir()
    original = loop.data
    monkeypatch.setenv("GRASK_HOME", str(copy))
    shutil.copy(original / paths.DATABASE, copy)
    assert "Copy it from where" in loop.grask("capture", "--recent", 1, "--go").err
    shutil.copy(original / paths.CONTROLS, copy)
    assert loop.grask("stats").code == 0


def test_a_file_in_wal_mode_leaves_it_once_no_other_program_has_it_open(loop):
    loop.grask("stats")
    with closing(sqlite3.connect(database_path())) as other:
        other.execute("PRAGMA journal_mode = WAL")
        other.execute("SELECT * FROM seeds").fetchall()
        assert loop.end(asking(PRIVATE)) == ALL_STAGES
        assert loop.grask("forget", "--all", "--yes").code == 0
        assert b"Halvorsen" not in on_disk(loop)
    assert column("PRAGMA journal_mode") == ["delete"]
