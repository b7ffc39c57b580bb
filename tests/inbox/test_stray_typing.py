"""Typing meant for another pane, on each screen of the shipped app."""

import pytest
from textual import events

from grask_core.setup.checks import hook_is_wired
from grask_tui import asking, outside
from tests.inbox.samples import add_a_week, add_typical
from tests.inbox.stray import KEY_RUNS, LINES, SLOW_LINES
from tests.inbox.user import opened, stored
from tests.support.questions import column, outcomes

pytestmark = pytest.mark.slow

# name: (what is stored, whether it is a popup, the keys that lead to it)
SCREENS = {
    "question": (add_typical, False, []),
    "highlighted": (add_typical, True, ["down"]),
    "reason": (add_typical, False, ["w"]),
    "result": (add_typical, True, ["a"]),
    "past": (add_a_week, False, ["h"]),
    "first run": (lambda: None, True, []),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_nothing_is_stored_opened_or_copied(name, monkeypatch):
    prepare, popup, keys = SCREENS[name]
    prepare()
    reached = []
    monkeypatch.setattr(outside, "editor_command", reached.append)
    async with opened(popup=popup) as user:
        await user.press(*keys)
        before, screen = stored(), user.app.screen
        # The box redraws for each letter, and the guard's own test gives it every line.
        lines = LINES[::12] if name == "reason" else LINES
        for number, keys in enumerate([*(f"{line}\n" for line in lines), *KEY_RUNS]):
            await user.type(keys, gap=(0.05, 0.25)[number % 2], settle=False)
        await user.wait(60)
        await user.settle()
        assert stored() == before
        assert (user.app.screen, user.has_left) == (screen, False)
        assert (reached, user.app.clipboard, hook_is_wired()) == ([], "", False)


async def test_a_pick_shows_at_once_then_its_result_and_is_stored_when_no_key_follows():
    add_typical()
    async with opened() as user:
        await user.pilot.press("b")
        assert "▌ b)" in user.text
        assert "b pick…" in user.text
        await user.wait(0.35)
        await user.wait_for("✓ Correct")
        assert outcomes() == []
        await user.wait(0.7)
        assert outcomes() == ["passed"]


@pytest.mark.parametrize("name", ["question", "result", "past", "first run"])
async def test_slow_typing_stores_and_starts_nothing(name, monkeypatch):
    prepare, _, keys = SCREENS[name]
    prepare()
    reached = []
    monkeypatch.setattr(outside, "editor_command", reached.append)
    monkeypatch.setattr(asking.Asking, "start", lambda self: reached.append("ask"))
    async with opened() as user:
        await user.press(*keys)
        before, screen = stored(), type(user.app.screen)
        for number, line in enumerate(SLOW_LINES):
            await user.type(f"{line}\n", gap=(0.8, 0.4)[number % 2], settle=False)
        await user.wait(60)
        await user.settle()
        assert (stored(), type(user.app.screen), user.app.reason_box) == (before, screen, None)
        assert (reached, user.app.clipboard, hook_is_wired()) == ([], "", False)


async def test_a_result_that_typing_follows_is_taken_back_and_the_question_stays_open():
    add_typical()
    async with opened() as user:
        await user.type("c", gap=0.8)
        await user.wait_for("✗ Incorrect")
        add_typical(topic="a newer one")
        await user.after_a_poll()
        await user.hit("d")
        await user.wait_for("Typing ignored")
        assert not {"✓", "✗"} & set(user.text)
        assert "async callbacks" in user.text
        await user.press("b")
    assert outcomes() == ["passed"]


@pytest.mark.parametrize(("keys", "votes"), [("bq", []), ("by", [1]), ("bnq", [0])], ids=str)
async def test_an_answer_survives_a_prompt_vote_and_leaving(keys, votes):
    add_typical()
    async with opened(popup=keys == "by") as user:
        await user.type(keys, gap=0.5)
        await user.wait(1)
        assert user.has_left
    assert (outcomes(), column("SELECT worth FROM votes")) == (["passed"], votes)


async def test_text_is_said_to_be_ignored_and_leaves_no_option_for_a_later_enter():
    add_typical()
    async with opened() as user:
        await user.type("jobs")
        assert "Typing ignored" in user.text
        assert "▌" not in user.text
        await user.press("enter", "up", "enter")
    assert outcomes() == []


async def test_an_enter_hard_on_an_arrow_says_how_to_pick():
    add_typical()
    async with opened() as user:
        await user.type(["down", "down", "enter"])
        assert "Pause a second, then press Enter to pick b." in user.text
        await user.press("enter")
    assert outcomes() == ["passed"]


async def test_a_paste_is_no_key():
    add_typical()
    async with opened() as user:
        for text in ("b", "b\n", "/wrong x\n"):
            await user.paste(text)
            await user.wait(5)
        assert "Paste ignored" in user.text
    assert outcomes() == []


async def test_a_key_that_only_resembles_one_of_ours_does_nothing():
    add_typical()
    async with opened() as user:
        for key, character in [("alt+d", "d"), ("alt+shift+s", "S"), *zip("²ª½ſ", "²ª½ſ")]:
            await user.app.on_event(events.Key(key, character))
            await user.wait(5)
    assert outcomes() == []


@pytest.mark.parametrize("key", ["ctrl+c", "escape"])
async def test_a_pick_in_its_first_second_is_taken_back_by(key):
    add_typical()
    async with opened() as user:
        await user.type(["c", key], gap=0.5)
        await user.wait(2)
    assert outcomes() == []


async def test_under_another_layout_the_screen_says_what_works():
    add_typical()
    async with opened() as user:
        await user.press("ф")
        assert "Letter keys need a Latin layout. Pick with a number" in user.text
        await user.press("2", "й")
        assert "Esc leaves" in user.text
        await user.press("escape")
        assert user.has_left
    assert outcomes() == ["passed"]
