"""A locked, read-only, full or corrupt database, met by every command and by the hook."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime, timezone
from pathlib import Path

import pytest

from grask_core.cli.commands import COMMANDS
from grask_core.errors import StorageError
from grask_core.storage import database, settings
from grask_core.storage.database import database_path, open_database
from tests.safety.helpers import obeying_file_modes, verdicts, with_files_limited_to
from tests.support.loop import ALL_STAGES, asking, quiet
from tests.support.places import REPOSITORY
from tests.support.questions import add_question, outcomes

WRITERS = [
    "",
    "record 2 --pick a",
    "vote 1 y",
    "forget --all --yes",
    "dispute 1",
    "topics mute 1",
    "capture --recent 7 --go",
    "retry --go",
]
# These write the file of controls, and can work while the database itself cannot be written.
CONTROLS = ["pause", "resume", "exclude /srv/client", "budget 1"]
READERS = [
    "status",
    "serve --json",
    "history",
    "stats",
    "topics",
    "budget",
    "exclude",
    "retry",
    "todo",
    "accounts",
    "doctor",
    "capture --recent 7",
]
# Each command in one process, which a locked file need not keep waiting.
_RUN_ALL = """
import json, os, sys
from grask_core import limits
limits.BUSY_SECONDS = limits.WORKER_BUSY_SECONDS = 0.02
from tests.support.loop import Loop
loop = Loop(os.environ["HOME"])
print(json.dumps({line: loop.grask(*line.split(), stdin="a\\n") for line in sys.argv[1:]}))
"""


@pytest.fixture
def stored(loop, clock):
    """A question that has been answered, one that waits, and a transcript not yet read."""
    clock.time = datetime.now(timezone.utc)
    add_question(topic="first")
    assert loop.grask("record", 1, "--skip").code == loop.grask("topics").code == 0
    add_question()
    loop.write(asking())
    return Path(database_path())


def run_all(preexec_fn=None):
    command = [sys.executable, "-B", "-c", _RUN_ALL, *WRITERS, *CONTROLS, *READERS]
    done = subprocess.run(command, capture_output=True, cwd=REPOSITORY, preexec_fn=preexec_fn)
    assert done.stderr.decode() == ""
    return {line: (code, out + err) for line, (code, out, err) in json.loads(done.stdout).items()}


def assert_explained(results, *signs, readers_too=False):
    for line, (code, said) in results.items():
        if code or line in WRITERS or readers_too:
            assert code == 1, line
            assert all(sign in said for sign in signs), (line, said)
    for line in ("", "record 2 --pick a"):
        assert "pipefail" not in results[line][1]


def test_every_command_that_uses_the_database_is_tried():
    tried = {line.split()[0] for line in WRITERS + CONTROLS + READERS if line}
    assert set(COMMANDS) - tried == {"install", "uninstall", "tmux", "inspect", "ask", "skill"}


@pytest.mark.slow
def test_locked(stored):
    with closing(sqlite3.connect(stored)) as other:
        other.execute("BEGIN IMMEDIATE")
        results = run_all()
    del results["doctor"]
    assert_explained(results, "locked by another program", "try again")
    assert results["status"][0] == results["serve --json"][0] == 0
    assert outcomes() == ["skipped"]


@pytest.mark.slow
@pytest.mark.parametrize("closed", ["file", "folder", "both"])
def test_read_only(stored, closed):
    before = stored.read_bytes()
    stored.chmod(0o600 if closed == "folder" else 0o400)
    stored.parent.chmod(0o700 if closed == "file" else 0o500)
    results = run_all(obeying_file_modes())
    stored.parent.chmod(0o700)
    assert_explained(results, "read-only", "writable")
    assert stored.read_bytes() == before


@pytest.mark.slow
def test_it_works_again_once_it_is_made_writable(real, stored):
    stored.chmod(0o400)
    assert real.grask("record", 2, "--skip", preexec_fn=obeying_file_modes()).code == 1
    stored.chmod(0o600)
    assert real.grask("record", 2, "--skip", preexec_fn=obeying_file_modes()).code == 0


@pytest.mark.slow
def test_full(stored):
    results = run_all(with_files_limited_to(0))
    assert_explained(results, "disk", "full")
    assert results["pause"][0] == results["exclude /srv/client"][0] == 1
    assert outcomes() == ["skipped"]


def test_a_write_that_finds_no_room_is_rolled_back():
    with open_database() as db:
        db.run(f"PRAGMA max_page_count = {db.value('PRAGMA page_count')}")
        with pytest.raises(StorageError, match="Free some space"), db.transaction():
            db.insert("settings", name="small", value="1")
            db.insert("settings", name="large", value="x" * 100_000)
        assert db.rows("SELECT * FROM settings WHERE name = 'small'") == []


DAMAGE = {
    "text": lambda whole: b"not a database at all\n" * 100,
    "cut": lambda whole: whole[: len(whole) // 3],
    "pages": lambda whole: whole[:100] + b"\xff" * (len(whole) - 100),
    "emptied": lambda whole: b"",
    "schema": lambda whole: whole.replace(
        b"CREATE TABLE settings", b"CREATE \xff\xfe\xfdLE settings"
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
def test_corrupt(stored, damage):
    damaged = DAMAGE[damage](stored.read_bytes())
    stored.write_bytes(damaged)
    assert_explained(run_all(), "corrupt", "move it aside", readers_too=True)
    assert stored.read_bytes() == damaged


@pytest.mark.parametrize("what", ["file for folder", "folder for file", "dangling link"])
def test_something_else_in_its_place(loop, home, monkeypatch, what):
    place = home / "data"
    monkeypatch.setenv("GRASK_HOME", str(place))
    if what == "file for folder":
        place.touch()
    elif what == "folder for file":
        (place / "grask.db").mkdir(parents=True)
    else:
        place.mkdir()
        (place / "grask.db").symlink_to(home / "unmounted" / "grask.db")
    ran = loop.grask("budget")
    assert (ran.code, "GRASK_HOME" in ran.err, "corrupt" in ran.err) == (1, True, False)


def test_a_file_that_needs_a_newer_version_is_refused_and_a_merely_newer_one_is_used(loop):
    with open_database() as db:
        db.run(f"PRAGMA user_version = {database.FORMAT + 1}")
        assert loop.end(asking()) == ALL_STAGES
        settings.write(db, "min_format", database.FORMAT + 1)
    assert "needs a newer version" in loop.grask("budget").err


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["corrupt", "read-only", "full"])
def test_a_session_that_ends_meanwhile_is_kept_until_the_database_is_mended(real, stored, fault):
    whole, preexec_fn = stored.read_bytes(), None
    if fault == "corrupt":
        stored.write_bytes(DAMAGE["text"](whole))
    elif fault == "read-only":
        stored.chmod(0o400)
        preexec_fn = obeying_file_modes()
    else:
        preexec_fn = with_files_limited_to(2_000)
    assert real.end(asking(), preexec_fn=preexec_fn) == []
    assert fault in real.log()
    assert len(real.events()) == 1
    stored.chmod(0o600)
    stored.write_bytes(whole)
    real.end(quiet())
    assert sorted(verdicts()) == ["ask", "silent"]


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["read-only", "full"])
def test_with_no_room_for_a_note_the_hook_is_silent_and_catch_up_finds_the_session(real, fault):
    real.grask("budget")
    real.data.chmod(0o500 if fault == "read-only" else 0o700)
    preexec_fn = obeying_file_modes() if fault == "read-only" else with_files_limited_to(0)
    assert real.end(asking(), preexec_fn=preexec_fn) == []
    real.data.chmod(0o700)
    assert real.events() == []
    real.grask("capture", "--recent", 1, "--go")
    assert verdicts() == ["ask"]


def test_damaged_notes_are_cleared_and_other_files_are_left(loop):
    note = Path(loop.leave_event(asking()))
    note.write_text('{"transcript_path": 7, "ended_at": 1e99}')
    draft, foreign = note.with_suffix(".part"), note.with_name("mine.json")
    for path in (draft, foreign):
        path.touch()
        os.utime(path, (0, 0))
    assert loop.end(quiet()) == ["triage"]
    assert loop.events() == [foreign]
