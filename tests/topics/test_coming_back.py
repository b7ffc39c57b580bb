"""The schedule, and the follow-ups that it brings."""

import shutil

import pytest

from grask_core import clock, limits
from grask_core.errors import CallFailed
from grask_core.questions.prompting import instructions
from grask_core.storage.database import open_database
from tests.support.questions import STEM, add_question, column
from tests.support.transcripts import Session
from tests.topics.developer import DISCARD

NO_FOLLOW_UP = ["triage"]
FOLLOW_UP = ["triage", "probe", "verify"]


def excerpts():
    return column("SELECT excerpt FROM seeds WHERE excerpt IS NOT NULL")


@pytest.mark.parametrize(
    ("outcome", "vote", "days"),
    [("failed", None, 3), ("failed", "y", 3), ("passed", None, 30), ("skipped", "y", 3)],
)
def test_a_topic_comes_back_on_its_day(dev, outcome, vote, days):
    dev.settles("locks", outcome, vote)
    assert dev.topics()["locks"][3] == clock.local(clock.later(clock.stamp(), days))
    assert dev.follow_up_after(days - 0.01) is None
    assert dev.follow_up_after(0.01) == "locks"


@pytest.mark.parametrize(
    ("outcome", "vote"),
    [
        ("skipped", None),
        ("premise_rejected", None),
        ("failed", "n"),
        ("passed", "n"),
        ("failed", "m"),
    ],
)
def test_a_topic_stays_away(dev, outcome, vote):
    dev.settles("locks", outcome, vote)
    assert dev.follow_up_after(40) is None


@pytest.mark.parametrize(("first", "change"), [("n", "vote 1 y"), ("m", "topics unmute 1")])
def test_a_change_of_mind_brings_it_back(dev, first, change):
    dev.settles("locks", "failed", first)
    assert dev.follow_up_after(4) is None
    dev.grask(*change.split())
    assert dev.follow_up_after(0) == "locks"


def test_a_follow_up_needs_no_transcript_and_says_nothing_of_the_first_answer(dev):
    first = dev.settles("locks", "failed")
    shutil.rmtree(dev.projects)
    dev.follow_up_after(5)
    assert dev.current().context == "a second look at 2026-12-25 · shop · branch main · locks"
    prompt = dev.model.prompts("probe")[-1]
    assert "The agent's account of locks." in prompt and first.stem in prompt
    assert column("SELECT seed_id FROM probes") == [1, 1]


def test_a_claim_from_grask_0_1_is_followed_up_from_its_quotes(dev):
    question = add_question(days_old=2)
    dev.codes()
    with open_database() as db:
        db.insert("asks", probe_id=question, asked_at=clock.stamp(), outcome="failed", turns=1)
    assert dev.follow_up_after(3) == "pipeline exit status"
    prompt = dev.model.prompts("probe")[-1]
    assert "why did it keep going?" in prompt and STEM in prompt
    assert dev.current().heading == "a second look at 2026-12-23 · shop"


def test_the_angle_follows_the_answers_and_two_passes_retire_the_topic(dev):
    dev.settles("locks", "failed")
    for angle, outcome, vote in [
        ("another_angle", "skipped", "y"),
        ("another_angle", "failed", None),
        ("underneath", "passed", None),
        ("what_breaks", "failed", None),
        ("another_angle", "passed", None),
        ("what_breaks", "passed", None),
    ]:
        assert dev.follow_up_after(30) and excerpts()
        assert instructions(f"angle_{angle}") in dev.model.requests[-2].system
        dev.answers(outcome, vote)
    assert dev.topics()["locks"][3] == "retired"
    assert (dev.follow_up_after(100), excerpts()) == (None, [])


def test_an_excerpt_that_nothing_will_use_is_dropped(dev):
    dev.settles("skipped one", "skipped")
    dev.settles("missed one", "failed")
    dev.waits(limits.IDLE_EXCERPT_DAYS + 1)
    dev.asks_about("new one")
    assert ["skipped one" in text for text in excerpts()] == [False, False]


def test_each_free_slot_goes_to_the_most_overdue_topic(dev):
    dev.settles("passed first", "passed")
    dev.settles("missed early", "failed")
    dev.waits(29)
    dev.settles("missed late", "failed")
    dev.waits(5)
    dev.asks_about("a session with its own question")
    order = [dev.follow_up_after(0) for _ in range(4)]
    assert order == ["missed early", "passed first", "missed late", None]


