"""Driving the whole loop, from a session's end to a command's output.

loop = Loop(home)                                    # in this process, and quick
loop.model.reply("seed", CallFailed("usage_limit"), DEFAULT)   # the last reply repeats
loop.end(asking("Why does the cache go stale?"))
loop.grask("retry", "--go").out

real = RealLoop(home, programs)                      # real processes and a fake `claude`
real.end(session)                                    # returns once every worker has left
"""

import contextlib
import io
import itertools
import json
import os
import select
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from grask_core import clock, files, paths
from grask_core.claude import account
from grask_core.claude.call import Claude
from grask_core.cli.main import main
from grask_core.inbox.inbox import Inbox
from grask_core.jobs import worker
from grask_core.storage.database import open_database
from grask_core.types import Reply
from tests.support.fake_claude import COST_USD, FakeClaude, default_reply
from tests.support.places import COMMANDS
from tests.support.transcripts import Session

DEFAULT = object()
ALL_STAGES = ["triage", "seed", "probe", "verify"]
PATIENCE_SECONDS = 120
_event_numbers = itertools.count()


def asking(question="Why does the retry need an idempotency key?", cwd="/home/dev/shop"):
    """A session that gives a question. Its topic is the four longest words of `question`."""
    return Session(cwd).user(question).agent("So that the server can tell it has run before.")


CODE_STAGES = ["triage", "probe", "verify"]


def shipping(name="payment", cwd="/home/dev/shop", session=None):
    """A session that only gives a task, and whose code gives a question on the topic `name`."""
    code = f"def send(order):\n    {name} = fresh_key()\n    post(order, {name})\n"
    session = (session or Session(cwd)).user(f"Add retries for {name}.")
    if Path(session.cwd).is_dir():
        Path(session.cwd, f"{name}.py").write_text(code)
    return session.edit(f"{session.cwd}/{name}.py", "", code).agent("Done.")


def quiet(words="Rename the helper.", cwd="/home/dev/shop"):
    """A session in which triage finds nothing."""
    return Session(cwd).user(words).agent("Done.")


class ScriptedModel:
    """A `types.Model` that gives valid replies unless told otherwise, and keeps its requests."""

    def __init__(self):
        self.requests = []
        self._scripts = {}

    def reply(self, stage, *replies):
        """Script `stage` from now on; with no replies, go back to the default.

        Each is a dict, a whole `Reply`, an exception to raise, `DEFAULT`, or a function that takes
        the request and returns one of those (None counts as `DEFAULT`).
        """
        self._scripts[stage] = list(replies)

    def __call__(self, request):
        self.requests.append(request)
        script = self._scripts.get(request.stage) or [DEFAULT]
        reply = script.pop(0) if len(script) > 1 else script[0]
        if callable(reply):
            reply = reply(request)
        if isinstance(reply, BaseException):
            raise reply
        if reply is DEFAULT or reply is None:
            reply = default_reply(request.stage, request.prompt)
        return reply if isinstance(reply, Reply) else Reply(reply, COST_USD)

    def as_claude(self):
        return mock.patch.object(Claude, "__call__", lambda _, request: self(request))

    @property
    def stages(self):
        return [request.stage for request in self.requests]

    def prompts(self, stage=None):
        return [request.prompt for request in self.requests if stage in (None, request.stage)]

    @property
    def sent(self):
        return "\n".join(self.prompts())


class Ran(NamedTuple):
    code: int
    out: str
    err: str


class _User:
    def __init__(self, home):
        self.projects = Path(home) / ".claude" / "projects"

    @property
    def data(self):
        return Path(paths.data_dir())

    def write(self, session):
        """Save the transcript where Claude Code would, so that `capture --recent` finds it."""
        path = session.write(self.projects / session.cwd.replace(os.sep, "-"))
        os.utime(path, (clock.now().timestamp(),) * 2)
        return path

    def current(self):
        with Inbox() as inbox:
            return inbox.current()

    def log(self):
        path = self.data / paths.LOG
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def events(self):
        return sorted((self.data / paths.SPOOL).glob("*"))


