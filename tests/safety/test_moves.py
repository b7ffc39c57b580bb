"""A project is still itself after a rename or a move, and no other project is taken for it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from grask_core import files, folders, paths
from grask_core.errors import CallFailed
from grask_core.jobs import waiting
from grask_core.privacy.projects import current_path
from grask_core.storage import moves
from grask_core.storage.database import open_database
from tests.compatibility.files import create
from tests.compatibility.make_fixture import DUMPS
from tests.safety.helpers import OTHER, PRIVATE, count, git, on_disk
from tests.safety.test_exclusion import miss_the_question
from tests.support.loop import ALL_STAGES, asking, quiet
from tests.support.questions import column


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "work" / "client"
    (folder / "src").mkdir(parents=True)
    (tmp_path / "far" / "away").mkdir(parents=True)
    if not folders.identity(str(folder)).born:
        pytest.skip("this disk keeps no time of birth")
    return folder


def renamed(project):
    return project.rename(project.with_name("acme"))


def parent_renamed(project):
    return project.parent.rename(project.parent.with_name("jobs")) / project.name


def moved_far(project):
    return project.rename(project.parent.parent / "far" / "away" / "acme")


@pytest.fixture(params=[renamed, parent_renamed, moved_far])
def move(request, project):
    return lambda: request.param(project)


def test_an_exclusion_follows_and_is_listed_and_undone_by_the_new_name(loop, project, move):
    loop.grask("exclude", project)
    new = move()
    session = asking(PRIVATE, new / "src")
    assert loop.end(session) == []
    assert loop.grask("exclude", "--list").out == f"{new}\n"
    assert "cannot be found" not in loop.grask("doctor").out
    assert loop.grask("exclude", "--undo", new).code == 0
    assert "Nothing is excluded" in loop.grask("exclude").out
    assert loop.end(session) == ALL_STAGES


def test_forget_erases_what_was_stored_under_the_old_name(loop, clock, project, move):
    loop.end(session := asking(PRIVATE, project))
    loop.write(asking("Why was Halvorsen audited?", project))
    loop.end(asking(OTHER, project.parent))
    clock.advance(minutes=1)
    assert "Erased 1 session" in loop.grask("forget", "--project", move(), "--yes").out
    loop.grask("capture", "--recent", 1, "--go")
    assert loop.end(session.fork()) == []
    assert count("probes") == 1
    assert not any(trace in on_disk(loop) for trace in (b"Halvorsen", b"/client", b"acme"))


@pytest.mark.parametrize("first", ["exclude", "move"])
def test_no_follow_up_resends_it(loop, clock, project, move, first):
    loop.end(asking(PRIVATE, project))
    miss_the_question(loop)
    loop.grask("exclude", project if first == "exclude" else move())
    if first == "exclude":
        move()
    clock.advance(days=4)
    loop.model.requests.clear()
    assert loop.end(quiet()) == ["triage"]
    assert "halvorsen" not in loop.model.sent.lower()


def test_the_inbox_is_told_the_new_place(loop, project, move):
    loop.end(quiet(cwd=project))
    new = move()
    loop.end(quiet("Tidy up.", new))
    with open_database() as db:
        assert current_path(db, str(project / "src")) == str(new / "src")


def test_a_project_that_takes_over_the_old_name_is_another(loop, clock, project):
    loop.end(asking(PRIVATE, project))
    clock.advance(minutes=1)
    new = renamed(project)
    project.mkdir()
    loop.grask("exclude", new)
    assert loop.end(later := asking(OTHER, project)) == ALL_STAGES
    clock.advance(minutes=1)
    loop.grask("forget", "--project", new, "--yes")
    assert column("SELECT session_id FROM seeds") == [later.session_id]


def test_an_excluded_path_covers_each_folder_that_has_it_until_undone(loop, clock, project):
    loop.grask("exclude", project)
    clock.advance(minutes=1)
    new = renamed(project)
    project.mkdir()
    assert loop.end(asking(cwd=new)) == loop.end(asking(cwd=project)) == []
    loop.grask("exclude", "--undo", new)
    assert loop.grask("exclude").out == f"{project}\n"


def test_a_folder_that_gets_a_deleted_ones_inode_is_another(loop, project, monkeypatch):
    def with_one_inode(path):
        found = folders.identity(path)
        return found._replace(inode=7) if found and path.endswith(("client", "new")) else found

    monkeypatch.setattr(moves, "identity", with_one_inode)
    loop.end(asking(PRIVATE, project))
    loop.grask("exclude", project)
    shutil.rmtree(project)
    (other := project.with_name("new")).mkdir()
    assert loop.end(quiet(cwd=other)) == ["triage"]
    loop.grask("forget", "--project", other, "--yes")
    assert count("probes") == 1
    assert f"{project} is excluded, but cannot be found" in loop.grask("doctor").out


@pytest.mark.slow
@pytest.mark.parametrize("part", [".", "src"])
def test_a_repository_is_followed_to_another_disk_but_not_to_its_relatives(loop, project, part):
    git(project, "init", "commit --allow-empty -m template")
    relatives = [project.with_name(name) for name in ("clone", "copy")]
    git(project, f"clone . {relatives[0]}")
    shutil.copytree(project, relatives[1])
    loop.grask("exclude", project / part)
    git(project, "commit --allow-empty -m more")
    new = shutil.copytree(project, project.parent.parent / "far" / "away" / "acme")
    shutil.rmtree(project)
    for other in relatives:
        assert loop.end(quiet(f"Tidy the {other.name}.", other / part)) == ["triage"]
    assert loop.end(asking(PRIVATE, new / part)) == []


def test_what_format_3_stored_is_followed_once_grask_has_run(loop, project):
    for dump, name in (("3.sql", paths.DATABASE), ("3-controls.sql", paths.CONTROLS)):
        create((DUMPS / dump).read_text(encoding="utf-8"), name)
    with closing(sqlite3.connect(loop.data / paths.CONTROLS)) as db, db:
        db.execute("UPDATE controls SET key = ? WHERE kind = 'exclusion'", [str(project)])
    loop.grask("status")
    assert loop.end(asking(PRIVATE, moved_far(project))) == []


def test_a_waiting_job_is_dropped_once_the_new_name_is_excluded(loop, project, move):
    loop.model.reply("seed", CallFailed("network"))
    called = loop.end(asking(PRIVATE, project))
    loop.grask("exclude", move())
    loop.grask("retry", "--go")
    assert loop.model.stages == called


def test_a_first_session_that_is_still_open_is_not_sent_once_the_new_name_is_excluded(
    loop, project, move
):
    event = loop.leave_event(asking(PRIVATE, project), idle=True)
    with open(event, "ab") as event_lock:
        files.lock(event_lock.fileno())
        waiting.begin(event, event_lock.fileno())
    loop.grask("exclude", move())
    assert loop.run_worker(event) == []
