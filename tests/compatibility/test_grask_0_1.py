"""Taking over grask 0.1's database and wiring."""

import shutil
from pathlib import Path

import pytest

from grask_core.cli.main import main
from tests.compatibility.files import (
    assert_rows_kept,
    data_file,
    early_file,
    every_row,
    reply_to,
)
from tests.setup.helpers import end_session, run, session_end_commands, skill_path
from tests.support.fake_claude import FakeClaude
from tests.support.places import ORIGINAL_ENVIRONMENT, PUBLIC_DATA, needs_public_data
from tests.support.questions import add_question, column
from tests.support.transcripts import Session
from tests.support.waiting import wait_until


@pytest.fixture
def peer():
    """Runs grask 0.1's own `grask`, and returns what it printed."""
    folder = ORIGINAL_ENVIRONMENT.get("GRASK_TEST_PEER")
    if not folder:
        pytest.skip("GRASK_TEST_PEER does not name the bin folder of a grask 0.1 install")

    def grask(*arguments):
        done = run(Path(folder).absolute() / "grask", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return grask


@pytest.fixture
def public_copy():
    return shutil.copyfile(PUBLIC_DATA / "grask-0.1.db", data_file())


@needs_public_data
def test_the_public_file_keeps_every_row_and_serves_what_was_pending(public_copy, clock, capsys):
    before = every_row()
    counts = {"sessions": 15, "seeds": 10, "probes": 8, "asks": 5, "answers": 2}
    assert {table: len(rows) for table, rows in before.items()} == counts
    # Its one capture that was under way will never finish.
    [marked] = [row for row in before["sessions"] if row["verdict"] == "capturing"]
    marked["verdict"] = "error"
    assert main(["topics"]) == 0
    for question_id, key in ((8, "b"), (7, "a"), (6, "c")):
        assert reply_to(capsys, "serve", "--json")["probe_id"] == question_id
        assert reply_to(capsys, "record", question_id, "--pick", key)["outcome"] == "passed"
    assert reply_to(capsys, "serve", "--json")["pending"] is None
    assert_rows_kept(before)


def test_an_early_file_gains_its_missing_columns(capsys):
    early_file()
    before = every_row()
    assert reply_to(capsys, "serve", "--json")["pending"] is None
    question_id = add_question()
    assert reply_to(capsys, "record", question_id, "--pick", "b")["outcome"] == "passed"
    for command in ("stats", "history", "topics", "retry"):
        assert main([command]) == 0
    assert_rows_kept(before)


def test_a_file_under_the_home_folder_wins_over_claude_config_dir(home, monkeypatch, capsys):
    question_id = add_question()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    assert reply_to(capsys, "serve", "--json")["probe_id"] == question_id


@pytest.mark.slow
def test_a_file_that_it_has_just_made_is_taken_over(peer, capsys):
    peer("serve", "--json")
    question_id = add_question()
    assert reply_to(capsys, "serve", "--json")["probe_id"] == question_id
    assert reply_to(capsys, "record", question_id, "--pick", "b")["outcome"] == "passed"


@pytest.mark.slow
def test_install_takes_over_what_grask_0_1_wired(peer, programs, tmp_path):
    FakeClaude(programs)
    peer("install")
    theirs = skill_path().read_text()
    assert main(["install"]) == 0
    (command,) = session_end_commands()
    assert skill_path().read_text() != theirs
    assert main(["doctor"]) == 0
    end_session(command, Session().user("why a key?").write(tmp_path))
    wait_until(lambda: column("SELECT id FROM probes"))


@pytest.mark.slow
def test_purge_knows_the_shim_that_grask_0_1_writes(peer):
    peer("shim", "--root", "/plugins/grask")
    folder = data_file().parent
    assert (folder / "grask").exists()
    assert main(["uninstall", "--purge"]) == 0
    assert not folder.exists()
