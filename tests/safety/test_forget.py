import sqlite3
from contextlib import closing

import pytest

from grask_core import limits
from grask_core.cli import forgetting
from grask_core.errors import CallFailed, QuestionGone
from grask_core.inbox.inbox import Inbox
from grask_core.privacy.exclusions import Excluded
from grask_core.session.finding import filed_under
from grask_core.storage.database import Database, database_path, open_database
from tests.safety.helpers import OTHER, PRIVATE, count, on_disk
from tests.support.loop import ALL_STAGES, DEFAULT, asking, quiet
from tests.support.questions import add_question, column, outcomes


@pytest.fixture
def session(project):
    return asking(PRIVATE, project).edit(project / "src" / "halvorsen.py", "a", "halvorsen = 1")


@pytest.fixture(params=["session", "project", pytest.param("all", marks=pytest.mark.slow)])
def forget(request, loop, clock, session, project):
    words = {"session": [session.session_id], "project": ["--project", project], "all": ["--all"]}

    def run():
        clock.advance(minutes=1)
        ran = loop.grask("forget", *words[request.param], "--yes")
        assert (ran.code, ran.err) == (0, "")
        clock.advance(minutes=1)

    return run


def miss(loop, question):
    [key] = column("SELECT correct_idx FROM probes WHERE id = ?", question)
    loop.grask("record", question, "--pick", "ba"[key > 0])


def assert_no_trace(loop, session):
    stored = on_disk(loop).lower()
    for trace in ("halvorsen", "reconciliation", session.session_id, session.cwd):
        assert trace.lower().encode() not in stored


def test_nothing_is_left_in_the_file_its_wal_or_the_log_with_a_pane_open(loop, session, forget):
    with Inbox() as pane:
        pane.record_activity()
        loop.end(session)
        pane.reject(pane.current(), "Halvorsen has no such job")
        (loop.data / "grask.log.1").write_text(session.session_id)
        assert b"Halvorsen" in on_disk(loop)
        forget()
        assert_no_trace(loop, session)
        assert pane.current().reason == "never"


def test_a_question_on_screen_cannot_be_answered_once_forgotten(loop, session, forget):
    loop.end(session)
    with Inbox() as pane:
        question = pane.current()
        forget()
        with pytest.raises(QuestionGone):
            pane.pick(question, 0)


def test_it_does_not_come_back_by_catch_up_resume_or_fork(loop, session, forget):
    loop.end(session)
    forget()
    loop.model.requests.clear()
    loop.grask("capture", "--recent", 7, "--go")
    loop.grask("capture", loop.write(session), "--go", "--triage-only")
    assert loop.end(session) == loop.end(session.fork()) == loop.end(session.sdk_fork()) == []
    assert loop.model.stages == []
    assert count("sessions") == 0
    assert loop.end(session.fork().user(OTHER)) == ALL_STAGES
    assert loop.end(session.user("Why is the index unused here?")) == ALL_STAGES
    assert "halvorsen" not in loop.model.sent.lower()


def test_a_fork_stays_unread_when_the_transcript_was_already_deleted(loop, session, forget):
    loop.end(session)
    loop.write(session).unlink()
    forget()
    assert loop.end(session.fork()) == []


def test_turns_typed_since_the_last_job_are_forgotten_too(loop, session, forget):
    loop.end(session)
    loop.write(session.user("Why was Halvorsen audited?"))
    forget()
    assert loop.end(session.fork()) == []


@pytest.mark.parametrize("forget", ["project"], indirect=True)
@pytest.mark.parametrize("fails", [False, True], ids=["replies", "fails"])
@pytest.mark.parametrize("stage", ALL_STAGES)
def test_a_worker_in_mid_call_stores_and_sends_nothing_more(loop, session, forget, stage, fails):
    loop.model.reply(stage, lambda _: forget() or (CallFailed("overloaded") if fails else None))
    assert loop.end(session)[-1] == stage
    assert count("captures") == count("probes") == 0
    assert_no_trace(loop, session)


def test_a_deferred_job_is_erased(loop, session, forget):
    loop.model.reply("seed", CallFailed("network"))
    loop.end(session)
    forget()
    assert loop.grask("retry", "--go").out == "Nothing to retry.\n"
    assert_no_trace(loop, session)


def test_a_session_that_has_ended_but_is_not_stored_yet_is_erased(loop, session, forget):
    loop.leave_event(session)
    forget()
    assert_no_trace(loop, session)
    assert loop.end(session.fork()) == []


def test_a_session_that_ended_in_a_quiet_week_is_forgotten_too(loop, session, forget):
    for _ in range(limits.SKIPS_BEFORE_QUIET):
        loop.grask("record", add_question(), "--skip")
    assert loop.end(session) == []
    forget()
    loop.grask("resume")
    assert loop.end(session.user(OTHER)) == ALL_STAGES
    assert "halvorsen" not in loop.model.sent.lower()


