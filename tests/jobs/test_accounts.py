"""A session's text goes only where that session's own requests went."""

import json
import os

import pytest

from grask_core import limits
from grask_core.claude import program
from grask_core.errors import CallFailed
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.overview import overview_of
from grask_core.privacy import account_rules
from grask_core.states import Failure
from grask_core.storage import last_seen
from grask_core.storage.controls import Kind, hashed
from grask_core.storage.database import open_database
from tests.support.fake_claude import blocked
from tests.support.loop import ALL_STAGES, DEFAULT, asking, quiet
from tests.support.questions import column
from tests.support.transcripts import Session
from tests.support.waiting import wait_until

WORK_WORDS = "Why does Halvorsen's ledger drift overnight?"
ACCOUNTS = {
    "an API key": ({"ANTHROPIC_API_KEY": "made-up-work"}, {"ANTHROPIC_API_KEY": "made-up-own"}),
    "Bedrock": ({"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "work"}, {}),
    "a gateway": ({"ANTHROPIC_BASE_URL": "http://127.0.0.1:9"}, {}),
    "a config folder": ({"CLAUDE_CONFIG_DIR": "~/.claude-work"}, {}),
}


@pytest.fixture(params=ACCOUNTS)
def use(request, monkeypatch, home):
    """Switches this process between the work account and the personal one."""
    work, personal = ACCOUNTS[request.param]
    monkeypatch.setenv("GRASK_HOME", str(home / "data"))

    def switch(account):
        for name in (*work, *personal):
            monkeypatch.delenv(name, raising=False)
        for name, value in (work if account == "work" else personal).items():
            monkeypatch.setenv(name, os.path.expanduser(value))

    switch("work")
    return switch


def defer_at_work(loop):
    loop.model.reply("triage", CallFailed(Failure.USAGE_LIMIT), DEFAULT)
    session = asking(WORK_WORDS)
    loop.end(session)
    loop.model.requests.clear()
    return session


def test_a_deferred_job_waits_for_its_own_account(loop, use, clock):
    session = defer_at_work(loop)
    clock.advance(hours=1)
    use("personal")
    assert loop.end(quiet()) == ["triage"]
    assert "in a shell set up like that" in loop.grask("retry", "--go").out
    assert "another account" in loop.grask("capture", loop.write(session.user("more")), "--go").out
    assert "Halvorsen" not in loop.model.sent
    use("work")
    assert loop.end(quiet("Sort the imports.")) == ["triage", *ALL_STAGES]


def test_opening_a_session_with_another_account_does_not_move_it(loop, use, clock):
    session = defer_at_work(loop)
    clock.advance(hours=1)
    use("personal")
    assert loop.end(session) == []


@pytest.mark.slow
def test_a_login_made_after_the_last_reply_gets_nothing(real, home):
    def log_in(account):
        (home / ".claude.json").write_text(json.dumps({"oauthAccount": {"accountUuid": account}}))

    log_in("work")
    session = asking(WORK_WORDS)
    real.hook(real.payload(session, "Stop"))
    wait_until(lambda: '"route"' in real.events()[0].read_text())
    log_in("personal")
    assert real.end(session) == []
    log_in("work")
    assert "a question is waiting" in real.grask("retry", "--go").out


def test_a_question_is_relayed_only_by_a_session_of_its_own_account(loop, use, monkeypatch):
    loop.end(asking(WORK_WORDS))
    use("personal")
    assert json.loads(loop.grask("serve", "--json").out)["pending"]
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "a-new-session")
    assert json.loads(loop.grask("serve", "--json").out)["reason"] == "other_account"
    use("work")
    assert json.loads(loop.grask("serve", "--json").out)["pending"]


def test_another_accounts_question_does_not_hold_up_this_ones(loop, use, monkeypatch):
    use("personal")
    loop.end(asking())
    use("work")
    loop.end(asking(WORK_WORDS))
    use("personal")
    assert json.loads(loop.grask("serve", "--json").out)["probe_id"] == 2
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "a-new-session")
    assert json.loads(loop.grask("serve", "--json").out)["probe_id"] == 1
    assert json.loads(loop.grask("record", 1, "--skip").out)["next"]["reason"] == "other_account"


