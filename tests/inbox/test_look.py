import re

import pytest

from grask_core import limits
from grask_core.types import Code
from grask_tui.screens.help import KEYS
from grask_tui.syntax import coloured
from tests.inbox.samples import CODE, OPTIONS, STEM, add_typical
from tests.inbox.user import opened
from tests.support.places import REPOSITORY
from tests.support.questions import add_question, outcomes

pytestmark = pytest.mark.usefixtures("wired")

AWKWARD = "list[int] [/bold] [/tmp] z [b + __init__ $x"


def numbered(prefix, count):
    return " ".join(f"{prefix}{number:03}" for number in range(count))


def bare(text):
    return re.sub(r"[\s`│↪]", "", text)


async def test_stored_text_is_never_markup():
    code = Code("[b]/[/x].py", 1, (f"C {AWKWARD}\x1b[2J",))
    texts = f"S {AWKWARD}\x1b[2J\x07?", [f"O {AWKWARD}", "b"], 0, f"E {AWKWARD}"
    add_question(*texts, topic="[/red]x", code=code)
    shown = (f"S {AWKWARD}?", f"O {AWKWARD}", f"C {AWKWARD}", "[/red]x", "[b]/[/x].py:1")
    async with opened() as user:
        for keys in ("", "a", "h"):
            await user.press(*keys)
            for text in (*shown, *([f"E {AWKWARD}"] if keys else [])):
                await user.wait_for(text)


async def test_without_colour_code_keeps_its_backticks(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    add_question()
    async with opened() as user:
        assert "`false | tee log`" in user.text


@pytest.mark.parametrize("size", [(80, 24), (78, 22), (46, 40), (120, 40)], ids=str)
async def test_a_typical_question_is_all_in_sight(size):
    add_typical()
    async with opened(size=size) as user:
        lines = (f"{CODE.line + offset}{line}" for offset, line in enumerate(CODE.lines))
        for text in (f"{CODE.path}:97", *lines, STEM, *OPTIONS):
            assert bare(text) in bare(user.text)
        assert "more" not in user.text


async def test_the_side_pane_has_room_between_its_keys():
    add_typical()
    async with opened(size=(limits.PANE_COLUMNS, 40)) as user:
        await user.press("a")
        await user.wait_for("? keys")
        assert user.lines[-1] == " o open  p prompt  w dispute  q quit  ? keys"


async def test_a_small_pane_keeps_the_options_and_scrolls_the_code():
    add_typical()
    async with opened(size=(40, 20)) as user:
        await user.wait_for("↑ more")
        assert all(bare(text) in bare(user.text) for text in (STEM, *OPTIONS))
        await user.press("home")
        assert "97 const overdue" in user.text
        assert all(bare(text) in bare(user.text) for text in OPTIONS)
        await user.press("a")
        await user.wait_for("✗ Incorrect forEach drops")
        assert bare(STEM) in bare(user.text)


async def test_a_long_result_opens_with_its_verdict_in_sight_and_the_code_a_key_away():
    add_question(STEM, OPTIONS, 1, numbered("e", 300), code=CODE)
    async with opened(size=(80, 24)) as user:
        await user.press("a")
        await user.wait_for("✗ Incorrect e000")
        await user.press("home")
        assert "97 const overdue" in user.text


async def test_no_answer_is_taken_while_an_option_is_out_of_sight():
    add_question(options=[numbered(letter, 20) for letter in "abcd"])
    async with opened(size=(40, 12)) as user:
        for keys in ("b", "s", ["end", "down", "enter"]):
            await user.press(*keys)
            assert "Not all options fit" in user.text
        assert outcomes() == []
        await user.pilot.resize_terminal(80, 24)
        await user.wait_for("d019")
        await user.press("b")
    assert outcomes() == ["passed"]


async def test_the_arrows_alone_reach_every_word():
    stem, explanation = numbered("s", 60), numbered("e", 60)
    add_question(stem, ["One", "Two"], 1, explanation)
    async with opened(size=(40, 12)) as user:

        async def read_down():
            seen, before = set(), None
            while before != (lines := user.lines):
                before, seen = lines, seen | set(" ".join(lines).split())
                await user.press("down")
            return seen

        assert set(stem.split()) <= await read_down()
        await user.press("enter")
        await user.wait_for("✓ Correct")
        assert set(explanation.split()) <= await read_down()


@pytest.mark.parametrize("path", ["a.py", "a.ts", "a.php", "Makefile", "a.unknown", ""])
def test_colours_change_no_character(path):
    lines = ["", "if x: # [b]", '  return """é', ""]
    shown = coloured(lines, path)
    assert [line.plain for line in shown] == lines
    if path == "a.py":
        assert [span.style for span in shown[1].spans] == [".code--keyword", ".code--comment"]


def test_the_key_table_in_the_docs_is_the_one_that_the_inbox_shows():
    page = (REPOSITORY / "docs" / "inbox.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\|[^|]*\| (`.*`) \| (.*) \|$", page, re.MULTILINE)
    assert [(label.replace("`", ""), does) for label, does in documented] == [
        row for keys in KEYS.values() for row in keys.items()
    ]


def test_the_readme_image_shows_a_whole_run_and_needs_nothing_from_outside():
    image = (REPOSITORY / "docs" / "inbox.svg").read_text(encoding="utf-8")
    assert all(text in image for text in ("rates.py:7", "Correct", "$ grask todo"))
    assert not re.search(r">\s*/\w+/", image), "it shows a path of the machine that made it"
    assert re.findall(r"https?://[^\"]*|url\(|href", image) == ["http://www.w3.org/2000/svg"]
