"""Bare `grask` with piped input."""

import json

import pytest

from grask_core.cli import plain_prompt
from grask_core.setup import plugin
from tests.support.questions import CODE, EXPLANATION, OPTIONS, add_question, column, outcomes, rows


def test_it_shows_the_context_and_options_and_no_right_answer(user):
    add_question()
    out = user.grask().out
    assert out.startswith("from 2026-12-25 · shop · pipeline exit status\n")
    assert all(f"{letter}) {option}" in out for letter, option in zip("abcd", OPTIONS))
    assert "pipefail" not in out


@pytest.mark.parametrize(
    ("typed", "outcome", "verdict"),
    [
        ("b\n", "passed", "✓ Correct"),
        (" B \r\n", "passed", "✓ Correct"),
        ("2\n", "passed", "✓ Correct"),
        ("ｂ\n", "passed", "✓ Correct"),
        ("b", "passed", "✓ Correct"),
        ("e\nab\nb\n", "passed", "✓ Correct"),
        ("a\n", "failed", "✗ Incorrect"),
        ("\n", "skipped", "Skipped"),
        ("s\n", "skipped", "Skipped"),
    ],
)
def test_an_answer_is_stored_and_explained(user, typed, outcome, verdict):
    add_question()
    ran = user.grask(stdin=typed)
    assert (ran.code, outcomes()) == (0, [outcome])
    result = " ".join(ran.out.split(verdict)[1].split())
    assert result.startswith(f"The answer: b) {OPTIONS[1]} {EXPLANATION}")
    assert "From `deploy.sh:12`" in result
    assert ("comes back" in result) == (outcome == "failed")


def test_the_code_comes_with_its_place_and_numbers(user):
    add_question(code=CODE)
    assert "scripts/deploy.sh:11\n11 │ set -e\n12 │ make build" in user.grask().out


@pytest.mark.parametrize(("typed", "reason"), [("c is true too\n", "c is true too"), ("", None)])
def test_w_disputes_the_right_answer(user, typed, reason):
    add_question()
    assert "Right answer disputed" in user.grask(stdin=f"a\nw\n{typed}").out
    assert column("SELECT reason FROM disputes") == [reason]


@pytest.mark.parametrize("typed", ["", "  ", "q\n", "z\n", "²\n", "/wrongly\n", "y\n" * 50 + "\n"])
def test_input_that_decides_nothing_consumes_nothing(user, typed):
    add_question()
    ran = user.grask(stdin=typed)
    assert (ran.code, outcomes()) == (0, [])
    assert "still waiting" in ran.out


@pytest.mark.parametrize(
    ("typed", "objection"),
    [
        ("/wrong I never used tee\n", "I never used tee"),
        ("/WRONG\ttabbed\n", "tabbed"),
        ("/wrong\u3000teeは使っていない\n", "teeは使っていない"),
        ("/wrong\nasked for once\n", "asked for once"),
        ("/wrong\n\n", None),
        ("/wrong", None),
    ],
)
def test_a_rejected_premise_keeps_its_reason_and_shows_no_right_answer(user, typed, objection):
    add_question()
    out = user.grask(stdin=typed).out
    assert rows("SELECT outcome, objection FROM asks") == [("premise_rejected", objection)]
    assert "Premise rejected" in out
    assert not any(text in out for text in ("pipefail", "The answer", "worth asking"))


def test_a_wrong_pick_gets_the_reason_against_it(user):
    add_question(reasons=json.dumps(["Output is beside the point.", "Right.", "No.", "No."]))
    assert "Why not a: Output is beside the point." in user.grask(stdin="a\n").out


def test_an_old_row_with_five_options_can_be_answered(user):
    add_question(options=[*OPTIONS, "None of it runs"], key=4)
    user.grask(stdin="e\n")
    assert outcomes() == ["passed"]


def test_one_run_asks_only_the_newest_question(user):
    add_question(stem="Older?", days_old=1)
    newest = add_question()
    add_question(stem="Oldest?", days_old=2)
    out = user.grask(stdin="b\n\nb\nb\n").out
    assert column("SELECT probe_id FROM asks") == [newest]
    assert "Old" not in out


@pytest.mark.parametrize(
    ("key", "votes", "muted"), [("y", [1], []), ("N", [0], []), ("m", [], [1]), ("", [], [])]
)
def test_the_vote_is_optional(user, key, votes, muted):
    add_question()
    assert "worth asking? y / n" in user.grask(stdin=f"a\n{key}\n").out
    assert column("SELECT worth FROM votes") == votes
    assert column("SELECT muted FROM topics WHERE muted") == muted


def while_reading(monkeypatch, *replies):
    """Each reply is a line, or a function that acts elsewhere and then returns one."""
    waiting = list(replies)

    def read_line(_):
        reply = waiting.pop(0)
        return reply() if callable(reply) else reply

    monkeypatch.setattr(plain_prompt, "_read_line", read_line)


def test_losing_a_race_gets_a_calm_line(user, monkeypatch):
    question = add_question()
    while_reading(monkeypatch, lambda: user.grask("record", question, "--skip") and "b")
    ran = user.grask()
    assert (ran.code, outcomes()) == (0, ["skipped"])
    assert "answered elsewhere" in ran.out


def test_a_key_never_lands_on_a_question_that_replaced_an_erased_one(user, monkeypatch):
    def replace_it(key):
        user.grask("forget", "--all", "--yes")
        add_question(stem=f"Another, before {key}?")
        return key

    add_question()
    while_reading(monkeypatch, lambda: replace_it("b"))
    ran = user.grask()
    assert (ran.code, outcomes()) == (0, [])
    assert "erased" in ran.out

    while_reading(monkeypatch, "b", lambda: replace_it("m"))
    assert user.grask().code == 0
    assert column("SELECT id FROM topics WHERE muted") == []


def test_it_points_to_install_until_the_hook_is_wired(user):
    assert "grask install" in user.grask().out
    add_question()
    assert "grask install" in user.grask().out
    assert "grask install" in user.grask(stdin="b\n").out
    assert user.grask("install").code == 0
    assert "grask install" not in user.grask().out


def test_a_plugin_user_is_not_pointed_to_install(user, home):
    (home / ".claude").mkdir()
    settings = {"enabledPlugins": {f"{plugin.NAME}@anywhere": True}}
    (home / ".claude" / "settings.json").write_text(json.dumps(settings))
    out = user.grask().out
    assert "grask capture --recent 7" in out
    assert "grask install" not in out


def test_it_says_where_hooks_are_switched_off(user, home):
    user.grask("install")
    assert "switched off" not in user.grask().out
    settings = home / ".claude" / "settings.json"
    settings.write_text(json.dumps({**json.loads(settings.read_text()), "disableAllHooks": True}))
    assert f"Hooks are switched off in {settings}." in user.grask().out


def test_a_question_that_is_named_goes_before_the_newest(monkeypatch):
    older = add_question(stem="Older?", days_old=1)
    add_question()
    while_reading(monkeypatch, "b", "")
    assert plain_prompt.ask(older) == 0
    assert column("SELECT probe_id FROM asks") == [older]


@pytest.mark.parametrize(("keys", "kept"), [("t\ny\n", 1), ("t\nt\ny\n", 0)])
def test_t_keeps_or_drops_a_to_do_and_the_vote_is_still_on_offer(user, keys, kept):
    add_question()
    assert "Kept." in user.grask(stdin=f"b\n{keys}").out
    assert column("SELECT count(*) FROM todos") == [kept]
    assert column("SELECT worth FROM votes") == [1]