def test_only_a_session_with_new_typing_has_a_slot(dev):
    session = dev.session("locks")
    dev.end(session)
    dev.answers("failed")
    dev.waits(4)
    assert dev.end(session) == dev.end(Session().agent("Hello.")) == []
    assert dev.end(dev.session("queues"), headless=True) == []
    assert dev.codes() == FOLLOW_UP


def test_a_follow_up_that_expires_unseen_is_tried_once_more(dev):
    dev.settles("locks", "failed")
    assert [dev.follow_up_after(days) for days in (3, 6, 1, 8, 40)] == [
        *("locks", None, "locks", None, None)
    ]


def test_a_near_repeat_is_sent_back(dev):
    first = dev.settles("locks", "failed")
    dev.model.reply("probe", {**dev.question(None), "question": f"So: {first.stem}"}, dev.question)
    dev.waits(3)
    assert dev.codes() == ["triage", "probe", "probe", "verify"]
    assert "repeats" in dev.model.prompts("probe")[-1]
    assert first.stem not in dev.current().stem


@pytest.mark.parametrize(("stage", "reply"), [("verify", DISCARD), ("probe", {"question": ""})])
def test_failed_attempts_are_bounded(dev, stage, reply):
    dev.settles("locks", "failed")
    dev.waits(3)
    dev.model.reply(stage, reply)
    tried = ["probe" in dev.codes() for _ in range(limits.FOLLOW_UP_FAILURES + 2)]
    assert tried == [True] * limits.FOLLOW_UP_FAILURES + [False] * 2
    assert column("SELECT id FROM probes") == [1]


def test_lapsing_behind_the_budget_is_not_a_failed_attempt(dev):
    dev.settles("locks", "failed")
    dev.grask("budget", "0.01")
    for _ in range(limits.FOLLOW_UP_FAILURES + 1):
        dev.waits(8)
        assert dev.codes() == NO_FOLLOW_UP
    dev.grask("budget", "3")
    assert dev.follow_up_after(8) == "locks"


def test_lapsing_behind_a_usage_limit_is_not_a_failed_attempt(dev):
    dev.settles("locks", "failed")
    dev.model.reply("probe", CallFailed("usage_limit", cost_usd=0.0))
    for _ in range(limits.FOLLOW_UP_FAILURES + 1):
        assert dev.follow_up_after(8) is None
    dev.model.reply("probe", dev.question)
    assert dev.follow_up_after(8) == "locks"


def test_an_ignored_project_stays_unsent_once_it_is_deleted(dev, tmp_path):
    project = tmp_path / "client"
    project.mkdir()
    dev.settles("locks", "failed", cwd=str(project))
    (project / ".graskignore").touch()
    assert dev.follow_up_after(4) is None
    shutil.rmtree(project)
    assert dev.follow_up_after(1) is None
    assert "locks" not in dev.model.prompts("triage")[-1]
    project.mkdir()
    assert dev.follow_up_after(1) == "locks"


@pytest.mark.parametrize("control", ["pause", "exclude /home/dev/acme", "forget --all --yes"])
def test_the_controls_apply(dev, control):
    dev.settles("locks", "failed", cwd="/home/dev/acme")
    dev.grask(*control.split())
    dev.waits(4)
    assert "probe" not in dev.codes()


@pytest.fixture
def deferred(dev):
    """A follow-up that a usage limit has stopped."""
    dev.settles("locks", "failed")
    dev.model.reply("probe", CallFailed("usage_limit", cost_usd=0.0), dev.question)
    assert dev.follow_up_after(3) is None
    dev.clock.advance(minutes=1)


def answer_another_on_it(dev):
    dev.grask("record", add_question(topic="locks"), "--pick", "a")
    dev.waits(4)


CHANGES = {
    "voted down": lambda dev: dev.grask("vote", 1, "n"),
    "answered": answer_another_on_it,
    "pending": lambda _: add_question(topic="locks"),
}


def test_a_deferred_follow_up_is_finished_once(dev, deferred):
    assert dev.codes() == FOLLOW_UP
    assert dev.codes() == NO_FOLLOW_UP


def test_a_deferred_follow_up_ends_if_its_topic_is_muted(dev, deferred):
    dev.grask("topics", "mute", 1)
    assert dev.codes() == NO_FOLLOW_UP
    dev.grask("topics", "unmute", 1)
    assert dev.codes() == FOLLOW_UP


@pytest.mark.parametrize("change", CHANGES)
def test_a_deferred_follow_up_that_has_lost_its_point_spends_nothing(dev, deferred, change):
    CHANGES[change](dev)
    before = len(dev.model.requests)
    dev.grask("retry", "--go")
    assert dev.model.stages[before:] == []
