"""The skill's commands for code, disputes and `now`, which must raise no permission prompt."""

import re

import pytest

from tests.end_to_end.conftest import cli, real_cli
from tests.end_to_end.driving import asks, press_until, relays, runs
from tests.support.fake_claude import QUESTION
from tests.support.mock_api import Text
from tests.support.questions import CODE, add_question, column, outcomes

__all__ = ["cli", "real_cli"]
pytestmark = pytest.mark.slow


def test_the_picker_shows_the_code_and_its_answer_can_be_disputed(cli):
    question = add_question(code=CODE, explanation="Not List<String>, __init__ or 2*3*4.")
    record = runs("record ID --pick LETTER", ID=question, LETTER="a")
    cli.api.script(runs("serve --json"), asks, record, relays("display"))
    session = cli.session()
    session.send("/grask")
    session.wait_for("Type something")
    assert all(map(session.shows, ("scripts/deploy.sh:11", *CODE.lines)))
    press_until(session, "1", outcomes)
    session.wait_for("Not List<String>, __init__ or 2*3*4.")

    reason = "it's $(touch a) `touch b`"
    cli.api.script(runs("--reason-stdin <<'GRASK_END'", ID=question, REASON=reason), relays())
    session.send(f"/grask dispute {reason}")
    session.wait_for("brings no follow-up")
    assert column("SELECT reason FROM disputes") == [reason]
    assert list(cli.project.iterdir()) == []


def test_now_asks_this_sessions_question_though_a_newer_one_waits(cli):
    cli.api.script(Text("So that the server can match it."))
    session = cli.session()
    session.send("why does the retry need a key?")
    session.wait_for("So that the server can match it.")
    add_question(days_old=-1)

    def runs_for_this_session(words):
        def turn(request):
            session_id = re.search(rf"{words} --session ([0-9a-f-]{{36}})\n", request.prompt)[1]
            return runs(f"{words} --session {session_id}")(request)

        return turn

    cli.api.script(*map(runs_for_this_session, ("capture --now --go", "serve --json")), asks)
    session.send("/grask now")
    session.wait_for("Type something")
    assert '"from_session": true' in cli.api.session_requests[-1].tool_results[-1]
    assert session.shows(QUESTION)
