"""The whole loop with the real CLI: a session ends, and its question is answered in the inbox."""

import json
import sqlite3
from contextlib import closing

import pytest

from grask_core import paths
from tests.end_to_end.driving import press_until, stages
from tests.setup.helpers import put
from tests.support.fake_claude import ANSWER, DISTRACTORS, EXPLANATION, HYPOTHESIS, QUESTION
from tests.support.mock_api import ApiError, Text, ToolUse
from tests.support.repositories import Project
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

WHY = "why is the idempotency key made outside the loop?"
BECAUSE = "Every attempt has to carry the same key."
CODE = "key = uuid4()\nfor attempt in range(3):\n    gateway.charge(order, key)\n"
STAGES = ["triage", "seed", "probe", "verify"]


def rows(query):
    with closing(sqlite3.connect(f"{paths.data_dir()}/{paths.DATABASE}", timeout=30)) as db:
        return db.execute(query).fetchall()


def run_a_session(cli):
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
    run_a_session(real_cli)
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
    assert rows("SELECT count(*) FROM calls WHERE cost_usd > 0") == [(4,)]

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


BEFORE = "def send(order):\n    post(order)\n"
SCRIPT = """python3 - <<'END'
from pathlib import Path
file = Path("payments.py")
retries = "for _ in range(3):\\n        token = fresh_key()\\n        post(order, token)"
file.write_text(file.read_text().replace("post(order)", retries))
END"""


def test_code_that_only_a_script_wrote_in_auto_mode_gives_a_question(real_cli):
    project = Project(real_cli.project, {"payments.py": BEFORE, "refunds.py": BEFORE})
    project.save({"refunds.py": BEFORE + "    typed_by_hand = fresh_key()\n"})
    real_cli.run("grask", "install")
    real_cli.api.script(ToolUse("Bash", {"command": SCRIPT}), Text("Retries are in."))
    session = real_cli.session(permission_mode="auto")
    session.wait_for("auto mode on")
    session.send("add retries to the charge call")
    # The mock has no safety check for auto mode, so the user stays in it and approves the script.
    session.wait_for("enter to stay in auto mode")
    press_until(session, "Enter", lambda: session.shows("Do you want to proceed?"))
    press_until(session, "Down", lambda: session.shows("❯ Yes"))
    press_until(session, "Enter", lambda: session.shows("Retries are in."))
    assert session.shows("auto mode on")
    assert session.exit() == 0
    wait_for_queue(real_cli, pending=True)

    assert stages(real_cli) == ["triage", "probe", "verify"]
    triage = real_cli.api.stage_requests[0].prompt
    assert "+        token = fresh_key()" in triage
    assert "typed_by_hand" not in triage
    inbox = real_cli.pane("grask-tui", columns=80, rows=24)
    for text in ("payments.py", "3 token = fresh_key()", "main", QUESTION, ANSWER):
        inbox.wait_for(text)


def test_a_rate_limit_defers_the_job_and_a_retry_pays_only_for_the_rest(real_cli):
    real_cli.api.reply("probe", ApiError(429))
    run_a_session(real_cli)
    assert "usage limit" in wait_for_queue(real_cli, reason="deferred")["note"]

    before = len(stages(real_cli))
    real_cli.api.reply("probe")
    real_cli.run("grask", "retry", "--go")
    assert wait_for_queue(real_cli, pending=True)["question"] == QUESTION
    assert stages(real_cli)[before:] == ["probe", "verify"]


def test_a_relative_config_folder_gives_the_call_the_sessions_login(real_cli):
    config = real_cli.project.parent / "config"
    real_cli.environment["CLAUDE_CONFIG_DIR"] = "../config"
    real_cli.environment["GRASK_HOME"] = paths.data_dir()
    del real_cli.environment["ANTHROPIC_API_KEY"]
    login = {"accessToken": "made-up", "scopes": ["user:inference"], "expiresAt": 4e12}
    put(config / ".credentials.json", {"claudeAiOauth": login})
    put(config / ".claude.json", (real_cli.home / ".claude.json").read_text())
    run_a_session(real_cli)
    wait_for_queue(real_cli, pending=True)
    sent_with = {request.headers["authorization"] for request in real_cli.api.stage_requests}
    assert sent_with == {"Bearer made-up"}


def test_after_a_new_api_key_no_surface_blames_the_usage_limit(real_cli):
    real_cli.api.reply("probe", ApiError(429))
    run_a_session(real_cli)
    wait_for_queue(real_cli, reason="deferred")
    real_cli.api.reply("probe")
    real_cli.environment["ANTHROPIC_API_KEY"] = "sk-ant-another-made-up-key"
    for command in ([], ["doctor"], ["retry"]):
        said = real_cli.run("grask", *command).stdout
        assert "`grask accounts merge 1 2`" in said
        assert "usage limit" not in said
    real_cli.run("grask", "accounts", "merge", 1, 2)
    assert "a question is waiting" in real_cli.run("grask", "retry", "--go").stdout
