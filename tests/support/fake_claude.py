"""A scripted `claude` executable.

    claude = FakeClaude(programs)                             # valid replies for every stage
    claude.reply("seed", failure("usage_limit"), default())   # the last reply repeats
    claude.reply("probe", {"question": ...})                  # a dict is the model's reply
    claude.reply("verify", blocked())                         # until claude.release()
    claude.wait_for_call("verify").pid

A reply costs `COST_USD` unless `costing` says otherwise.
"""

import fcntl
import json
import shlex
import sys
import time
from pathlib import Path
from typing import NamedTuple, Optional

from tests.support.fake_claude_replies import (
    ANSWER,
    DISTRACTORS,
    EXPLANATION,
    HYPOTHESIS,
    QUESTION,
    default_reply,
)

__all__ = ["ANSWER", "DISTRACTORS", "EXPLANATION", "HYPOTHESIS", "QUESTION", "default_reply"]

COST_USD = 0.01

# The fields with which Claude Code 2.1.358 reports each failure.
_FAILURES = {
    "usage_limit": {
        "result": "You've hit your session limit · resets 3pm (UTC)",
        "api_error": "usage_limit_reached",
        "api_error_status": 429,
    },
    "overloaded": {"result": "API Error: 529 Overloaded", "api_error_status": 529},
    "network": {"result": "API Error: Unable to connect", "api_error": "connection_failed"},
    "no_login": {"result": "Not logged in · Please run /login", "api_error": "no_credential"},
    "timeout": {"result": "API Error: 408 Request timed out", "api_error_status": 408},
    "server_error": {"result": "API Error: 500 Internal server error", "api_error_status": 500},
    "too_long": {"result": "Prompt is too long", "terminal_reason": "prompt_too_long"},
    "too_costly": {"result": "API Error: response too long", "api_error": "max_output_tokens"},
    "refused": {"result": "API Error: this message was flagged", "stop_reason": "refusal"},
    "cloud_login": {"result": "AWS authentication failed", "api_error": "provider_credentials"},
}
FAILURE_KINDS = (*_FAILURES, "bad_reply", "cli_error", "no_cli", "old_cli")


class Step(NamedTuple):
    """What the fake does for one call."""

    fields: dict


class Call(NamedTuple):
    stage: Optional[str]
    argv: list
    stdin: str
    system: Optional[str]
    settings: dict
    env: dict
    cwd: str
    pid: int
    started: float
    ended: Optional[float]


def default():
    return Step({})


def raw(stdout="", stderr="", status=0):
    return Step({"stdout": stdout, "stderr": stderr, "status": status})


def result_record(**fields):
    """The object that `claude -p --output-format json` prints."""
    record = {"type": "result", "subtype": "success", "is_error": False}
    return {**record, "total_cost_usd": COST_USD, **fields}


def saying(text):
    """The model's own words, which need not be JSON."""
    return raw(json.dumps(result_record(result=text)))


def failure(kind):
    """Output that `Claude` reports as a `CallFailed` of this kind."""
    if kind == "bad_reply":
        return saying("I would rather not answer in JSON.")
    if kind == "cli_error":
        return raw(stderr="TypeError: undefined is not a function", status=1)
    if kind == "no_cli":
        return raw(stderr="env: node: No such file or directory", status=127)
    if kind == "old_cli":
        return raw(stderr="error: unknown option '--safe-mode'", status=1)
    record = result_record(is_error=True, total_cost_usd=0, **_FAILURES[kind])
    return raw(json.dumps(record), status=1)


def slow(seconds, then=None):
    return Step({**_fields(then), "sleep": seconds})


def blocked(then=None):
    return Step({**_fields(then), "block": True})


def running(shell_command, then=None):
    """Run a command in the call's own environment first, as a hook would."""
    return Step({**_fields(then), "shell": shell_command})


def costing(cost_usd, then=None):
    """`None` reports no figure."""
    return Step({**_fields(then), "cost_usd": cost_usd})


def reporting_plan(then=None, **report):
    """Print what the CLI says of a subscription, such as `utilization` and `resetsAt`."""
    return Step({**_fields(then), "plan": report})


def _fields(reply):
    if reply is None:
        return {}
    return reply.fields if isinstance(reply, Step) else {"data": reply}


class FakeClaude:
    def __init__(self, programs, version="2.1.358", logged_in=True):
        self.path = Path(programs) / "claude"
        self._folder = Path(programs) / "fake-claude"
        self._folder.mkdir(exist_ok=True)
        self._script = {"version": version, "logged_in": logged_in, "refusals": {}, "stages": {}}
        self._save()
        program = Path(__file__).with_name("fake_claude_program.py")
        command = shlex.join([sys.executable, "-ES", str(program), str(self._folder)])
        self.path.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        self.path.chmod(0o755)

    def reply(self, stage, *replies):
        """Script the calls of `stage` from now on. With no replies, go back to the default."""
        steps = [_fields(reply) for reply in replies] or [{}]
        self._script["stages"][stage] = {"skip": self.stages.count(stage), "steps": steps}
        self._save()

    def refuse(self, argument, message=None):
        """Be an older CLI, which exits on seeing `argument`. Such runs are not in `calls`."""
        self._script["refusals"][argument] = message or f"error: unknown option '{argument}'"
        self._save()

    def release(self):
        """Let every blocked call finish, now and from now on."""
        (self._folder / "released").touch()

    @property
    def calls(self):
        ends = {(end["pid"], end["started"]): end["ended"] for end in self._records("ends")}
        return [
            Call(**call, ended=ends.get((call["pid"], call["started"])))
            for call in self._records("calls")
        ]

    @property
    def stages(self):
        return [call.stage for call in self.calls]

    def wait_for_call(self, stage, count=1, seconds=60):
        """The `count`th call of `stage`, once it has started."""
        give_up = time.monotonic() + seconds
        while len(calls := [call for call in self.calls if call.stage == stage]) < count:
            assert time.monotonic() < give_up, f"no {stage} call {count}; saw {self.stages}"
            time.sleep(0.02)
        return calls[count - 1]

    def _records(self, name):
        with open(self._folder / f"{name}.jsonl", "a+") as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            file.seek(0)
            return [json.loads(line) for line in file]

    def _save(self):
        draft = self._folder / "script.draft"
        draft.write_text(json.dumps(self._script))
        draft.replace(self._folder / "script.json")