def test_history_in_a_session_leaves_out_other_accounts(loop, use, monkeypatch):
    loop.end(asking(WORK_WORDS))
    loop.grask("record", 1, "--skip")
    use("personal")
    assert "Question 1" in loop.grask("history").out
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "a-new-session")
    assert loop.grask("history").out.startswith("Inside Claude Code, grask leaves out")
    use("work")
    assert "Question 1" in loop.grask("history").out


def test_one_account_is_asked_even_where_its_key_is_hidden(loop, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-own")
    loop.end(asking())
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    for name in ("CLAUDECODE", "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB", "CLAUDE_CODE_SESSION_ID"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("CLAUDE_PID", "0")
    assert json.loads(loop.grask("serve", "--json").out)["pending"]


def test_retry_finishes_it_from_a_shell_with_that_account(loop, use):
    defer_at_work(loop)
    assert "a question is waiting" in loop.grask("retry", "--go").out


def test_an_event_that_lost_its_worker_waits_and_says_why(loop, use):
    loop.leave_event(asking(WORK_WORDS))
    use("personal")
    assert loop.end(quiet()) == ["triage"]
    assert "another Claude account" in loop.current().message


def test_follow_ups_topics_and_earlier_questions_do_not_cross_over(loop, use, clock):
    loop.end(asking(WORK_WORDS))
    [key] = column("SELECT correct_idx FROM probes")
    loop.grask("record", 1, "--pick", "abcd"[key - 1])
    clock.advance(days=4)
    use("personal")
    loop.model.requests.clear()
    assert loop.end(quiet()) == ["triage"]
    found = {"turn": 0, "quote": "Why?", "signal": "asked_why", "shows": "a gap"}
    [topic] = column("SELECT name FROM topics")
    loop.model.reply("triage", {"moments": [{**found, "topic": topic}]}, DEFAULT)
    assert loop.end(asking("Why?")) == ALL_STAGES
    assert "halvorsen" not in "".join(loop.model.prompts("triage")).lower()
    assert "<asked>" not in loop.model.sent


def test_a_follow_up_is_not_called_due_while_only_another_account_is_in_use(loop, use, clock):
    def next_question():
        with Inbox() as inbox:
            return loop.grask("topics").out.splitlines()[1], overview_of(inbox).due

    loop.end(asking(WORK_WORDS))
    [key] = column("SELECT correct_idx FROM probes")
    loop.grask("record", 1, "--pick", "abcd"[key - 1])
    clock.advance(days=4)
    listed, due = next_question()
    assert (" due " in listed, len(due)) == (True, 1)
    use("personal")
    loop.end(quiet())
    listed, due = next_question()
    assert (" other account " in listed, due) == (True, ())
    use("work")
    loop.end(quiet("Sort the imports."))
    assert "probe" in loop.model.stages[len(ALL_STAGES) :]


def test_what_an_older_release_stored_is_not_sent_unasked_once_two_accounts_are_known(
    loop, use, clock
):
    session = defer_at_work(loop)
    with open_database() as db:
        last_seen.record(db, "another", last_seen.account_of(db, session.session_id))
        db.controls.put(Kind.ACCOUNT, [hashed(session.session_id)], None)
    clock.advance(hours=1)
    use("personal")
    assert loop.end(quiet()) == ["triage"]


def test_a_catch_up_leaves_out_another_config_folders_sessions(loop, home):
    path = asking(WORK_WORDS).write(home / ".claude-work" / "projects" / "-home-dev-shop")
    assert "another account" in loop.grask("capture", path, "--go").out
    assert loop.model.requests == []


def test_a_catch_up_takes_an_unseen_session_to_have_gone_its_projects_usual_way(loop, use):
    loop.end(quiet())
    path = Session().user(WORK_WORDS).write(loop.data)
    use("personal")
    assert "another account" in loop.grask("capture", path, "--go").out
    assert "Halvorsen" not in loop.model.sent
    use("work")
    assert "a question is waiting" in loop.grask("capture", path, "--go").out


def answered_by(reply_id):
    session = asking(WORK_WORDS)
    session.records[-1]["message"]["id"] = reply_id
    return session.agent("API Error", isApiErrorMessage=True)


PROVIDERS = {
    "msg_01AB": {},
    "msg_bdrk_01AB": {"CLAUDE_CODE_USE_BEDROCK": "1"},
    "msg_vrtx_01AB": {"CLAUDE_CODE_USE_VERTEX": "1"},
    "chatcmpl-01": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9"},
}


@pytest.mark.parametrize("shell", PROVIDERS)
def test_an_unseen_session_goes_only_to_a_provider_that_can_have_answered_it(
    loop, monkeypatch, shell
):
    for name, value in PROVIDERS[shell].items():
        monkeypatch.setenv(name, value)
    for reply_id in PROVIDERS:
        said = loop.grask("capture", loop.write(answered_by(reply_id))).out
        is_gateway = "ANTHROPIC_BASE_URL" in PROVIDERS[shell]
        assert ("1 session to read" in said) == (reply_id == shell or is_gateway)


def test_the_provider_is_found_behind_a_long_last_record(loop):
    session = answered_by("msg_bdrk_01AB").user("word " * limits.TAIL_BYTES)
    assert "another account" in loop.grask("capture", loop.write(session)).out


def test_what_an_older_release_stored_from_another_provider_is_not_sent(loop, clock):
    loop.model.reply("triage", CallFailed(Failure.USAGE_LIMIT), DEFAULT)
    loop.end(session := answered_by("msg_bdrk_01AB"))
    with open_database() as db:
        db.controls.put(Kind.ACCOUNT, [hashed(session.session_id)], None)
    clock.advance(hours=1)
    assert loop.end(quiet()) == ["triage"]


@pytest.mark.parametrize("seen", [True, False])
def test_a_sessions_own_shell_reads_it_by_its_account_or_not_at_all(loop, monkeypatch, seen):
    session = asking(WORK_WORDS)
    given_by_a_flag = {"ANTHROPIC_AUTH_TOKEN": "made-up-work"}
    inside = {
        "CLAUDECODE": "1",
        "CLAUDE_PID": str(os.getpid()),
        "CLAUDE_CODE_SESSION_ID": session.session_id,
    }
    for name, value in {**inside, **given_by_a_flag}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(program, "launch_variables", lambda: {"HOME": True})
    loop.leave_event(session, idle=True) if seen else loop.write(session)
    assert ("A question is waiting" in loop.grask("capture", "--now", "--go").out) == seen


@pytest.mark.parametrize("use", ["an API key"], indirect=True)
class TestAfterANewApiKey:
    MERGE = "`grask accounts merge 1 2`"

    def test_waiting_work_names_the_true_cause_and_resumes_after_a_merge(self, loop, use):
        defer_at_work(loop)
        use("personal")
        assert self.MERGE in loop.current().message
        loop.end(quiet())
        # The inbox may have been left open in a pane that still has the old key.
        for shell in ("work", "personal"):
            use(shell)
            for said in (loop.current().message, loop.grask("doctor").out):
                assert (self.MERGE in said, "usage limit" in said) == (True, False)
        for said in (loop.grask("retry").out, loop.grask("retry", "--go").out):
            assert (self.MERGE in said, "usage limit" in said) == (True, False)
        assert loop.grask("accounts", "merge", 1, 2).code == 0
        assert loop.end(quiet("Sort the imports.")) == ["triage", *ALL_STAGES]

    def test_follow_ups_and_known_topics_carry_on_after_a_merge(self, loop, use, clock):
        loop.end(asking(WORK_WORDS))
        [right] = column("SELECT correct_idx FROM probes")
        loop.grask("record", 1, "--pick", "abcd"[right - 1])
        clock.advance(days=4)
        use("personal")
        assert loop.end(quiet()) == ["triage"]
        assert self.MERGE in loop.current().message
        loop.grask("accounts", "merge", 1, 2)
        assert loop.current().reason == "caught_up"
        assert loop.end(quiet("Sort the imports."))[:2] == ["triage", "probe"]
        assert "halvorsen" in loop.model.prompts("triage")[-1].lower()

    def test_a_session_gets_the_waiting_question_until_the_merge_is_undone(
        self, loop, use, monkeypatch
    ):
        loop.end(asking(WORK_WORDS))
        use("personal")
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "a-new-session")
        with open_database() as db:
            [stored] = column("SELECT session_id FROM sessions")
            assert self.MERGE in account_rules.foreign_to(db, "a-new-session")(stored)
        for action, is_served in [(("merge", 1, 2), True), (("split", 1), None)]:
            loop.grask("accounts", *action)
            assert json.loads(loop.grask("serve", "--json").out)["pending"] is is_served

    @pytest.mark.parametrize(("old", "new"), [(1, 1), (0, 1), (1, 3), (-1, 1)])
    def test_a_bad_number_merges_nothing(self, loop, use, old, new):
        defer_at_work(loop)
        use("personal")
        assert loop.grask("accounts", "merge", old, new).code == 1
        assert "merged" not in loop.grask("accounts").out


def test_accounts_of_an_older_release_are_numbered_and_no_address_reaches_a_session(
    loop, monkeypatch
):
    with open_database() as db:
        db.controls.put(Kind.ACCOUNT, [hashed("old")], "0a the Claude login of jo@work.example")
    assert loop.grask("accounts").out.splitlines() == [
        " 1  the Claude login of jo@work.example",
        " 2  the Claude login  (used in this folder now)",
    ]
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "a-new-session")
    assert "work.example" not in loop.grask("accounts").out


