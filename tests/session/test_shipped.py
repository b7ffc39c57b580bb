"""The net result of a session's edits to a file."""

import base64
import hashlib

import pytest

from grask_core import limits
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


def numbered(count):
    return "".join(f"step({number})\n" for number in range(1, count + 1))


def written(transcript, path=CART, withheld=()):
    return [
        line for run in lines_of(transcript, path, withheld) for line in run if line[2] is not None
    ]


def existing(text):
    session = Session().user("go")
    session.disk[CART] = text
    return session


def without_original(session):
    """Claude Code leaves the original of a large file out of the result."""
    session.records[-1]["toolUseResult"]["originalFile"] = None
    return session


def test_context_reaches_forty_lines_either_side(read):
    session = existing(numbered(300)).edit(CART, "step(100)", "a()\nb()")
    first, second = lines_of(read(session.edit(CART, "step(290)", "c()")))
    assert (first[0], first[-1]) == ((60, "step(60)", None), (141, "step(140)", None))
    assert (second[40], second[-1]) == ((291, "c()", 1), (301, "step(300)", None))


def test_lines_that_were_repeated_or_restored_are_not_credited(read):
    session = existing(numbered(4)).edit(CART, "", numbered(4).replace("step(2)", "other()"))
    assert written(read(session)) == [(2, "other()", 0)]
    assert lines_of(read(session.edit(CART, "other()", "step(2)"))) == []


def test_patches_alone_give_true_numbers_and_tabs(read):
    session = existing(numbered(50).replace("step", "\tstep"))
    without_original(session.edit(CART, "\tstep(40)", "\tif ok {\n\t\tlate()\n\t}"))
    without_original(session.edit(CART, "\tstep(5)\n", ""))
    (run,) = lines_of(read(session))
    assert run[2:6] == [
        (38, "\tstep(39)", None),
        (39, "\tif ok {", 0),
        (40, "\t\tlate()", 0),
        (41, "\t}", 0),
    ]


def test_an_earlier_read_gives_a_large_file_its_context(read):
    session = without_original(existing(numbered(200)).read(CART).edit(CART, "step(90)", "a()"))
    (run,) = lines_of(read(session))
    assert (run[0][0], run[-1][0]) == (50, 130)


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Edit", {"old_string": "a\nb", "new_string": "a\nB"}, [(None, "a", None), (None, "B", 0)]),
        ("MultiEdit", {"edits": [{"old_string": "a", "new_string": "b"}]}, [(None, "b", 0)]),
        ("Write", {"content": "a\r\n\fb\r\n"}, [(1, "a", 0), (2, "b", 0)]),
        ("NotebookEdit", {"new_source": "a"}, [(None, "a", 0)]),
    ],
)
def test_without_an_outcome_the_request_is_used(read, tool, arguments, expected):
    path = {"notebook_path" if tool == "NotebookEdit" else "file_path": CART}
    assert lines_of(read(Session().call(tool, {**path, **arguments}).result())) == [expected]


def test_a_request_alone_is_placed_by_the_text_that_it_replaced(read):
    session = Session().edit(CART, "", "x = 1\ny = x\nz = 3\n")
    everywhere = {"old_string": "x", "new_string": "w", "replace_all": True}
    session.call("Edit", {"file_path": CART, **everywhere}).result()
    assert written(read(session)) == [(1, "w = 1", 1), (2, "y = w", 1), (3, "z = 3", 0)]


def test_a_rewound_edit_leaves_the_line_that_it_replaced(read):
    session = Session().user("go").edit(CART, "", "a = 1\n")
    start = session.leaf
    session.user("change it").edit(CART, "a = 1", "a = 2").leaf = start
    assert written(read(session.user("leave it"))) == [(1, "a = 1", 0)]


def test_a_change_from_outside_between_two_edits(read):
    session = Session().edit(CART, "", "a=1\nb = 'x'\nc = 3\nd = 4\n")
    session.disk[CART] = 'import os\na = 1\nb = "x"\nc = 3\nd = 4\n'
    transcript = read(session.edit(CART, "d = 4", "d = 5"))
    assert written(transcript) == [(2, "a = 1", 0), (4, "c = 3", 0), (5, "d = 5", 1)]
    assert lines_of(transcript, withheld=[0]) == [[(5, "d = 5", 1)]]


