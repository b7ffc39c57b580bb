"""`grask ask`."""

import json

import pytest

from grask_core.errors import CallFailed
from tests.change.conftest import NEW, OLD
from tests.support.loop import CODE_STAGES, quiet, shipping
from tests.support.questions import add_question, column


@pytest.fixture(autouse=True)
def in_the_shop(shop, monkeypatch):
    monkeypatch.chdir(shop.top)


def files_for(loop, *target):
    ran = loop.grask("ask", *target, "--dry-run", "--json")
    assert ran.code == 0, ran
    return sorted({hunk["file"] for hunk in json.loads(ran.out)["code"]})


def test_it_prints_what_serve_prints_and_the_question_is_like_any_other(shop, loop):
    add_question(topic="one"), add_question(topic="two")
    shop.save({"pay.py": NEW})
    ran = loop.grask("ask", "--json")
    served = json.loads(ran.out)
    assert (ran.code, loop.model.stages) == (0, CODE_STAGES)
    assert served.items() <= json.loads(loop.grask("serve", "--json").out).items()
    assert (served["code"]["path"], served["code"]["line"]) == ("pay.py", 2)
    assert "Writing a question" in ran.err
    assert loop.grask("record", served["probe_id"], "--skip").code == 0
    assert loop.grask("forget", "--project", ".", "--yes").code == 0
    assert len(column("SELECT id FROM probes")) == 2


def test_asking_again_gives_another_question_or_says_that_there_is_none(shop, loop):
    shop.save({"pay.py": NEW, "refund.py": "undo = fresh_key()\nreverse(charge, undo)\n"})
    asked = [json.loads(loop.grask("ask", "--json").out) for _ in range(3)]
    assert {each["code"]["path"] for each in asked[:2]} == {"pay.py", "refund.py"}
    assert (asked[2]["pending"], asked[2]["reason"]) == (None, "nothing_to_ask")


def test_asking_again_says_how_many_lines_had_their_question(shop, loop):
    shop.save({"pay.py": NEW + "log(receipt)\n"})
    assert loop.grask("ask").code == 0
    assert "Not counted as new: 2 lines asked about already." in loop.grask("ask", "--dry-run").out


def test_each_kind_of_target(shop, loop):
    shop.git("checkout", "-qb", "theirs")
    shop.save({"theirs.py": "review(order)\n"}).commit().git("checkout", "-qb", "mine", "main")
    shop.save({"api/pay.py": NEW}).commit().save({"tax.py": "rate = tax_rate()\n"}).commit()
    shop.save({"new.py": "start(server)\n", "tax.py": "rate = 0\n"})
    assert files_for(loop) == ["api/pay.py", "new.py", "tax.py"]
    assert files_for(loop, "api") == files_for(loop, "HEAD~") == ["api/pay.py"]
    assert files_for(loop, "main..") == ["api/pay.py"]
    assert files_for(loop, "main...theirs") == files_for(loop, "theirs") == ["theirs.py"]
    assert files_for(loop, "cart.py") == ["cart.py"]
    assert loop.model.stages == []


@pytest.mark.parametrize("started_from", ["refs/heads/develop", "refs/remotes/upstream/main"])
def test_a_branch_starts_at_the_nearest_default_branch(shop, loop, started_from):
    shop.git("checkout", "-qb", "mine")
    shop.save({"theirs.py": "review(order)\n"}).commit().git("update-ref", started_from, "HEAD")
    shop.save({"pay.py": NEW}).commit().save({"tax.py": "rate = tax_rate()\n"}).commit()
    assert files_for(loop) == ["pay.py", "tax.py"]


def test_a_merge_in_progress_adds_none_of_the_default_branchs_code(shop, loop):
    shop.git("branch", "mine")
    shop.save({"theirs.py": "review(order)\n"}).commit().git("checkout", "-q", "mine")
    shop.save({"pay.py": NEW}).commit().git("merge", "--no-commit", "main")
    assert files_for(loop) == ["pay.py"]


def test_it_says_when_it_knows_no_default_branch(shop, loop):
    shop.git("branch", "-m", "live")
    assert "no default branch was found" in loop.grask("ask", "--dry-run").out


def test_a_teammates_branch_gives_a_question_that_is_served(shop, loop):
    shop.git("checkout", "-qb", "theirs")
    shop.save({"pay.py": NEW}).commit().git("checkout", "-q", "main")
    assert loop.grask("ask", "main..theirs").code == 0
    assert "theirs" in loop.current().heading


