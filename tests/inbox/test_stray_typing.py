"""Typing meant for another pane, on each screen of the shipped app."""

import pytest
from textual import events

from grask_core.setup.checks import hook_is_wired
from grask_tui import outside
from tests.inbox.samples import add_a_week, add_typical
from tests.inbox.stray import KEY_RUNS, LINES
from tests.inbox.user import opened, stored
from tests.support.questions import outcomes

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


async def test_a_key_shows_at_once_and_acts_when_none_follows():
    add_typical()
    async with opened() as user:
        await user.pilot.press("b")
        assert "▌ b)" in user.text
        assert "b pick…" in user.text
        assert outcomes() == []
        await user.wait(0.35)
        await user.wait_for("✓ Correct")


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
        assert "Press Enter once more to pick b." in user.text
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