def test_lines_that_moved_unseen_in_a_large_file_are_recognised(read):
    session = without_original(existing(numbered(200)).edit(CART, "step(50)", "a()\nb()"))
    session.disk[CART] = "# header\n" * 30 + session.disk[CART]
    transcript = read(without_original(session.edit(CART, "b()", "c()")))
    assert written(transcript) == [(80, "a()", 0), (81, "c()", 1)]
    assert "a()" not in str(lines_of(transcript, withheld=[0]))


def test_a_patch_with_no_tab_in_its_edit_gets_the_files_tabs(read):
    session = existing("if ok {\n\tuse(1)\n}\n").read(CART).edit(CART, "(1)", "(2)")
    assert written(read(without_original(session))) == [(2, "\tuse(2)", 0)]


def test_a_notebook_cell_that_may_have_been_replaced_is_not_shipped(read):
    session = Session()
    for mode, source in [("insert", "a = 1"), ("replace", "a = 2"), ("insert", "b = 3")]:
        cell = {"notebook_path": CART, "cell_id": "cell-0", "edit_mode": mode, "new_source": source}
        session.call("NotebookEdit", cell).result()
    assert lines_of(read(session)) == [[(None, "a = 2", 1)], [(None, "b = 3", 2)]]


def test_a_change_that_claude_code_reports_after_the_last_edit(read):
    session = Session().edit(CART, "", numbered(6))
    snippet = "2\tstep(2)\n3\tmine()\n4\tmine_too()\n5\tstep(4)"
    changed = {"type": "edited_text_file", "filename": CART, "snippet": snippet}
    session.record({"type": "attachment", "attachment": changed})
    assert [line[:2] for line in written(read(session))] == [
        (1, "step(1)"),
        (2, "step(2)"),
        (5, "step(4)"),
        (6, "step(5)"),
        (7, "step(6)"),
    ]


@pytest.mark.parametrize(
    "command",
    [
        "rm cart.py && make",
        "cd .. && rm -rf shop/",
        "rm *.py",
        "git checkout -- cart.py",
        "git -C /home/dev restore shop",
        "git checkout .",
        "git reset --hard",
        "git rm -f 'cart.py'",
        "mv cart.py basket.py",
        "cp /tmp/cart.py .",
        "sed -i.bak 's/1/2/' cart.py",
        "perl -pi -e 's/1/2/' cart.py",
        "LC_ALL=C /usr/bin/sed -i 's/1/2/' cart.py",
        "grep -rl a . | xargs sed -i 's/1/2/'",
        "find . -name '*.py' -exec sed -i 's/1/2/' {} +",
        "for f in *.py; do sed -i 's/1/2/' \"$f\"; done",
        "timeout 5 uv run python3.12 -c \"open('cart.py', 'w').write('')\"",
        "rm {cart,basket}.py",
        "test -f cart.py || cat > cart.py <<END\nb = 3\nEND",
        "if [ ! -f cart.py ]; then\ncat > cart.py <<END\nb = 3\nEND\nfi",
        "git show HEAD:cart.py>cart.py",
        "make | tee cart.py",
        "cat > cart.py <<END\n$UNKNOWN\nEND",
        "python3 - <<'END'\nopen('cart.py', 'w').write('')\nEND",
        "git apply <<'END'\n--- a/cart.py\n+++ b/cart.py\nEND",
    ],
)
def test_a_file_that_the_shell_changed_counts_only_once_it_is_seen_again(read, command):
    session = Session().edit(CART, "", "a = 1\nb = 2\n").shell(command)
    assert lines_of(read(session)) == []
    session.disk[CART] = "b = 2\n"
    assert written(read(session.read(CART))) == [(1, "b = 2", 0)]


