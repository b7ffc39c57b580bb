"""An exclusion that the user may not know of is named, but not to a session that is outside it."""

import pytest

from tests.safety.helpers import git
from tests.safety.test_branches_and_worktrees import commit_ignore_file
from tests.support.loop import asking, quiet


def test_a_file_in_the_home_folder_is_named_until_it_is_deleted(loop, home):
    (file := home / ".graskignore").touch()
    loop.grask("stats")
    assert f"{file} excludes everything in {home}" in loop.grask("doctor").out
    assert loop.end(asking(cwd=home / "shop")) == []
    assert (loop.current().reason, str(file) in loop.current().message) == ("excluded", True)
    file.unlink()
    assert loop.current().reason == "never"


def test_a_later_session_that_was_read_ends_the_message_elsewhere(
    loop, clock, project, exclude, monkeypatch
):
    exclude(project)
    loop.end(asking(cwd=project))
    assert "Your last session was not read" in loop.current().message
    clock.advance(minutes=1)
    loop.end(quiet())
    assert loop.current().reason == "never"
    monkeypatch.chdir(project / "src")
    assert "Sessions here are not read" in loop.current().message


def test_patterns_do_not_narrow_it_and_the_user_is_told(loop, project):
    (project / ".graskignore").write_text("# private\n*.env\n")
    assert loop.end(asking(cwd=project)) == []
    for said in (loop.current().message, loop.grask("doctor").out):
        assert "whatever patterns it lists" in said
        assert "each private subfolder" in said


@pytest.mark.slow
def test_the_branch_is_named(loop, project):
    commit_ignore_file(project, project)
    git(project, "checkout old")
    loop.end(asking(cwd=project))
    for said in (loop.current().message, loop.grask("doctor").out):
        assert f"on the branch guarded excludes {project}" in said
        assert f"grask exclude --undo {project}" in said
    loop.grask("exclude", "--undo", project)
    assert loop.current().reason == "never"


def test_a_session_is_told_only_of_a_folder_that_it_is_in(loop, project, exclude, monkeypatch):
    exclude(project)
    loop.end(asking(cwd=project))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "another")
    for command in ("serve --json", "doctor", "exclude --list"):
        said = loop.grask(*command.split()).out
        assert ("exclude" in said or "1 other folder" in said, str(project) in said) == (
            True,
            False,
        )
    monkeypatch.chdir(project)
    assert str(project) in loop.grask("serve", "--json").out
