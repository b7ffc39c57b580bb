"""What the user is told about a session that has ended and is not yet in the database."""

import fcntl
import sqlite3
from contextlib import closing

import pytest

from grask_core.inbox.inbox import Inbox
from grask_core.setup.checks import run_checks
from grask_core.storage.database import database_path
from tests.support.loop import asking


def test_the_inbox_says_capturing_while_its_worker_lives_and_deferred_after(loop):
    with Inbox() as inbox:
        inbox.record_activity()
        before = inbox.revision()
        with open(loop.leave_event(asking())) as note:
            fcntl.flock(note, fcntl.LOCK_EX)
            assert inbox.current().reason == "capturing"
            assert inbox.revision() != before
        assert inbox.current().reason == "deferred"
        assert "without reaching the database" in inbox.current().message
        loop.grask("retry", "--go")
        assert inbox.current().id == 1
        assert inbox.notice() is None


@pytest.mark.slow
def test_doctor_fails_while_another_program_holds_the_write_lock(loop):
    loop.grask("serve", "--json")
    with closing(sqlite3.connect(database_path(), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        [found] = [check for check in run_checks() if check.name == "database"]
    assert (found.status, "locked" in found.detail) == ("fail", True)
