"""From a result or a past answer: the editor, the prompt and a dispute."""

import contextlib

import pytest

from grask_core.errors import GraskError
from grask_core.inbox.inbox import Inbox
from grask_core.types import Place
from grask_tui.outside import editor_command
from tests.inbox.samples import CODE, OPTIONS, add_a_week, add_typical
from tests.inbox.user import opened
from tests.support.questions import outcomes, rows

pytestmark = pytest.mark.usefixtures("wired")


def script(programs, name, body):
    (programs / name).write_text(f"#!/bin/sh\n{body}\n")
    (programs / name).chmod(0o755)


@pytest.fixture
def source(home):
    path = home / CODE.path
    path.parent.mkdir(parents=True)
    path.touch()
    return path


async def test_o_opens_the_line_or_says_why_not(home, programs, source, monkeypatch):
    add_typical(cwd=str(home))
    async with opened(size=(200, 40)) as user:
        # A terminal that is not there cannot be lent. The tmux tests lend a real one.
        monkeypatch.setattr(user.app, "suspend", contextlib.nullcontext)
        await user.press("a", "o")
        assert f"Set $VISUAL or $EDITOR to open {source}:97." in user.text
        monkeypatch.setenv("EDITOR", "my-editor -R")
        await user.press("o")
        assert "$EDITOR names my-editor, which was not found." in user.text
        script(programs, "my-editor", 'echo "$@" > ~/opened; exit 3')
        await user.press("o")
        assert (home / "opened").read_text() == f"-R +97 {source}\n"
        assert "ended with status 3" in user.text
        source.unlink()
        await user.press("o")
        assert f"{source} is no longer there." in user.text


@pytest.mark.parametrize(
    ("visual", "arguments"),
    [("code --wait", ["--wait", "-g", "{}:7"]), ("hx", ["{}:7"]), ("nano", ["+7", "{}"])],
)
def test_each_editor_is_told_the_line_its_own_way(visual, arguments, programs, source, monkeypatch):
    script(programs, visual.split()[0], "")
    monkeypatch.setenv("VISUAL", visual)
    monkeypatch.setenv("EDITOR", "ed")
    assert editor_command(Place(str(source), 7))[1:] == [word.format(source) for word in arguments]


def test_an_editor_that_cannot_be_parsed_is_named(source, monkeypatch):
    monkeypatch.setenv("VISUAL", "'vim")
    with pytest.raises(GraskError, match=r"\$VISUAL cannot be read"):
        editor_command(Place(str(source), 7))


async def test_p_copies_a_prompt_and_says_so(home, programs, monkeypatch):
    script(programs, "wl-copy", "cat > ~/copied")
    monkeypatch.setenv("WAYLAND_DISPLAY", "made-up")
    add_typical()
    async with opened() as user:
        await user.press("p", "a", "p")
        assert "Copied the question, answer and place for Claude Code" in user.text
        for part in ("A nightly job", OPTIONS[1], f"/home/dev/shop/{CODE.path}:97", "matter"):
            assert part in user.app.clipboard
        assert (home / "copied").read_text() == user.app.clipboard


@pytest.mark.parametrize(
    ("keys", "typed", "reason"), [(["w", "enter"], "", None), ([], "/wrong my key\n", "my key")]
)
async def test_a_dispute_keeps_the_answer_and_calls_off_the_follow_up(keys, typed, reason):
    add_typical()
    async with opened(popup=True) as user:
        await user.press("a", *keys)
        await user.type(typed)
        await user.wait_for("Right answer disputed")
        assert "comes back" not in user.text
    assert (outcomes(), rows("SELECT reason FROM disputes")) == (["failed"], [(reason,)])
    assert rows("SELECT * FROM votes") == []


async def test_past_answers_are_browsed_and_can_be_disputed():
    add_a_week()
    add_typical(topic="still waiting", days_old=8)
    async with opened(size=(80, 40)) as user:
        await user.press("h")
        await user.wait_for("100 })")
        assert "forEach drops the promises" in user.text
        assert "still waiting" not in user.text
        await user.press("?")
        await user.wait_for("A result")
        await user.press("?", "down")
        await user.wait_for("✗ Incorrect Without pipefail")
        await user.type("/wrong we set it\n")
        await user.wait_for("You said: we set it")
        await user.press("q")
        await user.wait_for("Last readings")
        assert "follow-up" not in user.text
    with Inbox() as inbox:
        assert [past.disputed for past in inbox.past()] == [False, True]
