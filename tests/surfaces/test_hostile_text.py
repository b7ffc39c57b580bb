"""Stored text reaches a terminal only as text, through every command."""

import json
import re

import pytest

from grask_core.errors import CallFailed
from grask_core.storage import todos
from grask_core.storage.database import open_database
from grask_core.types import Code
from tests.support.loop import asking
from tests.support.questions import add_question
from tests.support.transcripts import Session

HOSTILE = "seen\x1b[2J\x1b]0;title\x07\x1bP\x9b31m\r\x08\u202e"
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


@pytest.fixture
def transcript(user):
    for outcome in ("--pick a", "--wrong", None):
        question = add_question(
            stem=f"{HOSTILE}?",
            options=[f"{HOSTILE} {n}" for n in range(4)],
            explanation=HOSTILE,
            topic=f"{HOSTILE}\n",
            cwd=f"/home/dev/{HOSTILE}",
            code=Code(HOSTILE, 1, (HOSTILE, HOSTILE)),
            reasons=json.dumps([HOSTILE] * 4),
        )
        if outcome:
            user.grask("record", question, *outcome.split())
    user.model.reply("seed", CallFailed("usage_limit"))
    deferred = asking()
    deferred.session_id = HOSTILE
    user.end(deferred)
    with open_database() as db:
        db.run("UPDATE seeds SET refs = ?", json.dumps([HOSTILE]))
        db.run("UPDATE asks SET objection = ? WHERE outcome = 'premise_rejected'", HOSTILE)
        db.run("UPDATE sessions SET git_branch = ?", HOSTILE)
        todos.add(db, 1)
    user.model.reply("seed")
    session = Session(f"/home/dev/{HOSTILE}", f"past-{HOSTILE}").user(f"Why {HOSTILE}?")
    return user.write(session.edit(f"/home/dev/{HOSTILE}", "", HOSTILE).agent(HOSTILE))


@pytest.mark.parametrize(
    "command",
    [
        "",
        "history",
        "history --markdown",
        "todo",
        "topics",
        "topics show 1",
        "topics mute 1",
        "topics split 1 1",
        "retry",
        "retry --go",
        "capture --recent 7",
        "capture --recent 7 --go",
        "capture --recent 7 --go --triage-only",
        "inspect FILE",
        "capture FILE.missing",
    ],
)
def test_text_output_has_no_control_characters(user, transcript, command):
    argv = [word.replace("FILE", str(transcript)) for word in command.split()]
    ran = user.grask(*argv, stdin="a\n")
    assert "seen" in ran.out + ran.err
    assert not CONTROL.search(ran.out + ran.err)


def test_json_for_the_skill_has_none_once_decoded(user, transcript):
    served = user.serve()
    display = user.json("record", served["probe_id"], "--pick", "a")["display"]
    shown = "".join([served["question"], served["context"], *served["options"], display])
    shown += "".join([served["code"]["path"], *served["code"]["lines"]])
    assert "seen" in shown and not CONTROL.search(shown)
