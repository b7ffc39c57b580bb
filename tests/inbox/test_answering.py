import pytest

from grask_core import limits
from tests.inbox.user import opened
from tests.support.questions import OPTIONS, add_question, column, outcomes, rows

pytestmark = pytest.mark.usefixtures("stopwatch", "wired")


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
        assert user.footer == "a-d pick ↑↓ highlight s skip w wrong premise q quit ? help"
    assert outcomes() == []


@pytest.mark.parametrize("keys", [["b"], ["2"], ["down", "j", "enter"], ["up", "k", "k", "enter"]])
async def test_a_right_pick_is_stored_and_explained(keys):
    add_question()
    async with opened() as user:
        await user.press(*keys)
        assert outcomes() == ["passed"]
        assert "✓ Correct" in user.text
        assert "Without pipefail, a pipeline's exit status" in user.text
        assert "From deploy.sh:12" in user.text
    assert column("SELECT answer FROM answers") == [OPTIONS[1]]


async def test_a_wrong_pick_gets_the_reason_against_it():
    add_question(reasons='["Output is irrelevant.", "Right.", "No.", "No."]', unchecked=1)
    async with opened(size=(80, 30)) as user:
        await user.press("a")
        assert "✗ Incorrect · you picked a, the answer was b" in user.text
        assert "Why not a: Output is irrelevant." in user.text
        assert "The key was not checked" in user.text
    assert outcomes() == ["failed"]


@pytest.mark.parametrize(
    ("count", "key", "stored"), [(3, "d", []), (4, "5", []), (5, "e", ["failed"])]
)
async def test_only_the_options_that_exist_can_be_picked(count, key, stored):
    add_question(options=[f"Option {number}" for number in range(count)])
    async with opened() as user:
        assert user.footer.startswith(f"a-{'abcde'[count - 1]} pick")
        await user.press(key)
    assert outcomes() == stored


@pytest.mark.parametrize("keys", [["s"], ["ctrl+d"], ["enter", "enter"]])
async def test_a_skip_shows_the_answer_with_no_verdict(keys):
    add_question()
    async with opened() as user:
        await user.press(*keys)
        assert "Skipped · the answer was b" in user.text
        assert not {"✓", "✗"} & set(user.text)
    assert outcomes() == ["skipped"]


async def test_one_enter_only_offers_the_skip_and_any_other_key_withdraws_it():
    add_question()
    async with opened() as user:
        await user.press("enter")
        assert "Press Enter again to skip" in user.text
        await user.press("x")
        assert "again" not in user.text
        await user.press("enter")
    assert outcomes() == []


async def test_a_click_only_highlights():
    add_question()
    async with opened() as user:
        await user.click("retries")
        await user.click("retries")
        assert "▌ c)" in user.text
        assert outcomes() == []
        await user.press("enter")
    assert column("SELECT answer FROM answers") == [OPTIONS[2]]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        (["w"], None),
        ("wbad q? sa", "bad q? sa"),
        ("/wrong", None),
        ("/wrong bad idea", "bad idea"),
        ([*"wnot 日本", "ctrl+w", *"oo", "left", "left", "s", "delete", "end", "!"], "not so!"),
    ],
)
async def test_rejecting_the_premise_shows_no_key(keys, reason):
    add_question()
    async with opened() as user:
        await user.press(*keys)
        assert outcomes() == []
        await user.press("enter")
        assert "Premise rejected" in user.text
        assert "pipefail" not in user.text
        assert not {"✓", "→"} & set(user.text)
        assert user.footer == "m mute topic q quit ? help"
        await user.press("y")
    assert objections() == [("premise_rejected", reason)]
    assert rows("SELECT * FROM votes") == []


@pytest.mark.parametrize("keys", [["w", "a", "escape"], ["/", "backspace"]])
async def test_backing_out_of_a_rejection_leaves_the_question_open(keys):
    add_question()
    async with opened() as user:
        await user.press(*keys)
        assert not user.has_left
        await user.press("b")
    assert outcomes() == ["passed"]


async def test_another_command_is_refused_and_its_letters_pick_nothing():
    add_question()
    async with opened() as user:
        await user.press(*"/wrongs", "enter")
        assert "The only command is /wrong" in user.text
        await user.press("a")
        assert "/wrongsa" in user.text
    assert outcomes() == []


async def test_a_paste_answers_nothing_but_can_be_a_reason():
    add_question()
    async with opened(size=(40, 12)) as user:
        await user.paste("b\n")
        await user.press("w")
        await user.paste("two\nlines\x1b[2J " + "語" * limits.OBJECTION_CHARS)
        assert "語語" in user.text
        assert outcomes() == []
        await user.press("enter")
    [(_, reason)] = objections()
    assert reason.startswith("two lines 語")
    assert len(reason) <= limits.OBJECTION_CHARS


