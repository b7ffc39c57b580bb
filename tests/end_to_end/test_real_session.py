"""The whole loop with the real CLI: a session ends, and its question is answered in the inbox."""

import json
import sqlite3
from contextlib import closing

import pytest

from grask_core import paths
from tests.end_to_end.driving import press_until, stages
from tests.support.fake_claude import ANSWER, DISTRACTORS, EXPLANATION, HYPOTHESIS, QUESTION
from tests.support.mock_api import ApiError, Text, ToolUse
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

WHY = "why is the idempotency key made outside the loop?"
BECAUSE = "Every attempt has to carry the same key."
CODE = "key = uuid4()\nfor attempt in range(3):\n    gateway.charge(order, key)\n"
STAGES = ["triage", "seed", "probe", "verify"]


def rows(query):
    with closing(sqlite3.connect(f"{paths.data_dir()}/{paths.DATABASE}", timeout=30)) as db:
        return db.execute(query).fetchall()


def hold_a_session(cli):
    """Install grask, have the agent write some code, ask why, and leave."""
    cli.run("grask", "install")
    write = ToolUse("Write", {"file_path": str(cli.project / "payments.py"), "content": CODE})
    cli.api.script(write, Text("Retries are in."), Text(BECAUSE))
    session = cli.session(permission_mode="acceptEdits")
    session.send("add retries to the charge call")
    session.wait_for("Retries are in.")
    session.send(WHY)
    session.wait_for(BECAUSE)
    assert session.exit() == 0
    assert "SessionEnd" not in session.screen()


def wait_for_queue(cli, **expected):
    def served():
        return json.loads(cli.run("grask", "serve", "--json").stdout)

    wait_until(lambda: expected.items() <= served().items(), lambda: f"{served()} {stages(cli)}")
    return served()


def test_a_session_ends_and_its_question_is_answered_in_the_inbox(real_cli):
    hold_a_session(real_cli)
    options = wait_for_queue(real_cli, pending=True)["options"]

    assert stages(real_cli) == STAGES
    triage, claim, _, verify = real_cli.api.stage_requests
    assert WHY in triage.prompt
    assert BECAUSE in claim.prompt
    assert "gateway.charge(order, key)" in claim.prompt
    assert EXPLANATION not in verify.raw
    (transcript,) = real_cli.transcripts
    assert rows("SELECT session_id, verdict FROM sessions") == [(transcript.stem, "ask")]
    assert rows("SELECT turn, quotes FROM seeds") == [(1, json.dumps([WHY]))]
    assert rows("SELECT count(*) FROM calls WHERE cost_usd > 0 AND NOT estimated") == [(4,)]

    inbox = real_cli.pane("grask-tui", columns=80, rows=24)
    for text in (QUESTION, ANSWER, *DISTRACTORS):
        inbox.wait_for(text)
    assert not inbox.shows(EXPLANATION)

    press_until(inbox, "abcd"[options.index(ANSWER)], lambda: inbox.shows("Correct"))
    inbox.wait_for(EXPLANATION)
    assert not inbox.shows(HYPOTHESIS)
    press_until(inbox, "q", inbox.has_exited)
    assert inbox.wait_for_exit() == 0
    assert rows("SELECT outcome FROM asks") == [("passed",)]
    assert rows("SELECT answer FROM answers") == [(ANSWER,)]
    assert stages(real_cli) == STAGES


def test_a_rate_limit_defers_the_capture_and_a_retry_pays_only_for_the_rest(real_cli):
    real_cli.api.reply("probe", ApiError(429))
    hold_a_session(real_cli)
    assert "usage limit" in wait_for_queue(real_cli, reason="deferred")["note"]

    before = len(stages(real_cli))
    real_cli.api.reply("probe")
    real_cli.run("grask", "retry", "--go")
    assert wait_for_queue(real_cli, pending=True)["question"] == QUESTION
    assert stages(real_cli)[before:] == ["probe", "verify"]
