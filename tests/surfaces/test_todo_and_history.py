"""The to-do list, expired questions in history, and what is printed inside Claude Code."""

import json

import pytest

from grask_core.inbox.inbox import Inbox
from grask_core.inbox.overview import overview_of
from grask_core.privacy import exclusions
from grask_core.storage import last_seen
from grask_core.storage.database import open_database
from grask_core.storage.events import SeenAccount
from tests.support.loop import asking
from tests.support.questions import EXPLANATION, OPTIONS, STEM, add_question, column
from tests.surfaces.project import LINES, Project


def keep(user, question):
    user.grask("record", question, "--pick", "b")
    assert user.grask("todo", "add", question).code == 0
    return question


def listed(user, name="todo", *more):
    return [item["id"] for item in user.json(name, "--json", *more)[name]]


def test_an_item_has_its_place_today_and_leaves_only_when_its_lines_change(user, shop, clock):
    question = keep(user, shop.question())
    shop.run("mkdir src; (echo; cat pay.py) >src/b.py; rm pay.py")
    clock.advance(days=400)
    assert user.json("todo", "--json")["todo"] == [
        {
            "id": question,
            "project": str(shop.path),
            "checkout": str(shop.path),
            "path": "src/b.py",
            "line": 3,
            "only_on_branch": None,
            "code": list(LINES),
            "question": STEM,
            "answer": OPTIONS[1],
            "explanation": EXPLANATION,
        }
    ]
    assert f"{shop.path}/src/b.py:3" in user.grask("todo").out
    shop.run("sed -i.bak s/fresh/stable/ src/b.py")
    assert listed(user) == [] and user.grask("todo").out.startswith("Nothing is on")
    assert "have changed" in user.grask("todo", "add", question).err


def test_this_repositorys_items_come_first_and_one_can_be_dropped(user, shop, home, monkeypatch):
    here, elsewhere = keep(user, shop.question()), keep(user, Project(home / "blog").question())
    assert listed(user) == [elsewhere, here]
    monkeypatch.chdir(shop.path)
    assert listed(user) == [here, elsewhere]
    assert listed(user, "todo", "--project", ".") == [here]
    assert "\n  pay.py:2\n" in user.grask("todo").out
    assert "/blog/pay.py:2\n" in user.grask("todo").out
    with Inbox() as inbox:
        assert overview_of(inbox)[-2:] == (1, 1)
        assert "dropped" in inbox.toggle_todo(here) and "Kept" in inbox.toggle_todo(here)
    assert [user.grask("todo", "done", here).code for _ in range(2)] == [0, 1]
    assert listed(user) == [elsewhere]


def test_only_a_question_whose_answer_was_shown_can_be_kept(user):
    waiting, rejected = add_question(), add_question()
    unchecked = add_question(unchecked=1, days_old=8)
    user.grask("record", rejected, "--wrong")
    for question in (waiting, rejected, unchecked, 99, 2**70):
        ran = user.grask("todo", "add", question)
        assert (ran.code, ran.out) == (1, "") and str(question) in ran.err
    assert listed(user) == [] and listed(user, "history") == [rejected]
    assert user.grask("todo", "add").code == user.grask("todo", "--project", "").code == 2


def test_an_expired_question_is_in_history_with_its_answer_and_can_be_kept(user, clock):
    expired, answered = add_question(), add_question()
    user.grask("record", answered, "--pick", "a")
    assert listed(user, "history") == [answered]
    clock.advance(days=8)
    newest, older = user.json("history", "--json")["history"]
    assert (newest["id"], newest["outcome"], newest["picked"]) == (expired, "expired", None)
    assert (newest["answer"], older["picked"]) == (OPTIONS[1], OPTIONS[0])
    assert "Expired unanswered" in user.grask("history").out
    assert user.grask("todo", "add", expired).code == 0 and listed(user) == [expired]
    assert user.json("stats", "--json")["answered"] == 1


def test_history_of_one_project(user, shop, home):
    ours, theirs = shop.question(days_old=8), add_question(days_old=9)
    shop.run("mkdir src")
    for path in (shop.path, shop.path / "src", home):
        assert listed(user, "history", "--project", path) == [ours]
    assert listed(user, "history", "--project", "/home/dev/shop") == [theirs]
    assert "No question from" in user.grask("history", "--project", shop.path / "typo").out


@pytest.mark.parametrize("reason", ["excluded", "other_account"])
def test_inside_claude_code_nothing_is_printed_from_where_it_may_not_go(user, monkeypatch, reason):
    secret = {"stem": "Why acme?", "topic": "acme billing", "cwd": "/home/dev/acme"}
    kept, waiting = keep(user, add_question(**secret)), add_question(**secret)
    add_question(**{**secret, "topic": "acme locks", "days_old": 8})
    with open_database() as db:
        if reason == "excluded":
            exclusions.add(db, "/home/dev/acme")
        else:
            for session_id in [*column("SELECT session_id FROM sessions"), "here"]:
                last_seen.record(db, session_id, SeenAccount(str(session_id == "here"), "a login"))
    add_question(topic="locks", days_old=8)
    user.grask("topics", "merge", 2, 3)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "here")
    for command in (
        *("serve --json", f"record {waiting} --skip", f"record {kept} --skip", "status", "stats"),
        *("history", "history --json", "history --markdown", "todo", "todo --json"),
        *(f"todo add {kept}", f"vote {kept} y", f"dispute {kept}", "topics", "topics show 1"),
        *(
            "topics show 2",
            "topics mute 1",
            "topics mute 2",
            "topics merge 2 1",
            "topics split 2 3",
        ),
    ):
        ran = user.grask(*command.split())
        assert "acme" not in ran.out + ran.err, command
        if "--json" in command:
            json.loads(ran.out)
    assert user.reason() == reason
    assert "locks" in user.grask("topics").out
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID")
    assert user.serve()["probe_id"] == waiting and listed(user) == [kept]


def test_inside_claude_code_an_excluded_folder_is_named_only_from_within(user, shop, monkeypatch):
    user.grask("exclude", shop.path)
    user.end(asking(cwd=str(shop.path)))
    assert "shop" in user.serve()["note"]
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "here")
    assert user.reason() == "excluded" and "shop" not in user.serve()["note"]
    monkeypatch.chdir(shop.path)
    assert "shop" in user.serve()["note"]


@pytest.mark.parametrize("command", ["todo", "history"])
def test_prose_is_wrapped_to_a_narrow_pane(user, monkeypatch, command):
    keep(user, add_question())
    monkeypatch.setenv("COLUMNS", "46")
    rows = [row for row in user.grask(command).out.splitlines() if row.strip() in STEM]
    assert " ".join(rows).split()[: len(STEM.split())] == STEM.split()
    assert max(map(len, rows)) <= 46
