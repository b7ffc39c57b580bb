import subprocess
import sys

import pytest

from grask_core.errors import StorageError
from grask_core.privacy import exclusions
from grask_core.storage import database, migrations, settings
from grask_core.storage.database import FORMAT, open_database
from tests.compatibility.files import (
    assert_rows_kept,
    data_file,
    early_file,
    every_row,
    reply_to,
)
from tests.compatibility.make_fixture import use_the_product
from tests.support.questions import add_question, column

RACERS = 6
# Everything is imported before the start signal, so that the processes really do collide.
RACER = """
import sys
from grask_core.privacy import exclusions
from grask_core.storage import database, migrations
print(flush=True)
sys.stdin.read()
with database.open_database(60) as db:
    exclusions.add(db, sys.argv[1])
"""


def pretend_later_release(monkeypatch, step):
    monkeypatch.setattr(migrations, "STEPS", (*migrations.STEPS, lambda db, _: step(db)))
    monkeypatch.setattr(database, "FORMAT", FORMAT + 1)


def test_the_format_is_the_number_of_steps():
    assert column("PRAGMA user_version") == [FORMAT] == [len(migrations.STEPS)]


@pytest.mark.slow
@pytest.mark.parametrize("start", ["no file", "an early file"])
def test_racing_workers_all_get_one_migrated_file(start):
    if start == "an early file":
        early_file()
    before = every_row() if start == "an early file" else {}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    racers = [
        subprocess.Popen([sys.executable, "-c", RACER, str(n)], **pipes) for n in range(RACERS)
    ]
    for racer in racers:
        with racer.stdout:
            racer.stdout.readline()
    for racer in racers:
        racer.stdin.close()
    assert [racer.wait() for racer in racers] == [0] * RACERS
    with open_database() as db:
        assert len(exclusions.listing(db)) == RACERS
    assert_rows_kept(before)


def test_a_step_that_fails_leaves_nothing_of_itself(monkeypatch):
    def step(db):
        db.run("CREATE TABLE half (x)")
        db.run("not SQL")

    with monkeypatch.context() as later, pytest.raises(StorageError):
        pretend_later_release(later, step)
        open_database()
    assert column("PRAGMA user_version") == [FORMAT]
    assert "half" not in every_row()


def test_a_file_from_a_later_release_works_and_keeps_its_number(monkeypatch, capsys):
    with monkeypatch.context() as later:
        pretend_later_release(later, lambda db: db.run("ALTER TABLE probes ADD COLUMN later TEXT"))
        question_id = add_question()
    assert reply_to(capsys, "serve", "--json")["probe_id"] == question_id
    assert reply_to(capsys, "record", question_id, "--pick", "b")["outcome"] == "passed"
    assert column("PRAGMA user_version") == [FORMAT + 1]


def test_a_later_release_may_add_a_column_to_any_table(home):
    with open_database() as db:
        for table in every_row().keys() - {"sqlite_sequence"}:
            db.run(f"ALTER TABLE {table} ADD COLUMN later TEXT")
    use_the_product(home)
    assert all(every_row().values())


def test_a_file_that_needs_a_later_release_is_refused_unchanged(monkeypatch, capsys):
    with monkeypatch.context() as later:
        pretend_later_release(later, lambda db: settings.write(db, "min_format", FORMAT + 1))
        add_question()
    before = data_file().read_bytes()
    assert "newer version" in reply_to(capsys, "serve", "--json")["error"]
    assert data_file().read_bytes() == before
