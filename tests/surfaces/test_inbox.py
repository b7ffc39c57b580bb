"""What every surface gets from `Inbox`: code, disputes, places, the overview and past answers."""

import json
import textwrap
import threading
from concurrent import futures

import pytest

from grask_core import clock as time
from grask_core.errors import GraskError
from grask_core.inbox.example import example_inbox
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.overview import overview_of
from grask_core.inbox.past import find, history, prompt_for_claude
from grask_core.privacy import exclusions
from grask_core.states import Silence
from grask_core.storage import questions
from grask_core.types import Code, Empty, Place
from tests.support.questions import CODE, OPTIONS, STEM, add_job, add_question, column, outcomes


@pytest.fixture
def inbox(clock):
    with Inbox() as opened:
        yield opened


def answer(inbox, pick=0, **question):
    question_id = add_question(**question)
    return question_id, dict(inbox.pick(inbox.question(question_id), pick).lines)


def test_code_is_clean_text_with_one_line_for_each_stored_line(inbox):
    add_question(code=Code("a\x1b[2J.py", 3, ("\tx = 1\r", "y\u2028= \x1b]0;t\x072")))
    assert inbox.current().code == Code("a.py", 3, ("    x = 1", "y = 2"))


@pytest.mark.parametrize(
    "stored",
    [
        *("", "{", "[]", "null", b"\xff", "[" * 10_000),
        *(
            json.dumps({**CODE._asdict(), **fault})
            for fault in ({"path": 1}, {"line": "1"}, {"line": 0}, {"lines": "x"}, {"lines": []})
        ),
    ],
    ids=lambda stored: str(stored[:60]),
)
def test_malformed_code_closes_its_question(inbox, stored):
    add_question(code=stored)
    assert isinstance(inbox.current(), Empty)
    assert outcomes() == ["error"]


def test_the_newest_session_comes_first_and_a_follow_up_by_its_writing(inbox):
    db = inbox.database()
    ids = [add_question(days_old=2, topic="a", follow_up="another_angle")]
    ids += [add_question(topic=topic) for topic in "bc"]
    for question_id, days in zip(ids, (20, 1, 3)):
        db.update("seeds", question_id, happened_at=time.ago(days=days))
    assert [stored.id for stored in questions.pending(db)] == [ids[1], ids[0], ids[2]]
    assert questions.count_waiting(db) == 3


def test_an_unchecked_answer_waits_for_its_check(inbox):
    question_id, db = add_question(unchecked=1), inbox.database()
    assert isinstance(inbox.current(), Empty)
    assert (questions.count_waiting(db), inbox.wants_attention()) == (0, False)
    with pytest.raises(GraskError, match="until it is checked"):
        inbox.question(question_id)
    db.update("probes", question_id, unchecked=None)
    assert inbox.current().id == question_id


def test_an_unchecked_answer_that_was_answered_keeps_its_caveat(inbox):
    question_id, _ = answer(inbox)
    inbox.database().update("probes", question_id, unchecked=1)
    assert "not checked" in dict(next(history(inbox)).result.lines)["caveat"]


def test_a_miss_names_the_answer_once_and_says_when_it_comes_back(inbox, clock):
    _, lines = answer(inbox)
    assert (lines["verdict"], lines["answer"]) == ("✗ Incorrect", f"The answer: b) {OPTIONS[1]}")
    assert "2026-12-28" in lines["comes_back"]
    assert overview_of(inbox).due == ()
    clock.advance(days=3)
    assert overview_of(inbox).due == ("pipeline exit status",)


@pytest.mark.parametrize(
    "call_off",
    [
        lambda inbox, question_id: inbox.vote(question_id, False),
        lambda inbox, question_id: inbox.mute(question_id),
        lambda inbox, question_id: inbox.dispute(question_id),
        lambda inbox, _: exclusions.add(inbox.database(), "/home/dev"),
    ],
    ids=["vote", "mute", "dispute", "exclude"],
)
def test_no_follow_up_is_promised_once_it_is_called_off(inbox, clock, call_off):
    question_id, _ = answer(inbox)
    call_off(inbox, question_id)
    assert "comes_back" not in dict(inbox.result(question_id).lines)
    clock.advance(days=4)
    assert overview_of(inbox).due == ()


