"""A file of each of our formats, as make_fixture.py left it, opens whole."""

import pytest

from grask_core import paths
from grask_core.claude import account
from grask_core.cli.main import main
from grask_core.storage import last_seen
from grask_core.storage.connection import IN_MEMORY
from grask_core.storage.database import FORMAT, Database, open_database
from grask_core.storage.events import SeenAccount
from tests.compatibility.files import assert_rows_kept, create, every_row, reply_to
from tests.compatibility.make_fixture import DUMPS
from tests.support.loop import Loop
from tests.support.questions import column


@pytest.fixture(params=sorted(DUMPS.glob("*[0-9].sql")), ids=lambda path: f"format {path.stem}")
def restored(request, clock):
    create(request.param.read_text(encoding="utf-8"))
    for controls in DUMPS.glob(f"{request.param.stem}-controls.sql"):
        create(controls.read_text(encoding="utf-8"), paths.CONTROLS)


def schema_of(db):
    with db:
        named = "SELECT type, name, NULL FROM sqlite_master"
        columns = """SELECT t.name, c.name, c.type || c."notnull"
                     FROM sqlite_master t, pragma_table_info(t.name) c"""
        return {tuple(row) for row in db.rows(f"{named} UNION {columns}")}


def test_the_current_format_has_a_dump():
    assert (DUMPS / f"{FORMAT}.sql").exists(), "run python -m tests.compatibility.make_fixture"


def test_every_table_has_rows_and_keeps_them(restored):
    before = every_row()
    assert [table for table, kept in before.items() if not kept] == []
    assert column("PRAGMA integrity_check") == ["ok"]
    assert column("PRAGMA foreign_key_check") == []
    # Format 3 moved these into the file of controls. A test below shows that they hold.
    for table in ("pauses", "exclusions", "excluded_turns", "forgotten", "settings"):
        before.pop(table, None)
    # An excerpt, or saved progress, may be stored in a new form.
    for row in (*before["seeds"], *before["captures"]):
        row.pop("excerpt", row.pop("progress", None))
    assert_rows_kept(before)


def test_it_ends_with_the_schema_of_a_new_file(restored):
    """This fails if a step that has a dump is edited. Append a new step instead."""
    assert schema_of(open_database()) == schema_of(Database(IN_MEMORY))


def test_its_question_vote_and_controls_still_hold(restored, capsys):
    assert reply_to(capsys, "serve", "--json")["probe_id"] == 3
    assert reply_to(capsys, "stats", "--json")["votes"] == {"yes": 1, "no": 0}
    for command, shown in (("budget", "$2.50"), ("exclude", "/client"), ("topics", "idempotency")):
        assert main([command]) == 0
        assert shown in capsys.readouterr().out


def test_its_deferred_job_finishes_from_the_stage_that_it_reached(restored, home, capsys):
    loop = Loop(home)
    # A route's id depends on the home folder, and the dump was made in another.
    with open_database() as db:
        last_seen.record(db, "deferred", SeenAccount(*account.of_hook("/home/dev/shop")[:2]))
    assert loop.grask("retry", "--go").code == 0
    assert loop.model.stages == ["verify"]
    assert reply_to(capsys, "serve", "--json")["probe_id"] == 4