@pytest.mark.parametrize(
    "command",
    [
        "git restore --staged cart.py",
        "git rm --cached cart.py",
        "git checkout -b cart.py",
        "git add cart.py && git commit -m 'x; rm cart.py'",
        "cat <<'END'\nrm cart.py\nEND",
        "ls # then; rm cart.py",
        "CI=1 grep -n rm cart.py",
        "find . -name '*.pyc' -exec rm {} + && rm -rf \"$scratch\"",
        "sed -i 's/a$/b/' $scratch/other.py",
        "(cd /tmp; rm cart.py); rm other.py",
        "sed -n 1p cart.py 2>&1 > /dev/null",
        "cp cart.py /tmp/ && cp /tmp/other.py .",
        "python3 -c \"print(open('cart.py').read())\"",
    ],
)
def test_other_commands_leave_it_shipped(read, command):
    assert written(read(Session().edit(CART, "", "a = 1\n").shell(command))) == [(1, "a = 1", 0)]


def test_a_refused_command_did_nothing_and_a_failed_one_may_have(read):
    session = Session().edit(CART, "", "a = 1\n").call("Bash", {"command": "rm cart.py; make"})
    assert lines_of(read(session.fork().result("The user doesn't want to", is_error=True)))
    assert not lines_of(read(session.result("Exit code 2", is_error=True)))


def test_the_developer_can_revert_a_file_too(read):
    session = Session().edit(CART, "", "a = 1\n")
    assert lines_of(read(session.unlabelled("<bash-input>git restore .</bash-input>"))) == []


@pytest.mark.parametrize(
    "command",
    [
        "cat > cart.py <<'END'\nprice = $5\n\nEND",
        'cd /home/dev && cat <<"END" >shop/cart.py && ls\nprice = $5\n\nEND\nmake',
        "if true; then ls; fi\nsudo tee cart.py <<'END' || ls\nprice = $5\n\nEND",
        "tee cart.py >/dev/null <<-\\END\n\tprice = $5\n\n\tEND",
    ],
)
def test_a_heredoc_written_to_a_file_is_an_edit(read, command):
    session = Session().shell(command).shell("cat >> cart.py <<END\ntax = 2\nEND")
    transcript = read(session)
    assert [mark.path for mark in transcript.edits] == [CART, CART]
    assert written(transcript) == [(1, "price = $5", 0), (2, "", 0), (3, "tax = 2", 1)]


def test_one_command_can_write_several_files(read):
    transcript = read(Session().shell("cat > a.py <<'A'\none\nA\ncat >> cart.py <<'B'\ntwo\nB"))
    assert written(transcript, "/home/dev/shop/a.py") == [(1, "one", 0)]
    assert written(transcript) == [(None, "two", 1)]


def test_secrets_are_masked_and_numbers_stay_true(read):
    edge = "-----{} PRIVATE" + " KEY-----"
    body = [base64.b64encode(hashlib.sha384(bytes([n])).digest()).decode() for n in range(60)]
    key = "\n".join([edge.format("BEGIN"), *body, edge.format("END")])
    session = existing(f"{key}\nuse(1)\n").edit(CART, "use(1)", "\tuse(\x1b[1m2)\u2028")
    session.edit("/home/dev/shop/.env", "", "REGION=north")
    transcript = read(session)
    (run,) = lines_of(transcript)
    assert run[-1] == (63, "\tuse(2) ", 0)
    assert {text.lstrip("+") for _, text, _ in run[:39]} == {"[masked]"}
    assert transcript.shipped("/home/dev/shop/.env") == []


def test_a_huge_file_is_bounded(read):
    session = Session().edit(CART, "", "word " * 1_000 + "\n" + "}\n" * 2 * limits.FILE_LINES)
    (run,) = lines_of(read(session))
    assert len(run) == limits.SHIPPED_LINES
    assert run[0][1] == "word " * (limits.SHIPPED_LINE_CHARS // 5) + " […]"


def test_an_edit_too_far_back_to_replay_stays_withheld(read):
    session = Session().edit(CART, "", "private()\ncount(0)\n")
    for number in range(limits.REPLAYED_STEPS):
        session.edit(CART, f"count({number})", f"count({number + 1})")
    last = (2, f"count({limits.REPLAYED_STEPS})", limits.REPLAYED_STEPS)
    assert lines_of(read(session), withheld=[0]) == [[last]]
