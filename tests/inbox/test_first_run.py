import pytest

from grask_core.setup.checks import capture_is_wired
from tests.inbox.user import opened
from tests.setup.helpers import put, settings_path
from tests.support.questions import add_question, column, outcomes

pytestmark = pytest.mark.usefixtures("stopwatch")


async def test_what_is_sent_and_where_fits_the_smallest_screen():
    async with opened(size=(40, 12)) as user:
        for words in ("Asks one question", "secrets masked", "To Claude only", "on your usage."):
            assert words in user.text
        assert user.footer == "i install e example q quit ?"
    assert not capture_is_wired()


async def test_the_true_reason_still_comes_first():
    add_question(days_old=8)
    async with opened() as user:
        assert user.text.index("expired unanswered") < user.text.index("not capturing")


@pytest.mark.parametrize("popup", [False, True])
async def test_one_key_installs_the_hook_and_says_what_still_fails(popup):
    async with opened(size=(80, 40), popup=popup) as user:
        await user.press("i")
        await user.wait_for("Still to fix")
        assert "✓ Installed" in user.text
        assert "not capturing" not in user.text
        assert not user.has_left
    assert capture_is_wired()


async def test_a_failed_install_is_explained_and_can_be_tried_again(home):
    settings = home / ".claude" / "settings.json"
    settings.parent.mkdir()
    settings.write_text("{,}")
    async with opened(size=(80, 40)) as user:
        await user.press("i")
        await user.wait_for("✗ Not installed")
        await user.wait_for("i install e example")
        assert "settings.json" in user.text
    assert settings.read_text() == "{,}"


@pytest.mark.parametrize("popup", [False, True])
async def test_the_example_is_labelled_stores_nothing_and_leads_back(popup, stopwatch):
    async with opened(popup=popup) as user:
        await user.press("e")
        stopwatch.advance(1)
        await user.press("b", "y")
        assert "example, not saved" in user.text
        assert "✓ Correct" in user.text
        await user.press("q")
        assert "not capturing" in user.text
        assert not user.has_left
    assert outcomes() == column("SELECT id FROM probes") == []


async def test_an_empty_inbox_says_first_where_hooks_are_switched_off(wired):
    put(settings_path(), {"disableAllHooks": True})
    async with opened(size=(40, 12)) as user:
        assert user.lines[1].startswith("! Hooks are switched off in")
        assert str(settings_path()) in user.text.replace(" ", "")


async def test_what_is_still_to_fix_comes_before_what_was_written():
    async with opened(size=(40, 12)) as user:
        await user.press("i")
        await user.wait_for("✓ Installed ! Still to fix")


async def test_before_set_up_that_warning_follows_what_is_sent_and_where():
    put(settings_path(), {"disableAllHooks": True})
    async with opened(size=(40, 12)) as user:
        assert "on your usage." in user.text
        await user.press("end")
        assert "remove disableAllHooks" in user.text
