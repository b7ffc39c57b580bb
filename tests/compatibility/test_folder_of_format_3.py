"""A whole data folder and its transcripts, as the release with format 3 (89e2069) left them.

That release wrote every file in folder_of_format_3/ itself, against a scripted model, and printed
stats.json. They never change. Each session is named for what became of it.
"""

import json
import shutil
from pathlib import Path

import pytest

from grask_core import limits, paths
from grask_core.claude import account
from tests.compatibility.files import assert_rows_kept, create, every_row
from tests.support.loop import ALL_STAGES, Loop, asking
from tests.support.questions import column, rows

FROZEN = Path(__file__).with_name("folder_of_format_3")
# An account's id depends on the home folder, and these files were written in another.
FROZEN_ACCOUNT = "8d214864e9d55326"
# Words and code from the excluded, the paused and the forgotten session.
UNSENDABLE = ("aldergate", "excluded_key", "brackwater", "paused_key", "dunmarrow", "forgotten_key")


@pytest.fixture
def loop(home, clock, monkeypatch):
    def thawed(path):
        text = path.read_text(encoding="utf-8").replace("$HOME", str(home))
        return text.replace(FROZEN_ACCOUNT, account.of_hook("/home/dev/shop").id)

    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    # With so many questions waiting, new code would otherwise be left for later.
    monkeypatch.setattr(limits, "UNANSWERED_QUESTIONS", 20)
    loop = Loop(home)
    shutil.copytree(FROZEN / "projects", loop.projects)
    create(thawed(FROZEN / "grask" / "grask.sql"))
    create(thawed(FROZEN / "grask" / "grask-controls.sql"), paths.CONTROLS)
    (loop.data / paths.SPOOL).mkdir()
    for path in (FROZEN / "grask" / paths.SPOOL).iterdir():
        (loop.data / paths.SPOOL / path.name).write_text(thawed(path))
    return loop


def reply(loop, *command):
    return json.loads(loop.grask(*command, "--json").out)


def test_it_keeps_every_row_and_figure(loop):
    before = every_row()
    del before["settings"]
    for job in before["captures"]:
        del job["progress"]
    then, now = json.loads((FROZEN / "stats.json").read_text()), reply(loop, "stats")
    del then["spent_today_usd"]
    assert now["sessions"].pop("unread") == 0
    assert {name: now[name] for name in then} == then
    assert_rows_kept(before)
    assert rows("PRAGMA integrity_check") == [("ok",)]
    assert rows("PRAGMA foreign_key_check") == []


def test_its_question_history_topics_and_controls_are_shown(loop):
    served = loop.grask("serve", "--json").out
    assert (json.loads(served)["probe_id"], "refund = fresh_key()" in served) == (6, True)
    history = loop.grask("history").out
    assert [history.count(word) for word in ("Correct", "Incorrect", "worth asking")] == [1, 1, 2]
    [muted] = [line for line in loop.grask("topics").out.splitlines() if "linter" in line]
    assert "muted" in muted
    assert "$2.50" in loop.grask("budget").out
    assert loop.grask("exclude").out == "/home/dev/client\n"


def test_each_deferred_job_goes_on_from_its_stage_and_both_events_are_read(loop):
    assert loop.grask("retry", "--go").code == 0
    assert [loop.model.stages.count(stage) for stage in ALL_STAGES] == [2, 3, 4, 6]
    [still_open] = loop.events()
    assert loop.run_worker(str(still_open)) == ALL_STAGES
    asked = column("SELECT session_id FROM probes p JOIN seeds s ON s.id = seed_id WHERE p.id > 6")
    deferred = [f"deferred_{stage}" for stage in (*ALL_STAGES, "code")]
    assert sorted(asked) == sorted([*deferred, "ended", "open"])
    assert column("SELECT DISTINCT state FROM captures") == ["finished"]


def test_nothing_that_it_read_or_withheld_is_sent(loop):
    loop.grask("retry", "--go")
    loop.run_worker(str(*loop.events()))
    calls = len(loop.model.requests)
    assert loop.grask("capture", "--recent", 30, "--go", "--all").code == 0
    assert loop.end(asking(cwd="/home/dev/client/api")) == []
    assert len(loop.model.requests) == calls
    assert [word for word in UNSENDABLE if word in loop.model.sent.lower()] == []


def test_its_missed_topic_comes_back_with_its_excerpt(loop, clock):
    loop.grask("retry", "--go")
    clock.advance(days=3)
    loop.model.requests.clear()
    loop.end(asking("Rename it."))
    assert "key=missed_key" in loop.model.prompts("probe")[0]
