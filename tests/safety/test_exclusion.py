import pytest

from grask_core.errors import CallFailed
from tests.safety.helpers import PRIVATE, count, editing, on_disk, verdicts, worktree_of
from tests.support.loop import ALL_STAGES, asking, quiet
from tests.support.questions import column
from tests.support.transcripts import Session


def reading(path):
    return asking(PRIVATE).call("Read", {"file_path": str(path)}).result("Halvorsen = 1")


def searching(folder, found):
    return asking(PRIVATE, folder).call("Bash", {"command": "grep -r Halv .."}).result(found)


def miss_the_question(loop):
    wrong = "ba"[column("SELECT correct_idx FROM probes")[0] > 0]
    assert '"failed"' in loop.grask("record", 1, "--pick", wrong).out


def link_to(target, path):
    path.symlink_to(target)
    return path


WAYS_IN = {
    "inside": lambda project, _: asking(PRIVATE, project),
    "below": lambda project, _: asking(PRIVATE, project / "src"),
    "link": lambda project, near: asking(PRIVATE, link_to(project / "src", near / "shortcut")),
    "worktree": lambda project, near: asking(PRIVATE, worktree_of(project, near / "feature")),
    "moved in": lambda project, _: asking(PRIVATE).agent("Moving.", cwd=str(project)),
    "edit": lambda project, _: editing(project / "src" / "a.py"),
    "edit by ..": lambda project, near: editing(near / "x" / ".." / project.name / "a.py"),
    "edit by link": lambda project, near: editing(link_to(project, near / "shortcut") / "a.py"),
    "edit in worktree": lambda project, near: editing(worktree_of(project, near / "wt") / "a.py"),
    "read": lambda project, _: reading(project / "src" / "a.py"),
    "sed": lambda project, _: asking(PRIVATE).shell(f"sed -i s/a/b/ {project}/src/a.py"),
    "grep from above": lambda _, near: searching(near / "shop", "../client/src/a.py:Halvorsen"),
    "cat from above": lambda project, near: asking(PRIVATE, near).shell("cat client/src/a.py"),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_no_command_reads_an_excluded_project(loop, project, tmp_path, exclude, way):
    session = WAYS_IN[way](project, tmp_path)
    exclude(project)
    path = loop.write(session)
    loop.grask("capture", path, "--go", "--triage-only")
    loop.grask("capture", "--recent", 7, "--go")
    loop.end(session)
    loop.end(session.fork().user("Why is that?"))
    loop.grask("retry", "--go")
    assert loop.model.requests == []
    assert count("sessions") == 0
    assert b"Halvorsen" not in on_disk(loop)
    assert "not read: " in loop.log() and "exclude" in loop.log()


def test_the_parent_and_a_sibling_with_the_same_prefix_are_still_read(loop, project, exclude):
    exclude(project)
    assert loop.end(asking(cwd=f"{project}-site")) == ALL_STAGES
    assert loop.end(asking("Why does pagination repeat entries?", project.parent)) == ALL_STAGES


def test_excluding_a_link_excludes_its_target(loop, project, tmp_path):
    link = link_to(project, tmp_path / "shortcut")
    loop.grask("exclude", link)
    link.unlink()
    assert loop.end(asking(cwd=project)) == []


def test_a_subagents_edit_excludes_the_session_and_its_forks(loop, project, exclude):
    exclude(project)
    session = asking(PRIVATE)
    subagent = Session(session_id="agent-a1").edit(project / "a.py", "a", "b", isSidechain=True)
    subagent.write(loop.write(session).with_suffix("") / "subagents")
    loop.end(session)
    loop.end(session.fork().user("Why is that?"))
    assert loop.model.requests == []


def test_undo_lets_catch_up_read_the_project(loop):
    assert "does not exist yet" in loop.grask("exclude", "/home/dev/shop").out
    assert loop.grask("exclude", "--list").out == loop.grask("exclude").out == "/home/dev/shop\n"
    loop.end(asking())
    assert loop.grask("exclude", "--undo", "/home/dev/shop/").code == 0
    assert "Nothing is excluded" in loop.grask("exclude").out
    loop.grask("capture", "--recent", 7, "--go")
    assert loop.model.stages == ALL_STAGES


def test_deleting_the_ignore_file_lets_the_project_be_read(loop, project):
    (project / ".graskignore").touch()
    session = asking(cwd=project / "src")
    assert loop.end(session) == []
    (project / ".graskignore").unlink()
    assert loop.end(session) == ALL_STAGES


def test_undo_says_what_still_excludes_the_folder(loop, project, exclude):
    assert "was not excluded" in loop.grask("exclude", "--undo", project).err
    exclude(project)
    ran = loop.grask("exclude", "--undo", project / "src")
    assert ran.code == 1
    assert "is still excluded, because" in ran.err


def test_a_relative_path_is_stored_in_full(loop, project, monkeypatch):
    monkeypatch.chdir(project)
    loop.grask("exclude", ".")
    assert loop.grask("exclude").out == f"{project.resolve()}\n"


@pytest.mark.parametrize("stage", ALL_STAGES)
def test_a_deferred_job_is_dropped_once_its_project_is_excluded(loop, project, exclude, stage):
    loop.model.reply(stage, CallFailed("usage_limit"))
    called = loop.end(asking(PRIVATE, project))
    exclude(project)
    loop.grask("retry", "--go")
    assert loop.model.stages == called
    assert (verdicts(), count("seeds"), count("topics")) == (["silent"], 0, 0)
    assert b"Halvorsen" not in on_disk(loop)


@pytest.mark.parametrize(("stage", "read_again"), [("triage", True), ("seed", False)])
def test_undo_lets_catch_up_read_a_dropped_job_that_no_model_saw(loop, stage, read_again):
    loop.model.reply(stage, CallFailed("usage_limit"))
    loop.end(asking())
    loop.model.reply(stage)
    loop.grask("exclude", "/home/dev/shop")
    assert "its folder is excluded" in loop.grask("retry", "--go").out
    assert "0 sessions to read" in loop.grask("capture", "--recent", 1, "--go").out
    loop.grask("exclude", "--undo", "/home/dev/shop")
    loop.grask("capture", "--recent", 1, "--go")
    assert count("probes") == read_again


def test_an_exclusion_made_during_a_call_stops_the_next(loop, project, exclude):
    loop.model.reply("triage", lambda _: exclude(project))
    assert loop.end(asking(cwd=project)) == ["triage"]


@pytest.mark.parametrize("way", ["inside", "read", "sed"])
def test_no_follow_up_and_no_topic_name_comes_from_an_excluded_project(
    loop, clock, project, tmp_path, exclude, way
):
    loop.end(WAYS_IN[way](project, tmp_path))
    miss_the_question(loop)
    exclude(project)
    clock.advance(days=4)
    loop.model.requests.clear()
    assert loop.end(quiet()) == ["triage"]
    assert "halvorsen" not in loop.model.sent.lower()


def test_a_claim_from_an_excluded_project_is_not_retried(loop, project, exclude):
    loop.model.reply("probe", {})
    called = loop.end(asking(PRIVATE, project))
    assert "no usable question was written" in loop.grask("retry").out
    exclude(project)
    assert loop.grask("retry", "--go").out == "Nothing to retry.\n"
    assert loop.model.stages == called


@pytest.mark.parametrize(
    ("command", "called"),
    [
        ("ls ..", ["triage"]),
        ("cd ~ && ls", ["triage"]),
        ("ls ../*.py ../sh*", ["triage"]),
        ("git commit -m client", ["triage"]),
        ("cat ../*/src/b.py", ["triage"]),
        ("cat ../cli*/src/a.py", []),
        ("cat ../*/src/a.py", []),
        ("cat ../{client,shop}/src/a.py", []),
        ('for each in $(ls ..); do cat "../$each/src/a.py"; done', []),
        ("cat $PWD/../client/src/a.py", []),
    ],
)
def test_a_command_next_door_counts_if_it_names_the_folder(loop, project, command, called):
    (project / "src" / "a.py").touch()
    loop.grask("exclude", project)
    assert loop.end(quiet(cwd=project.parent / "shop").shell(command)) == called