@pytest.mark.parametrize("keys", [["q"], ["escape"], ["ctrl+c"], ["w", "a", "ctrl+c"]])
async def test_leaving_keeps_the_question_pending(keys):
    add_question()
    async with opened() as user:
        await user.press(*keys)
        assert user.has_left
    assert outcomes() == []


async def test_no_key_changes_an_answer():
    add_question()
    add_question(stem="An older one?", days_old=1)
    async with opened() as user:
        await user.press("b", "b", "a", "s", "w", "enter", "enter")
        assert "✓ Correct" in user.text
    assert outcomes() == ["passed"]


async def test_no_key_answers_through_the_help():
    add_question()
    async with opened() as user:
        await user.press("down", "?", "a", "s", "enter", "w")
        assert "reject the premise" in user.text
        await user.press("q")
        assert "▌ a)" in user.text
    assert outcomes() == []


async def test_the_vote_comes_after_a_result_and_can_be_changed():
    add_question()
    async with opened() as user:
        await user.press("y", "m", "a")
        assert column("SELECT worth FROM votes") == []
        assert user.footer == "y/n worth asking? m mute topic q quit ? help"
        await user.press("y", "y")
        assert column("SELECT worth FROM votes") == [1]
        await user.press("n")
        assert "Noted: not worth asking" in user.text
    assert column("SELECT worth FROM votes") == [0]


async def test_a_late_objection_is_neither_a_vote_nor_a_mute():
    add_question()
    async with opened(popup=True) as user:
        await user.press("a", *"/wrong my key", "enter")
        assert "Noted" not in user.text
        assert not user.has_left
    assert rows("SELECT * FROM votes") == []


async def test_m_mutes_the_topic():
    add_question()
    async with opened() as user:
        await user.press("s", "m")
        assert "Noted: topic muted" in user.text
        assert "mute" not in user.footer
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


@pytest.mark.parametrize(
    "stretches",
    [
        ["git status\n"],
        ["kubectl get pods", "\n"],
        ["k9s", "\n"],
        ["git ", "status"],
        ["ls ", "src", "\n", "\n"],
        list("git status"),
    ],
    ids="|".join,
)
@pytest.mark.parametrize("pause", [0.4, 1.5])
async def test_typing_meant_for_another_pane_is_no_answer(stopwatch, stretches, pause):
    add_question()
    async with opened() as user:
        for stretch in stretches:
            for key in stretch:
                await user.press({" ": "space", "\n": "enter"}.get(key, key))
                stopwatch.advance(0.1)
            stopwatch.advance(pause)
        assert outcomes() == []
        assert "▌" not in user.text
        stopwatch.advance(limits.TEXT_PAUSE_SECONDS)
        await user.press("b")
    assert outcomes() == ["passed"]


async def test_text_clears_any_highlight_and_the_screen_says_that_keys_are_ignored(stopwatch):
    add_question()
    async with opened(size=(40, 12)) as user:
        await user.press("down", *"git")
        assert "Keys ignored until you pause" in user.text
        stopwatch.advance(limits.TEXT_PAUSE_SECONDS)
        assert "ignored" not in await user.after_a_poll()
        await user.press("enter")
    assert outcomes() == []


@pytest.mark.parametrize(("gap", "stored"), [(0.8, ["passed"]), (0.1, [])], ids=["tried", "held"])
async def test_after_text_a_key_tried_again_gets_through_and_a_held_one_does_not(
    stopwatch, gap, stored
):
    add_question()
    async with opened() as user:
        await user.press(*"git")
        for _ in range(round(2 * limits.TEXT_PAUSE_SECONDS / gap)):
            stopwatch.advance(gap)
            await user.press("b")
    assert outcomes() == stored


async def test_a_question_that_arrives_does_not_shorten_the_wait_for_a_pause(stopwatch):
    async with opened() as user:
        await user.press(*"git")
        add_question()
        await user.after_a_poll()
        stopwatch.advance(1)
        await user.press("s")
    assert outcomes() == []


@pytest.mark.parametrize(("before", "answer"), [([], "b"), (["down", "down"], "enter")])
async def test_one_mistyped_key_hardly_holds_up_an_answer(stopwatch, before, answer):
    add_question()
    async with opened() as user:
        await user.press("x")
        stopwatch.advance(limits.TEXT_PAUSE_SECONDS)
        await user.press(*before, "x")
        assert "ignored" not in user.text
        stopwatch.advance(limits.TYPING_GAP_SECONDS)
        await user.press(answer)
    assert outcomes() == ["passed"]
