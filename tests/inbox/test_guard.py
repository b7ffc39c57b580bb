"""The guard by itself, with most characters taken for a key that stores something."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grask_core import limits
from grask_tui.guard import Guard, Role, Ruling
from tests.inbox.stray import KEY_RUNS, LINES
from tests.inbox.user import Stopwatch

ROLES = {
    **dict.fromkeys(("j", "k", "up", "down"), Role.MOVES),
    "q": Role.LEAVES,
    "escape": Role.SHOWS,
    **dict.fromkeys("yn", Role.VOTES),
}
# These store nothing, so they act sooner, and the first key of a slow line can be one.
LEAVING = {"q", "escape"}


class Keyboard:
    def __init__(self, in_box=False):
        self.guard, self.in_box, self.acted = Guard(Stopwatch()), in_box, []

    def wait(self, seconds):
        self.guard.now.seconds += seconds
        self.acted += self.guard.release()
        return self

    def type(self, keys, gap=lambda: 0.1):
        for key in ("enter" if key == "\n" else key for key in keys):
            ruling = self.guard.press(key, Role.EDITS if self.in_box else ROLES.get(key, Role.ACTS))
            if ruling is Ruling.COMMAND:
                self.in_box = True
            if key == "enter" and ruling in (Ruling.PASS, Ruling.COMMAND):
                self.acted.append("reason")
            self.wait(gap())
        return self


@pytest.mark.parametrize("in_box", [False, True], ids=["screen", "reason box"])
@pytest.mark.parametrize(
    "gaps", [(0, 0), (0.25, 0.25), (0.4, 0.4), (0.8, 0.8), (0.05, 0.8)], ids=str
)
def test_no_ordinary_line_acts(gaps, in_box):
    dice = random.Random(0)
    for keys in [*(f"{line}\n" for line in LINES), *KEY_RUNS]:
        keyboard = Keyboard(in_box).type(keys, lambda: dice.uniform(*gaps))
        assert set(keyboard.wait(60).acted) <= (LEAVING if gaps[1] > 0.25 else set()), keys


@given(st.text("abswyjkq/ 1?", min_size=1), st.randoms())
def test_no_text_at_all_acts(text, dice):
    keyboard = Keyboard().type(text + "\n", lambda: dice.uniform(0, 0.8))
    assert set(keyboard.wait(60).acted) <= LEAVING


@pytest.mark.parametrize("pause", [0.4, 1.0, 1.8])
@pytest.mark.parametrize("stretches", [["plan ", "b", "\n"], ["git ", "s", "tatus"], ["ls", "\n"]])
def test_a_pause_within_a_line_lets_no_letter_through(stretches, pause):
    keyboard = Keyboard()
    for stretch in stretches:
        keyboard.type(stretch).wait(pause)
    assert keyboard.acted == []


@pytest.mark.parametrize("pause", [0.1, 0.6, 5])
def test_the_reply_to_a_command_is_text_too(pause):
    assert Keyboard().type("rm -i a\n").wait(pause).type("y\n").wait(60).acted == []


@pytest.mark.parametrize(("key", "too_soon", "enough"), [("s", 0.9, 1), ("q", 0.3, 0.35)])
def test_a_key_alone_acts_after_its_pause(key, too_soon, enough):
    assert Keyboard().type(key, lambda: too_soon).acted == []
    assert Keyboard().type(key, lambda: enough).acted == [key]


def test_only_a_vote_and_leaving_may_closely_follow_a_key():
    assert Keyboard().type("tyq", lambda: 0.5).wait(1).acted == ["t", "y", "q"]
    assert Keyboard().type("ty", lambda: 0.1).wait(60).acted == []
    assert Keyboard().type("to", lambda: 0.5).wait(60).acted == []


def test_an_arrow_is_not_typing():
    assert Keyboard().type(["down", "t", "down"]).wait(1).acted == ["t"]


@pytest.mark.parametrize(
    ("text", "pause"), [("ls\n", limits.KEY_PAUSE_SECONDS), ("ls", limits.TEXT_PAUSE_SECONDS)]
)
def test_keys_work_again_soon_after_text(text, pause):
    assert Keyboard().type(text).wait(pause).type("b").wait(1).acted == ["b"]


def test_a_key_tried_again_gets_through_and_a_held_one_does_not():
    assert Keyboard().type("git").wait(1).type("bbb", lambda: 1.2).acted == ["b"]
    assert Keyboard().type("b" * 200, lambda: 0.03).wait(60).acted == []


def test_leaving_need_not_wait_for_the_pause_after_text():
    assert Keyboard().type("git").wait(0.4).type("q").wait(1).acted == ["q"]


def test_a_key_that_is_read_late_still_cancels_the_one_before_it():
    keyboard = Keyboard().type("c", lambda: 0)
    keyboard.guard.now.seconds += 3
    assert keyboard.type("d").wait(60).acted == []


def test_a_change_of_screen_cancels_a_held_key_and_the_next():
    keyboard = Keyboard().type("b")
    keyboard.guard.ignore_keys()
    assert keyboard.wait(0.4).type("a").wait(60).acted == []


@pytest.mark.parametrize("gap", [0, 0.05, 0.25, 1.5])
@pytest.mark.parametrize(
    "keys", ["/wrong\n", "/wrong a b\n", [*"/wr", "backspace", *"rong\n"]], ids=str
)
def test_the_wrong_command_works_at_any_speed(keys, gap):
    assert Keyboard().type(keys, lambda: gap).acted == ["reason"]


def test_a_command_left_unfinished_does_not_adopt_later_text():
    keyboard = Keyboard().type("/wrong ").wait(limits.COMMAND_SECONDS)
    assert keyboard.type("ls\n").wait(60).acted == []


def test_a_reason_is_stored_by_an_enter_of_its_own():
    assert Keyboard(in_box=True).type("why\n").wait(1).type("\n").wait(1).acted == ["enter"]
