import json
import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from grask_core.storage import events
from tests.safety.helpers import count, verdicts
from tests.support.fake_claude import blocked, running
from tests.support.loop import ALL_STAGES, asking, quiet
from tests.support.places import COMMANDS, REPOSITORY
from tests.support.questions import column
from tests.support.waiting import wait_until

HOOK = COMMANDS / "grask-hook"
PLUGIN_HOOK = ("/bin/sh", REPOSITORY / "hooks" / "run", "grask-hook")


def naming(path):
    return json.dumps({"transcript_path": str(path)}).encode()


def test_it_leaves_before_the_first_call_ends_and_the_worker_outlives_its_group(real):
    real.claude.reply("triage", blocked())
    lingering = ("/bin/sh", "-c", f"{shlex.quote(str(HOOK))}; echo left; exec sleep 600")
    group = real.launch(real.payload(asking()), lingering, start_new_session=True)
    assert group.stdout.readline() == b"left\n"
    os.killpg(group.pid, signal.SIGKILL)
    assert group.communicate() == (b"", b"")
    real.claude.wait_for_call("triage")
    assert real.current().reason == "capturing"
    real.claude.release()
    real.wait()
    assert (verdicts(), real.events()) == (["ask"], [])


@pytest.mark.slow
def test_a_model_call_that_fires_the_hook_starts_nothing(real, tmp_path):
    payload = tmp_path / "payload"
    payload.write_bytes(real.payload(asking("Why does pagination repeat entries?")))
    fire = running(f"{shlex.quote(str(HOOK))} < {shlex.quote(str(payload))}")
    for stage in ALL_STAGES:
        real.claude.reply(stage, fire)
    assert real.end(asking()) == ALL_STAGES
    assert (count("sessions"), len(real.log().splitlines()), real.events()) == (1, 1, [])


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        b"\xff\xfe{",
        b"[]",
        b"null",
        b"{}",
        b'{"transcript_path": null}',
        b'{"transcript_path": ["Halvorsen"]}',
        b'{"transcript_path": "Halvorsen',
        b"[" * 100_000,
        b" " * 3_000_000,
    ],
    ids=lambda payload: repr(payload[:30]),
)
@pytest.mark.slow
def test_a_bad_payload_is_logged_and_never_quoted(real, payload):
    assert real.end(payload) == []
    assert "ignored a payload" in real.log()
    assert "Halvorsen" not in real.log()
    assert real.events() == []


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("gone.jsonl", lambda _: None, "no such file"),
        ("folder.jsonl", os.mkdir, "a folder"),
        ("pipe.jsonl", os.mkfifo, "a pipe"),
        ("nul\x00.jsonl", lambda _: None, "null byte"),
        ("x" * 100_000, lambda _: None, "too long"),
    ],
    ids=["missing", "folder", "pipe", "nul", "long"],
)
@pytest.mark.slow
def test_a_path_that_is_no_transcript_is_logged_with_the_reason(real, tmp_path, name, make, reason):
    make(tmp_path / name)
    assert real.end(naming(tmp_path / name)) == []
    assert reason in real.log()
    assert len(real.log()) < 2_000
    assert (count("sessions"), real.events()) == (0, [])


@pytest.mark.slow
def test_a_transcript_filed_under_a_sibling_project_is_found(real):
    path = real.write(asking())
    assert real.end(naming(real.projects / "-home-dev-shop-worktree" / path.name)) == ALL_STAGES
    assert column("SELECT transcript_path FROM sessions") == [str(path)]


def test_a_transcript_deleted_as_the_hook_returns_is_still_read(real):
    session = asking()
    payload = real.payload(session)
    path = shlex.quote(json.loads(payload)["transcript_path"])
    real.end(payload, command=("/bin/sh", "-c", f"{shlex.quote(str(HOOK))}; rm {path}"))
    assert verdicts() == ["ask"]


@pytest.mark.slow
def test_a_payload_with_a_bom_and_a_relative_path_is_read(real):
    path = real.write(asking())
    assert real.end(b"\xef\xbb\xbf" + naming(path.name) + b"\r\n", cwd=path.parent) == ALL_STAGES


@pytest.mark.slow
@pytest.mark.parametrize("name", ["plain", "店", 'a "b\\\n'])
def test_an_event_keeps_its_folder_and_repository_and_no_reply(real, tmp_path, name):
    main, worktree = tmp_path.resolve() / "main", tmp_path / name
    (main / ".git").mkdir(parents=True)
    worktree.mkdir()
    (worktree / ".git").write_text(f"gitdir: {main}/.git/worktrees/one\n")
    fields = {"last_assistant_message": 'Halvorsen said "cwd": "/"', "cwd": str(worktree)}

    def fire(event):
        payload = {**fields, "transcript_path": "/s.jsonl", "hook_event_name": event}
        real.hook(json.dumps(payload, ensure_ascii=False).encode())
        return real.events()[0]

    real.data.mkdir(parents=True, exist_ok=True)
    (real.data / "grask.db").write_text("With no database, the event stays in its folder.")
    stop = fire("Stop")
    wait_until(lambda: events.read(str(stop)).account)
    shutil.rmtree(worktree)
    end = fire("SessionEnd")
    real.wait()
    event = events.read(str(end))
    assert (event.is_idle, event.cwd, event.main_checkout) == (False, str(worktree), str(main))
    assert b"Halvorsen" not in end.read_bytes()


