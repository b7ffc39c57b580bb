import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from grask_core import limits
from grask_core.delivery.example import example_inbox
from grask_tui.app import InboxApp
from grask_tui.encounter import Encounter
from grask_tui.entry import Entry
from grask_tui.frame import Frame
from grask_tui.keys import KEYS
from grask_tui.view import View
from tests.inbox.user import opened
from tests.support.places import REPOSITORY
from tests.support.questions import add_question, outcomes

pytestmark = pytest.mark.usefixtures("stopwatch", "wired")

AWKWARD = "list[int] [/bold] [/tmp] z [b + __init__ $x"


def numbered(prefix, count):
    return " ".join(f"{prefix}{number:03}" for number in range(count))


async def test_stored_text_is_never_markup():
    add_question(
        f"S {AWKWARD}\x1b[2J\x07?", [f"O {AWKWARD}", "b"], 0, f"E {AWKWARD}", topic="[red]x"
    )
    async with opened() as user:
        await user.press("a")
        for shown in (f"S {AWKWARD}?", f"O {AWKWARD}", f"E {AWKWARD}", "[red]x"):
            assert shown in user.text


async def test_without_colour_code_keeps_its_backticks():
    add_question()
    async with opened(colour=False) as user:
        assert "`false | tee log`" in user.text


async def test_the_smallest_screen():
    add_question(stem="Why does `tee` hide it?", topic="pipes", options=["One", "Two"])
    async with opened(size=(40, 12)) as user:
        await user.press("a")
        assert user.lines == [
            "─ grask ─────────────────────── ↑ more ─",
            "",
            "  ✗ Incorrect · you picked a, the",
            "  answer was b",
            "  b) Two",
            "",
            "  Without pipefail, a pipeline's exit",
            "  status is that of its last command.",
            "",
            "  From deploy.sh:12",
            "────────────────────────────────────────",
            "  y/n worth asking?  m mute  q quit  ?",
        ]


@pytest.mark.parametrize("size", [(30, 7), (40, 12), (200, 50)])
async def test_the_arrows_alone_reach_every_word(size):
    options = [numbered(letter, 50 if letter == "b" else 6) for letter in "abcd"]
    stem, explanation = numbered("s", 130), numbered("e", 60)
    add_question(stem, options, 3, explanation)
    async with opened(size=size) as user:

        async def read_down():
            seen, before = set(), None
            while before != user.lines:
                before = user.lines
                seen |= set(user.text.split())
                await user.press("down")
            return seen

        assert set(" ".join([stem, *options]).split()) <= await read_down()
        await user.press("enter")
        assert "✓ Correct" in user.text
        assert set(explanation.split()) <= await read_down()
        await user.press("home")
        assert "s000" in user.text
        await user.press("end")
        assert "deploy.sh" in user.text
    assert outcomes() == ["passed"]


async def test_a_resize_rewraps_and_keeps_the_result_in_view():
    add_question(explanation=numbered("e", 60))
    async with opened(size=(200, 50)) as user:
        await user.press("b")
        assert (
            max(len(line.strip()) for line in user.lines if "e0" in line) <= limits.MEASURE_COLUMNS
        )
        await user.pilot.resize_terminal(40, 12)
        await user.wait_for("✓ Correct b) A pipeline reports its last command's status e000")
        assert user.footer.startswith("y/n")


@given(st.integers(1, 220), st.integers(1, 60), st.sampled_from(["ask", "type", "help", "vote"]))
def test_a_frame_fills_any_screen_and_overflows_no_usable_one(width, height, state):
    with example_inbox() as inbox:
        view = View(Encounter(inbox, example=True))
        view.encounter.open()
        view.helping, view.top = state == "help", 1
        if state == "type":
            view.entry = Entry(False)
            view.entry.before = view.entry.after = "語" * 90
        if state == "vote":
            view.encounter.pick(0)
            view.encounter.vote(False)
            view.encounter.mute()
    lines = Frame(view, width, height).lines()
    assert len(lines) == height
    widths = [cell_len("".join(piece.text for piece in line.pieces)) for line in lines]
    assert max(widths) <= max(width, 40)


def test_the_key_table_in_the_docs_is_the_one_that_is_bound():
    page = (REPOSITORY / "docs" / "inbox.md").read_text(encoding="utf-8")
    table = page.split("## Keys")[1].split("\n## ")[0]
    documented = re.findall(r"^\| (`.*`) \| (.*) \|$", table, re.MULTILINE)
    assert [(label.replace("`", ""), does) for label, does in documented] == [
        (key.label, key.does) for key in KEYS
    ]
    assert {binding.id.split(".")[0] for binding in InboxApp.BINDINGS} == {key.id for key in KEYS}


def test_the_readme_image_needs_nothing_from_outside():
    image = (REPOSITORY / "docs" / "inbox.svg").read_text(encoding="utf-8")
    assert "Incorrect" in image
    assert re.findall(r"https?://[^\"]*|url\(|href", image) == ["http://www.w3.org/2000/svg"]
