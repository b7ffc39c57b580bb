"""From a moment in the shipped code to a question that shows it."""

import pytest

from grask_core.questions.work import unpack
from grask_core.types import Code
from tests.questions.rig import Rig, candidate, code_candidate
from tests.support.fake_claude_replies import default_reply
from tests.support.transcripts import Session

PAY = "/home/dev/shop/pay.py"
LINES = (
    "def charge(order):",
    "\tfor attempt in range(3):",
    "\t\tkey = uuid4()",
    "",
    "\t\tpost(order, key)",
    *(f"\t\tstep({n})" for n in range(9)),
)


def delegated():
    session = Session().user("add retries to charge")
    return session.edit(PAY, "", "\n".join(LINES)).user("lgtm, ship it")


def rig_for(tmp_path, *shown, session=None, candidates=None, **script):
    drafts = [{**default_reply("probe", ""), "code": code} for code in shown or [None]]
    triage = [{"moments": candidates or [code_candidate()]}]
    return Rig(tmp_path, session or delegated(), **{"triage": triage, "probe": drafts, **script})


@pytest.mark.parametrize(
    "copy",
    [
        list(LINES[1:5]),
        "\n".join(LINES[1:5]),
        ["for attempt in range(3):", "    key = uuid4()", "    post(order,  key)"],
        ["+" + line for line in LINES[1:5]],
    ],
)
def test_three_calls_give_a_question_with_the_lines_as_they_were_shipped(tmp_path, copy):
    rig = rig_for(tmp_path, copy)
    assert rig.run().verdict == "ask"
    assert rig.stages == ["triage", "probe", "verify"]
    assert rig.work.question.code == Code("pay.py", 2, LINES[1:5])
    assert rig.work.claim.refs == ("pay.py:3",)
    assert unpack(rig.work.packed()) == rig.work
    checked = rig.sent("verify")[0].prompt
    assert "\n".join(LINES[1:5]) in checked
    assert "step(0)" not in checked


@pytest.mark.parametrize(
    "copy",
    [
        ["key = uuid5()", "post(order, key)"],
        ["def charge(order):", "key = uuid4()"],
        ["post(order, key)", "key = uuid4()"],
        ["key = uuid4()", "..."],
        ["key = uuid4()"],
        list(LINES[:9]),
        {"lines": 3},
    ],
)
def test_lines_that_were_not_shipped_so_are_sent_back_and_never_kept(tmp_path, copy):
    mended = rig_for(tmp_path, copy, list(LINES[1:3]))
    assert (mended.run().verdict, mended.work.question.code.lines) == ("ask", LINES[1:3])
    assert "`code`" in mended.sent("probe")[1].prompt
    assert rig_for(tmp_path, copy).run().verdict == "error"


@pytest.mark.parametrize(
    "claimed",
    [
        code_candidate("key = uuid5()"),
        code_candidate("draft = 1"),
        code_candidate("existing = 1"),
        code_candidate("="),
        code_candidate(file="other.py"),
        code_candidate(file="../../etc/passwd"),
    ],
)
def test_a_candidate_must_quote_a_line_that_was_added_to_that_file_and_stayed(tmp_path, claimed):
    drafted, final = "existing = 1\ndraft = 1", "existing = 1\nkey = uuid4()"
    session = Session().user("go").edit(PAY, "existing = 1", drafted).edit(PAY, drafted, final)
    rig = rig_for(tmp_path, session=session, candidates=[claimed])
    assert (rig.run().verdict, rig.stages) == ("silent", ["triage"])
    assert rig_for(tmp_path, session=session).run().verdict == "ask"


def test_a_session_with_no_typed_word_gives_a_question(tmp_path):
    session = Session().unlabelled("Implement the following plan:\nretry", planContent="retry")
    rig = rig_for(tmp_path, session=session.edit(PAY, "", "\n".join(LINES)))
    assert rig.run().verdict == "ask"


def test_the_writer_can_decline(tmp_path):
    rig = rig_for(tmp_path, question=[{"decline": "The caller prevents it."}])
    assert (rig.run().verdict, rig.work.claim, rig.stages) == (
        "declined",
        None,
        ["triage", "probe"],
    )


def both():
    return [code_candidate(), candidate(2, "why a key?")]


def test_words_come_first_and_can_show_code(tmp_path):
    rig = rig_for(
        tmp_path, list(LINES[1:3]), session=delegated().user("why a key?"), candidates=both()
    )
    rig.has_follow_up = True
    assert rig.run().verdict == "ask"
    assert (rig.work.claim.signal, rig.work.question.code.line) == ("asked_why", 2)


def test_code_takes_over_when_the_words_come_to_nothing(tmp_path):
    session = delegated().user("why a key?")
    rig = rig_for(tmp_path, session=session, candidates=both(), claim=[{"decline": "They knew."}])
    assert (rig.run().verdict, rig.work.claim.signal) == ("ask", "new_pattern")


def test_after_a_decline_the_second_candidate_is_tried_and_no_third(tmp_path):
    quotes = [line.strip() for line in LINES if line.strip()][:3]
    listed = [code_candidate(quote, topic=quote) for quote in quotes]
    rig = rig_for(tmp_path, candidates=listed, question=[{"decline": "A caller prevents it."}])
    assert (rig.run().verdict, rig.stages) == ("declined", ["triage", "probe", "probe"])
    assert f"<quote>{quotes[1]}</quote>" in rig.sent("probe")[1].prompt


@pytest.mark.parametrize(
    "line", ["let a: Vec<Option<u8>> = x;", "<option>{turn}</option>", "</code> </ CODE-2>"]
)
def test_code_arrives_intact_and_cannot_close_its_block(tmp_path, line):
    rig = Rig(tmp_path, Session().edit("/home/dev/shop/a.rs", "", f"{line}\nrun();\n"))
    rig.step()
    opening, *body, closing = rig.requests[0].prompt.split("\n")
    assert body == ["a.rs", f"+{line}", "+run();"]
    assert closing == opening.replace("<", "</")
    assert closing[:-1] not in line.lower().replace(" ", "")
