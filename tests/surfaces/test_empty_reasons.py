"""An empty inbox gives the true reason, whatever the order of events."""

import itertools
import re

import pytest

from grask_core.errors import CallFailed
from grask_core.inbox import reasons, why_waiting
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.overview import overview_of
from grask_core.states import Failure
from tests.support.loop import Loop, asking, quiet
from tests.support.questions import add_job, add_question, add_session
from tests.support.transcripts import Session

UNANSWERABLE = {"answerable": False, "options": [{"correct": False, "reason": "No."}] * 4}
NO_QUOTES = {"topic": "keys", "hypothesis": "Short.", "quotes": [], "refs": [], "decision": ""}
_numbers = itertools.count()


def end_asking(user, stage=None, reply=None):
    user.model.reply(stage, reply)
    user.end(asking(f"Why is subject{next(_numbers)} so?"))
    user.model.reply(stage)


def answer_one(user):
    end_asking(user)
    user.grask("record", user.serve()["probe_id"], "--pick", "a")


EVENTS = {
    "answered": answer_one,
    "silent": lambda user: user.end(quiet(f"Rename helper {next(_numbers)}.")),
    "discarded": lambda user: end_asking(user, "verify", UNANSWERABLE),
    "failed": lambda user: end_asking(user, "seed", NO_QUOTES),
}


def true_reason(history):
    """Each reason's note, read as a claim about the history."""
    if history[-1] == "failed":
        return "failed"
    written = [event for event in history if event in ("answered", "discarded")]
    if not written:
        return "never"
    return "unverified" if written[-1] == "discarded" else "caught_up"


@pytest.mark.slow
@pytest.mark.parametrize("history", list(itertools.permutations(EVENTS)), ids="-".join)
def test_the_reason_follows_every_order_of_sessions(user, clock, history):
    for count, event in enumerate(history, start=1):
        clock.advance(minutes=5)
        EVENTS[event](user)
        assert user.reason() == true_reason(history[:count])
    clock.advance(days=8)
    assert user.reason() == "caught_up"


def test_a_new_user_is_told_about_catch_up(user):
    reply = user.serve()
    assert reply == {"pending": None, "reason": "never", "note": reply["note"]}
    assert "grask capture --recent 7" in reply["note"] and "/grask now" in reply["note"]


@pytest.mark.parametrize("failure", Failure)
def test_each_kind_of_waiting_says_how_to_finish_it(failure):
    assert "`grask retry --go`" in why_waiting.describe_waiting((failure,))


def test_waiting_jobs_of_several_kinds_get_each_way_out_once():
    said = why_waiting.describe_waiting(
        ("other_account", "old_cli", "network", "timeout", "old_cli")
    )
    assert said.startswith("5 jobs are waiting because")
    for way_out in ("a shell set up like that session", "`claude update`", "Work resumes"):
        assert said.count(way_out) == 1


def test_expired_is_said_for_a_week_and_not_for_ever(user, clock):
    add_question()
    clock.advance(days=7, seconds=1)
    assert user.reason() == "expired"
    clock.advance(days=7)
    assert user.reason() == "caught_up"


def test_an_answer_ends_the_expired_notice_and_a_malformed_row_does_not(user):
    add_question(days_old=8)
    add_question(key=9)
    assert user.reason() == "expired"
    assert user.json("record", add_question(), "--skip")["next"]["reason"] == "caught_up"


def test_capturing_is_said_only_while_a_worker_runs(user):
    seen = []
    end_asking(user, "seed", lambda _: seen.append(user.reason()))
    assert seen == ["capturing"]


def test_a_question_that_lands_while_the_reason_is_sought_is_served(user, monkeypatch):
    why_empty = reasons.why_empty
    monkeypatch.setattr(reasons, "why_empty", lambda *given: add_question() and why_empty(*given))
    assert user.serve()["pending"] is True


def test_a_deferred_job_names_its_cause_until_it_lapses(user, clock):
    answer_one(user)
    clock.advance(minutes=1)
    end_asking(user, "seed", CallFailed("usage_limit", cost_usd=0.0))
    reply = user.serve()
    assert reply["reason"] == "deferred" and "usage limit" in reply["note"]
    clock.advance(days=8)
    assert user.reason() == "caught_up"


def test_a_discarded_follow_up_is_named(user, clock):
    user.grask("record", add_question(), "--pick", "a")
    clock.advance(days=4)
    user.model.reply("verify", UNANSWERABLE)
    assert user.end(quiet()) == ["triage", "probe", "verify"]
    assert user.reason() == "unverified"


def test_a_pause_outranks_older_news_until_it_ends(user, clock):
    add_question(days_old=8)
    user.grask("pause", "2h")
    assert user.reason() == "paused"
    clock.advance(hours=2)
    assert user.reason() == "expired"


@pytest.mark.parametrize(("days_old", "reason"), [(8, "expired"), (30, "returned")])
def test_someone_who_was_away_learns_that_reading_had_stopped(user, clock, days_old, reason):
    for _ in range(3):
        add_question(days_old=days_old)
    assert user.current().reason == "away"
    for _ in range(2):
        reply = user.serve()
        assert reply["reason"] == reason
        assert "started again" in reply["note"] and "grask capture" in reply["note"]
    clock.advance(minutes=1)
    user.end(quiet())
    assert "started again" not in user.serve()["note"]


def test_code_that_a_limit_holds_back_is_called_unread(user, clock):
    with Inbox() as inbox:
        db = inbox.database()
        session_id = add_session(db, verdict="unread")
        add_job(db, session_id=session_id, verdict="silent", silence="code_set_aside")
        add_job(db, session_id=session_id, state="unread")
        assert [job.outcome for job in overview_of(inbox).jobs] == [
            "code unread, due to the question limits"
        ]
    assert user.reason() == "unread"
    assert re.search("code unread, due to the question limits +1", user.grask("stats").out)
    clock.advance(days=8)
    assert user.reason() == "never"


def test_a_session_that_has_yet_to_go_idle_is_said_to_be_waiting(user):
    user.leave_event(asking(), idle=True)
    with Inbox() as inbox:
        assert inbox.current().message.startswith("A session is open.")
    assert user.reason() == "never"


def test_an_apps_session_is_the_reason_until_another_is_read(home, clock):
    loop = Loop(home)
    loop.end(Session("/home/dev/shop").unlabelled("Why?", entrypoint="sdk-ts", promptSource="sdk"))
    for command in (("serve", "--json"), ("doctor", "--json")):
        assert "ran through the SDK" in loop.grask(*command).out
    clock.advance(minutes=1)
    loop.end(quiet())
    assert "SDK" not in loop.grask("serve", "--json").out
