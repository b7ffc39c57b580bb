import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from grask_core import limits
from grask_core.storage.database import database_path, open_database
from tests.inbox.user import opened
from tests.support.questions import add_question, column, outcomes

pytestmark = pytest.mark.usefixtures("wired", "clock")


@contextmanager
def locked_against(user):
    user.app.encounter.inbox.database().run("PRAGMA busy_timeout = 0")
    with open_database() as db, db.transaction():
        yield


@pytest.mark.parametrize(
    ("keys", "again", "outcome"),
    [
        ("b", "b", "passed"),
        (["w", "x", "enter"], "enter", "premise_rejected"),
    ],
)
async def test_an_answer_that_is_not_stored_is_not_shown_as_stored(keys, again, outcome):
    add_question()
    async with opened(size=(60, 20)) as user:
        with locked_against(user):
            await user.press(*keys)
            await user.wait_for("not stored")
        assert "Your answer was not stored" in await user.after_a_poll()
        assert "locked by another program" in user.text
        assert "pipefail" not in user.text
        assert outcomes() == []
        await user.press(again)
        await user.wait_for("m mutes topic")
        assert "not stored" not in user.text
    assert outcomes() == [outcome]


@pytest.mark.parametrize("key", ["y", "m"])
async def test_a_vote_or_mute_that_is_not_stored_keeps_the_popup_open(key):
    add_question()
    async with opened(popup=True) as user:
        await user.press("b")
        with locked_against(user):
            await user.press(key)
        assert "That was not stored" in user.text
        assert "Voted" not in user.text
        assert not user.has_left
        await user.press("y")
        assert user.has_left
    assert column("SELECT worth FROM votes") == [1]


async def test_a_corrupt_file_is_explained_left_alone_and_recovered_from(clock):
    path = Path(database_path())
    path.parent.mkdir(parents=True)
    path.write_text("not a database " * 100)
    async with opened() as user:
        await user.press("a", "enter")
        assert "is corrupt" in user.text
        assert "No question" not in user.text
        assert path.read_text() == "not a database " * 100
        os.rename(path, path.with_suffix(".old"))
        add_question()
        clock.advance(seconds=limits.RECHECK_SECONDS)
        assert "carry on" in await user.after_a_poll()
        assert "corrupt" not in user.text


async def test_a_data_folder_that_cannot_be_made_is_explained(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("GRASK_HOME", str(home / "file" / "grask"))
    async with opened() as user:
        assert "set GRASK_HOME" in user.text
