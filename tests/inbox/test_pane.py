"""A pane left open, and a popup, while other processes and the clock change the queue."""

import os
import subprocess
import threading

import pytest
from textual import events

from grask_core import clock as real_clock
from grask_core import limits, paths
from grask_core.inbox.inbox import Inbox
from grask_core.storage import stops
from grask_core.storage.database import open_database
from tests.inbox.samples import a_job_under_way, answer_elsewhere
from tests.inbox.user import opened
from tests.support.questions import add_question, column, outcomes
from tests.surfaces.project import Project

pytestmark = pytest.mark.usefixtures("wired", "clock")


def stop():
    with open_database() as db:
        return stops.current(db)


async def test_an_empty_pane_notices_writing_and_then_the_question_by_itself():
    async with opened() as user:
        user.app.post_message(events.AppBlur())
        assert "Press r" in user.text
        with a_job_under_way():
            await user.wait_for("Reading a session.")
        add_question()
        await user.wait_for("Why does it carry on?")
        await user.wait_for("a-d pick")


async def test_a_question_being_read_is_never_swapped_nor_is_its_result():
    add_question()
    async with opened() as user:
        add_question(stem="A newer one?")
        assert "carry on" in await user.after_a_poll()
        await user.press("b")
        with a_job_under_way():
            assert "✓ Correct" in await user.after_a_poll()


async def test_an_open_question_follows_its_lines(home, clock):
    shop = Project(home / "shop")
    shop.question()
    async with opened() as user:
        assert "pay.py:2" in user.text
        shop.run("(echo; cat pay.py) >new; mv new pay.py")
        clock.advance(seconds=limits.RECHECK_SECONDS)
        assert "pay.py:3" in await user.after_a_poll()


async def test_no_git_runs_on_the_thread_that_takes_the_keys(home, clock, monkeypatch):
    shop = Project(home / "shop")
    shop.question()
    monkeypatch.chdir(shop.path)
    threads, start = set(), subprocess.Popen.__init__

    def watched(process, command, *args, **options):
        if os.path.basename(command[0]) == "git":
            threads.add(threading.current_thread())
        start(process, command, *args, **options)

    async with opened() as user:
        monkeypatch.setattr(subprocess.Popen, "__init__", watched)
        await user.press("a")
        await user.wait_for("comes back")
        shop.run("mv pay.py b.py")
        await user.press("t", "p", "o", "h", "t", "t", "q")
        clock.advance(days=4)
        await user.wait_for("To-do 1 here")
    assert threads and threading.main_thread() not in threads


async def test_after_an_answer_older_questions_wait_for_an_hour(clock):
    add_question(stem="An older one?", days_old=1)
    add_question()
    async with opened() as user:
        await user.press("b", "y")
        clock.advance(seconds=limits.REST_SECONDS - 1)
        assert "✓ Correct" in await user.after_a_poll()
        clock.advance(seconds=limits.RECHECK_SECONDS)
        assert "An older one?" in await user.after_a_poll()
        assert "Voted" not in user.text


async def test_a_rest_with_nothing_waiting_ends_in_the_reason(clock):
    add_question()
    async with opened() as user:
        await user.press("b")
        clock.advance(seconds=limits.REST_SECONDS)
        assert "You're caught up." in await user.after_a_poll()


async def test_a_newer_question_ends_the_rest_but_takes_no_key_at_first():
    add_question()
    async with opened() as user:
        await user.press("down", "enter")
        add_question(stem="A newer one?")
        assert "A newer one?" in await user.after_a_poll()
        assert "▌" not in user.text
        await user.wait(0.49)
        await user.hit("b")
        await user.wait(1)
        assert outcomes() == ["failed"]
        await user.press("b")
    assert outcomes() == ["failed", "passed"]


async def test_typing_that_a_question_arrives_under_is_dropped_to_its_end():
    async with opened() as user:
        add_question()
        await user.after_a_poll()
        for key in "/wrong bad\n":
            await user.wait(0.2)
            await user.hit(key)
        await user.settle()
    assert outcomes() == []


async def test_a_question_that_arrives_behind_the_help_is_guarded_when_it_shows():
    async with opened() as user:
        await user.press("?")
        add_question()
        await user.after_a_poll()
        await user.press("?")
        await user.hit("a")
        await user.wait(1)
        assert "carry on" in user.text
    assert outcomes() == []


async def test_an_answer_elsewhere_closes_the_question_and_the_pane_rests():
    add_question(stem="An older one?", days_old=1)
    add_question()
    async with opened() as user:
        answer_elsewhere()
        assert "answered somewhere else" in await user.after_a_poll()
        await user.press("a")
        assert "older" not in user.text
    assert outcomes() == ["passed"]


