"""A question follows its lines, and is served only while they are in the project."""

import json
import shutil
import subprocess

import pytest

from grask_core import limits
from grask_core.inbox.inbox import Inbox
from grask_core.states import QuestionState
from grask_core.storage import questions, stops
from grask_core.storage.database import open_database
from grask_core.types import Code, Empty
from tests.support.waiting import wait_until
from tests.surfaces.project import CODE, LINES, Project


def served(user):
    reply = user.serve()
    return (reply["code"]["path"], reply["code"]["line"]) if reply["pending"] else reply["reason"]


COMMIT = "git add -A; git commit -qm work"
ON_A_BRANCH = f"git checkout -qb work; {COMMIT}; git checkout -q main"
LONG_AGO = "export GIT_COMMITTER_DATE='2020-01-01 00:00'"
SQUASH = "git merge -q --squash work; git commit -qm squashed"
FIX = "sed 's/fresh_key/stable_key/' pay.py >new; mv new pay.py"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("true", ("pay.py", 2)),
        ("(printf '\\n\\n'; sed 's/^/\\t/; s/ = /=/' pay.py) >new; mv new pay.py", ("pay.py", 4)),
        ("mkdir src; mv pay.py src/billing.py", ("src/billing.py", 2)),
        (f"{COMMIT}; git mv pay.py b.py; {COMMIT}", ("b.py", 2)),
        (ON_A_BRANCH, ("pay.py", 2)),
        (f"{ON_A_BRANCH}; {SQUASH}; {FIX}; {COMMIT}", "code_gone"),
        (f"{ON_A_BRANCH}; {SQUASH}; {FIX}; {COMMIT}; git checkout -qb old HEAD~2", "code_gone"),
        (f"cp pay.py legacy.py; {LONG_AGO}; {COMMIT}; {FIX}", "code_gone"),
        (f"git branch old; mv pay.py b.py; {COMMIT}; git checkout -q old", ("b.py", 2)),
        ("git stash -q; git stash pop -q", ("pay.py", 2)),
        ("git stash -q", "code_gone"),
        ("sed -i.bak 's/fresh_key/stable_key/' pay.py", "code_gone"),
        ("rm -rf pay.py .git", "code_gone"),
        (f"{ON_A_BRANCH}; git branch -qD work", "code_gone"),
        (f"{ON_A_BRANCH}; git merge -q work; git revert --no-edit HEAD", "code_gone"),
        (
            f"{COMMIT}; git checkout -qb b; touch b; {COMMIT}; git checkout -q -; rm pay.py",
            "code_gone",
        ),
        (
            f"{COMMIT}; git update-ref refs/remotes/origin/main HEAD; git reset -q --hard HEAD~",
            "code_gone",
        ),
    ],
)
def test_a_question_from_code_is_served_only_while_its_lines_stand(user, shop, script, expected):
    shop.question()
    shop.run(script)
    assert served(user) == expected
    with open_database() as db:
        waiting = questions.count_waiting(db)
    assert (waiting, bool(user.grask("status").out)) == (expected != "code_gone",) * 2


def test_the_header_names_the_project_and_the_branch_that_has_the_lines(user, shop):
    question = shop.question()
    assert user.serve()["context"] == "from 2026-12-25 · shop · branch main"
    shop.run(ON_A_BRANCH)
    assert user.serve()["context"] == "from 2026-12-25 · shop · branch work"
    with Inbox() as inbox:
        assert str(inbox.place(question)) == f"{shop.path}/pay.py:2 on branch work"


@pytest.mark.parametrize("has_origin", [True, False])
def test_lines_are_followed_from_a_removed_worktree_into_the_main_checkout(user, shop, has_origin):
    shop.run("git stash -q; git worktree add -q trees/fix -b fix; cd trees/fix; git stash pop -q")
    worktree = shop.path / "trees" / "fix"
    question = shop.question(worktree, has_origin)
    with Inbox() as inbox:
        assert inbox.place(question).path == str(worktree / "pay.py")
        shop.run(f"cd trees/fix; {COMMIT}; cd ../..; git worktree remove trees/fix")
        assert inbox.place(question).branch == "fix"
        shop.run("git merge -q fix")
        assert str(inbox.place(question)) == f"{shop.path}/pay.py:2"
    assert " · shop" in user.serve()["context"]


def test_a_project_that_is_not_on_this_machine_cannot_be_checked(user, shop):
    shop.question()
    shutil.rmtree(shop.path)
    assert served(user) == ("pay.py", 2)


def test_a_masked_secret_matches_anything_and_a_notebook_has_no_line_number(user, shop):
    cell = {"cell_type": "code", "source": ['token = "abc"\n', "send(token)[0]"]}
    (shop.path / "a.ipynb").write_text(json.dumps({"cells": [cell]}))
    shop.question(code=Code("a.ipynb", None, ('token = "[masked]"', "send([masked])[0]")))
    assert served(user) == ("a.ipynb", None)


@pytest.mark.parametrize("kind", [{"signal": "asked_why"}, {"follow_up": "another_angle"}])
def test_other_questions_show_changed_lines_as_they_were_and_say_so(user, shop, kind):
    question = shop.question(**kind)
    assert "as it was" not in user.serve()["context"]
    shop.run("git stash -q")
    assert user.serve()["context"].endswith("the code as it was then")
    user.grask("record", question, "--skip")
    history = user.grask("history").out
    assert "the code as it was then" in history and LINES[0].strip() in history


def test_questions_whose_lines_are_gone_are_no_sign_of_an_absence(user, shop, clock):
    for _ in range(limits.UNSEEN_BEFORE_AWAY):
        shop.question()
    clock.advance(days=8)
    with open_database() as db:
        assert stops.current(db).reason == "away"
        shop.run("git stash -q")
        assert stops.current(db) is None


def test_an_open_inbox_leaves_git_to_a_thread(user, shop):
    shop.question()
    with Inbox() as inbox:
        question = inbox.current()
        inbox.follower.in_background = True
        before = inbox.revision()
        shop.run("mv pay.py b.py")
        inbox.current()
        wait_until(lambda: inbox.revision() != before)
        assert inbox.current().code == CODE._replace(path="b.py")
        shop.run("mv b.py pay.py")
        assert inbox.current() == question
        shop.run("rm pay.py")
        wait_until(lambda: inbox.state_of(question) is QuestionState.CODE_GONE)
        assert isinstance(inbox.current(), Empty)


def test_lines_that_are_on_disk_need_no_git(user, shop, monkeypatch):
    shop.question()
    monkeypatch.delattr(subprocess, "run")
    assert served(user) == ("pay.py", 2)


def test_the_repository_that_a_surface_is_opened_in_goes_first(user, shop, home, monkeypatch):
    older = shop.question(days_old=1)
    newer = Project(home / "blog").question()
    assert user.serve()["probe_id"] == newer
    shop.run("git worktree add -q ../elsewhere -b other; mkdir ../elsewhere/src")
    monkeypatch.chdir(home / "elsewhere" / "src")
    assert user.serve()["probe_id"] == older
