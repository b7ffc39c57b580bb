"""When shipped code is looked at, and that each edit is read once."""

import json

from tests.support.fake_claude_replies import PITFALL
from tests.support.loop import ALL_STAGES, CODE_STAGES, asking, quiet, shipping
from tests.support.questions import add_question, column
from tests.support.transcripts import Session


def answer(loop, *how):
    question = loop.current()
    assert loop.grask("record", question.id, *how).code == 0


def pick(loop, right):
    [key] = column("SELECT correct_idx FROM probes WHERE id = ?", loop.current().id)
    answer(loop, "--pick", "abcd"[key if right else key - 1])


def test_a_session_of_tasks_gives_a_question_whose_code_outlives_its_excerpt(loop, clock):
    assert loop.end(shipping().user("lgtm, ship it")) == CODE_STAGES
    served = json.loads(loop.grask("serve", "--json").out)
    assert "payment.py:2" in served["question"]
    assert "payment = fresh_key()" in served["question"]
    answer(loop, "--skip")
    clock.advance(days=40)
    loop.end(quiet())
    assert column("SELECT excerpt FROM seeds") == [None]
    assert "payment = fresh_key()" in loop.grask("history").out


def test_an_edit_that_lands_after_its_turn_was_read_is_read_later_and_once(loop, clock):
    session = Session().user("Add retries.")
    assert loop.idle(session) == ["triage"]
    clock.advance(minutes=5)
    session.edit("/home/dev/shop/pay.py", "", "key = fresh_key()\npost(key)\n")
    assert loop.end(session) == CODE_STAGES
    assert "<turn" not in loop.model.prompts("triage")[1]
    assert (loop.end(session), loop.end(session.fork())) == ([], [])


def test_code_is_not_sent_while_two_questions_wait_and_is_read_once_there_is_room(loop):
    add_question(topic="one"), add_question(topic="two")
    session = shipping()
    assert (loop.end(session), loop.end(session)) == (["triage"], [])
    assert PITFALL not in loop.model.sent
    assert loop.end(asking()) == ALL_STAGES
    pick(loop, right=True), pick(loop, right=True)
    assert loop.end(session) == CODE_STAGES


def test_code_gives_three_questions_a_day(loop, clock):
    for name in ("orders", "refunds", "invoices"):
        assert loop.end(shipping(name)) == CODE_STAGES
        pick(loop, right=True)
    assert loop.end(shipping("payouts")) == ["triage"]
    assert "<code>" not in loop.model.prompts()[-1]
    clock.advance(days=1)
    assert loop.end(shipping("coupons")) == CODE_STAGES


def test_a_reading_that_is_asked_for_is_free_of_the_limits(loop, tmp_path, monkeypatch):
    add_question(topic="one"), add_question(topic="two")
    session = shipping(cwd=tmp_path)
    loop.end(session)
    monkeypatch.chdir(tmp_path)
    assert "A question is waiting" in loop.grask("capture", "--now", "--go").out
    assert loop.current().code.path == "payment.py"


def test_a_due_follow_up_comes_before_new_code_and_can_show_the_old(loop, clock):
    loop.end(shipping("orders"))
    pick(loop, right=False)
    clock.advance(days=4)
    lines = ["orders = fresh_key()", "post(order, orders)"]
    other = {"question": "Two tabs submit one cart. What is charged?", "code": lines}
    options = {"answer": "Both carts", "distractors": ["Neither cart", "One cart"]}
    loop.model.reply("probe", {**other, **options, "explanation": "Each has its own key."})
    loop.model.reply(
        "verify",
        lambda request: {
            "answerable": True,
            "options": [
                {"correct": "Both" in part} for part in request.prompt.split("<option")[1:]
            ],
        },
    )
    assert loop.end(shipping("refunds")) == CODE_STAGES
    assert "refunds = " not in loop.model.sent
    assert (loop.current().code.path, "second look" in loop.current().origin) == ("orders.py", True)


def test_inspect_shows_all_the_code_that_is_sent(loop):
    session = shipping().edit("/home/dev/shop/NOTES.md", "", "a plan")
    shown = loop.grask("inspect", loop.write(session)).out
    assert "+    payment = fresh_key()" in shown
    assert "a plan" not in shown
    [hunk] = json.loads(loop.grask("inspect", loop.write(session), "--json").out)["code"]
    assert (hunk["file"], hunk["line"], len(hunk["lines"])) == ("payment.py", 1, 3)
