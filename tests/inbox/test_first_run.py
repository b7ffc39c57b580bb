"""The screen with no question: on a first run, at rest, and when sessions go unread."""

import pytest

from grask_core.setup.checks import hook_is_wired
from grask_core.storage import events
from tests.inbox.samples import add_a_week, add_typical
from tests.inbox.user import opened
from tests.setup.helpers import put, settings_path
from tests.support.questions import add_question, column, outcomes


async def test_what_is_sent_and_how_to_try_it_fit_a_small_pane():
    async with opened(size=(40, 20)) as user:
        await user.wait_for("r ask i install e example q quit ? keys")
        for words in (
            "when it ends or after 30 idle minutes",
            "The changed code, related code from the repository",
            "secrets masked, through your own claude -p",
            "Press r for a question",
        ):
            assert words in user.text
    assert not hook_is_wired()


async def test_the_true_reason_still_comes_first():
    add_question(days_old=8)
    async with opened() as user:
        assert user.text.index("expired unanswered") < user.text.index("secrets masked")


async def test_one_key_installs_the_hook():
    async with opened(size=(80, 40), popup=True) as user:
        await user.press("i")
        await user.wait_for("✓ Installed.")
        assert "Press r" in user.text
        assert "Press i" not in user.text
        assert not user.has_left
    assert hook_is_wired()


async def test_a_failed_install_is_explained_and_can_be_tried_again(home):
    settings = home / ".claude" / "settings.json"
    settings.parent.mkdir()
    settings.write_text("{,}")
    async with opened(size=(80, 40)) as user:
        await user.press("i")
        await user.wait_for("✗ Not installed")
        await user.wait_for("i install e example")
        assert "settings.json" in user.text.replace(" ", "")
    assert settings.read_text() == "{,}"


async def test_the_example_is_labelled_stores_nothing_and_leads_back():
    async with opened(popup=True) as user:
        await user.press("e", "b", "y")
        assert "example, not saved" in user.text
        assert "✓ Correct" in user.text
        await user.press("q")
        await user.wait_for("secrets masked")
        assert not user.has_left
    assert outcomes() == column("SELECT id FROM probes") == []


async def test_at_rest_it_shows_the_recent_jobs_the_spend_and_what_is_due(wired, clock):
    add_a_week()
    async with opened(size=(46, 40)) as user:
        for words in (
            "You're caught up.",
            "today 08:48 shop · $0.04 · nothing worth asking",
            "Dec 23 07:00 shop · $0.19 · gave a question",
            "$0.25 spent of a $3.00 daily budget",
            "A follow-up on pipeline exit status",
        ):
            await user.wait_for(words)
        assert "believes" not in user.text


@pytest.mark.parametrize("prepare", [add_a_week, add_typical])
async def test_a_removed_hook_is_reported_with_or_without_a_question(prepare):
    prepare()
    async with opened(size=(80, 40)) as user:
        await user.wait_for("! grask is not reading")
        assert "Run grask install." in user.text


async def test_a_session_that_is_waiting_to_go_idle_is_not_a_first_run(wired, monkeypatch):
    monkeypatch.setattr(events, "open_sessions", lambda folder: ["a session"])
    async with opened() as user:
        await user.wait_for("A session is open")
        assert "One question about" not in user.text


async def test_hooks_that_are_switched_off_are_reported_on_a_first_run(wired):
    put(settings_path(), {"disableAllHooks": True})
    async with opened() as user:
        await user.wait_for("remove disableAllHooks")