class Loop(_User):
    def __init__(self, home):
        super().__init__(home)
        self.model = ScriptedModel()

    def leave_event(self, session, headless=False, idle=False):
        """What the hook does, without the worker. Returns the event's path."""
        own = account.of_hook(session.cwd)
        event = {
            "transcript_path": str(self.write(session)),
            "cwd": session.cwd,
            "ended_at": clock.now().timestamp(),
            "headless": headless,
            "route": [own.id, own.name],
        }
        spool = Path(paths.private_dir(os.path.join(paths.data_dir(), paths.SPOOL)))
        ended = f"{next(_event_numbers):020}-{os.getpid()}.json"
        path = spool / (f"{session.session_id}.idle" if idle else ended)
        path.write_text(json.dumps(event))
        return str(path)

    def end(self, session, headless=False):
        """End the session now, and run its worker. Returns the stages that were called."""
        (self.data / paths.SPOOL / f"{session.session_id}.idle").unlink(missing_ok=True)
        return self.run_worker(self.leave_event(session, headless))

    def idle(self, session):
        """The same, for a session that is open and has been idle for long enough."""
        return self.run_worker(self.leave_event(session, idle=True))

    def run_worker(self, event):
        """A worker that would have to wait for the lock leaves its job to the one that has it."""
        before, lock = len(self.model.requests), files.lock

        def never_waiting(descriptor, wait=False):
            if not (taken := lock(descriptor)) and wait:
                raise BlockingIOError
            return taken

        with (
            open(event, "ab") as event_lock,
            open_database() as db,
            self.model.as_claude(),
            mock.patch.object(files, "lock", never_waiting),
            contextlib.suppress(BlockingIOError),
        ):
            lock(event_lock.fileno())
            worker.handle(db, event, event_lock.fileno())
        return self.model.stages[before:]

    def grask(self, *argv, stdin="", terminal=False):
        typed, out, err = io.StringIO(stdin), io.StringIO(), io.StringIO()
        typed.isatty = lambda: terminal
        with (
            self.model.as_claude(),
            mock.patch.object(sys, "stdin", typed),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                code = main([str(word) for word in argv])
            except SystemExit as leaving:
                code = leaving.code
        return Ran(code, out.getvalue(), err.getvalue())


class RealLoop(_User):
    def __init__(self, home, programs):
        super().__init__(home)
        self.claude = FakeClaude(programs)
        self._lifelines = []

    def payload(self, session, event="SessionEnd"):
        fields = {"transcript_path": str(self.write(session)), "cwd": session.cwd}
        return json.dumps({"hook_event_name": event, **fields}).encode()

    def launch(self, payload, command=(COMMANDS / "grask-hook",), env=None, **options):
        """Start the hook and return its process. `env` adds to the test's environment."""
        # The worker inherits the write end, so the pipe closes when the last of them has gone.
        lifeline, inherited = os.pipe()
        self._lifelines.append(lifeline)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = {**os.environ, **(env or {})}
        hook = subprocess.Popen(command, env=environment, pass_fds=[inherited], **pipes, **options)
        os.close(inherited)
        with contextlib.suppress(BrokenPipeError), hook.stdin:
            hook.stdin.write(payload)
        hook.stdin = None
        return hook

    def hook(self, session_or_payload, **options):
        """Run the hook, which must exit 0 in silence. Its worker carries on."""
        given = session_or_payload
        hook = self.launch(given if isinstance(given, bytes) else self.payload(given), **options)
        assert (*hook.communicate(timeout=PATIENCE_SECONDS), hook.returncode) == (b"", b"", 0)
        return hook

    def wait(self):
        """Wait until every worker that these hooks started has left."""
        while self._lifelines:
            with open(self._lifelines.pop(), "rb") as lifeline:
                assert select.select([lifeline], [], [], PATIENCE_SECONDS)[0], self.log()

    def end(self, session_or_payload, **options):
        """Run the hook and wait for the workers. Returns the stages that were called."""
        before = len(self.claude.calls)
        self.hook(session_or_payload, **options)
        self.wait()
        return self.claude.stages[before:]

    def start(self, *argv, **options):
        """Start `grask` and return its process."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([COMMANDS / "grask", *map(str, argv)], **pipes, **options)

    def grask(self, *argv, stdin="", env=None, **options):
        done = subprocess.run(
            [COMMANDS / "grask", *map(str, argv)],
            input=stdin,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            **options,
        )
        return Ran(done.returncode, done.stdout, done.stderr)
