"""The worker's housekeeping does no more as settled history piles up."""

from grask_core import clock
from grask_core.capture import dispatch, second_look
from grask_core.storage.database import open_database
from tests.support.questions import add_question


def steps_between_sessions(db):
    """SQLite instructions, which unlike time are the same in every run."""
    steps = []
    for _ in range(2):
        steps.clear()
        db._connection.set_progress_handler(lambda: steps.append(1), 1)
        dispatch.tidy(db)
        assert second_look.queue_follow_up(db) is None
    db._connection.set_progress_handler(None, 1)
    return len(steps)


def test_housekeeping_and_scheduling_do_not_grow_with_history(dev):
    dev.settles("locks", "passed")
    steps = []
    with open_database() as db:
        for count in (5, 100):
            for number in range(count):
                question = add_question(topic=f"old {count} {number}", days_old=100)
                answered = {"asked_at": clock.ago(days=99), "outcome": "premise_rejected"}
                db.insert("asks", probe_id=question, turns=0, **answered)
            steps.append(steps_between_sessions(db))
    assert steps[1] <= 1.05 * steps[0]