def test_a_dispute_keeps_the_answer_and_a_masked_bounded_reason(inbox):
    question_id, _ = answer(inbox)
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    inbox.dispute(question_id, f"{secret} " + "no " * 900)
    assert "disputed" in inbox.result(question_id).lines[0].text
    inbox.dispute(question_id)
    (reason,) = column("SELECT reason FROM disputes")
    assert secret not in reason
    assert 1_000 < len(reason) <= 2_000
    assert outcomes() == ["failed"]
    assert next(history(inbox)).disputed


def test_nothing_shows_or_disputes_an_answer_that_has_not_been_seen(inbox):
    waiting, rejected = add_question(), add_question()
    inbox.reject(inbox.question(rejected))
    for question_id in (waiting, rejected, 99, 2**70):
        for action in (inbox.dispute, inbox.keep):
            with pytest.raises(GraskError):
                action(question_id)
    assert [past.result.right_index for past in history(inbox)] == [None]


@pytest.mark.parametrize(
    ("question", "place"),
    [
        ({"code": CODE}, ("/home/dev/shop/scripts/deploy.sh", 11)),
        ({"code": Code("/etc/app.conf", None, ("a", "b"))}, ("/etc/app.conf", None)),
        ({}, ("/home/dev/shop/deploy.sh", 12)),
        ({"cwd": None}, None),
    ],
)
def test_the_place_of_a_question(inbox, question, place):
    assert inbox.place(add_question(**question)) == (place and Place(*place))


def test_the_prompt_holds_the_question_the_answer_and_the_place(inbox):
    prompt = prompt_for_claude(find(inbox, answer(inbox, code=CODE)[0]))
    for part in (STEM, OPTIONS[1], "/home/dev/shop/scripts/deploy.sh:11", "\n".join(CODE.lines)):
        assert part in prompt


def test_past_questions_come_newest_first(inbox, clock):
    assert list(history(inbox)) == []
    ids = [answer(inbox, code=CODE)[0] for _ in range(5)]
    add_question()
    assert [(past.question.id, past.question.code) for past in history(inbox)] == [
        (question_id, CODE) for question_id in reversed(ids)
    ]


def test_the_overview_words_each_job(inbox):
    assert overview_of(inbox) == ((), 0, 3, (), 0, 0)
    db = inbox.database()
    add_job(db, verdict="error")
    add_job(db, verdict="silent")
    add_job(db, 0.25, verdict="ask")
    gave_way = add_job(db, verdict="silent", silence="follow_up_first")
    add_job(db, 0.5, verdict="ask", kind="follow_up", in_place_of=gave_way)
    add_job(db, state="deferred", waiting_for="network")
    add_job(db, verdict="declined")
    overview = overview_of(inbox)
    assert [job[1:] for job in overview.jobs] == [
        ("shop", "had an idea, but not worth a question", 0),
        ("shop", "waiting: the network could not be reached", 0),
        ("shop", "gave a follow-up", 0.5),
        ("shop", "gave a question", 0.25),
        ("shop", "no question", 0),
    ]
    assert overview.spent_today_usd == 0.75


def test_each_silence_has_words_of_its_own(inbox):
    said = {"no question"}
    for silence in Silence:
        add_job(inbox.database(), 0.1, verdict="silent", silence=silence)
        said.add(overview_of(inbox).jobs[0].outcome)
    assert len(said) == len(Silence) + 1


def test_running_the_example_gives_its_right_answer():
    with example_inbox() as inbox:
        question = inbox.current()
        key = question.options[inbox.skip(question).right_index]
    replied = threading.Event()

    def fetch_live_rates():
        replied.wait(0.3)
        replied.set()
        return "Live rates"

    # The same lines, with time running a hundred times as fast.
    body = "\n".join(question.code.lines).replace("timeout=2", "timeout=0.02")
    names = {"futures": futures, "fetch_live_rates": fetch_live_rates}
    names["cached_rates"] = "Cached rates"
    exec("def rates():\n" + textwrap.indent(body, "    "), names)
    assert key == f"{names['rates']()}, after {30 if replied.is_set() else 2} seconds"
