"""`grask vote`, `history` and `stats`."""

import re

import pytest

from grask_core.states import Signal
from grask_core.storage.database import open_database
from tests.support.fake_claude import HYPOTHESIS
from tests.support.questions import CODE, EXPLANATION, OPTIONS, add_question, column, rows
from tests.topics.developer import DISCARD


def test_a_vote_follows_a_pick_or_a_skip_and_can_be_changed(dev):
    answered = dev.settles("locks", "failed").id
    rejected = dev.settles("queues", "premise_rejected").id
    for refused in (rejected, add_question(), 99, 2**70):
        assert dev.grask("vote", refused, "y").code == 1
    assert dev.grask("vote", answered, "maybe").code == 2
    for word, worth in (("Y", 1), ("no", 0), ("yes", 1)):
        assert dev.grask("vote", answered, word).code == 0
        assert rows("SELECT probe_id, worth FROM votes") == [(answered, worth)]


@pytest.mark.parametrize("form", [(), ("--markdown",)])
def test_history_shows_answers_newest_first(dev, form):
    assert "No question" in dev.grask("history", *form).out
    dev.grask("record", add_question(stem="First?"), "--pick", "a")
    dev.grask("vote", 1, "y")
    dev.waits(1)
    rejected = add_question(stem="Second?", options=["Yes", "No"], explanation="Withheld.")
    dev.grask("record", rejected, "--wrong", "--objection", "I never did")
    out = " ".join(dev.grask("history", *form).out.split())
    second, first = out.split("First?")
    assert "Second?" in second and "I never did" in second and "Withheld" not in out
    assert all(part in first for part in (OPTIONS[0], OPTIONS[1], EXPLANATION, "worth asking"))


@pytest.mark.parametrize(
    "command", ["history", "history --markdown", "topics", "topics show 1", "stats", "stats --json"]
)
def test_no_report_reveals_a_waiting_question_or_a_hypothesis(dev, command):
    dev.settles("locks", "failed")
    dev.follow_up_after(3)
    dev.follow_up_after(8)
    out = dev.grask(*command.split()).out
    unanswered = column("SELECT question || options || explanation FROM probes WHERE id = 3")
    words = re.findall(r"[a-z]{12,}", "".join(unanswered))
    assert len(words) == 6 and not any(word in out for word in words)
    assert HYPOTHESIS not in " ".join(out.split())


def test_stats_on_an_empty_database_divide_by_nothing(dev):
    figures = dev.stats()
    assert figures["votes"] == {"yes": 0, "no": 0}
    assert figures["yes_rate"] is figures["skip_rate"] is figures["premise_rejected_rate"] is None
    assert "%" not in dev.grask("stats").out


@pytest.fixture
def used(dev):
    dev.settles("locks", "failed", "y")
    dev.settles("queues", "skipped", "n")
    dev.settles("pipes", "premise_rejected")
    dev.follow_up_after(3)
    dev.answers("passed", "y")
    dev.model.reply("verify", DISCARD)
    dev.asks_about("sockets")


def test_stats_add_up(dev, used):
    figures = dev.stats()
    assert figures["votes"] == figures["votes_by_signal"]["asked_why"] == {"yes": 2, "no": 1}
    assert list(figures["votes_by_signal"]) == list(Signal)
    assert (figures["skip_rate"], figures["premise_rejected_rate"]) == (0.25, 0.25)
    sessions = {verdict: count for verdict, count in figures["sessions"].items() if count}
    assert sessions == {"ask": 3, "silent": 1, "unverified": 1}
    assert (figures["discards"], figures["discarded_usd"]) == (1, 0.02)
    assert (figures["topics"]["missed"], figures["topics"]["missed_then_correct"]) == (1, 1)


def test_spend_is_every_call_even_after_forgetting(dev, used):
    dev.grask("capture", dev.write(dev.session("threads")), "--triage-only", "--go")
    paid = pytest.approx(0.01 * len(dev.model.requests))
    assert dev.stats()["spend_usd"] == paid
    dev.grask("forget", "--all", "--yes")
    assert dev.stats()["spend_usd"] == paid


def test_every_rate_has_its_n_and_none_is_about_the_developer(dev, used):
    rates = [line.strip() for line in dev.grask("stats").out.splitlines() if "%" in line]
    assert [re.sub(r" +\d+% \(\d+ of \d+\)$", "", line) for line in rates] == [
        *(
            "voted worth asking",
            "after you asked why",
            "premise rejected",
            "right answer disputed",
            "skipped",
        )
    ]
    assert "%" not in dev.grask("topics").out + dev.grask("history").out


def test_a_discard_by_grask_0_1_still_counts_once_it_is_retried(dev):
    add_question()
    with open_database() as db:
        db.run("DELETE FROM probes")
        db.run("UPDATE sessions SET verdict = 'unverified', discard_reason = 'two true options'")
    dev.grask("retry", "--go")
    assert (dev.stats()["discards"], dev.stats()["questions"]) == (1, 1)


@pytest.mark.parametrize("form", [(), ("--markdown",)])
def test_history_shows_the_code_and_a_disputed_answer(dev, form):
    dev.grask("record", add_question(code=CODE), "--pick", "a")
    dev.grask("dispute", 1, "a", "is", "true")
    out = dev.grask("history", *form).out
    for part in (
        "scripts/deploy.sh:11",
        *CODE.lines,
        "Right answer disputed",
        "you said: a is true",
    ):
        assert part in out
    assert "Incorrect" not in out


def test_a_dispute_needs_an_answer_that_was_shown_and_one_reason(dev):
    question = add_question()
    assert "only after a pick or a skip" in dev.grask("dispute", question).err
    dev.grask("record", question, "--skip")
    assert dev.grask("dispute", question, "why", "--reason-stdin").code == 2
    assert dev.grask("dispute", question, "--reason-stdin", stdin=" one\n two\n").code == 0
    assert column("SELECT reason FROM disputes") == ["one\ntwo"]


@pytest.mark.parametrize("outcome", ["passed", "failed"])
def test_a_disputed_answer_is_neither_pass_nor_miss_and_brings_no_follow_up(dev, outcome):
    dev.grask("dispute", dev.settles("locks", outcome, "y").id)
    figures = dev.stats()
    assert {name for name, count in figures["outcomes"].items() if count} == {"disputed"}
    assert figures["topics"]["missed"] == figures["topics"]["scheduled"] == 0
    assert dev.follow_up_after(31) is None


def test_an_excluded_topic_is_not_counted_as_scheduled(dev):
    dev.settles("locks", "failed")
    assert dev.stats()["topics"]["scheduled"] == 1
    dev.grask("exclude", "/home/dev/shop")
    assert dev.stats()["topics"]["scheduled"] == 0


def test_stats_use_plain_words(dev, used):
    out = dev.grask("stats").out
    assert "_" not in out and not re.search(r"^ +(ask|silent|unverified) ", out, re.M)


def test_a_mute_outlives_the_forgetting_of_its_sessions(dev):
    dev.settles("locks", "failed", "m")
    dev.grask("forget", "--all", "--yes")
    listed = dev.grask("topics").out
    assert "locks" not in listed and listed.splitlines()[1].split()[1:4] == ["0", "0", "muted"]
    assert "probe" not in dev.asks_about("locks")
