"""When shipped code is looked at, and that each edit is read once."""

import json
import re

import pytest

from tests.support.fake_claude_replies import PITFALL
from tests.support.loop import ALL_STAGES, CODE_STAGES, quiet, shipping
from tests.support.questions import add_question, column
from tests.support.repositories import Project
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


def test_code_that_a_limit_holds_back_costs_nothing_and_is_read_at_a_later_hook(loop):
    add_question(topic="one"), add_question(topic="two")
    session = shipping()
    assert (loop.end(session), loop.end(session)) == ([], [])
    assert loop.end(shipping("refunds").user("Why is the key made here?")) == ALL_STAGES
    assert PITFALL not in loop.model.sent
    for _ in range(3):
        pick(loop, right=True)
    assert json.loads(loop.grask("serve", "--json").out)["reason"] == "unread"
    assert loop.end(quiet()) == ["triage", *CODE_STAGES, *CODE_STAGES]
    assert loop.end(session) == []


def test_code_gives_three_questions_a_day_and_then_the_most_substantial_goes_first(loop, clock):
    for name in ("orders", "refunds", "invoices"):
        assert loop.end(shipping(name)) == CODE_STAGES
        pick(loop, right=True)
    large = shipping("payouts").edit("/home/dev/shop/tax.py", "", "rate = tax_rate(order.region)")
    assert [loop.end(each) for each in (shipping("tips"), large, shipping("fees"))] == [[]] * 3
    clock.advance(days=1)
    assert loop.end(shipping("coupons")) == CODE_STAGES * 2
    assert "payouts" in loop.model.prompts("triage")[-1]
    pick(loop, right=True), pick(loop, right=True)
    clock.advance(days=7)
    assert loop.end(quiet()) == ["triage"]


def test_code_that_has_gone_by_the_time_that_there_is_room_is_not_sent(loop, tmp_path):
    shop = Project(tmp_path / "shop", {})
    add_question(topic="one"), add_question(topic="two")
    for name in ("kept", "dropped"):
        loop.end(shop.write(shop.session(), f"{name}.py", f"{name} = fresh_key()\npost({name})\n"))
    (shop.top / "dropped.py").unlink()
    shop.save({"kept.py": "import keys\nkept = fresh_key()\npost(kept)\n"})
    pick(loop, right=True), pick(loop, right=True)
    loop.end(quiet())
    assert "dropped" not in loop.model.sent
    assert loop.current().code[:2] == ("kept.py", 2)


def test_a_limit_that_is_reached_between_two_calls_holds(loop):
    loop.model.reply("triage", lambda _: add_question(topic="one") and None)
    add_question(topic="two")
    assert loop.end(shipping()) == ["triage"]
    pick(loop, right=True)
    loop.model.reply("triage")
    assert loop.end(quiet()) == ["triage", "probe", "verify"]


def test_what_is_asked_for_is_free_of_the_limits(loop):
    add_question(topic="one"), add_question(topic="two")
    session = shipping()
    loop.end(session)
    ran = loop.grask("capture", "--now", "--go", "--session", session.session_id)
    assert "A question is waiting" in ran.out
    assert loop.current().code.path == "payment.py"


def test_no_follow_up_takes_the_place_of_what_is_asked_for(loop, clock):
    loop.end(shipping("orders"))
    pick(loop, right=False)
    clock.advance(days=4)
    session = shipping("refunds")
    loop.write(session)
    loop.grask("capture", "--now", "--go", "--session", session.session_id)
    assert loop.current().code.path == "refunds.py"


def test_a_person_in_an_app_can_have_its_code_read_even_in_a_folder_with_an_emoji(
    loop, tmp_path, monkeypatch
):
    shop = Project(tmp_path / "app🚀", {})
    session = Session(shop.top).unlabelled("Add it.", entrypoint="sdk-ts", promptSource="sdk")
    shop.write(session, "pay.py", "key = fresh_key()\npost(key)\n")
    session.write(loop.projects / (re.sub("[^A-Za-z0-9]", "-", str(shop.top)) + "-"))
    assert "through the SDK" in loop.grask("capture", "--recent", "7").out
    monkeypatch.chdir(shop.top)
    assert "A question is waiting" in loop.grask("capture", "--now", "--go").out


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
    assert (loop.current().code.path, "second look" in loop.current().heading) == (
        "orders.py",
        True,
    )


def test_inspect_shows_all_the_code_that_is_sent(loop):
    session = shipping().edit("/home/dev/shop/NOTES.md", "", "a plan")
    shown = loop.grask("inspect", loop.write(session)).out
    assert "+    payment = fresh_key()" in shown
    assert "a plan" not in shown
    [hunk] = json.loads(loop.grask("inspect", loop.write(session), "--json").out)["code"]
    assert (hunk["file"], hunk["line"], len(hunk["lines"])) == ("payment.py", 1, 3)


@pytest.mark.parametrize("closing", ["pause", "exclude /home/dev/shop", "forget --all --yes"])
def test_inspect_shows_nothing_that_would_not_be_sent(loop, clock, closing):
    path = loop.write(shipping())
    clock.advance(minutes=1)
    loop.grask(*closing.split())
    assert loop.grask("inspect", path).out.startswith("Nothing of this session would be sent")
    shown = json.loads(loop.grask("inspect", path, "--json").out)
    assert (shown["turns"], shown["files"], shown["code"]) == ([], [], [])
