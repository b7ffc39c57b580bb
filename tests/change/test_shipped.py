"""Which lines are a session's: those in the file now, new since it began, and in its calls."""

import json
import shutil

import pytest

from tests.change.conftest import NEW, NEW_LINES, OLD
from tests.support.loop import quiet
from tests.support.questions import add_question
from tests.support.repositories import Project
from tests.support.transcripts import Session

HEREDOC = f"cat > pay.py <<'END'\n{NEW}END"


@pytest.mark.parametrize(
    "command",
    [HEREDOC, f"python3 -c \"open('pay.py', 'w').write({NEW!r})\"", f"printf {NEW!r} > pay.py"],
    ids=["heredoc", "script", "printf"],
)
def test_a_shell_command_gives_its_code(shop, added, command):
    assert added(shop.shell(shop.session(), command)) == {"pay.py": NEW_LINES}


@pytest.mark.parametrize("recorded", ["cart.py", None])
def test_sed_gives_the_line_that_it_changed(shop, added, recorded):
    session = shop.shell(shop.session(), "sed -i.bak 's/amount, 2/amount, 0/' cart.py", recorded)
    assert added(session) == {"cart.py": ["  return round(amount, 0)"]}


def test_a_command_that_wrote_and_then_failed_counts_and_a_refused_one_does_not(shop, added):
    shop.save({"pay.py": NEW})
    for said, expected in (("Exit code 1", {"pay.py": NEW_LINES}), ("Permission denied", {})):
        session = shop.session().call("Bash", {"command": HEREDOC}).result(said, is_error=True)
        assert added(session) == expected


def test_an_mcp_tool_gives_the_lines_that_it_left(shop, added):
    shop.save({"pay.py": NEW})
    written = {"relative_path": "pay.py", "content": NEW + "    log(order.card)\n"}
    session = shop.session().call("mcp__serena__create_text_file", written).result()
    assert added(session) == {"pay.py": NEW_LINES}


def test_a_formatter_afterwards_changes_the_text_and_not_the_author(shop, added):
    session = shop.write(shop.session(), "pay.py", "post(order, retries=3, mode='safe')\n")
    formatted = ["post(", "    order,", "    retries=3,", '    mode="safe",', ")"]
    shop.save({"pay.py": "\n".join(formatted), "cart.py": OLD.replace("(amount, ", "(\namount,\n")})
    assert added(session) == {"pay.py": formatted}


def test_a_moved_file_is_read_under_its_new_name(shop, added):
    session = shop.write(shop.session(), "pay.py", NEW)
    shop.commit().git("mv", "pay.py", "billing.py")
    assert added(session) == {"billing.py": NEW_LINES}


def test_old_code_that_is_moved_or_indented_again_is_not_the_sessions(shop, added):
    indented = OLD.replace("  ", "    ")
    session = shop.shell(shop.session(), f"rm cart.py; cat > sums.py <<'END'\n{indented}END")
    assert added(session) == {}
    shop.write(session, "sums.py", indented.replace("round(amount, 2)", "amount"))
    assert added(session) == {"sums.py": ["    return amount"]}


def test_a_session_in_a_subfolder_names_paths_from_the_top(shop, inspected):
    session = shop.save({"api/x.py": ""}).session("api")
    [hunk] = inspected(shop.write(session, "cart.py", OLD + NEW))["code"]
    assert (hunk["file"], hunk["line"], hunk["added"]) == ("cart.py", 1, [3, 4, 5])


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_worktree_is_read_even_after_it_is_removed(shop, added, is_removed):
    shop.git("worktree", "add", "-qb", "retries", ".claude/worktrees/retries")
    tree = Project(shop.top / ".claude/worktrees/retries")
    session = tree.write(tree.session(), "pay.py", NEW).agent("Done.", gitBranch="retries")
    if is_removed:
        tree.commit()
        shop.git("worktree", "remove", tree.top)
    assert added(session) == {"pay.py": NEW_LINES}


