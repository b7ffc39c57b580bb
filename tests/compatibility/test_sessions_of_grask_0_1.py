"""Sessions that grask 0.1 read before the switch. It kept a time, and no record of turns."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from grask_core import clock as real_clock
from tests.compatibility.files import data_file, early_file
from tests.support.loop import ALL_STAGES, Loop, asking
from tests.support.questions import column
from tests.support.transcripts import Session

LATER = "Why does pagination repeat entries?"


@pytest.fixture
def loop(home, clock):
    early_file()
    return Loop(home)


@pytest.fixture
def stored(loop, clock):
    """Gives a session the row that grask 0.1 would have."""

    def store(session, verdict, *statements):
        clock.advance(minutes=1)
        finished = verdict not in ("capturing", "error")
        cwd, cost = (session.cwd, 0.02) if finished else (None, None)
        row = session.session_id, str(loop.write(session)), cwd, verdict, cost, real_clock.stamp()
        with closing(sqlite3.connect(data_file())) as db, db:
            db.execute("INSERT INTO sessions VALUES (?, ?, ?, NULL, ?, NULL, NULL, ?, ?)", row)
            for statement in statements:
                db.execute(statement, [session.session_id])
        clock.advance(minutes=1)
        return session

    return store


def editing():
    return asking().edit("/home/dev/shop/pay.py", "post(url)", "post(url, key=key)")


@pytest.mark.parametrize("verdict", ["ask", "silent", "declined", "unverified"])
def test_a_session_that_it_read_is_not_paid_for_again(loop, stored, verdict):
    session = stored(editing(), verdict)
    loop.grask("capture", "--recent", 7, "--go")
    assert loop.end(session) == loop.end(session.fork()) == loop.model.stages == []


def test_nor_is_one_whose_transcript_was_out_of_reach_at_the_switch(loop, stored):
    session = stored(editing(), "ask")
    loop.write(session).unlink()
    loop.grask("status")
    assert loop.end(session) == []


@pytest.mark.parametrize("continued", [lambda s: s, Session.fork, Session.sdk_fork])
def test_only_what_was_typed_since_is_new(loop, stored, continued):
    session = continued(stored(editing(), "ask")).user("Thanks.")
    assert loop.end(session) == ["triage"]
    assert loop.end(session.user(LATER)) == ALL_STAGES
    under_review = (re.findall(r'<turn n="(\d)"', sent) for sent in loop.model.prompts("triage"))
    assert list(under_review) == [["1"], ["2"]]


def test_another_session_from_the_same_time_and_folder_is_new(loop, stored):
    unrelated = asking(LATER)
    stored(asking(), "ask")
    assert loop.end(unrelated) == ALL_STAGES


@pytest.mark.parametrize("verdict", ["error", "capturing"])
def test_a_session_that_it_never_triaged_is_read(loop, stored, verdict):
    session = stored(asking(), verdict)
    assert loop.current().reason != "capturing"
    assert "capturing" not in column("SELECT verdict FROM sessions")
    assert loop.end(session) == ALL_STAGES


def test_a_session_that_failed_after_its_claim_is_not_triaged_again(loop, stored):
    assert loop.end(stored(asking(), "error", "UPDATE seeds SET session_id = ?")) == []


def test_its_claims_get_topics_and_its_answered_questions_are_closed(loop):
    assert column("SELECT name FROM topics JOIN occurrences o ON topic_id = topics.id") == ["locks"]
    assert column("SELECT closed FROM probes ORDER BY id") == [1, None]


def test_forgetting_its_session_keeps_a_fork_from_sending_it(loop, stored):
    session = stored(asking(), "ask")
    loop.grask("forget", session.session_id)
    assert loop.end(session.fork().user(LATER)) == ALL_STAGES
    assert "need an idempotency key" not in loop.model.sent


def test_forgetting_a_project_takes_its_rows_that_have_no_folder(loop, stored):
    stored(asking(), "error")
    other = stored(asking(cwd="/home/dev/shop-site"), "error")
    assert "Erased 2 sessions" in loop.grask("forget", "--project", "/home/dev/shop", "-y").out
    assert column("SELECT session_id FROM sessions") == [other.session_id]


def test_what_it_spent_counts_in_the_total_and_not_against_today(loop):
    figures = json.loads(loop.grask("stats", "--json").out)
    assert (figures["spend_usd"], figures["spent_today_usd"]) == (0.4, 0)
