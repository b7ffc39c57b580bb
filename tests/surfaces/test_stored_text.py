"""Stored text stays text in Markdown, by a real CommonMark renderer, and in plain history."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grask_core.inbox import layout
from grask_core.inbox.markdown import code_block, literal
from grask_core.storage.database import open_database
from grask_core.text import code_spans
from grask_core.types import Code
from tests.support.questions import add_question

RENDERER = MarkdownIt().enable(["table", "strikethrough"])
TEXT_AND_CODE = {"paragraph_open", "paragraph_close", "text", "hardbreak", "code_inline", "fence"}
MARKUP = [
    *("List<String>", "__init__", "![](http://example.com/a.png)", "[a]: b", "&amp;", "<!-- x -->"),
    *("2*3*4", "~~x~~", r"\*.py", "# x #", "> x", "1. x", "2) x", "- x", "+ x", "---", "==="),
    *("a|b", "|-|-|", ":-:|-", "<http://example.com>", "_é_", "$x$", "</p>", "~~~"),
]
PIECES = [*MARKUP, *"\\*_<>[]()!#&|~-=.:1aé語 \n", "    ", "\n\n"]


def texts(*more):
    return st.lists(st.sampled_from([*PIECES, *more]), max_size=12).map("".join)


def tokens(markdown):
    return [each for token in RENDERER.parse(markdown) for each in token.children or [token]]


def words(markdown):
    text = ("text", "code_inline", "fence")
    return "".join(t.content if t.type in text else " " for t in tokens(markdown)).split()


@settings(max_examples=300)
@given(texts())
def test_prose_renders_as_itself(text):
    assert {token.type for token in tokens(literal(text))} <= TEXT_AND_CODE - {
        "code_inline",
        "fence",
    }
    assert words(literal(text)) == text.split()


@settings(max_examples=300)
@given(texts("`", "`", "``", "```", "\n```\n", "\n````\n"))
def test_with_backticks_too_there_is_only_text_and_code_and_nothing_is_lost(text):
    assert {token.type for token in tokens(literal(text))} <= TEXT_AND_CODE
    after = tokens(f"{literal(text)}\n\n# next")
    assert after[-2].content == "next" and after[-1].type == "heading_close"
    # The name of a language is part of its fence.
    written = re.sub(r"(?m)^ *`{3,}[\w+#.-]* *$", "", text)
    shown = iter("".join(words(literal(text))))
    assert all(character in shown for character in re.sub(r"[\s`]", "", written))


@given(st.text("`a ", max_size=14))
def test_code_spans_are_those_of_commonmark(text):
    found = [text[start + ticks : end - ticks].strip() for start, end, ticks in code_spans(text)]
    assert found == [t.content.strip() for t in tokens(f"x{text}x") if t.type == "code_inline"]


@given(st.lists(st.sampled_from([*MARKUP, "```", "````", "  `x`"]), min_size=1, max_size=4))
def test_no_line_or_path_can_leave_a_code_block(lines):
    path = f"`{lines[0]}"
    _, place, _, fence = tokens(code_block(Code(path, None, tuple(lines))))
    assert (place.content, fence.content) == (path, "\n".join(lines) + "\n")


def test_ordinary_text_and_code_need_no_escape():
    text = "snake_case, f(x) > 1.5 and `a[0] * __b__`.\n\n```\n# x\n\n  <y>\n```"
    assert literal(text) == text


@pytest.mark.parametrize("text", MARKUP)
def test_every_stored_field_is_text_in_history_and_in_the_display(user, text):
    fields = dict.fromkeys(("stem", "explanation", "topic"), text)
    question = add_question(options=[f"{text} a", text], reasons=json.dumps([text] * 2), **fields)
    with open_database() as db:
        db.run("UPDATE seeds SET refs = ?", json.dumps([text]))
        db.run("UPDATE sessions SET cwd = '/home/__shop__'")
    display = user.json("record", question, "--pick", "a")["display"]
    user.grask("dispute", question, "--reason-stdin", stdin=text)
    history = user.grask("history", "--markdown").out
    for markdown, ours, times in ((display, ["strong"], 6), (history, ["h2", "strong"], 8)):
        markup = [token for token in tokens(markdown) if token.type not in TEXT_AND_CODE]
        assert [token.tag for token in markup if token.nesting >= 0] == ours
        assert " ".join(words(markdown)).count(text) == times
    assert "__shop__" in words(history)


def test_an_option_that_is_a_block_of_code_stays_one(user):
    question = add_question(options=["a", "```sh\nrm *.o *.a\n```"])
    display = user.json("record", question, "--skip")["display"]
    assert [token.content for token in tokens(display) if token.type == "fence"] == ["rm *.o *.a\n"]


@given(texts("word", "x" * 30, "—"), st.integers(2, 90))
def test_plain_text_fits_its_width_and_loses_nothing(text, columns):
    shown = layout.paragraphs([text], columns)
    assert "".join(shown.split()) == "".join(text.split())
    assert max(map(layout.cell_width, shown.split("\n"))) <= max(columns, 3)