@pytest.mark.parametrize("is_conversation_rewound", [False, True])
@pytest.mark.parametrize("is_code_restored", [False, True])
def test_after_a_rewind_the_disk_decides(shop, added, is_conversation_rewound, is_code_restored):
    session = shop.session().agent("Ready.")
    start = session.leaf
    shop.write(session.user("Write it."), "pay.py", NEW)
    if is_conversation_rewound:
        session.leaf = start
    if is_code_restored:
        (shop.top / "pay.py").unlink()
    assert added(session.user("Now this.")) == ({} if is_code_restored else {"pay.py": NEW_LINES})


@pytest.mark.parametrize(
    "undoing",
    [
        ["stash -u", "stash drop"],
        ["clean -fd"],
        ["add -A", "commit -m pay", "revert --no-edit HEAD"],
        ["add -A", "commit -m pay", "rm pay.py"],
    ],
    ids=lambda commands: commands[-1],
)
def test_discarded_work_gives_no_code(shop, added, undoing):
    session = shop.write(shop.session(), "pay.py", NEW)
    for command in undoing:
        shop.git(*command.split())
    assert added(session) == {}


def test_stashed_work_is_read_once_it_is_back(shop, loop):
    session = shop.write(shop.session(), "pay.py", NEW)
    shop.git("stash", "-u")
    assert loop.end(session) == ["triage"]
    shop.git("stash", "pop")
    assert loop.end(session) == ["triage", "probe", "verify"]


def test_a_teammates_commits_and_the_users_own_typing_are_not_the_sessions(shop, added):
    shop.git("checkout", "-qb", "theirs")
    theirs = "def refund(order):\n    key = fresh_key()\n    gateway.reverse(order.charge_id)\n"
    shop.save({"refund.py": theirs}).commit().git("checkout", "-q", "main")
    session = shop.shell(shop.write(shop.session(), "pay.py", NEW), "git merge theirs", "refund.py")
    shop.save({"pay.py": NEW + "    notify(order.owner)\n"})
    session.call("Grep", {"pattern": "notify(order.owner)"}).result()
    assert added(session) == {"pay.py": NEW_LINES}


def test_without_a_repository_the_named_files_are_read_from_disk(shop, added):
    shutil.rmtree(shop.top / ".git")
    session = shop.shell(shop.save({".gitignore": "local/\n"}).session(), HEREDOC)
    shop.write(shop.write(session, "gone.py", NEW), "local/try.py", NEW)
    (shop.top / "gone.py").unlink()
    assert added(session) == {"pay.py": NEW_LINES}


def test_without_git_it_reads_the_named_files_and_says_so(shop, inspected, monkeypatch):
    session = shop.write(shop.session(), "pay.py", NEW)
    monkeypatch.setenv("PATH", "/nowhere")
    found = inspected(session)
    assert [hunk["file"] for hunk in found["code"]] == ["pay.py"]
    assert "git is not installed" in found["left_out"][0]


def test_an_empty_repository_is_read(tmp_path, added):
    empty = Project(tmp_path / "empty")
    assert added(empty.write(empty.session(), "pay.py", NEW)) == {"pay.py": NEW_LINES}


def test_a_shallow_clone_is_read_and_says_what_it_lacks(shop, tmp_path, inspected):
    shop.save({"pay.py": NEW}).commit().git("clone", "--depth=1", shop.top.as_uri(), tmp_path / "c")
    found = inspected(Session(tmp_path / "c").edit(tmp_path / "c/pay.py", "", NEW))
    assert [hunk["file"] for hunk in found["code"]] == ["pay.py"]
    assert "shallow clone" in found["left_out"][0]


def test_a_file_in_a_conflict_is_left_out_by_name(shop, inspected):
    session = shop.write(shop.write(shop.session(), "pay.py", NEW), "cart.py", OLD + "tax = 1\n")
    shop.save({"cart.py": f"{OLD}<<<<<<< HEAD\ntax = 1\n=======\ntax = 2\n>>>>>>> theirs\n"})
    found = inspected(session)
    assert [hunk["file"] for hunk in found["code"]] == ["pay.py"]
    assert found["left_out"] == ["Left out 1 file (in a merge conflict): cart.py."]


