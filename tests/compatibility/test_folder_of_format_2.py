"""A whole data folder and its transcripts, as the release with format 2 (025493c) left them.

That release wrote every file in folder_of_format_2/ itself, against a scripted model. They never
change. Each session is named for what became of it, and each has a turn with an edit under it.
"""

import json
import re
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from grask_core.privacy.permission import screen
from grask_core.session.reader import open_transcript
from grask_core.storage import questions
from grask_core.storage.database import open_database
from tests.compatibility.files import assert_rows_kept, create, data_file, every_row
from tests.safety.helpers import count, on_disk
from tests.support.fake_claude import QUESTION
from tests.support.loop import ALL_STAGES, Loop
from tests.support.questions import column, rows
from tests.support.transcripts import Session

pytestmark = pytest.mark.slow

FROZEN = Path(__file__).with_name("folder_of_format_2")
# Words and code that only a paused, excluded or forgotten turn holds.
UNSENDABLE = {
    "excluded": ("aldergate", "excluded_key"),
    "paused": ("brackwater", "paused_key"),
    "outlasting": ("corriveau",),
    "forgotten": ("dunmarrow", "forgotten_key"),
    "project": ("eskerholt", "project_key"),
}
READ = ("silent", "followed", "passed", "muted", "rejected", "missed", "pending", "quiet")
LATER = "Why would the feature flag flicker between deploys?"
# A follow-up may not repeat the scripted model's usual question.
ANOTHER = {
    "question": "Two workers pop the same job before either acknowledges it. What follows?",
    "answer": "Both of them do the work",
    "distractors": ["The broker drops the job", "The later one is blocked", "The queue is closed"],
    "explanation": "Nothing marks a job as taken until it is acknowledged.",
}


@pytest.fixture
def loop(home, clock):
    def thawed(path):
        return path.read_text(encoding="utf-8").replace("$HOME", str(home))

    def checked(request):
        options = re.findall(r"<option[^>]*>(.*?)</option>", request.prompt, re.DOTALL)
        verdicts = [{"correct": ANOTHER["answer"] in each, "reason": "So."} for each in options]
        return {"answerable": True, "options": verdicts} if "broker" in request.prompt else None

    loop = Loop(home)
    loop.model.reply("probe", lambda asked: ANOTHER if QUESTION in asked.prompt else None)
    loop.model.reply("verify", checked)
    shutil.copytree(FROZEN / "projects", loop.projects)
    create(thawed(FROZEN / "grask" / "grask.sql"))
    for path in (FROZEN / "grask").rglob("*.json"):
        copy = loop.data / path.relative_to(FROZEN / "grask")
        copy.parent.mkdir(exist_ok=True)
        copy.write_text(thawed(path))
    return loop


@pytest.fixture
def settled(loop):
    """With the work that was waiting done."""
    assert loop.grask("retry", "--go").code == 0
    loop.model.requests.clear()
    return loop


def reopened(name):
    [path] = FROZEN.glob(f"projects/*/{name}.jsonl")
    records = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    session = Session(records[0]["cwd"], name)
    for record in records:
        session.record(record)
    return session


def assert_nothing_unsendable_was_sent(loop):
    sent = loop.model.sent.lower()
    assert [word for words in UNSENDABLE.values() for word in words if word in sent] == []


def test_it_opens_whole(loop):
    tables = ("seeds", "probes", "asks", "answers", "votes", "topics", "occurrences", "calls")
    before = {table: kept for table, kept in every_row().items() if table in tables}
    # An excerpt may be stored in a new form. The test of follow-ups shows that it still serves.
    for claim in before["seeds"]:
        del claim["excerpt"]
    stats = json.loads(loop.grask("stats", "--json").out)
    assert (stats["votes"], stats["spend_usd"]) == ({"yes": 1, "no": 1}, 1.15)
    assert_rows_kept(before)
    assert rows("PRAGMA integrity_check") == [("ok",)]
    assert rows("PRAGMA foreign_key_check") == []
    assert json.loads(loop.grask("serve", "--json").out)["probe_id"] == 8
    assert "We never run two." in loop.grask("history").out
    assert "muted" in loop.grask("topics").out


def test_its_controls_hold(loop):
    assert "$2.50" in loop.grask("budget").out
    assert loop.grask("exclude").out == "/home/dev/client\n"
    assert loop.end(Session("/home/dev/client/api").user(LATER)) == []


@pytest.mark.parametrize("database", ["kept", "moved aside"])
def test_its_spare_controls_are_carried_over_once(loop, database):
    if database == "moved aside":
        (loop.data / "grask.db").unlink()
    assert loop.grask("exclude", "--undo", "/home/dev/client").code == 0
    assert not (loop.data / "controls.json").exists()
    create((FROZEN / "grask" / "grask.sql").read_text(encoding="utf-8"))
    assert "$2.50" in loop.grask("budget").out
    assert "Nothing is excluded" in loop.grask("exclude").out


