"""What counts as one topic, and how that steers selection."""

import pytest

from grask_core.errors import CallFailed
from tests.support.loop import ALL_STAGES
from tests.support.questions import column

GIVES_WAY = ["triage"]


def test_one_concept_in_six_sessions_is_one_topic_with_its_wordings(dev):
    wordings = ["cache keys", "Cache  KEYS", *(f"keying a cache, take {n}" for n in range(4))]
    dev.same_as = dict.fromkeys(wordings[2:], "cache keys")
    for wording in wordings:
        dev.asks_about(wording)
    assert dev.topics() == {"cache keys": (1, 6, 1, "waiting")}
    shown = dev.grask("topics", "show", "cache keys").out
    assert all(f"{' '.join(wording.split())} (shop)" in shown for wording in wordings)


def test_similar_names_stay_apart(dev):
    names = ["C++ generics", "C# generics", "cache key", "cache keys"]
    for name in names:
        dev.asks_about(name)
    assert sorted(dev.topics()) == sorted(names)


def test_candidates_of_one_session_on_one_topic_count_once(dev):
    dev.asks_about("locks", "Locks", "locks", "queues")
    assert sorted(column("SELECT folded FROM occurrences")) == ["locks", "queues"]


@pytest.mark.parametrize("heading", ["Mutex Ownership", "Propriété du verrou"])
def test_a_questions_heading_names_its_topic_too(dev, heading):
    dev.headings = {"locks": heading}
    dev.asks_about("locks")
    assert dev.current().topic == heading
    assert dev.asks_about(heading.upper()) == GIVES_WAY
    assert dev.topics() == {"locks": (1, 2, 1, "waiting")}


@pytest.mark.parametrize(
    ("settled", "asked_again"),
    [((), False), (("passed",), False), (("failed", "m"), False), (("failed",), True)],
    ids=["pending", "passed", "muted", "missed"],
)
def test_a_new_wording_that_the_claim_heads_with_a_known_name_is_that_topic(
    dev, settled, asked_again
):
    dev.asks_about("locks")
    if settled:
        dev.answers(*settled)
    dev.headings = {"mutual exclusion": "Locks"}
    assert dev.asks_about("mutual exclusion") == ALL_STAGES[: 4 if asked_again else 2]
    assert [(name, facts[1]) for name, facts in dev.topics().items()] == [("locks", 2)]
    assert ("<asked>" in dev.model.sent) == asked_again


def test_a_topic_can_be_muted_by_the_heading_that_was_shown(dev):
    dev.headings = {"locks": "mutex ownership"}
    dev.asks_about("locks")
    assert dev.grask("topics", "mute", "Mutex ownership").out == "Muted topic 1, locks.\n"


@pytest.mark.parametrize("state", ["pending", "muted", "passed"])
def test_a_candidate_gives_way_before_the_claim_is_paid_for(dev, state):
    dev.asks_about("locks")
    if state != "pending":
        dev.answers(*{"muted": ("failed", "m"), "passed": ("passed",)}[state])
    assert dev.asks_about("locks") == GIVES_WAY
    dev.asks_about("queues", "locks")
    assert dev.current().topic == "queues"


def test_a_pass_stops_shielding_a_topic_after_30_days(dev):
    dev.settles("locks", "passed", "n")
    dev.waits(29)
    assert dev.asks_about("locks") == GIVES_WAY
    dev.waits(1)
    assert "seed" in dev.asks_about("locks")


@pytest.mark.parametrize(("days", "chosen"), [(0, "queues"), (1, "locks")])
def test_a_missed_topic_that_recurs_on_another_day_wins_a_tie(dev, days, chosen):
    dev.settles("locks", "failed")
    dev.waits(days)
    dev.asks_about("locks", "queues")
    assert dev.current().topic == chosen


