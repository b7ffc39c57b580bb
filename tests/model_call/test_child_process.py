"""A call is bounded, and leaves nothing running."""

import os
import signal
import subprocess
import sys

import pytest

from grask_core import limits
from grask_core.claude import child
from grask_core.claude.call import Claude
from grask_core.errors import CallFailed
from grask_core.types import Request
from tests.support import fake_claude as fake
from tests.support.waiting import wait_until

REQUEST = Request("probe", "Reply in JSON.", "The material.")
WORKER = """
import signal, sys
from grask_core.claude.call import Claude, Request
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
Claude()(Request("probe", "Reply in JSON.", "The material."))
"""


@pytest.fixture
def claude(programs):
    claude = fake.FakeClaude(programs)
    yield claude
    claude.release()


@pytest.fixture
def helper(tmp_path):
    """Holds the pid of a process that the CLI started."""
    return tmp_path / "helper.pid"


def starting(helper):
    return f"sleep 120 & echo $! > {helper}.new; mv {helper}.new {helper}"


def wait_until_gone(*pids):
    def state(pid):
        listed = subprocess.run(["ps", "-o", "stat=", "-p", str(int(pid))], capture_output=True)
        return listed.stdout.strip()[:1]

    wait_until(lambda: all(state(pid) in (b"", b"Z") for pid in pids), seconds=20)


def failure(request=REQUEST):
    with pytest.raises(CallFailed) as caught:
        Claude()(request)
    return caught.value


def test_a_timeout_ends_the_child_and_what_it_started(claude, helper, monkeypatch):
    class JumpingTime:
        @staticmethod
        def monotonic():
            return limits.CALL_SECONDS + 1 if helper.exists() else 0

    claude.reply("probe", fake.running(starting(helper), fake.blocked()))
    monkeypatch.setattr(child, "time", JumpingTime)
    error = failure()
    assert (error.kind, error.cost_usd) == ("timeout", None)
    wait_until_gone(claude.calls[0].pid, helper.read_text())


@pytest.mark.parametrize("script", ["exec sleep 120", "exec sleep 120 <&- >&- 2>&-"])
def test_a_child_that_ignores_its_pipes_still_times_out(programs, monkeypatch, script):
    (programs / "claude").write_text(f"#!/bin/sh\n{script}\n")
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.2)
    assert failure(REQUEST._replace(prompt="x" * 1_000_000)).kind == "timeout"


@pytest.mark.parametrize("flood", ["yes", "yes >&2"])
def test_endless_output_is_cut_off(claude, helper, flood):
    claude.reply("probe", fake.running(f"{starting(helper)}; {flood}"))
    error = failure()
    assert (error.kind, error.cost_usd) == ("bad_reply", None)
    assert f"{limits.CALL_OUTPUT_BYTES:,} bytes" in error.detail
    wait_until_gone(claude.calls[0].pid, helper.read_text())


def test_a_leftover_process_holding_the_pipes_does_not_delay_the_reply(claude, helper):
    claude.reply("probe", fake.running(starting(helper)))
    assert Claude()(REQUEST).data["answer"] == fake.ANSWER
    wait_until_gone(helper.read_text())


def test_a_prompt_and_a_reply_larger_than_a_pipe_arrive_whole(claude):
    text = "長" * 100_000
    claude.reply("probe", {"text": text})
    assert Claude()(REQUEST._replace(prompt=text * 5)).data == {"text": text}
    assert claude.calls[0].stdin == text * 5


def test_a_cli_that_leaves_without_reading_is_heard(programs):
    (programs / "claude").write_text("#!/bin/sh\necho 'Not logged in'\n")
    assert failure(REQUEST._replace(prompt="x" * 1_000_000)).kind == "no_login"


@pytest.mark.slow
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_caller_ends_the_child_and_what_it_started(claude, helper, interruption):
    claude.reply("probe", fake.running(starting(helper), fake.blocked()))
    with subprocess.Popen([sys.executable, "-c", WORKER], stderr=subprocess.DEVNULL) as worker:
        wait_until(helper.exists)
        worker.send_signal(interruption)
    wait_until_gone(claude.calls[0].pid, helper.read_text())


@pytest.mark.slow
def test_a_killed_caller_leaves_no_child_and_no_file(claude, helper):
    claude.reply("probe", fake.running(starting(helper), fake.blocked()))
    with subprocess.Popen([sys.executable, "-c", WORKER]) as worker:
        call = claude.wait_for_call("probe")
        wait_until(helper.exists)
        assert os.listdir(call.cwd) != []
        worker.kill()
    wait_until_gone(call.pid, helper.read_text())
    wait_until(lambda: os.listdir(call.cwd) == [])
