"""From a result or a past answer: the editor, the prompt, a dispute and a to-do."""

import contextlib
import subprocess
import threading

import pytest

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.past import history
from grask_core.types import Place
from grask_tui.outside import editor_command
from tests.inbox.samples import CODE, OPTIONS, add_a_week, add_typical
from tests.inbox.user import opened
from tests.support.questions import column, outcomes, rows

pytestmark = pytest.mark.usefixtures("wired")


def script(programs, name, body):
    (programs / name).write_text(f"#!/bin/sh\n{body}\n")
    (programs / name).chmod(0o755)


@pytest.fixture
def source(home):
    path = home / CODE.path
    path.parent.mkdir(parents=True)
    path.write_text("\n" * (CODE.line - 1) + "\n".join(CODE.lines))
    return path


async def test_o_opens_the_lines_where_they_are_now_or_says_why_not(
    home, programs, source, monkeypatch
):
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
        source.write_text("// Two new lines\n\n" + source.read_text())
        await user.press("o")
        assert (home / "opened").read_text() == f"-R +99 {source}\n"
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
    async with opened(size=(80, 40)) as user:
        await user.press("h")
        await user.wait_for("100 })")
        assert "forEach drops the promises" in user.text
        await user.press("?")
        await user.wait_for("A result")
        await user.press("?", "down")
        await user.wait_for("✗ Incorrect Without pipefail")
        await user.type("/wrong we set it\n")
        await user.wait_for("You said: we set it")
        await user.press("q")
        await user.wait_for("Recent jobs")
        assert "follow-up" not in user.text
    with Inbox() as inbox:
        assert [past.disputed for past in history(inbox)] == [False, True]


def test_lines_that_are_only_on_another_branch_are_not_opened(source):
    with pytest.raises(GraskError, match="only on the branch retry-mail"):
        editor_command(Place(str(source), 7, "retry-mail"))


async def test_t_keeps_and_drops_a_to_do_which_the_resting_pane_counts(
    home, source, clock, monkeypatch
):
    monkeypatch.chdir(home)
    question_id = add_typical(cwd=str(home))
    async with opened() as user:
        await user.press("t", "b")
        for kept in ([question_id], [], [question_id]):
            await user.press("t")
            assert column("SELECT probe_id FROM todos") == kept
            assert ("Kept." if kept else "To-do dropped") in user.text
        clock.advance(seconds=limits.REST_SECONDS)
        await user.after_a_poll()
        await user.wait_for("To-do 1 here · grask todo")
        source.write_text("fixed")
        clock.advance(minutes=1)
        await user.after_a_poll()
        assert "To-do" not in user.text


async def test_an_expired_question_is_among_the_past_answers_and_can_be_kept():
    question_id = add_typical(days_old=8)
    async with opened(size=(80, 40)) as user:
        await user.press("h")
        await user.wait_for(f"→ b) {OPTIONS[1]}")
        assert "async callbacks (expired)" in user.text
        assert not {"✓", "✗"} & set(user.text)
        await user.press("w", "t")
        assert user.app.reason_box is None
    assert (outcomes(), column("SELECT probe_id FROM todos")) == ([], [question_id])


async def test_git_never_runs_on_the_thread_that_takes_keys(home, source, monkeypatch):
    subprocess.run(["git", "init", "-q", home], check=True)
    add_typical(cwd=str(home))
    threads, start = [], subprocess.Popen.__init__

    def record(*arguments, **options):
        threads.append(threading.current_thread())
        start(*arguments, **options)

    async with opened() as user:
        monkeypatch.setattr(subprocess.Popen, "__init__", record)
        source.rename(home / "moved.ts")
        await user.press("a", "t", "o")
        await user.wait_for("moved.ts:97")
        await user.press("p", "h", "t", "p")
    assert threads
    assert threading.main_thread() not in threads
