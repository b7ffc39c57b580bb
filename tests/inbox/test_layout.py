import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from grask_core import limits
from grask_core.delivery.layout import Span, cell_width, plain, question_rows, result_rows, wrap
from grask_core.types import Line, Question

PIECES = [
    "a",
    "word",
    " ",
    "  ",
    "\n",
    "`",
    "```",
    "é",
    "e\u0301",
    "語",
    "。",
    "한",
    "👍🏽",
    "👩‍💻",
    "[",
]
texts = st.lists(st.sampled_from(PIECES), max_size=80).map("".join)


def coloured(text, columns=76):
    return wrap(text, columns, backticks=False)


def test_a_question_hangs_its_options_under_their_letters():
    options = ("The first of two options", "Short")
    question = Question(1, "Why does `tee` hide it?", options, "", "from today", "pipes")
    rows = question_rows(question, 20)
    assert plain(rows) == [
        "from today · pipes",
        "",
        "Why does `tee` hide",
        "it?",
        "",
        "a) The first of two",
        "   options",
        "b) Short",
    ]
    assert [row.option for row in rows[-4:]] == [None, 0, 0, 1]


def test_a_result_keeps_the_answer_under_its_verdict():
    lines = [
        Line("verdict", "✓ Correct"),
        Line("answer", "b) One two three"),
        Line("files", "x.py"),
    ]
    assert plain(result_rows(lines, 12)) == ["✓ Correct", "b) One two", "   three", "", "x.py"]


def test_a_wide_screen_gets_a_readable_measure():
    assert max(map(len, plain(wrap("x " * 200, 200)))) == limits.MEASURE_COLUMNS - 1


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("a `list[int]` b", [("a ", False), ("list[int]", True), (" b", False)]),
        ("``a`b``", [("a`b", True)]),
        ("one ` alone", [("one ` alone", False)]),
        ("split on ` `", [("split on ", False), ("` `", True)]),
        ("__init__ [/bold] *x*", [("__init__ [/bold] *x*", False)]),
        ("```x``` y", [("x", True), (" y", False)]),
    ],
)
def test_only_code_spans_are_markup(text, spans):
    assert coloured(text)[0].spans == tuple(Span(*span) for span in spans)
    assert plain(wrap(text, 76)) == [text]


def test_a_code_span_moves_whole_to_the_next_row():
    assert plain(coloured("it runs with `set -e` on", 17)) == ["it runs with", "set -e on"]


def test_fenced_code_keeps_its_lines_indents_and_backticks():
    text = "Given:\n```js\nif (a) {\n    say(`hi`)\n}\n```\nWhat prints?"
    rows = coloured(text)
    code = ["  if (a) {", "      say(`hi`)", "  }"]
    assert plain(rows) == ["Given:", "", *code, "", "What prints?"]
    assert plain(row for row in rows if row.spans and row.spans[0].code) == code
    assert plain(wrap(text, 76)) == text.split("\n")


def test_a_long_line_of_code_continues_deeper():
    assert plain(coloured("```\ncall(first, second)\n```", 16)) == ["  call(first,", "    second)"]


def test_a_long_path_breaks_after_a_slash():
    assert plain(wrap("/home/dev/settings.json", 16)) == ["/home/dev/", "settings.json"]


def test_japanese_breaks_anywhere_but_before_a_full_stop():
    assert plain(wrap("これは本です。次の文", 12)) == ["これは本で", "す。次の文"]


def test_korean_breaks_at_spaces():
    assert plain(wrap("파이프라인 종료상태", 16)) == ["파이프라인", "종료상태"]


def test_an_accent_stays_with_its_letter():
    assert plain(wrap("e\u0301" * 5, 3)) == ["e\u0301" * 3, "e\u0301" * 2]


@pytest.mark.parametrize(
    "text", ["abc", "日本語", "e\u0301", "👍🏽", "👩‍💻", "⚠️", "ｱｲ", "✓ ·", "🫠"]
)
def test_widths_agree_with_textual(text):
    assert cell_width(text) == cell_len(text)


def test_control_characters_never_reach_a_row():
    assert plain(wrap("a\x1b[2Jb\x07\udcb2", 20)) == ["ab\ufffd"]


@given(texts, st.integers(8, 90), st.booleans())
def test_no_row_is_too_wide(text, columns, backticks):
    for row in wrap(text, columns, lead="a) ", backticks=backticks):
        assert cell_len(row.text) <= columns


@given(texts, st.integers(1, 90))
def test_only_spacing_changes(text, columns):
    assert "".join("".join(plain(wrap(text, columns))).split()) == "".join(text.split())
