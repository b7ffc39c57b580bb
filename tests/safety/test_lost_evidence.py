"""What closed a session's work may be gone by the time it is read. The work stays closed."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from grask_core import paths
from grask_core.errors import CallFailed
from grask_core.jobs import waiting
from tests.change.conftest import NEW
from tests.safety.helpers import OTHER, PRIVATE, worktree_of
from tests.support import fake_claude
from tests.support.loop import ALL_STAGES, asking, quiet, shipping
from tests.support.questions import add_question
from tests.support.repositories import Project


def reply(loop, session):
    """What a Stop hook's worker does before it waits."""
    event = loop.leave_event(session, idle=True)
    with open(event, "ab") as event_lock:
        waiting.begin(event, event_lock.fileno())


@pytest.mark.parametrize("how", ["deleted", "moved", "worktree"])
def test_a_graskignore_outlives_its_folder(loop, project, tmp_path, how):
    folder = worktree_of(project, tmp_path / "feature") if how == "worktree" else project
    (folder / ".graskignore").touch()
    session = asking(PRIVATE, folder)
    reply(loop, session)
    if how == "moved":
        os.renames(folder, tmp_path / "far" / "away")
    else:
        shutil.rmtree(folder)
    assert loop.end(session) == []


@pytest.mark.parametrize("is_renamed", [True, False], ids=["renamed", "deleted"])
def test_recorded_edits_do_not_stand_in_for_a_folder_that_was_here(loop, tmp_path, is_renamed):
    settings = json.dumps({"permissions": {"deny": ["Read(./denied.py)"]}})
    shop = Project(
        tmp_path / "shop", {".gitignore": "ignored.py", ".claude/settings.json": settings}
    )
    session, names = shop.session(), ("kept", "ignored", "denied", "reverted")
    for name in names:
        shop.write(session, f"{name}.py", NEW.replace("order", f"{name}_order"))
    (shop.top / "reverted.py").unlink()
    reply(loop, session)
    if is_renamed:
        shop.top.rename(tmp_path / "store")
    else:
        shutil.rmtree(shop.top)
    loop.end(session)
    assert [name for name in names if f"{name}_order" in loop.model.sent] == ["kept"] * is_renamed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "is_sent"),
    [
        (["--disallowedTools", "Bash(grep Read x)", "--allowedTools", "Read"], True),
        (["--disallowedTools", "Edit", "Bash(git *),Read(./my keys/**)"], False),
        (["--disallowed-tools=Read(./my keys/**)"], False),
        (["--settings", '{"permissions": {"deny": ["Read(./my keys/**)"]}}'], False),
    ],
    ids=str,
)
def test_a_later_worker_obeys_the_sessions_command_line(real, tmp_path, flags, is_sent):
    shop = Project(tmp_path / "shop", {"my keys/make.py": "def fresh_key():\n    return CLOSED\n"})
    candidate = {"turn": 0, "quote": "key = fresh_key()", "signal": "new_pattern", "topic": "keys"}
    candidate.update(shows="It looks safe.", file="pay.py", look=["fresh_key"])
    real.claude.reply("triage", fake_claude.failure("network"), {"moments": [candidate]})
    with subprocess.Popen([sys.executable, "-c", "open(0).read()", *flags], stdin=-1) as claude:
        real.end(shop.write(shop.session(), "pay.py", NEW), env={"CLAUDE_PID": str(claude.pid)})
    assert "probe" in real.end(quiet(cwd=shop.top))
    assert any("CLOSED" in call.stdin for call in real.claude.calls) == is_sent


def test_nothing_from_before_a_reset_of_the_controls_is_sent(loop, clock):
    questions = add_question(topic="one"), add_question(topic="two")
    loop.end(shipping("halvorsen"))
    loop.model.reply("triage", CallFailed("network"))
    loop.end(asking(PRIVATE))
    for question in questions:
        loop.grask("record", question, "--pick", "a")
    (loop.data / paths.CONTROLS).write_bytes(b"")
    resumed = asking(PRIVATE)
    loop.leave_event(asking(PRIVATE))
    clock.advance(minutes=5)
    assert loop.grask("resume", "--reset-controls").code == 0
    clock.advance(minutes=5)
    loop.model.reply("triage")
    loop.model.requests.clear()
    assert (loop.end(resumed), loop.end(asking(OTHER))) == ([], ALL_STAGES)
    assert "Nothing to retry" in loop.grask("retry", "--go").out
    assert "halvorsen" not in loop.model.sent.lower()


def test_a_forget_that_matches_nothing_names_the_projects_that_cannot_be_found(
    loop, project, monkeypatch
):
    loop.end(asking(cwd="/home/dev/shop"))
    said = loop.grask("forget", "--project", project, "--yes").out
    assert ("No stored session matched" in said, "/home/dev/shop" in said) == (True, True)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "another")
    assert "/home/dev/shop" not in loop.grask("forget", "--project", project, "--yes").out