def test_its_controls_hold_for_a_config_folder_that_has_data_too(loop, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    (home / "work" / "grask").mkdir(parents=True)
    (home / "work" / "grask" / "grask.db").touch()
    for name in (*READ, *UNSENDABLE):
        assert loop.end(reopened(name)) == [], name


def test_an_edit_that_lands_under_a_turn_that_it_read_is_new(settled):
    session = reopened("silent").edit("/home/dev/shop/late.py", "", "late = retry(post)")
    with open_database() as db, open_transcript(settled.write(session)) as transcript:
        found = screen(db, transcript, transcript.last_activity, session.cwd, live=True)
    assert (list(found.new_turns), list(found.new_edits)) == ([], [1])


def test_each_waiting_job_goes_on_from_its_stage_and_the_event_is_read(loop):
    assert loop.grask("retry", "--go").code == 0
    asked = column("SELECT s.session_id FROM probes p JOIN seeds s ON s.id = p.seed_id")
    stages = ("triage", "select", "seed", "probe", "verify")
    assert {"noted", *(f"deferred_{stage}" for stage in stages)} <= set(asked)
    assert asked.count("followed") == 2
    assert [loop.model.stages.count(stage) for stage in ("triage", "seed", "probe")] == [2, 4, 6]
    assert loop.events() == []
    assert_nothing_unsendable_was_sent(loop)


def test_its_unchecked_question_is_served_only_once_it_is_checked(loop):
    loop.grask("record", 8, "--skip")
    assert json.loads(loop.grask("serve", "--json").out)["pending"] is None
    loop.grask("retry", "--go")
    with open_database() as db:
        assert 7 in [stored.id for stored in questions.pending(db)]
    assert rows("SELECT outcome FROM asks WHERE probe_id = 6") == [("failed",)]


def test_forgotten_words_that_it_left_in_a_fork_are_erased(loop):
    with closing(sqlite3.connect(data_file())) as db, db:
        # Capture 2 read the session that was forgotten.
        db.execute("UPDATE captures SET context_from = '[2]' WHERE session_id = 'missed'")
        db.execute("UPDATE seeds SET excerpt = excerpt || 'Dunmarrow' WHERE session_id = 'missed'")
    assert count("probes") == 7
    assert rows("SELECT 1 FROM seeds WHERE session_id = 'missed'") == []
    assert b"Dunmarrow" not in on_disk(loop)


def test_a_secret_that_it_did_not_mask_is_not_sent(loop):
    def with_secret(text):
        return re.sub(r"(?i)\bwhy\b", "DB_PW=Kx7mq2Lw9Zt4Rb why", text)

    def repacked(progress):
        return zlib.compress(with_secret(zlib.decompress(progress).decode()).encode())

    with closing(sqlite3.connect(data_file())) as db, db:
        db.create_function("with_secret", 1, with_secret)
        db.create_function("repacked", 1, repacked)
        db.execute("UPDATE captures SET progress = repacked(progress) WHERE progress NOTNULL")
        db.execute("UPDATE seeds SET quotes = with_secret(quotes)")
        db.execute("UPDATE seeds SET excerpt = with_secret(excerpt) WHERE excerpt NOTNULL")
    assert b"Kx7mq2" in on_disk(loop)
    assert loop.grask("retry", "--go").code == 0
    assert "DB_PW=[masked]" in "".join(loop.model.prompts("triage"))
    assert "Kx7mq2" not in loop.model.sent


def test_a_missed_topic_comes_back_with_its_excerpt(settled):
    assert settled.end(Session().user("Rename it.")) == ["triage", "probe", "verify"]
    assert "key=missed_key" in settled.model.prompts("probe")[0]


def test_a_catch_up_sends_nothing_again(settled):
    assert settled.grask("capture", "--recent", 30, "--go").code == 0
    assert settled.model.requests == []


@pytest.mark.parametrize("continued", [lambda s: s, Session.fork, Session.sdk_fork])
def test_no_session_is_sent_again_when_it_ends_once_more(settled, continued):
    for name in (*READ, *UNSENDABLE):
        assert "triage" not in settled.end(continued(reopened(name))), name


@pytest.mark.parametrize("name", UNSENDABLE)
def test_only_what_is_added_to_a_withheld_session_is_sent(settled, name):
    called = settled.end(reopened(name).fork().user(LATER))
    assert called == ([] if name == "excluded" else ALL_STAGES)
    assert_nothing_unsendable_was_sent(settled)
