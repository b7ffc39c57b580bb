"""The list of topics that triage is shown."""

import re

from grask_core import clock, limits
from grask_core.storage import topics
from grask_core.storage.database import open_database
from tests.support.questions import add_question, add_session


def mention(names, days_old, muted=False):
    with open_database() as db, db.transaction():
        session_id = add_session(db, "silent")
        for name in names:
            topics.add_occurrence(db, None, name, session_id, clock.ago(days=days_old))
            topics.set_muted(db, topics.identify(db, name), muted)


def shown_with(dev, subject):
    dev.asks_about(subject)
    return re.findall(r"^\d+: (.*)$", dev.model.prompts("triage")[-1], re.M)


def test_up_to_the_limit_every_topic_is_shown(dev):
    names = [f"filler {n}" for n in range(limits.KNOWN_TOPICS)]
    mention(names, days_old=400)
    assert shown_with(dev, "locks") == names


def test_past_the_limit_each_kind_that_matters_is_still_there(dev):
    mention(["postgres advisory locks", "nothing special"], days_old=90)
    dev.settles("was muted", "skipped", "m")
    dev.asks_about("is pending")
    dev.waits(2)
    mention([f"filler {n}" for n in range(3 * limits.KNOWN_TOPICS)], days_old=1)
    mention(["just seen"], days_old=0)
    shown = shown_with(dev, "an advisory lock in Postgres")
    assert len(shown) == limits.KNOWN_TOPICS
    others = {name for name in shown if not name.startswith("filler")}
    assert others == {"was muted", "is pending", "just seen", "postgres advisory locks"}


def test_a_great_many_mutes_crowd_out_nothing_else(dev):
    mention(["postgres advisory locks"], days_old=90)
    dev.asks_about("is pending")
    dev.waits(2)
    mention([f"muted {n}" for n in range(2 * limits.KNOWN_TOPICS)], days_old=1, muted=True)
    shown = shown_with(dev, "an advisory lock in Postgres")
    assert {"is pending", "postgres advisory locks"} <= set(shown)


def test_long_names_are_held_to_a_size_as_well(dev):
    mention([f"{n} {'long ' * 30}" for n in range(150)], days_old=1)
    size = sum(map(len, shown_with(dev, "locks")))
    assert limits.KNOWN_TOPICS_CHARS - limits.TOPIC_CHARS < size <= limits.KNOWN_TOPICS_CHARS


def test_nothing_secret_or_excluded_is_listed(dev):
    add_question(topic="rotating ghp_" + "a1B2" * 9)
    dev.asks_about("acme billing", cwd="/home/dev/acme")
    dev.grask("exclude", "/home/dev/acme")
    (listed,) = shown_with(dev, "locks")
    assert listed.startswith("rotating") and "a1B2" not in listed
