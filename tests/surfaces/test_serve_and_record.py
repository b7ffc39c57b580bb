"""The JSON commands keep grask 0.1's arguments, keys and exit codes."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from grask_core.inbox import inbox
from grask_core.inbox.inbox import Inbox
from grask_core.storage.database import Database, database_path, open_database
from tests.support.questions import (
    CODE,
    EXPLANATION,
    OPTIONS,
    STEM,
    add_job,
    add_question,
    column,
    outcomes,
    rows,
)


@pytest.fixture(autouse=True)
def installed(user):
    """The data folder is left for each test to make."""
    user.grask("install")
    shutil.rmtree(user.data, ignore_errors=True)


def test_serve_is_one_blind_ascii_line_and_consumes_nothing(user):
    question = add_question(reasons=json.dumps(["against", "for", "against", "against"]))
    first, second = user.grask("serve", "--json"), user.grask("serve", "--json")
    assert first == second and first.code == 0
    assert first.out.isascii() and first.out.count("\n") == 1
    assert json.loads(first.out) == {
        "pending": True,
        "probe_id": question,
        "question": STEM,
        "options": list(OPTIONS),
        "created_at": "2026-12-25T09:00:00+00:00",
        "context": "from 2026-12-25 · shop",
    }
    assert outcomes() == []


def test_the_newest_comes_first_and_the_highest_id_breaks_a_tie(user):
    tied = [add_question(days_old=1), add_question(days_old=1)]
    newest, oldest = add_question(), add_question(days_old=7)
    add_question(days_old=7.001)
    served = []
    while (waiting := user.serve())["pending"]:
        served.append(waiting["probe_id"])
        user.grask("record", served[-1], "--pick", "b")
    assert served == [newest, tied[1], tied[0], oldest]


@pytest.mark.parametrize(
    "fault",
    [
        {"key": 7},
        {"key": -1},
        {"key": None},
        {"key": "b"},
        {"options": ["only one"], "key": 0},
        {"options": list("abcdef")},
        {"options": "not json"},
        {"options": '{"a": 1}'},
        {"options": "[1, 2, 3]"},
        {"options": "[" * 100_000},
        {"options": ["fine", "\x1b[2J"]},
        {"explanation": " "},
        {"explanation": None},
        {"stem": b"\xff"},
    ],
    ids=lambda fault: repr(fault)[:40],
)
def test_a_malformed_row_becomes_an_error_and_stops_blocking(user, fault):
    sound, broken = add_question(days_old=1), add_question(**fault)
    assert user.grask("record", broken, "--skip").code == 1
    assert user.serve()["probe_id"] == sound
    assert rows("SELECT probe_id, outcome FROM asks") == [(broken, "error")]


def test_a_free_text_row_is_left_alone(user):
    question = add_question(options=None)
    assert user.serve()["pending"] is None
    assert user.grask("record", question, "--skip").code == 1
    assert outcomes() == []


def test_five_options_wait_for_a_terminal_without_blocking_the_rest(user):
    narrow = add_question(days_old=1)
    add_question(options=[*OPTIONS, "A fifth"])
    assert user.serve()["probe_id"] == narrow
    assert user.json("record", narrow, "--skip")["next"]["reason"] == "over_cap"


def test_a_wrong_pick_is_stored_as_grask_0_1_stores_it(user):
    older, question = add_question(days_old=1, topic="another"), add_question()
    reply = user.json("record", question, "--pick", "A")
    assert reply["display"].split("\n\n") == [
        "**✗ Incorrect**",
        f"You picked a) {OPTIONS[0]}",
        f"The answer: b) {OPTIONS[1]}",
        EXPLANATION,
        "This topic comes back on or after 2026-12-28.",
        "From `deploy.sh:12`",
        "Topic: pipeline exit status",
    ]
    assert reply == {"outcome": "failed", "display": reply["display"], "next": user.serve()}
    assert reply["next"]["probe_id"] == older
    assert rows("SELECT turns FROM asks") == [(1,)]
    assert rows("SELECT turn, question, answer FROM answers") == [(0, STEM, OPTIONS[0])]


def test_the_question_is_complete_with_its_code(user):
    add_question(code=CODE)
    served = user.serve()
    fenced = "\n".join(["`scripts/deploy.sh:11`", "```", *CODE.lines, "```"])
    assert served["question"] == f"{fenced}\n\n{STEM}"
    assert served["code"] == {"path": CODE.path, "line": 11, "lines": list(CODE.lines)}


def test_an_unchecked_answer_is_neither_served_nor_graded(user):
    question = add_question(unchecked=1)
    assert user.serve()["pending"] is None
    assert "checked" in error_of(user.grask("record", question, "--pick", "b"))
    assert outcomes() == []


def test_a_job_that_was_asked_for_serves_its_own_question(user):
    own, follow_up, newest = (add_question(days_old=days) for days in (2, 1, 0))
    with open_database() as db:
        add_job(db, session_id="mine", probe_id=own)
        gave_way = add_job(db, trigger="now")
        add_job(db, kind="follow_up", in_place_of=gave_way, probe_id=follow_up)
        add_job(db, probe_id=newest)

    def served(*session):
        return user.json("serve", "--json", *session)["probe_id"]

    assert (served("--session", "mine"), served("--session"), served()) == (own, follow_up, newest)
    replies = (user.json("serve", "--json", "--session", name) for name in ("mine", "", "other"))
    assert [reply["from_session"] for reply in replies] == [True, True, False]
    for answered in (own, follow_up):
        user.grask("record", answered, "--skip")
    assert served("--session", "mine") == newest


def test_every_reply_says_when_the_hook_has_been_removed(user, home):
    question = add_question()
    (home / ".claude" / "settings.json").write_text("{}")
    assert "grask install" in user.serve()["notice"]
    assert "grask install" in user.json("record", question, "--skip")["notice"]
    assert "grask install" in user.serve()["note"]


def test_a_skip_shows_the_answer_and_a_rejection_does_not(user):
    skipped = user.json("record", add_question(), "--skip")
    assert skipped["outcome"] == "skipped" and EXPLANATION in skipped["display"]
    assert "orrect" not in skipped["display"]
    rejected = user.json("record", add_question(), "--wrong")
    assert rejected["outcome"] == "premise_rejected"
    assert rejected["display"] == "**Premise rejected · saved**"
    assert rows("SELECT * FROM answers") == []


def test_an_expired_question_can_still_be_recorded(user):
    assert user.json("record", add_question(days_old=30), "--pick", "b")["outcome"] == "passed"


def test_an_objection_is_data(user):
    hostile = "$(touch x); '\"); DROP TABLE asks; --"
    user.grask("record", add_question(), "--wrong", "--objection", hostile)
    user.grask("record", add_question(), "--wrong", "--objection-stdin", stdin=" one\n two\n")
    user.grask("record", add_question(), "--wrong", "--objection", "bad \udcff byte")
    user.grask("record", add_question(), "--wrong", "--objection", "used ghp_" + "a1B2" * 9)
    user.grask("record", add_question(), "--wrong", "--objection", "long " * 9_000)
    *plain, secret, long = column("SELECT objection FROM asks ORDER BY id")
    assert plain == [hostile, "one\ntwo", "bad \ufffd byte"]
    assert "a1B2" not in secret and len(long) == 2_000


@pytest.mark.parametrize(
    "argv",
    [
        "serve",
        "record 1",
        "record one --skip",
        "record 1 --pick e",
        "record 1 --pick ab",
        "record 1 --pick a --skip",
        "record 1 --skip --wrong",
        "record 1 --skip --objection why",
        "record 1 --pick a --objection-stdin",
    ],
)
def test_bad_usage_exits_2(user, argv):
    add_question()
    ran = user.grask(*argv.split())
    assert (ran.code, ran.out, outcomes()) == (2, "", [])
    assert ran.err.startswith("usage: grask")


def error_of(ran):
    assert (ran.code, ran.err) == (1, "")
    reply = json.loads(ran.out)
    assert list(reply) == ["error"]
    return reply["error"]


def test_a_refused_answer_is_a_json_error(user):
    question = add_question(options=OPTIONS[:3])
    assert "a to c" in error_of(user.grask("record", question, "--pick", "d"))
    for unknown in (99, -1, 2**64, -(2**64)):
        assert "no question" in error_of(user.grask("record", unknown, "--skip"))
    user.grask("record", question, "--pick", "a")
    assert "already" in error_of(user.grask("record", question, "--pick", "b"))
    assert outcomes() == ["failed"]


BOTH = [("serve", "--json"), ("record", 1, "--skip")]


@pytest.mark.parametrize("argv", BOTH)
def test_a_corrupt_database_is_a_json_error_and_is_left_alone(user, argv):
    user.data.mkdir(parents=True)
    (user.data / "grask.db").write_bytes(b"not a database " * 100)
    assert "corrupt" in error_of(user.grask(*argv))
    assert (user.data / "grask.db").read_bytes() == b"not a database " * 100


@pytest.mark.parametrize("argv", BOTH)
def test_a_data_folder_that_is_a_file_is_a_json_error(user, home, monkeypatch, argv):
    (home / "file").touch()
    monkeypatch.setenv("GRASK_HOME", str(home / "file"))
    assert str(home / "file") in error_of(user.grask(*argv))


def test_a_damaged_setting_is_named(user):
    with open_database() as db:
        db.run("INSERT INTO settings VALUES ('quiet', '{')")
    assert "setting quiet" in error_of(user.grask(*BOTH[0]))


@pytest.mark.parametrize("argv", BOTH)
def test_even_a_bug_is_a_json_error(user, monkeypatch, argv):
    monkeypatch.setattr(Inbox, "database", lambda _: 1 / 0)
    assert "ZeroDivisionError" in error_of(user.grask(*argv))
    assert "ZeroDivisionError" in user.log()


def test_a_locked_database_still_serves_and_refuses_an_answer(user, monkeypatch):
    question = add_question(days_old=1)
    add_question(key=9)
    monkeypatch.setattr(inbox, "Database", partial(Database, busy_seconds=0.05))
    with closing(sqlite3.connect(database_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        assert user.serve()["probe_id"] == question
        assert "locked" in error_of(user.grask("record", question, "--skip"))
    assert outcomes() == []


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write to any file")
def test_a_read_only_database_refuses_an_answer(user):
    question = add_question()
    os.chmod(database_path(), 0o400)
    assert "read-only" in error_of(user.grask("record", question, "--skip"))


def test_a_pause_is_mentioned_beside_a_question_and_a_result(user):
    question = add_question()
    user.grask("pause")
    assert "paused" in user.serve()["notice"]
    assert "paused" in user.json("record", question, "--skip")["notice"]
    assert list(user.serve()) == ["pending", "reason", "note"]


def test_an_empty_inbox_says_when_hooks_are_switched_off(user, home):
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude" / "settings.json").write_text('{"disableAllHooks": true}')
    served = user.serve()
    assert served["reason"] == "never"
    assert "Hooks are switched off" in served["note"]
