import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from grask_core import limits
from grask_core.inbox import layout
from grask_core.inbox.layout import code_rows, pieces, question_rows, wrap
from grask_core.types import Code, ShownQuestion

PIECES = ["a", "word", " ", "  ", "\n", "`", "```", "é", "e\u0301", "語", "。", "한", "[", ","]
PIECES += ["⚠\ufe0f", "\xad", "👩\u200d💻"]
texts = st.lists(st.sampled_from(PIECES), max_size=80).map("".join)


def test_a_question_has_its_code_then_its_stem_then_options_that_hang():
    code = Code("a.sh", 9, ("    if ok; then", "        make build | tee log"))
    options = ("The first of two options", "Short")
    question = ShownQuestion(1, "Why does `tee` hide it?", options, "", "from today", "pipes", code)
    assert question_rows(question, 22) == [
        "from today · pipes",
        "",
        "a.sh:9",
        " 9 │ if ok; then",
        "10 │     make build |",
        "   │     ↪ tee log",
        "",
        "Why does `tee` hide",
        "it?",
        "",
        "a) The first of two",
        "   options",
        "b) Short",
    ]


def test_lines_whose_place_is_unknown_get_no_numbers():
    assert code_rows(Code("a.py", None, ("  x", "", "  y")), 40) == [
        "a.py",
        "│ x",
        "│",
        "│ y",
    ]


def test_a_wide_screen_gets_a_readable_measure():
    assert max(map(len, wrap("x " * 200, 200))) == limits.MEASURE_COLUMNS - 1


@pytest.mark.parametrize(
    ("text", "shown", "code"),
    [
        ("a `list[int]` b", "a list[int] b", ["list[int]"]),
        ("``a`b``", "a`b", ["a`b"]),
        ("one ` alone __init__ *x*", "one ` alone __init__ *x*", []),
        ("split on ` `", "split on ` `", ["` `"]),
        ("Given:\n```js\nsay(`hi`)\n```\nWhat?", "Given:\n  say(`hi`)\nWhat?", ["  say(`hi`)"]),
    ],
)
def test_only_backticks_mark_anything(text, shown, code):
    assert "".join(piece for piece, _ in pieces(text)) == shown
    assert [piece for piece, is_code in pieces(text) if is_code] == code
    assert wrap(text, 76) == text.split("\n")


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("これは本です。次の文", 12, ["これは本で", "す。次の文"]),
        ("파이프라인 종료상태", 16, ["파이프라인", "종료상태"]),
        ("e\u0301" * 5, 3, ["e\u0301" * 3, "e\u0301" * 2]),
        ("⚠\ufe0f n != 10", 9, ["⚠\ufe0f n !=", "10"]),
        ("a\x1b[2Jb\x07\udcb2", 20, ["ab\ufffd"]),
    ],
)
def test_each_script_breaks_where_it_should(text, columns, rows):
    assert wrap(text, columns) == rows


@given(texts, st.integers(8, 90))
def test_prose_fits_and_only_its_spacing_changes(text, columns):
    rows = wrap(text, columns, lead="a) ")
    assert max(map(cell_len, rows)) <= columns
    assert "".join("".join(rows).split()) == "a)" + "".join(text.split())


@given(st.lists(texts, min_size=1, max_size=4), st.integers(16, 90))
def test_folded_code_fits_and_loses_no_character(source, columns):
    lines = layout.code_lines(Code("a", 99, tuple(source)))
    joined = [""] * len(lines)
    for gutter, index, start, end in layout.fold_code(lines, 99, columns):
        assert cell_len(gutter + lines[index][start:end]) <= columns
        assert (layout.FOLD_SIGN in gutter) == bool(start)
        joined[index] += lines[index][start:end]
    assert joined == lines