def test_a_notebook_gives_its_code_cells_alone(shop, inspected):
    code = {"cell_type": "code", "source": NEW.splitlines(True), "outputs": [{"text": "Ann, 1984"}]}
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": "Notes"}, code]})
    [hunk] = inspected(shop.write(shop.session(), "pay.ipynb", notebook))["code"]
    assert (hunk["line"], hunk["lines"]) == (None, NEW_LINES)


def test_a_copied_transcript_gives_its_patches_less_what_a_later_one_removed(added):
    session = Session().edit("/home/dev/shop/pay.py", "", NEW)
    found = added(session.edit("/home/dev/shop/pay.py", "post(order, key)", "queue(order)"))
    assert sorted(found["pay.py"]) == sorted([*NEW_LINES[:2], "    queue(order)"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if a and b or admin:", "if a and (b or admin):"),
        ("if user.is_admin:", "if user.is_admin():"),
        ("rm -rf $DIR/build", 'rm -rf "$DIR/build"'),
        ('parts = text.split(",")', 'parts = text.split(";")'),
    ],
)
def test_a_change_of_punctuation_alone_is_code(shop, added, old, new):
    shop.save({"a.py": f"{old}\n"}).commit(minutes=-30)
    assert added(shop.write(shop.session(), "a.py", f"{new}\n")) == {"a.py": [new]}


def test_sed_gives_its_line_in_a_file_that_it_did_not_name(shop, added):
    command = "sed -i.bak 's/round(amount, 2)/floor(amount * 100)/' *.py"
    assert added(shop.shell(shop.session(), command)) == {
        "cart.py": ["  return floor(amount * 100)"]
    }


def test_a_recorded_diff_tells_the_users_lines_from_the_commands(shop, added):
    by_hand = OLD + "def mine(user):\n  return user.discount(42)\n"
    shop.save({"cart.py": by_hand})
    command = f"git checkout -b fix; cat > cart.py <<'END'\n{by_hand}{NEW}END"
    assert added(shop.shell(shop.session(), command, "cart.py")) == {"cart.py": NEW_LINES}


def test_a_patch_that_was_applied_is_not_the_sessions(shop, added):
    shop.save({"theirs.py": NEW}).git("add", "-A")
    (shop.top.parent / "pr.patch").write_text(shop.git("diff", "--cached"))
    shop.git("reset", "--hard")
    assert added(shop.shell(shop.session(), "git apply ../pr.patch", "theirs.py")) == {}


def test_a_file_of_the_same_name_elsewhere_is_not_the_sessions(shop, added):
    session = shop.write(shop.session(), "a/index.py", NEW)
    shop.save({"b/index.py": "audit(order.owner)\npost(order, key)\nbill(order.owner)\n"})
    assert added(session) == {"a/index.py": NEW_LINES}


def test_work_that_was_moved_to_a_new_branch_is_found(shop, added):
    session = shop.write(shop.session(), "pay.py", NEW)
    shop.git("checkout", "-qb", "fix")
    shop.commit().git("checkout", "-q", "main")
    assert added(session) == {"pay.py": NEW_LINES}


@pytest.mark.parametrize(
    "commands", [["mv pay.py send.py"], ["checkout -b fix", "commit -m pay", "checkout main"]]
)
def test_code_that_waited_for_room_is_found_where_it_went(shop, loop, commands):
    waiting = [add_question(topic="one"), add_question(topic="two")]
    assert loop.end(shop.write(shop.session(), "pay.py", NEW)) == []
    for command in ("add -A", *commands):
        shop.git(*command.split())
    for question in waiting:
        loop.grask("record", question, "--skip")
    loop.end(quiet())
    assert "key = fresh_key()" in loop.current().code.lines[0]


@pytest.mark.parametrize(("name", "is_served"), [("pay.py", True), ("PLAN.md", False)])
def test_a_question_survives_a_formatter_and_not_a_copy_in_a_document(shop, loop, name, is_served):
    text = NEW.replace("key)", "key, 'b')")
    loop.end(shop.write(shop.session(), "pay.py", text))
    (shop.top / "pay.py").unlink()
    shop.save({name: text.replace("'", '"')})
    assert ("question" in json.loads(loop.grask("serve", "--json").out)) == is_served
