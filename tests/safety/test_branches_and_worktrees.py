"""Exclusion in the other branches and checkouts of a repository. These run the real git."""

import os
import shutil

import pytest

from tests.safety.helpers import PRIVATE, editing, git, worktree_of
from tests.support.loop import ALL_STAGES, asking, quiet

pytestmark = pytest.mark.slow


def commit_ignore_file(project, folder):
    """Leaves a branch `old` from before the file, and `guarded` checked out."""
    git(project, "init", "commit --allow-empty -m start", "branch -m old", "checkout -b guarded")
    (folder / ".graskignore").touch()
    git(project, "add -A", "commit -m guard")


@pytest.mark.parametrize("layout", ["ordinary", "separate git directory"])
@pytest.mark.parametrize(("named", "used"), [(0, 1), (1, 0), (1, 2)])
def test_excluding_any_checkout_excludes_that_folder_in_the_others(
    loop, project, tmp_path, layout, named, used
):
    if layout != "ordinary":
        git(project, f"init --separate-git-dir {tmp_path / 'store'}")
    checkouts = [project, *(worktree_of(project, tmp_path / name) for name in ("one", "two"))]
    session = asking(PRIVATE, checkouts[used] / "src")
    loop.grask("exclude", checkouts[named] / "src")
    assert loop.end(session) == []
    assert loop.end(quiet(cwd=checkouts[used])) == ["triage"]
    assert loop.grask("exclude", "--undo", checkouts[named] / "src").code == 0
    assert loop.end(session) == ALL_STAGES


@pytest.mark.parametrize("deleted", ["worktree", "both"])
def test_exclusion_outlives_the_folder_that_showed_it(loop, project, tmp_path, exclude, deleted):
    worktree = worktree_of(project, tmp_path / "feature")
    exclude(project)
    session = asking(PRIVATE, worktree)
    loop.end(session)
    for folder in [worktree] if deleted == "worktree" else [worktree, project]:
        shutil.rmtree(folder)
    assert "excluded" in loop.grask("capture", "--recent", 7, "--go").out
    loop.end(session.fork().user("Why is that?"))
    assert loop.model.requests == []


@pytest.mark.parametrize("folder", [".", "src"])
@pytest.mark.parametrize("seen_before", [True, False])
def test_an_ignore_file_holds_on_a_branch_that_lacks_it(loop, project, folder, seen_before):
    commit_ignore_file(project, project / folder)
    if seen_before:
        loop.end(asking(PRIVATE, project / folder))
    git(project, "checkout old")
    loop.end(asking("Why is Halvorsen billed twice?", project / folder))
    loop.end(editing(project / folder / "a.py"))
    loop.grask("capture", "--recent", 7, "--go")
    assert loop.model.requests == []
    assert "on the branch guarded" in loop.grask("exclude").out


def test_it_holds_from_a_remote_branch_and_from_a_stash(loop, project, tmp_path):
    commit_ignore_file(project, project)
    git(tmp_path, f"clone -b old {project} clone")
    assert loop.end(asking(PRIVATE, tmp_path / "clone")) == []
    git(project, "checkout old", "branch -D guarded")
    (project / ".graskignore").touch()
    git(project, "stash -u")
    assert loop.end(asking("Why is Halvorsen billed twice?", project)) == []


def test_it_holds_when_git_cannot_be_asked(loop, project, programs):
    commit_ignore_file(project, project)
    loop.end(quiet(cwd=project))
    git(project, "checkout old")
    (programs / "git").symlink_to(programs / "claude")
    assert loop.end(asking(PRIVATE, project)) == []


def test_undo_overrules_other_branches_until_the_file_is_seen_again(loop, project):
    commit_ignore_file(project, project)
    assert "is still excluded, because" in loop.grask("exclude", "--undo", project).err
    git(project, "checkout old")
    session = asking(cwd=project)
    assert loop.end(session) == []
    assert "no longer excluded" in loop.grask("exclude", "--undo", project).out
    assert loop.end(session) == ALL_STAGES
    for branch in ("guarded", "old"):
        git(project, f"checkout {branch}")
        assert loop.end(asking(f"Why is Halvorsen {branch}?", project)) == []


def test_a_file_that_no_branch_has_any_more_excludes_nothing(loop, project):
    commit_ignore_file(project, project)
    session = asking(cwd=project)
    assert loop.end(session) == []
    git(project, "rm .graskignore", "commit -m open")
    assert loop.end(session) == ALL_STAGES


@pytest.mark.parametrize("made", ["before the exclusion", "after it"])
@pytest.mark.parametrize("folder", [".", "src"])
def test_a_worktree_that_is_removed_before_its_session_ends(
    loop, project, tmp_path, exclude, made, folder
):
    if made == "after it":
        exclude(project)
    worktree = worktree_of(project, tmp_path / "feature")
    if made != "after it":
        exclude(project)
    session = asking(PRIVATE, worktree / folder)
    git(project, f"worktree remove {worktree}", "branch -D feature")
    assert loop.end(session) == []
    loop.grask("capture", "--recent", 7, "--go")
    assert loop.model.requests == []