@pytest.mark.slow
def test_a_session_whose_command_line_cannot_be_read_waits_and_says_why(real):
    assert real.end(asking(), env={"CLAUDECODE": "1", "CLAUDE_PID": "99999999"}) == []
    assert "could not read the session's command line" in real.current().message
    real.grask("accounts", "merge", 1, 2)
    assert "a question is waiting" in real.grask("retry", "--go").out


def test_no_credential_is_stored(loop, use):
    defer_at_work(loop)
    loop.leave_event(quiet())
    assert not any(b"made-up" in path.read_bytes() for path in loop.data.rglob("*.*"))


@pytest.mark.slow
def test_a_session_that_ends_while_another_accounts_worker_is_busy_uses_its_own(real, project):
    (project / ".claude").mkdir()
    gateway = {"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9"}}
    (project / ".claude" / "settings.json").write_text(json.dumps(gateway))
    real.claude.reply("triage", blocked())
    real.hook(quiet(), env={"ANTHROPIC_API_KEY": "made-up-own"})
    real.claude.wait_for_call("triage")
    real.hook(asking(WORK_WORDS, cwd=project), env={"ANTHROPIC_API_KEY": "made-up-work"})
    real.claude.release()
    real.wait()
    own, *work = [call.env for call in real.claude.calls]
    assert (own["ANTHROPIC_API_KEY"], own.get("ANTHROPIC_BASE_URL")) == ("made-up-own", None)
    assert [(env["ANTHROPIC_API_KEY"], env["ANTHROPIC_BASE_URL"]) for env in work] == [
        ("made-up-work", "http://127.0.0.1:9")
    ] * 4