def test_with_no_change_it_takes_the_last_commit_and_says_so(shop, loop):
    shop.save({"cart.py": OLD + NEW}).commit()
    ran = loop.grask("ask")
    assert "the last commit" in ran.out and "key = fresh_key()" in ran.out


def test_finding_nothing_is_no_failure_and_says_what_was_left_out(shop, loop):
    shop.save({"data/customers.json": '{"name": "Ann"}'})
    ran = loop.grask("ask")
    assert (ran.code, loop.model.stages) == (0, [])
    assert "data/customers.json" in ran.out and "No question" in ran.out


@pytest.mark.parametrize(
    "target", ["nonsense", "main..nonsense", "--output=x", "HEAD:cart.py", ".."]
)
def test_a_bad_target_is_named(shop, loop, target):
    ran = loop.grask("ask", "--", target)
    assert (ran.code, target in ran.err) == (1, True)
    assert not (shop.top / "x").exists()


def test_no_repository_an_exclusion_and_a_pause_are_named(shop, loop, tmp_path, monkeypatch):
    shop.save({"pay.py": NEW})
    loop.grask("pause")
    assert "paused" in loop.grask("ask").err
    shop.save({".graskignore": ""})
    assert ".graskignore" in json.loads(loop.grask("ask", "--json").out)["error"]
    monkeypatch.chdir(tmp_path)
    ran = loop.grask("ask")
    assert (ran.code, "not in a git repository" in ran.err, loop.model.stages) == (1, True, [])


def test_ctrl_c_leaves_nothing_for_a_later_hook_to_spend_on(shop, loop):
    kept = add_question()
    shop.save({"pay.py": NEW})
    loop.model.reply("probe", KeyboardInterrupt())
    assert loop.grask("ask").code == 130
    assert ("Nothing to retry" in loop.grask("retry").out, loop.current().id) == (True, kept)


def test_a_failed_ask_is_replaced_by_the_next_and_only_retry_runs_it(shop, loop):
    shop.save({"pay.py": NEW})
    loop.model.reply("triage", CallFailed("network"))
    assert [loop.grask("ask").code for _ in range(3)] == [1, 1, 1]
    assert json.loads(loop.grask("serve", "--json").out)["reason"] == "never"
    loop.model.reply("triage")
    assert loop.end(quiet()) == ["triage"]
    loop.model.requests.clear()
    loop.grask("retry", "--go")
    assert loop.model.stages == CODE_STAGES


@pytest.mark.parametrize(
    ("stage", "reply"),
    [("triage", CallFailed("bad_reply")), ("probe", CallFailed("refused")), ("probe", {})],
)
def test_a_failure_exits_1_and_its_lines_can_be_asked_about_again(shop, loop, stage, reply):
    shop.save({"pay.py": NEW})
    loop.model.reply(stage, reply)
    ran = loop.grask("ask", "--json")
    assert (ran.code, list(json.loads(ran.out))) == (1, ["error"])
    loop.model.reply(stage)
    assert json.loads(loop.grask("ask", "--json").out)["code"]["path"] == "pay.py"


def test_asking_about_another_file_leaves_a_waiting_job_alone(shop, loop):
    shop.save({"pay.py": NEW, "tax.py": "rate = tax_rate(order)\n"})
    loop.model.reply("verify", CallFailed("overloaded"))
    assert [loop.grask("ask", name).code for name in ("pay.py", "tax.py")] == [1, 0]
    loop.model.reply("verify")
    loop.grask("retry", "--go")
    assert loop.current().code.path == "pay.py"


def test_a_hook_does_not_ask_again_about_the_lines_that_ask_covered(shop, loop):
    session = shop.write(shop.session(), "pay.py", "key = fresh_key()\npost(order, key)\n")
    assert loop.grask("ask").code == 0
    loop.model.requests.clear()
    assert loop.end(session) == ["triage"]
    assert "+key = fresh_key()" not in loop.model.sent


def test_a_failed_ask_does_not_delay_code_that_waits_for_room(shop, loop):
    waiting = add_question(topic="one"), add_question(topic="two")
    assert loop.end(shipping("refund")) == []
    shop.save({"pay.py": NEW})
    loop.model.reply("triage", CallFailed("network"))
    loop.grask("ask")
    loop.model.reply("triage")
    loop.grask("record", waiting[0], "--skip")
    assert loop.end(quiet()) == ["triage", *CODE_STAGES]


def test_a_dry_run_makes_no_data_folder(shop, loop):
    shop.save({"pay.py": NEW})
    assert "+    key = fresh_key()" in loop.grask("ask", "--dry-run").out
    assert not loop.data.exists()
