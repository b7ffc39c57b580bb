"""Sessions that grask 0.1 has read, or is reading. It keeps a time, and no record of turns."""

import pytest

from grask_core import clock as real_clock
from grask_core import limits
from grask_core.stages import material
from grask_core.storage.database import open_database
from tests.safety.helpers import count
from tests.support.loop import ALL_STAGES, asking, quiet
from tests.support.questions import add_question, column

LATER = "Why does pagination repeat entries?"


def mark(loop, session, verdict):
    known = verdict not in ("capturing", "error")
    with open_database() as db:
        db.run(
            """INSERT OR REPLACE INTO sessions
               (session_id, transcript_path, cwd, verdict, cost_usd, triaged_at)
               VALUES (?, ?, ?, ?, ?, ?)""",
            *(session.session_id, str(loop.write(session)), session.cwd if known else None),
            *(verdict, 0.02 if known else None, real_clock.stamp()),
        )


@pytest.fixture
def old(loop, clock):
    session = asking()
    clock.advance(minutes=1)
    mark(loop, session, "ask")
    clock.advance(minutes=1)
    return session


def test_a_session_that_it_read_is_not_paid_for_again(loop, old):
    loop.grask("capture", "--recent", 7, "--go")
    assert loop.end(old) == loop.model.stages == []
    assert column("SELECT verdict FROM sessions") == ["ask"]


@pytest.mark.parametrize("continued", [lambda s: s, lambda s: s.fork()], ids=["resume", "fork"])
def test_only_what_was_typed_since_is_new(loop, old, continued):
    session = continued(old).user("Thanks.")
    assert loop.end(session) == ["triage"]
    assert loop.end(session.user(LATER)) == ALL_STAGES
    assert column("SELECT turns FROM captures") == ["[1]", "[2]"]


def test_another_session_from_the_same_time_and_folder_is_new(loop, clock):
    unrelated = asking(LATER)
    clock.advance(minutes=1)
    mark(loop, asking(), "ask")
    assert loop.end(unrelated) == ALL_STAGES


def test_a_session_that_it_failed_to_triage_is_read(loop, clock):
    session = asking()
    clock.advance(minutes=1)
    mark(loop, session, "error")
    assert loop.end(session) == ALL_STAGES


def test_a_session_that_failed_after_its_seed_is_not_triaged_again(loop, clock):
    session = asking()
    clock.advance(minutes=1)
    mark(loop, session, "error")
    add_question()
    with open_database() as db:
        db.run("UPDATE seeds SET session_id = ?", session.session_id)
    assert loop.end(session) == []


@pytest.mark.parametrize(("outcome", "calls"), [("ask", []), ("error", ALL_STAGES)])
def test_its_marker_is_respected_and_the_session_is_looked_at_again(loop, clock, outcome, calls):
    session = asking()
    mark(loop, session, "capturing")
    assert loop.end(session) == []
    assert loop.current().reason == "capturing"
    clock.advance(minutes=1)
    mark(loop, session, outcome)
    assert loop.end(quiet()) == ["triage", *calls]
    assert loop.notes() == []


def test_a_stale_marker_is_taken_over(loop, clock):
    session = asking()
    mark(loop, session, "capturing")
    clock.advance(minutes=limits.CAPTURE_STALE_MINUTES + 1)
    assert loop.current().reason != "capturing"
    assert loop.end(session) == ALL_STAGES
    assert column("SELECT cwd FROM sessions") == [session.cwd]


def test_a_marker_that_it_sets_while_we_read_wins(loop, monkeypatch):
    session, gather = asking(), material.gather
    monkeypatch.setattr(
        material, "gather", lambda *given: mark(loop, session, "capturing") or gather(*given)
    )
    assert loop.end(session) == []


def test_forgetting_its_session_keeps_a_fork_from_sending_it(loop, old):
    loop.grask("forget", old.session_id)
    assert loop.end(old.fork().user(LATER)) == ALL_STAGES
    assert "need an idempotency key" not in loop.model.sent


def test_forgetting_a_project_takes_its_rows_that_have_no_folder(loop, old):
    mark(loop, asking(), "error")
    mark(loop, asking(cwd="/home/dev/shop-site"), "error")
    assert "Erased 2 sessions" in loop.grask("forget", "--project", "/home/dev/shop").out
    assert count("sessions") == 1
