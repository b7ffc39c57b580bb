"""A worker is killed outright, and the next one finishes its session."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from grask_core import limits
from grask_core.storage.database import database_path, open_database
from tests.safety.helpers import count, jobs, verdicts
from tests.support.fake_claude import blocked, default
from tests.support.loop import ALL_STAGES, asking, quiet
from tests.support.places import REPOSITORY
from tests.support.questions import column
from tests.support.waiting import wait_until

needs_proc = pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="finds workers in /proc")


def assert_whole():
    assert [count(table) for table in ("seeds", "probes", "occurrences")] == [1, 1, 1]
    assert sorted(column("SELECT verdict FROM sessions")) == ["ask", "silent"]
    assert column("PRAGMA integrity_check") == ["ok"]


@needs_proc
@pytest.mark.parametrize("stage", ALL_STAGES)
@pytest.mark.slow
def test_only_the_call_in_flight_is_made_again(real, stage):
    real.claude.reply(stage, blocked(), default())
    real.hook(asking())
    real.claude.wait_for_call(stage)
    os.kill(*started_with(real.data / "spool"), signal.SIGKILL)
    real.wait()
    assert count("seeds") == count("probes") == 0
    wait_until(lambda: real.current().reason == "deferred")
    assert "interrupted" in real.current().message
    assert real.end(quiet()) == ["triage", *ALL_STAGES[ALL_STAGES.index(stage) :]]
    assert_whole()
    assert column("SELECT stage FROM calls WHERE cost_usd = 0.1") == [stage]


@pytest.mark.parametrize("rescue", ["hook", "retry"])
def test_a_worker_that_never_stored_its_session_is_made_good(loop, rescue):
    loop.leave_event(asking())
    assert "without reaching the database" in loop.grask("retry").out
    assert "without reaching the database" in loop.grask("doctor").out
    if rescue == "retry":
        assert "a question is waiting" in loop.grask("retry", "--go").out
    loop.end(quiet())
    assert_whole()
    assert loop.events() == []


@needs_proc
@pytest.mark.slow
def test_a_live_workers_note_is_left_alone_and_a_dead_ones_is_taken(real):
    with open_database(), closing(sqlite3.connect(database_path())) as writer:
        writer.execute("BEGIN IMMEDIATE")
        real.hook(asking())
        [note] = real.events()
        wait_until(lambda: started_with(note))
        assert "without reaching" not in real.grask("doctor").out
        os.kill(*started_with(note), signal.SIGKILL)
        real.wait()
    assert count("sessions") == 0
    real.end(quiet())
    assert_whole()


def started_with(note):
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/cmdline", "rb") as words:
                found += [int(pid)] if b"\0" + bytes(note) in words.read() else []
        except OSError:
            continue
    return found


@pytest.mark.slow
def test_a_kill_before_any_write_loses_nothing(loop, tmp_path, monkeypatch):
    """The worker dies before each of its writes in turn, from the schema to the outcome."""
    script = REPOSITORY / "tests" / "jobs" / "dying_worker.py"
    homes = tmp_path / "homes"
    note = loop.leave_event(asking())
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    subprocess.run([sys.executable, script, note, homes], check=True, env=environment)
    assert len(list(homes.iterdir())) > 30
    for home in homes.iterdir():
        monkeypatch.setenv("GRASK_HOME", str(home))
        assert count("seeds") == count("probes") == verdicts().count("ask")
        loop.end(quiet())
        assert_whole()
        assert count("calls") <= len(ALL_STAGES) + 2
        assert loop.events() == []


def test_a_job_that_always_kills_its_worker_is_given_up(loop):
    session = asking()
    loop.model.reply("triage", SystemExit())
    for _ in range(limits.JOB_ATTEMPTS):
        with pytest.raises(SystemExit):
            loop.end(session)
    assert loop.end(session) == []
    assert jobs() == [("finished", "triage", "error")]