def test_the_ledger_and_the_settings_survive(loop, session, forget):
    loop.grask("budget", "2")
    loop.end(session)
    forget()
    assert "Daily budget: $2.00. Spent today: $0.04." in loop.grask("budget").out


def test_new_sessions_are_read_afterwards(loop, session, project, forget):
    loop.end(session)
    forget()
    assert loop.end(asking(OTHER, project)) == ALL_STAGES


@pytest.mark.parametrize("by", ["id", "prefix", "path", "project"])
def test_other_sessions_are_untouched(loop, session, project, by):
    loop.end(session)
    loop.end(asking(OTHER, f"{project}-site"))
    words = {
        "id": ["--session", session.session_id],
        "prefix": [session.session_id[:8]],
        "path": [loop.write(session)],
        "project": ["--project", project],
    }
    assert "Erased 1 session" in loop.grask("forget", *words[by], "--yes").out
    assert column("SELECT topic FROM seeds") == [loop.current().topic]
    assert "pagination" in loop.current().topic


def test_a_project_takes_the_sessions_that_edited_it_from_elsewhere(loop, project, tmp_path):
    loop.end(asking(PRIVATE).edit(project / "a.py", "a", "b"))
    (tmp_path / "link").symlink_to(project)
    assert "Erased 1 session" in loop.grask("forget", "--project", tmp_path / "link", "-y").out


def test_a_session_that_was_never_read_can_be_forgotten_by_id(loop, clock, session):
    loop.write(session)
    assert loop.grask("forget", session.session_id).code == 0
    assert loop.end(session) == loop.end(session.fork()) == []


def test_a_shared_topic_loses_the_name_that_the_forgotten_session_gave_it(loop, session):
    loop.end(session)
    loop.grask("record", 1, "--skip")
    candidate = {"turn": 0, "quote": OTHER, "signal": "asked_why", "topic": "paging", "topic_id": 1}
    loop.model.reply("triage", {"moments": [candidate]})
    loop.model.reply("seed", CallFailed("network"))
    loop.end(asking(OTHER))
    loop.grask("forget", session.session_id)
    assert_no_trace(loop, session)


@pytest.mark.parametrize("made_by", ["fork", "sdk_fork"])
def test_a_stored_fork_loses_the_question_that_had_them_as_context(loop, clock, session, made_by):
    loop.end(session)
    clock.advance(minutes=1)
    fork = getattr(session, made_by)().user(OTHER).agent("Offsets shift.")
    loop.end(fork)
    miss(loop, 2)
    loop.end(quiet())
    said = loop.grask("forget", session.session_id).out.splitlines()
    assert len(said) == 2
    assert f"`grask forget {fork.session_id}`" in said[1]
    assert b"halvorsen" not in on_disk(loop).lower().replace(b"halvorsen.py", b"")
    assert count("seeds") == count("probes") == count("asks") == 0


def test_a_fork_that_was_read_first_loses_the_question_on_those_words(loop, session):
    loop.end(session.fork().user("Carry on."))
    loop.end(session)
    loop.grask("forget", session.session_id)
    assert count("probes") == count("topics") == 0
    assert b"reconciliation" not in on_disk(loop)


def test_a_forks_later_question_outlives_the_next_forget(loop, clock, session):
    loop.end(session)
    loop.grask("forget", session.session_id)
    clock.advance(minutes=1)
    loop.end(session.fork().user(OTHER))
    loop.end(other := quiet())
    loop.grask("forget", other.session_id)
    assert count("probes") == 1


def test_a_forks_waiting_job_is_dropped_and_its_own_turns_are_read_again(loop, clock, session):
    loop.end(session)
    clock.advance(minutes=1)
    fork = session.fork().user(OTHER)
    loop.model.reply("seed", CallFailed("network"), DEFAULT)
    loop.end(fork)
    loop.grask("forget", session.session_id)
    assert count("captures") == 0
    loop.model.requests.clear()
    assert loop.end(fork) == ALL_STAGES
    assert "halvorsen" not in loop.model.sent.lower()


def test_a_mute_outlives_it_without_the_words(loop, clock, session, forget):
    loop.end(session)
    loop.grask("topics", "mute", 1)
    forget()
    assert_no_trace(loop, session)
    assert loop.end(asking(PRIVATE)) == ["triage"]
    assert loop.grask("topics", "unmute", 1).code == 0
    clock.advance(minutes=1)
    assert loop.end(asking(PRIVATE)) == ALL_STAGES


def test_a_dispute_and_the_code_go_too(loop, session, forget):
    loop.end(session)
    miss(loop, 1)
    with open_database() as db:
        db.update("probes", 1, code='{"path": "a.py", "line": 1, "lines": ["halvorsen = 1"]}')
        db.insert("disputes", probe_id=1, reason="Halvorsen says no", disputed_at="2026")
    forget()
    assert_no_trace(loop, session)