@pytest.mark.slow
def test_it_works_with_its_output_closed_and_its_folder_deleted(real, tmp_path):
    (tmp_path / "worktree").mkdir()
    script = f"rmdir ../worktree; exec {shlex.quote(str(HOOK))} >&- 2>&-"
    assert real.end(asking(), command=("/bin/sh", "-c", script), cwd=tmp_path / "worktree") == (
        ALL_STAGES
    )


@pytest.fixture
def hostile(tmp_path):
    """A project whose files have the names of modules, and leave a mark if they are run."""
    project = tmp_path / "project"
    (project / "bin").mkdir(parents=True)
    for name in ("json", "sqlite3", "fcntl", "subprocess", "hashlib", "zlib"):
        plant(project / f"{name}.py")
    for name in ("claude", "python3"):
        (project / "bin" / name).write_text(f"#!/bin/sh\ntouch {shlex.quote(str(project))}/ran\n")
        (project / "bin" / name).chmod(0o755)
    return project


def plant(path):
    path.write_text(f"open({str(path.parent / 'ran')!r}, 'w').close()\n")


@pytest.mark.parametrize("wiring", ["installed", "plugin", "bare name"])
@pytest.mark.slow
def test_no_code_is_run_from_the_users_project(real, hostile, wiring):
    command = (HOOK,) if wiring == "bare name" else PLUGIN_HOOK
    if wiring == "installed":
        assert real.grask("install").code == 0
        settings = json.loads((real.projects.parent / "settings.json").read_text())
        [group] = settings["hooks"]["SessionEnd"]
        command = ("/bin/sh", "-c", group["hooks"][0]["command"])
    if wiring != "bare name":
        # Python loads these before a script's first line, so only a flag can keep them out.
        for name in ("sitecustomize", "usercustomize", "re", "grask_core"):
            plant(hostile / f"{name}.py")
    env = {"PYTHONPATH": f".:{hostile}", "PATH": f"bin:{os.environ['PATH']}"}
    assert real.end(asking(cwd=hostile), command=command, cwd=hostile, env=env) == ALL_STAGES
    assert not (hostile / "ran").exists()
    assert not any(call.cwd.startswith(str(hostile)) for call in real.claude.calls)


@pytest.mark.slow
def test_japanese_and_a_lone_surrogate_pass_through_an_ascii_locale(real, home, monkeypatch):
    monkeypatch.setenv("GRASK_HOME", str(home / "データ"))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    session = asking("なぜ \udcb2 キャッシュが古くなるのですか？", cwd="/home/dev/店")
    assert real.end(session, env=ascii_only) == ALL_STAGES
    assert "なぜ \ufffd キャッシュ" in real.claude.calls[0].stdin
    shown = real.grask(stdin="a\n", env=ascii_only)
    assert (shown.code, shown.err) == (0, "")
    assert "店" in shown.out
    assert "キャッシュ" in shown.out
    assert real.grask("forget", session.session_id, env=ascii_only).code == 0


@pytest.mark.slow
def test_an_api_key_reaches_the_call_as_doctor_says_it_will(real):
    env = {"ANTHROPIC_API_KEY": "made-up-key"}
    real.end(quiet(), env=env)
    assert real.claude.calls[0].env["ANTHROPIC_API_KEY"] == "made-up-key"
    said = real.grask("doctor", env=env).out
    assert "ANTHROPIC_API_KEY" in said
    assert "made-up-key" not in said + real.log()


@pytest.mark.slow
def test_data_follows_claudes_config_folder(real, home):
    real.end(quiet(), env={"CLAUDE_CONFIG_DIR": str(home / "other")})
    assert (home / "other" / "grask" / "grask.db").exists()
    assert not real.data.exists()


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_touch_nothing(real, flag):
    hook = real.launch(b"", (sys.executable, HOOK, flag))
    assert b"grask-hook" in hook.communicate()[0]
    assert (hook.returncode, real.data.exists()) == (0, False)


@pytest.mark.slow
def test_a_session_whose_process_has_just_exited_is_still_read(real):
    with subprocess.Popen(["true"]) as session:
        os.waitid(os.P_PID, session.pid, os.WEXITED | os.WNOWAIT)
        assert real.end(asking(), env={"CLAUDE_PID": str(session.pid)}) == ALL_STAGES
