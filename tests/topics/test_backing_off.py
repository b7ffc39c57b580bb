"""The quiet week, and the user who is away."""

import itertools

import pytest

from grask_core.storage import stops
from grask_core.storage.database import open_database
from tests.support.questions import add_question, column
from tests.topics.developer import RIGHT

_numbers = itertools.count()


def hold():
    with open_database() as db:
        found = stops.current(db)
    return found and found.reason


def settle(dev, *steps):
    """Each step is an outcome, with its vote after a space."""
    for step in steps:
        add_question(topic=f"subject {next(_numbers)}", options=["wrong", RIGHT])
        dev.answers(*step.split())


@pytest.mark.parametrize(
    ("steps", "held"),
    [
        (["skipped"] * 2, None),
        (["skipped"] * 3, "quiet"),
        (["passed", "skipped n", "skipped m", "skipped"], "quiet"),
        (["skipped", "skipped y", "skipped", "skipped"], None),
        (["skipped", "skipped", "skipped y"], None),
        (["skipped", "skipped", "failed", "skipped"], None),
        (["skipped", "skipped", "premise_rejected", "skipped"], None),
    ],
)
def test_three_skips_in_a_row_with_no_yes_start_a_quiet_week(dev, steps, held):
    settle(dev, *steps)
    assert hold() == held


def test_a_quiet_week_spends_nothing_and_the_inbox_still_works(dev):
    settle(dev, "failed", *["skipped"] * 3)
    dev.waits(4)
    assert dev.asks_about("locks") == dev.codes() == []
    assert dev.grask("retry", "--go").code == 1
    assert "until 2027-01-01" in dev.grask().out
    add_question()
    assert dev.grask("status").out == ""
    out = dev.grask(stdin="b\n").out
    assert "Correct" in out and "quiet week" in out
    dev.waits(3)
    assert "verify" in dev.asks_about("locks")
    assert dev.grask("status").out


@pytest.mark.parametrize("ending", [lambda dev: dev.grask("resume"), lambda dev: dev.waits(7)])
def test_once_it_ends_it_takes_three_new_skips(dev, ending):
    settle(dev, *["skipped"] * 5)
    ending(dev)
    settle(dev, "skipped", "skipped")
    assert hold() is None
    settle(dev, "skipped")
    assert hold() == "quiet"


def test_a_changed_vote_calls_the_week_off_and_on(dev):
    settle(dev, *["skipped"] * 3)
    dev.grask("vote", 1, "y")
    assert hold() is None
    dev.grask("vote", 1, "n")
    assert hold() == "quiet"
    dev.grask("vote", 1, "y")
    settle(dev, "skipped")
    assert hold() == "quiet"


def test_a_late_vote_starts_no_week(dev):
    settle(dev, "skipped", "skipped", "skipped y")
    dev.waits(8)
    dev.grask("vote", 3, "n")
    assert hold() is None


def test_forgetting_leaves_the_count_of_skips_working(dev):
    settle(dev, *["skipped"] * 3)
    dev.grask("forget", "--all", "--yes")
    assert hold() == "quiet"
    dev.waits(7)
    settle(dev, *["skipped"] * 3)
    assert hold() == "quiet"


def test_a_resume_with_no_quiet_week_to_end_keeps_the_count_of_skips(dev):
    settle(dev, "skipped", "skipped")
    dev.grask("resume")
    settle(dev, "skipped")
    assert dev.asks_about("locks") == []
    assert "grask capture" in dev.grask("resume").out


def leave_three_unseen(dev):
    for _ in range(3):
        assert "verify" in dev.asks_about(f"subject {next(_numbers)}")


@pytest.mark.parametrize("visit", ["", "serve --json", "record 1 --skip", "retry --go", "resume"])
def test_three_unseen_expiries_stop_spending_until_a_visit(dev, visit):
    leave_three_unseen(dev)
    dev.waits(7)
    assert hold() is None
    assert dev.asks_about("locks") == []
    for looking in ("status", "stats", "topics", "history", "capture --recent 7"):
        dev.grask(*looking.split())
    assert hold() == "away"
    dev.grask(*visit.split())
    assert "verify" in dev.asks_about("locks")


def test_questions_that_waited_during_a_visit_were_not_unseen(dev):
    leave_three_unseen(dev)
    dev.grask()
    dev.waits(8)
    assert hold() is None


def test_a_question_hidden_by_a_mute_was_not_unseen(dev):
    leave_three_unseen(dev)
    dev.grask("topics", "mute", 1)
    dev.waits(8)
    assert hold() is None


def test_forgetting_is_not_a_visit_and_reused_ids_are_not_seen(dev):
    dev.codes()
    leave_three_unseen(dev)
    dev.waits(8)
    dev.grask("forget", *column("SELECT session_id FROM sessions WHERE verdict = 'silent'"))
    assert hold() == "away"
    dev.grask()
    dev.grask("forget", "--all", "--yes")
    leave_three_unseen(dev)
    dev.waits(8)
    assert hold() == "away"