def test_a_forgotten_questions_id_is_not_used_again(loop, session, forget):
    loop.end(session)
    forget()
    loop.end(asking(OTHER))
    assert loop.grask("record", 1, "--pick", "a").code == 1
    assert outcomes() == []


def test_what_an_open_session_had_said_is_forgotten_and_its_note_dropped(loop, session, forget):
    loop.leave_event(session, idle=True)
    forget()
    assert loop.events() == []
    assert loop.end(session.user(OTHER)) == ALL_STAGES
    assert "halvorsen" not in loop.model.sent.lower()


def test_so_is_what_a_session_that_no_hook_has_seen_had_said(loop, session, forget):
    loop.write(session)
    forget()
    assert loop.end(session.sdk_fork().user(OTHER)) == ALL_STAGES
    assert "halvorsen" not in loop.model.sent.lower()


def test_a_project_leaves_a_session_that_only_looked_at_it(loop, project):
    loop.end(asking(OTHER).shell(f"ls {project}/src"))
    assert "No stored session matched" in loop.grask("forget", "--project", project, "--yes").out


def test_a_project_with_an_emoji_is_found_by_where_its_transcripts_are_kept(loop, tmp_path):
    project = tmp_path.resolve() / "shop🛒"
    add_question(cwd=None)
    with open_database() as db:
        transcript = loop.projects / filed_under(str(project)) / "old.jsonl"
        db.run("UPDATE sessions SET transcript_path = ?", str(transcript))
    assert "Erased 1 session" in loop.grask("forget", "--project", project, "--yes").out


def test_text_that_was_left_in_free_pages_is_erased(loop):
    add_question(stem="What did Halvorsen sign? " * 400)
    with closing(sqlite3.connect(database_path(), isolation_level=None)) as old:
        old.execute("PRAGMA secure_delete = OFF")
        old.execute("UPDATE probes SET question = 'What?'")
    assert b"Halvorsen" in on_disk(loop)
    loop.grask("forget", "--all", "--yes")
    assert b"Halvorsen" not in on_disk(loop)


def test_a_reader_that_keeps_old_pages_alive_is_reported(loop, session, monkeypatch):
    loop.end(session)
    monkeypatch.setattr(forgetting, "open_database", lambda: Database(database_path(), 0.05))
    with closing(sqlite3.connect(database_path(), limits.BUSY_SECONDS)) as reader:
        reader.execute("PRAGMA journal_mode = WAL")
        reader.execute("BEGIN").execute("SELECT * FROM seeds").fetchall()
        ran = loop.grask("forget", session.session_id[:8])
        assert (ran.code, ran.out) == (1, "")
        assert f"`grask forget {session.session_id}` then finishes" in ran.err
        reader.rollback()
        assert loop.grask("forget", session.session_id).code == 0
        assert_no_trace(loop, session)


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        ([], 2, "required"),
        ([""], 2, "empty"),
        (["--all", "abc"], 2, "not allowed"),
        (["nonesuch"], 1, "There is no session"),
        (["*"], 1, "There is no session"),
        (["/"], 1, "Use --project"),
        ([__file__], 1, "There is no session"),
        (["--project", "/no/such/folder"], 1, "does not exist"),
        (["--all"], 1, "add --yes to erase 1 session"),
        (["--project", "/"], 1, "add --yes to erase 1 session"),
    ],
)
def test_a_mistake_erases_nothing(loop, session, words, code, said):
    loop.end(session)
    ran = loop.grask("forget", *words, stdin="y\n")
    assert (ran.code, said in ran.err, count("probes")) == (code, True, 1)
    assert loop.log()


@pytest.mark.parametrize(("typed", "left"), [("y\n", 0), ("\n", 1), ("", 1)])
def test_a_terminal_is_asked_first(loop, session, typed, left):
    loop.end(session)
    assert "Erase 1 session" in loop.grask("forget", "--all", stdin=typed, terminal=True).out
    assert count("sessions") == left


@pytest.mark.parametrize("by", ["session", "project"])
def test_a_question_with_no_transcript_from_a_removed_worktree(loop, project, tmp_path, by):
    add_question()
    with open_database() as db:
        gone = str(tmp_path / "feature")
        db.run("UPDATE sessions SET transcript_path = '', cwd = ?", gone)
        db.run("UPDATE seeds SET checkout = ?, project = ?", gone, str(project))
        session_id = db.value("SELECT session_id FROM sessions")
        assert Excluded(db, [str(project)]).has_session(session_id)
    words = [session_id] if by == "session" else ["--project", project]
    assert loop.grask("forget", "--yes", *words).code == 0
    assert count("probes") == count("sessions") == 0