def test_mute_hides_a_waiting_question_and_unmute_brings_it_back(dev):
    dev.asks_about("locks")
    question = dev.current()
    dev.grask("topics", "mute", 1)
    assert (dev.current().reason, dev.grask("status").out) == ("caught_up", "")
    assert dev.topics()["locks"][3] == "muted"
    dev.grask("topics", "unmute", "locks")
    assert dev.current() == question


def test_a_merge_joins_histories_wordings_and_mutes(dev):
    dev.settles("locks", "failed")
    dev.settles("mutexes", "failed")
    assert dev.grask("topics", "merge", "locks", 2, 2).out == "Merged into topic 1, locks.\n"
    assert dev.topics() == {"locks": (1, 2, 2, "2026-12-28")}
    assert dev.follow_up_after(3) == "mutexes"
    assert column("SELECT follow_up FROM probes WHERE id = 3") == ["underneath"]
    assert dev.asks_about("mutexes") == GIVES_WAY
    dev.settles("semaphores", "passed", "m")
    assert "It is muted" in dev.grask("topics", "merge", 1, "semaphores").out


def test_a_job_that_waits_through_a_merge_joins_the_merged_topic(dev):
    dev.settles("locks", "skipped")
    dev.settles("mutexes", "premise_rejected")
    dev.same_as = {"holding a mutex": "mutexes"}
    dev.model.reply("probe", CallFailed("usage_limit"), dev.question)
    dev.asks_about("holding a mutex")
    dev.grask("topics", "merge", "locks", "mutexes")
    assert "seed" not in dev.asks_about("locks")
    assert dev.topics() == {"locks": (1, 4, 3, "waiting")}


def test_a_split_takes_its_questions_and_wording_along(dev):
    dev.same_as = {"row locks": "locks"}
    dev.settles("locks", "failed")
    dev.settles("row locks", "skipped")
    assert dev.follow_up_after(3) is None
    assert dev.grask("topics", "split", 1, 2).out == "Moved to topic 2, row locks.\n"
    assert dev.topics() == {"locks": (1, 1, 1, "due"), "row locks": (2, 1, 1, "-")}
    assert dev.follow_up_after(0) == "locks"
    dev.same_as = {}
    assert "seed" in dev.asks_about("row locks")


def test_forgetting_a_session_takes_its_wording_and_answers_out_of_the_topic(dev):
    dev.same_as = {"row locks": "acme locks"}
    dev.settles("acme locks", "skipped", cwd="/home/dev/acme")
    dev.settles("row locks", "failed")
    dev.settles("acme locks", "premise_rejected", cwd="/home/dev/acme")
    assert dev.follow_up_after(3) is None
    dev.grask("forget", "--project", "/home/dev/acme", "--yes")
    assert dev.topics() == {"row locks": (1, 1, 1, "due")}
    assert dev.follow_up_after(0) == "row locks"
    assert "acme" not in "".join(dev.model.prompts()[-3:])


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        ("merge 1 1", "into itself"),
        ("merge 1 2 9", "no topic '9'"),
        (f"mute {'9' * 30}", "no topic"),
        ("show \udcff", "no topic"),
        ("split 1 3", "no occurrence 3"),
        ("split 1 1 2", "Leave at least one"),
        ("split 1 2", "--name"),
        ("split 1 2 --name QUEUES", "exists"),
    ],
    ids=ascii,
)
def test_a_refused_change_names_its_cause_and_changes_nothing(dev, argv, said):
    for topic in ("locks", "locks", "queues"):
        dev.asks_about(topic)
    before = dev.topics()
    ran = dev.grask("topics", *argv.split())
    assert ran.code == 1 and said in ran.err
    assert dev.topics() == before


def test_a_topic_is_not_listed_as_due_while_its_project_is_excluded(dev):
    dev.settles("locks", "failed")
    dev.waits(4)
    dev.grask("exclude", "/home/dev/shop")
    assert dev.topics()["locks"][3] == "excluded"
    dev.grask("exclude", "--undo", "/home/dev/shop")
    assert dev.topics()["locks"][3] == "due"
