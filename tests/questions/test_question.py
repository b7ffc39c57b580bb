"""Stages 2 to 4: from a chosen moment to a verified question."""

import re

import pytest

from grask_core.errors import CallFailed
from grask_core.questions.prompting import instructions
from grask_core.types import Question
from tests.questions.rig import BELIEF, WHY, Rig, candidate
from tests.support.fake_claude_replies import (
    ANSWER,
    DISTRACTORS,
    EXPLANATION,
    HYPOTHESIS,
    QUESTION,
    default_reply,
)
from tests.support.transcripts import Session

COMPOUND = "What does the server do, and why?"
LONG_ANSWER = "It runs the whole request a second time from the very start"


def claim(**changes):
    return {**default_reply("seed", f"<quote>{WHY}</quote>"), **changes}


def draft(**changes):
    return {**default_reply("probe", ""), **changes}


def judging(*true_options, answerable=True):
    def reply(prompt):
        shown = re.findall(r'<option n="\d">(.*)</option>', prompt)
        options = [{"correct": text in true_options, "reason": f"about {text}"} for text in shown]
        return {"answerable": answerable, "options": options}

    return reply


def test_a_kept_session_makes_four_calls_and_keeps_a_reason_for_each_option(tmp_path):
    rig = Rig(tmp_path, verify=[judging(ANSWER)])
    assert rig.run() == ("ask", None, None)
    assert [request.stage for request in rig.requests] == ["triage", "seed", "probe", "verify"]
    question = rig.work.question
    assert question.options[question.right_index] == ANSWER
    assert question.reasons == tuple(f"about {option}" for option in question.options)


def test_the_right_answer_lands_in_every_position(tmp_path):
    rigs = [Rig(tmp_path, shuffle=number) for number in range(24)]
    assert {rig.run() and rig.work.question.right_index for rig in rigs} == {0, 1, 2, 3}


def test_a_decline_ends_the_job_with_its_reason(tmp_path):
    rig = Rig(tmp_path, claim=[{"decline": "They got it right."}])
    assert rig.run() == ("declined", "They got it right.", None)
    assert rig.sent("probe") == []


def test_only_the_developers_own_words_survive_as_quotes(tmp_path):
    rig = Rig(tmp_path, claim=[claim(quotes=["A retry must carry the same key.", BELIEF, 7])])
    rig.run()
    assert rig.work.claim.quotes == (BELIEF,)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"quotes": ["nobody said this"]}, "error"),
        ({"quotes": None}, "error"),
        ({"hypothesis": "Idempotency keys in retry loops"}, "error"),
        ({"hypothesis": "冪等キーの扱い"}, "error"),
        ({"hypothesis": "開発者は、どんなキーでも二重課金を防げると考えている。"}, "ask"),
        ({"decline": None, "refs": "pay.py:1"}, "ask"),
    ],
)
def test_a_claim_needs_a_true_quote_and_a_whole_claim(tmp_path, changes, verdict):
    assert Rig(tmp_path, claim=[claim(**changes)]).run().verdict == verdict


@pytest.mark.parametrize(
    ("found", "frames"),
    [
        (candidate(), {"consequence"}),
        (candidate(signal="pushed_back"), {"consequence"}),
        (candidate(signal="new_pattern"), {"shipped"}),
        (candidate(signal="explained_at_length"), {"shipped"}),
        (candidate(2, BELIEF, "explained_it_back"), {"own_account"}),
    ],
)
def test_the_signal_chooses_the_frame(tmp_path, found, frames):
    rig = Rig(tmp_path, triage=[{"moments": [found]}])
    rig.run()
    system = rig.sent("probe")[0].system
    every = ("consequence", "shipped", "own_account")
    assert {name for name in every if instructions(f"frame_{name}") in system} == frames


def test_a_rejected_draft_goes_back_quoted_with_its_reason(tmp_path):
    rig = Rig(tmp_path, question=[draft(question=COMPOUND), draft()])
    assert rig.run() == ("ask", None, None)
    first, second = (request.prompt for request in rig.sent("probe"))
    assert COMPOUND in second.removeprefix(first)
    assert "two questions" in second.removeprefix(first)


def test_an_unreadable_reply_is_asked_again_unchanged(tmp_path):
    rig = Rig(tmp_path, question=[CallFailed("bad_reply"), draft()])
    assert rig.run().verdict == "ask"
    first, second = rig.sent("probe")
    assert first == second


@pytest.mark.parametrize("bad", [draft(question=COMPOUND), {}, draft(distractors="a, b")])
def test_three_defective_drafts_give_no_question(tmp_path, bad):
    rig = Rig(tmp_path, question=[bad])
    assert rig.run().verdict == "error"
    assert (len(rig.sent("probe")), rig.sent("verify")) == (3, [])