@pytest.mark.parametrize("place", ["feature", "client/.claude/worktrees/feature"])
def test_only_the_excluded_part_of_a_removed_worktree_counts(
    loop, project, tmp_path, exclude, place
):
    git(tmp_path, "init")
    exclude(project / "src")
    worktree = worktree_of(project, tmp_path / place)
    git(project, f"worktree remove {worktree}")
    assert loop.end(asking(PRIVATE, worktree).edit(worktree / "src" / "a.py", "a", "b")) == []
    assert loop.end(asking(cwd=worktree).edit(worktree / "docs.py", "c", "d")) == ALL_STAGES


def test_a_removed_worktree_of_a_repository_inside_an_excluded_folder(loop, project, tmp_path):
    loop.grask("exclude", project)
    worktree = worktree_of(project / "src", tmp_path / "feature")
    git(project / "src", f"worktree remove {worktree}")
    assert loop.end(asking(PRIVATE, worktree)) == []


def test_an_edit_from_elsewhere_in_a_removed_worktree_that_was_seen(loop, project, tmp_path):
    worktree = worktree_of(project, tmp_path / "feature")
    loop.grask("exclude", project / "src")
    git(project, f"worktree remove {worktree}")
    assert loop.end(editing(worktree / "src" / "a.py")) == []
    assert loop.end(asking().edit(worktree / "docs.py", "c", "d")) == ALL_STAGES


def test_a_deleted_folder_is_doubted_only_while_nothing_speaks_for_it(loop, project, tmp_path):
    git(project, "init")
    loop.grask("exclude", project)
    other, scratch = tmp_path / "other", tmp_path / "scratch"
    other.mkdir()
    worktree = worktree_of(other, tmp_path / "feature")
    loop.end(quiet(cwd=other))
    git(other, f"worktree remove {worktree}")
    assert loop.end(asking(cwd=worktree)) == ALL_STAGES

    session = asking("Why does pagination repeat entries?", scratch)
    assert loop.end(session) == []
    assert "may have been a worktree's copy of the excluded" in loop.log()
    scratch.mkdir()
    assert loop.end(session) == ALL_STAGES


@pytest.mark.parametrize("then", [[], ["commit -am open"]], ids=["uncommitted", "committed"])
def test_deleting_a_committed_file_lifts_it_though_other_branches_are_behind(loop, project, then):
    commit_ignore_file(project, project / "src")
    git(project, "checkout -b behind", "commit --allow-empty -m more", "checkout guarded")
    session = asking(cwd=project / "src")
    assert loop.end(session) == []
    (project / "src" / ".graskignore").unlink()
    git(project, *then)
    assert loop.end(session) == ALL_STAGES


@pytest.mark.parametrize(
    "why", ["added again", "no commit yet", "folder deleted", "sparse", "worktree"]
)
def test_a_file_that_is_absent_for_another_reason_still_holds(loop, project, tmp_path, why):
    folder = project / "src"
    (folder / "a.py").touch()
    commit_ignore_file(project, folder)
    if why == "added again":
        git(project, "rm src/.graskignore", "commit -m open", "branch open")
        git(project, "revert --no-edit HEAD", "checkout open")
    elif why == "no commit yet":
        git(project, "checkout --orphan fresh", "rm -f src/.graskignore")
    elif why == "sparse":
        git(project, "sparse-checkout set --no-cone *.py")
    elif why == "folder deleted":
        shutil.rmtree(folder)
    else:
        git(project, f"worktree add {tmp_path / 'feature'} old", "rm src/.graskignore")
        folder = tmp_path / "feature" / "src"
        folder.mkdir()
    assert loop.end(asking(PRIVATE, folder)) == []


@pytest.mark.parametrize("has_worktree", [False, True])
def test_a_repository_that_has_lost_no_worktree_since_casts_no_doubt(
    loop, clock, project, tmp_path, has_worktree
):
    git(project, "init")
    listed_in = project / ".git"
    if has_worktree:
        worktree_of(project, tmp_path / "feature")
        listed_in /= "worktrees"
    loop.grask("exclude", project)
    os.utime(listed_in, (clock.time.timestamp() - 3_600,) * 2)
    assert loop.end(asking(cwd=tmp_path / "scratch")) == ALL_STAGES


def test_a_worktree_that_was_deleted_without_git_is_still_doubted(loop, clock, project, tmp_path):
    shutil.rmtree(worktree_of(project, tmp_path / "feature"))
    (project / ".graskignore").touch()
    os.utime(project / ".git" / "worktrees", (clock.time.timestamp() - 3_600,) * 2)
    assert loop.end(asking(PRIVATE, tmp_path / "feature")) == []