@pytest.mark.parametrize("popup", [False, True])
async def test_losing_a_race_gets_a_calm_line(popup, monkeypatch):
    monkeypatch.setattr(limits, "POLL_SECONDS", 3600)
    add_question()
    async with opened(popup=popup) as user:
        answer_elsewhere()
        await user.press("a")
        assert "answered somewhere else, and that answer stands" in user.text
        assert "Incorrect" not in user.text
        assert not user.has_left
    assert outcomes() == ["passed"]


async def test_a_reason_being_typed_is_not_interrupted():
    add_question()
    async with opened() as user:
        await user.press("w", "n")
        answer_elsewhere()
        add_question(stem="A newer one?")
        await user.after_a_poll()
        await user.press(*"o q", "enter")
        await user.wait_for("answered somewhere else")
        assert not user.has_left
    assert outcomes() == ["passed"]


async def test_expiry_is_noticed_and_said_before_moving_on(clock):
    add_question(days_old=limits.QUESTION_DAYS)
    async with opened() as user:
        add_question(stem="A newer one?")
        assert "carry on?" in await user.after_a_poll()
        clock.advance(seconds=limits.RECHECK_SECONDS)
        assert "That question expired" in await user.after_a_poll()
        clock.advance(seconds=limits.PARTING_SECONDS)
        assert "A newer one?" in await user.after_a_poll()


@pytest.mark.parametrize("keys", [[], ["b"]])
async def test_erased_data_leaves_the_screen_and_is_not_created_again(keys, clock):
    add_question()
    async with opened() as user:
        await user.press(*keys)
        for name in os.listdir(paths.data_dir()):
            os.unlink(os.path.join(paths.data_dir(), name))
        assert "has been erased" in await user.after_a_poll()
        assert "pipeline" not in user.text
        clock.advance(seconds=limits.PARTING_SECONDS)
        assert "Press r" in await user.after_a_poll()
        await user.press("q")
    assert os.listdir(paths.data_dir()) == []


async def test_a_pause_is_said_once_and_also_beside_a_question():
    with open_database() as db:
        stops.pause(db, None)
    async with opened() as user:
        assert user.text.count("grask is paused") == 1
        add_question()
        assert "carry on" in await user.after_a_poll()
        assert "grask is paused" in user.text


async def test_an_open_pane_does_not_count_as_activity_but_a_key_does(clock):
    async with opened() as user:
        for _ in range(limits.UNSEEN_BEFORE_AWAY):
            add_question(days_old=limits.QUESTION_DAYS + 1)
        assert "nothing is being spent" in await user.after_a_poll()
        assert stop().reason == "away"
        await user.press("x")
        assert stop() is None
        assert "nothing is being spent" not in user.text


async def test_launching_counts_as_activity():
    for _ in range(limits.UNSEEN_BEFORE_AWAY):
        add_question(days_old=limits.QUESTION_DAYS + 1)
    add_question()
    async with opened() as user:
        assert "unseen" not in user.text
        assert stop() is None


async def test_an_unchanged_database_is_not_queried(monkeypatch):
    monkeypatch.setattr(limits, "RECHECK_SECONDS", real_clock.now().timestamp() * 2)
    add_question()
    async with opened() as user:
        calls = []
        monkeypatch.setattr(Inbox, "current", calls.append)
        await user.after_a_poll()
    assert calls == []


@pytest.mark.parametrize("key", ["n", "m", "enter"])
async def test_a_popup_keeps_its_result_until_it_is_dismissed(key, clock):
    add_question()
    async with opened(popup=True) as user:
        await user.press("b")
        await user.press("b", "x", "down")
        add_question(stem="A newer one?")
        clock.advance(hours=2)
        assert "✓ Correct" in await user.after_a_poll()
        assert not user.has_left
        await user.press(key)
        assert user.has_left
    assert column("SELECT worth FROM votes") == ([0] if key == "n" else [])


@pytest.mark.parametrize("key", ["x", "enter"])
async def test_an_empty_popup_closes_on_any_key(key):
    async with opened(popup=True) as user:
        assert "Any other key closes" in user.text
        await user.press(key)
        assert user.has_left


async def test_the_key_meant_to_close_an_empty_popup_answers_nothing():
    async with opened(popup=True) as user:
        add_question()
        await user.hit("a")
        assert "carry on" in await user.after_a_poll()
        await user.wait(1)
        assert not user.has_left
    assert outcomes() == []
