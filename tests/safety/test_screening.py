"""Which of a session's edits are new, read or withheld. The other files follow its turns."""

import pytest

from grask_core import clock as real_clock
from grask_core.privacy import permission
from grask_core.session.reader import open_transcript
from grask_core.states import Skip
from grask_core.storage import jobs, turns
from grask_core.storage.database import open_database
from tests.support.transcripts import Session


@pytest.fixture
def read(loop, clock):
    """Screens the session a minute from now, and records what came of it."""

    def reading(session, ended=True):
        clock.advance(minutes=1)
        with open_database() as db, open_transcript(loop.write(session)) as transcript:
            found = permission.screen(db, transcript, real_clock.stamp(), session.cwd, live=True)
            if found.skip:
                permission.record_skip(db, transcript, found, ended)
            else:
                fields = {"kind": "session", "stage": "triage", "progress": b"", "paths": ()}
                queued = jobs.enqueue(db, session_id="any", happened_at=found.at, **fields)
                permission.assign(db, transcript, found, queued)
        clock.advance(minutes=1)
        return found.skip or (list(found.new_turns), list(found.new_edits))

    return reading


@pytest.fixture
def grask(loop, clock):
    def command(*words):
        clock.advance(minutes=1)
        assert loop.grask(*words).code == 0
        clock.advance(minutes=1)

    return command


def edit(session):
    return session.edit(f"{session.cwd}/part{len(session.records)}.py", "a", "b")


def working():
    return edit(Session().user("Add refunds."))


@pytest.mark.parametrize("continued", [lambda s: s, Session.fork, Session.sdk_fork])
def test_an_edit_that_lands_after_its_turn_was_read_is_read_later_and_once(read, continued):
    session = working()
    assert read(session) == ([0], [0])
    session = edit(continued(session))
    assert read(session) == ([], [1])
    assert read(session) == read(session.sdk_fork().sdk_fork()) == Skip.NOTHING_NEW


def test_edits_that_were_not_looked_at_are_new_again(read):
    session = working()
    read(session)
    with open_database() as db:
        turns.release_edits(db, 1)
    assert read(session) == ([], [0])


def test_edits_count_without_a_typed_word_unless_a_script_ran_the_session(read):
    assert read(edit(Session().unlabelled("Implement the plan.", planContent="Plan"))) == ([], [0])
    script = Session().unlabelled("Fix it.", promptSource="sdk", entrypoint="sdk-cli")
    assert read(edit(script)) == read(Session().agent("Hello.")) == Skip.EMPTY


def test_a_pause_covers_edits_up_to_the_first_turn_after_it(read, grask):
    session = working()
    grask("pause")
    edit(session)
    grask("resume")
    edit(edit(session).user("Add receipts."))
    assert read(session) == ([0, 1], [0, 3])


@pytest.mark.parametrize(("ended", "new"), [(True, ([2], [2])), (False, ([0, 2], [0, 2]))])
def test_a_reading_in_a_pause_spares_what_comes_after(read, grask, ended, new):
    session = working()
    grask("pause")
    edit(session.user("Add the merger terms."))
    assert read(session, ended) == Skip.PAUSED
    grask("resume")
    assert read(edit(session.user("Add receipts."))) == new


@pytest.mark.parametrize("what", ["session", "--project /home/dev/shop", "--all"])
def test_forget_covers_edits_and_later_ones_under_a_forgotten_turn(loop, read, grask, what):
    session = working()
    loop.write(session)
    grask("forget", "--yes", *what.replace("session", session.session_id).split())
    session = edit(session.sdk_fork())
    assert read(edit(session.user("Add receipts."))) == ([1], [2])


def test_a_pause_covers_a_session_with_no_turn_that_began_in_it(read, grask):
    grask("pause")
    session = Session().unlabelled("Implement the plan.", planContent="Plan")
    grask("resume")
    assert read(edit(session)) == Skip.NOTHING_NEW
