"""What a long session's stages get to see."""

import re

import pytest

from grask_core import limits
from grask_core.questions import triage
from grask_core.questions.excerpt import excerpt_around
from grask_core.questions.prompting import excerpt_block
from grask_core.questions.work import unpack
from grask_core.types import Candidate
from tests.questions.rig import WHY, Rig, candidate, checkout_session, gathered
from tests.support.transcripts import Session

FILLER = "now tidy the next module and run the tests again. "


def long_session(turns, why_at):
    session = Session()
    for turn in range(turns):
        session.user(WHY if turn == why_at else f"step {turn}: " + FILLER * 12)
        session.edit(f"/home/dev/shop/m{turn}.py", "", f"value_{turn} = 1\n" * 120)
        session.agent(f"reply {turn}. " + "All of that is done. " * 90)
    return session


@pytest.mark.slow
@pytest.mark.parametrize("why_at", [0, 301, 599])
def test_triage_sees_all_of_a_long_session_and_later_stages_see_the_candidate(tmp_path, why_at):
    rig = Rig(tmp_path, long_session(600, why_at), triage=[{"moments": [candidate(why_at)]}])
    assert rig.run().verdict == "ask"

    prompt = rig.sent("triage")[0].prompt
    shown = [int(turn) for turn in re.findall(r'<turn n="(\d+)">', prompt)]
    assert (shown[0], shown[-1]) == (0, 599)
    assert max(later - earlier for earlier, later in zip(shown, shown[1:])) <= 8
    assert len(prompt) < 1.3 * (limits.TRIAGE_CHARS + limits.CODE_CHARS)

    neighbours = [turn for turn in (why_at - 1, why_at + 1) if 0 <= turn < 600]
    for stage in ("seed", "probe"):
        prompt = rig.sent(stage)[0].prompt
        assert all(part in prompt for part in (WHY, f"reply {why_at}."))
        assert all(f"step {turn}:" in prompt for turn in neighbours)
    assert len(excerpt_block(rig.work.excerpt)) <= 1.05 * limits.EXCERPT_CHARS


def test_short_turns_are_all_shown_however_many(tmp_path):
    session = Session()
    for turn in range(400):
        session.user(f"fix number {turn}")
    assert gathered(session, tmp_path).shown == tuple(range(400))


def test_a_question_after_a_long_paste_is_still_seen(tmp_path):
    session = Session().user("here is the log\n" + "INFO all is well\n" * 2000 + WHY)
    assert WHY in triage.request(gathered(session, tmp_path)).prompt


def test_a_quote_from_the_middle_of_a_long_turn_stays_in_the_excerpt(tmp_path):
    session = Session().user(FILLER * 22 + WHY + FILLER * 22)
    found = Candidate(0, WHY, "asked_why", "keys", "")
    assert WHY in excerpt_block(excerpt_around(gathered(session, tmp_path), found))


def test_the_edit_that_the_candidate_is_about_is_shown_though_it_is_far_away(tmp_path):
    session = (
        Session().user("add a lock").edit("/home/dev/shop/lock.py", "", "advisory_lock(order)")
    )
    for turn in range(12):
        session.user(f"next {turn}").edit(f"/home/dev/shop/{turn}.css", "", "a { color: red }")
    asked = "why an advisory lock on the order?"
    found = Candidate(13, asked, "asked_why", "advisory locks", "")
    assert "advisory_lock(order)" in excerpt_block(
        excerpt_around(gathered(session.user(asked), tmp_path), found)
    )


def test_the_claim_sees_a_later_turn_that_shows_understanding(tmp_path):
    session = checkout_session()
    for turn in range(30):
        session.user(f"rename field {turn}")
    understood = "got it, a key made outside the loop is shared by every retry"
    rig = Rig(tmp_path, session.user(understood).user("commit"))
    rig.run()
    assert understood in rig.sent("seed")[0].prompt


def test_a_withheld_turn_and_what_followed_it_are_in_no_window(tmp_path):
    kept = gathered(checkout_session(), tmp_path, new=[1, 2], withheld={0})
    assert not re.search("add retries|uuid4|three times|pay.py", repr(kept))


def test_progress_survives_being_saved_at_every_step(tmp_path):
    rig = Rig(tmp_path, checkout_session().user("なぜ \udcb2 ですか？"))
    outcome = None
    while outcome is None:
        assert unpack(rig.work.packed()) == rig.work
        outcome = rig.step()
    assert outcome.verdict == "ask"
