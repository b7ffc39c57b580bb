import pytest

from grask_core import limits
from tests.inbox.samples import OPTIONS, add_typical
from tests.inbox.user import opened
from tests.support.questions import add_question, column, outcomes, rows

pytestmark = pytest.mark.usefixtures("wired")


def objections():
    return rows("SELECT outcome, objection FROM asks")


async def test_the_newest_question_is_shown_with_nothing_that_gives_it_away(clock):
    add_question(stem="An older one?", days_old=1)
    add_question()
    async with opened() as user:
        assert "from 2026-12-25 · shop · pipeline exit status" in user.text
        assert "A script runs false | tee log under set -e." in user.text
        assert "b) A pipeline reports its last command's status" in user.text
        for hidden in ("older", "pipefail", "believes", "▌", "✓"):
            assert hidden not in user.text
        await user.wait_for("a-d pick s skip w reject q quit ? keys")
    assert outcomes() == []


@pytest.mark.parametrize("keys", ["b", "2", "B", "２", ["down", "j", "j", "k", "enter"]], ids=str)
async def test_a_right_pick_is_stored_and_explained(keys):
    add_typical()
    async with opened() as user:
        await user.press(*keys)
        assert "✓ Correct forEach drops the promises" in user.text
        assert "comes back" not in user.text
    assert (outcomes(), column("SELECT answer FROM answers")) == (["passed"], [OPTIONS[1]])


async def test_a_miss_says_the_answer_once_beside_the_question_and_when_it_comes_back(clock):
    add_typical()
    async with opened(size=(80, 29)) as user:
        await user.press("a")
        await user.wait_for("This topic comes back on or after 2026-12-28")
        assert user.text.count(OPTIONS[1]) == 1
        for shown in ("A nightly job runs", "✗ a) The catch", "✓ b)", "Why not a: Nothing awaits"):
            assert shown in user.text
        await user.press("b", "s", "enter", "enter")
    assert outcomes() == ["failed"]


@pytest.mark.parametrize(("count", "key", "stored"), [(3, "d", []), (5, "e", ["failed"])])
async def test_only_the_options_that_exist_can_be_picked(count, key, stored):
    add_question(options=[f"Option {number}" for number in range(count)])
    async with opened() as user:
        await user.wait_for(f"a-{'abcde'[count - 1]} pick")
        await user.press(key)
    assert outcomes() == stored


@pytest.mark.parametrize("keys", [["s"], ["ctrl+d"], ["enter", "enter"]], ids=str)
async def test_a_skip_shows_the_answer_with_no_verdict(keys):
    add_question()
    async with opened() as user:
        await user.press(*keys)
        assert "→ b) A pipeline reports its last command's status Skipped" in user.text
        assert not {"✓", "✗"} & set(user.text)
    assert outcomes() == ["skipped"]


async def test_one_enter_only_offers_the_skip_and_any_other_key_withdraws_it():
    add_question()
    async with opened() as user:
        await user.press("enter")
        assert "Press Enter again to skip" in user.text
        await user.press("x")
        assert "x does nothing here" in user.text
        await user.press("enter")
    assert outcomes() == []


async def test_a_click_only_highlights_even_in_the_footer():
    add_question()
    async with opened() as user:
        await user.wait_for("s skip")
        await user.click("skip")
        await user.wait(5)
        await user.click("retries")
        assert "▌ c)" in user.text
        assert outcomes() == []
        await user.press("enter")
    assert outcomes() == ["failed"]


@pytest.mark.parametrize(("typed", "reason"), [("/wrong", None), ("/wrong Bad q? sa", "Bad q? sa")])
async def test_the_wrong_command_rejects_the_premise_and_shows_no_right_answer(typed, reason):
    add_question()
    async with opened() as user:
        await user.type(typed + "\n")
        await user.wait_for("Premise rejected")
        assert "pipefail" not in user.text
        assert not {"✓", "→"} & set(user.text)
        await user.press("y", "p", "w")
        assert (user.app.clipboard, user.app.reason_box) == ("", None)
    assert objections() == [("premise_rejected", reason)]
    assert rows("SELECT * FROM votes") == []


async def test_a_reason_is_edited_then_stored_by_an_enter_of_its_own():
    add_question()
    async with opened() as user:
        await user.press("w")
        await user.click("retries")
        await user.type([*"not 日本x", "backspace", "\n"])
        assert "Pause a second, then press Enter" in user.text
        assert outcomes() == []
        await user.press("enter")
        await user.wait_for("Premise rejected")
    assert objections() == [("premise_rejected", "not 日本")]


async def test_a_paste_can_be_a_reason():
    add_question()
    async with opened(size=(40, 12)) as user:
        await user.press("w")
        await user.paste("two\nlines\x1b[2J " + "語" * limits.OBJECTION_CHARS)
        await user.press("enter")
        await user.wait_for("Premise rejected")
    [(_, reason)] = objections()
    assert reason.startswith("two lines 語")
    assert len(reason) <= limits.OBJECTION_CHARS


async def test_backing_out_of_a_rejection_leaves_the_question_open():
    add_question()
    async with opened() as user:
        await user.press("w", "a", "escape", "b")
        assert not user.has_left
    assert outcomes() == ["passed"]


@pytest.mark.parametrize("keys", [["q"], ["escape"], ["w", "a", "ctrl+c"]], ids=str)
async def test_leaving_keeps_the_question_pending(keys):
    add_question()
    async with opened() as user:
        await user.press(*keys)
        assert user.has_left
    assert outcomes() == []


async def test_ctrl_c_takes_back_a_key_that_has_not_acted():
    add_question()
    async with opened() as user:
        await user.type(["a", "ctrl+c"])
        await user.wait(1)
    assert outcomes() == []


async def test_no_key_answers_through_the_help():
    add_question()
    async with opened() as user:
        await user.press("down", "?", "a", "s", "enter", "w")
        assert "reject the premise" in user.text
        await user.press("q")
        assert "▌ a)" in user.text
    assert outcomes() == []


async def test_the_vote_and_the_mute_come_after_a_result():
    add_question()
    async with opened() as user:
        await user.press("y", "m", "a")
        assert column("SELECT worth FROM votes") == []
        assert "Worth asking?" in user.text
        await user.press("y")
        assert column("SELECT worth FROM votes") == [1]
        assert "comes back" in user.text
        await user.press("n", "m")
        assert "Voted not worth asking · t to-do · topic muted" in user.text
        assert "comes back" not in user.text
    assert column("SELECT worth FROM votes") == [0]
    assert rows("SELECT name, muted FROM topics") == [("pipeline exit status", 1)]


async def test_the_third_skip_mentions_the_quiet_week_and_a_yes_calls_it_off():
    for number in range(1, 4):
        add_question()
        async with opened() as user:
            await user.press("s")
            assert ("A quiet week" in user.text) == (number == 3)
            if number == 3:
                await user.press("y")
                assert "quiet week" not in user.text