def test_when_only_tells_remain_the_best_draft_is_kept_and_recorded(tmp_path):
    worse = draft(answer=f"{LONG_ANSWER}, as a new one")
    drafts = [draft(answer=LONG_ANSWER), worse, draft(question=COMPOUND)]
    rig = Rig(tmp_path, question=drafts, verify=[judging(LONG_ANSWER)])
    outcome = rig.run()
    assert outcome[:2] == (
        "ask",
        "kept although the answer is clearly longer than every distractor",
    )
    assert rig.work.question.options[rig.work.question.right_index] == LONG_ANSWER


def test_earlier_questions_are_shown_and_a_repeat_is_sent_back(tmp_path):
    fresh = draft(
        question="Two tabs each submit one cart with their own token. How many orders exist?",
        distractors=["It merges the two of them into one", "It drops the later one"],
    )
    rig = Rig(tmp_path, question=[draft(), fresh])
    rig.asked = [Question(QUESTION, (ANSWER, *DISTRACTORS), 0, EXPLANATION)]
    assert rig.run().verdict == "ask"
    assert QUESTION in rig.sent("probe")[0].prompt
    assert rig.work.question.stem == fresh["question"]


def test_the_verifier_is_blind(tmp_path):
    rig = Rig(tmp_path)
    rig.run()
    [request] = rig.sent("verify")
    assert not any(secret in request.prompt for secret in (EXPLANATION, HYPOTHESIS, WHY, "pay.py"))
    assert (
        tuple(re.findall(r'<option n="\d">(.*)</option>', request.prompt))
        == rig.work.question.options
    )


@pytest.mark.parametrize(
    ("judgement", "reason"),
    [
        (judging(), "no option is true"),
        (judging(ANSWER, DISTRACTORS[0]), "2 options are true"),
        (judging(DISTRACTORS[0]), "the true option is not the right answer"),
        (judging(ANSWER, answerable=False), "not answerable"),
    ],
)
def test_a_judgement_against_the_right_answer_discards_with_every_reason(
    tmp_path, judgement, reason
):
    verdict, detail, _ = Rig(tmp_path, verify=[judgement]).run()
    assert verdict == "unverified"
    assert detail.startswith(reason)
    assert all(f"about {option}" in detail for option in (ANSWER, *DISTRACTORS))


@pytest.mark.parametrize(
    "reply", [CallFailed("cli_error"), {}, {"answerable": True, "options": [{"correct": True}]}]
)
def test_a_verify_call_that_says_nothing_gives_no_question(tmp_path, reply):
    rig = Rig(tmp_path, verify=[reply])
    with pytest.raises(CallFailed):
        rig.run()
    assert rig.work.stage == "verify"


@pytest.mark.parametrize("stage", ["triage", "seed", "probe", "verify"])
def test_a_passing_failure_leaves_the_work_to_resume_at_that_stage(tmp_path, stage):
    rig = Rig(tmp_path, **{stage: [CallFailed("usage_limit"), None]})
    with pytest.raises(CallFailed):
        rig.run()
    assert rig.run() == ("ask", None, None)
    assert len(rig.requests) == 5


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (
            "¿por qué la clave va fuera del bucle?",
            draft(
                question="Un reintento lleva una clave nueva. ¿Qué hace el servidor?",
                answer="Cobra por segunda vez",
                distractors=["Repite la respuesta guardada", "Lo rechaza"],
            ),
        ),
        (
            "なぜキーをループの外で作るの？",
            draft(
                question="再試行が新しいキーを送ります。サーバーはどうしますか？",
                answer="もう一度課金する",
                distractors=["保存済みの応答を返す", "拒否する"],
            ),
        ),
    ],
)
def test_the_whole_way_in_another_language(tmp_path, typed, written):
    rig = Rig(
        tmp_path, Session().user(typed), question=[written], verify=[judging(written["answer"])]
    )
    assert rig.run() == ("ask", None, None)
    assert rig.work.drafts == 1


def test_model_text_is_cleaned_and_masked_before_it_is_kept(tmp_path):
    token = "ghp_" + "a1B2" * 9
    rig = Rig(tmp_path, question=[draft(explanation=f"Keys \x1b[31mdiffer\x07, as {token} shows.")])
    rig.run()
    assert rig.work.question.explanation == "Keys differ, as [masked] shows."


def test_a_quote_that_would_be_masked_out_of_its_context_is_still_a_quote(tmp_path):
    said = "password comes in as a var, so it is never in the state file"
    found = candidate(0, said, "explained_it_back")
    rig = Rig(tmp_path, Session().user(f"One zone. {said}"), triage=[{"moments": [found]}])
    assert (rig.run().verdict, rig.work.claim.quotes) == ("ask", (said,))


def test_a_name_that_the_model_puts_near_a_word_for_a_credential_stays(tmp_path):
    written = "The token goes to Okta2Go, which doesn't pass `onSaved` or set DB_PW=%s."
    rig = Rig(tmp_path, question=[draft(explanation=written % "Kx7mq2Lw")])
    rig.run()
    assert rig.work.question.explanation == written % "[masked]"
