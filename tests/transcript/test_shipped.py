"""The net result of a session's edits to a file."""

from tests.support.transcripts import Session

CART = "/home/dev/shop/cart.py"


def lines_of(transcript, path=CART, withheld=()):
    return [[tuple(line) for line in run] for run in transcript.shipped(path, withheld)]


def test_a_replaced_line_is_not_shipped_and_a_repeated_one_keeps_its_edit(read):
    session = Session().user("add a cart").edit(CART, "", "a = 1\nb = 2\nc = 3\n")
    session.edit(CART, "a = 1\nb = 2", "a = 1\nnew = 0\nb = 5")
    expected = [(1, "a = 1", 0), (2, "new = 0", 1), (3, "b = 5", 1), (4, "c = 3", 0)]
    assert lines_of(read(session)) == [expected]
    assert lines_of(read(session), withheld=[1]) == [expected[:1], expected[3:]]
    assert lines_of(read(session.shell("rm -f cart.py"))) == []
