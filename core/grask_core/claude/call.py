"""The one place that runs `claude -p`, with none of the user's customisation and no tools."""

from __future__ import annotations

import contextlib
import json
import os
import re
import selectors
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import IO, Callable

from grask_core import limits, paths
from grask_core.claude import program as programs
from grask_core.claude import route as routes
from grask_core.claude.output import Output, read_reply
from grask_core.errors import CallFailed
from grask_core.states import Failure
from grask_core.text import well_formed
from grask_core.types import Reply, Request

_SYSTEM_FILE = "--system-prompt-file"
_TOOL_NAMES = (
    "Agent,AskUserQuestion,Bash,BashOutput,Edit,ExitPlanMode,Glob,Grep,KillBash,KillShell,LS,"
    "MultiEdit,NotebookEdit,NotebookRead,Read,Skill,SlashCommand,Task,TodoWrite,WebFetch,"
    "WebSearch,Write"
)
# Each row lists ways to the same end, safest first. A CLI gets the first that it has not refused.
_SAFEGUARDS: tuple[tuple[tuple[str, ...], ...], ...] = (
    (("--safe-mode",),),
    (("--tools", ""), ("--disallowedTools", _TOOL_NAMES)),
    (("--disable-slash-commands",),),
    (("--strict-mcp-config",),),
    (("--no-session-persistence",),),
    (("--permission-mode", "dontAsk"), ("--permission-mode", "default")),
)
_REFUSED_FLAG = re.compile(
    r"unknown option ['\"]?(--[\w-]+)|option '(--[\w-]+)[^'\n]*' argument '[^'\n]*' is invalid"
)

_SWITCHES = {
    "CLAUDE_CODE_SAFE_MODE": "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_MAX_RETRIES": str(limits.CALL_RETRIES),
}
# These tie a process to the session that just ended. Some CLIs refuse to start under CLAUDECODE.
_SESSION_VARIABLES = (
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_PID",
    "CLAUDE_PROJECT_DIR",
    "OLDPWD",
)

# The CLI attaches the file named by an `@` that starts a word. A word joiner in front stops that,
# and a quote still matches its source whether the model copies the joiner or drops it.
_JOINER = "\u2060"
_MENTION = re.compile(r"(?<![\w@.+-])(?=@+[^\s@])")
_JOINED_MENTION = re.compile(_JOINER + r"(?=@+[^\s@])")
_SLASH_COMMAND = re.compile(r"[\s\ufeff]*/")

_PR_SET_PDEATHSIG = 1


find_claude = programs.find


class Claude:
    """A `Model` backed by the user's own CLI. It remembers the flags that this CLI refused."""

    def __init__(self, route: routes.Route | None = None) -> None:
        self._route = route or routes.of_shell(os.curdir)
        self._refused: set[tuple[str, ...]] = set()

    def __call__(self, request: Request) -> Reply:
        if self._route.hidden or self._route.has_changed():
            raise CallFailed(Failure.OTHER_ACCOUNT, f"the session used {self._route.name}", 0.0)
        program = find_claude()
        if program is None:
            raise CallFailed("no_cli", "claude is not on PATH or in a usual install folder", 0.0)
        started = time.monotonic()
        try:
            output = self._run_with_known_flags(program, request, started + limits.CALL_SECONDS)
        except CallFailed as failure:
            failure.duration_ms = _milliseconds_since(started)
            raise
        except OSError as error:
            raise CallFailed("cli_error", f"could not prepare the call: {error}", 0.0) from error
        return read_reply(output, _milliseconds_since(started), _restore_mentions)

    def _run_with_known_flags(self, program: str, request: Request, deadline: float) -> Output:
        folder = os.path.join(paths.private_dir(paths.data_dir()), paths.CALLS)
        paths.private_dir(folder)
        environment = _environment(self._route, request.stage, folder)
        fixed = {"verbose": False, "language": "", "disableAllHooks": True}
        settings = json.dumps({**self._route.overrides, **fixed})
        with contextlib.ExitStack() as files:
            system_file = files.enter_context(_private_file(request.system, folder))
            if self._route.overrides != {"env": {}}:
                settings = files.enter_context(_private_file(settings, folder))
            while True:
                flags = self._flags()
                command = [program, "-p", "--output-format", "json", "--settings", settings]
                prompt = request.prompt
                for flag in flags:
                    command += [*flag, system_file] if flag == (_SYSTEM_FILE,) else flag
                if (_SYSTEM_FILE,) not in flags:
                    prompt = f"{request.system}\n\n{prompt}"
                output = _run(command, _inert(prompt).encode(), folder, environment, deadline)
                # A sandboxed CLI may know the flag, and still be unable to open our file.
                if output.status and system_file in output.stderr and (_SYSTEM_FILE,) in flags:
                    self._refused.add((_SYSTEM_FILE,))
                elif not self._drop_refused_flag(output, flags):
                    return output

    def _flags(self) -> list[tuple[str, ...]]:
        rows = (*_SAFEGUARDS, ((_SYSTEM_FILE,),))
        usable = ([flag for flag in row if flag not in self._refused] for row in rows)
        return [row[0] for row in usable if row]

    def _drop_refused_flag(self, output: Output, flags: list[tuple[str, ...]]) -> bool:
        refusal = _REFUSED_FLAG.search(output.stderr)
        if output.status == 0 or refusal is None:
            return False
        named = [flag for flag in flags if flag[0] in refusal.groups()]
        if not named:
            raise CallFailed("cli_error", f"this claude is too old: {refusal.group()}", 0.0)
        self._refused.update(named)
        return True


def _inert(prompt: str) -> str:
    """The prompt in a form that the CLI passes on without acting on it."""
    prompt = _MENTION.sub(_JOINER, well_formed(prompt))
    return f"Input:\n{prompt}" if _SLASH_COMMAND.match(prompt) else prompt


def _restore_mentions(text: str) -> str:
    return _JOINED_MENTION.sub("", text)


def _environment(route: routes.Route, stage: str, folder: str) -> dict[str, str]:
    kept = {
        name: value for name, value in route.environment.items() if name not in _SESSION_VARIABLES
    }
    return {**kept, **_SWITCHES, "GRASK_STAGE": stage, "PWD": folder}


def _milliseconds_since(started: float) -> int:
    return round((time.monotonic() - started) * 1000)


@contextlib.contextmanager
def _private_file(text: str, folder: str) -> Iterator[str]:
    """A path to `text`. Where /proc exists the file has no name, so a kill leaves nothing."""
    descriptors = f"/proc/{os.getpid()}/fd"
    with contextlib.ExitStack() as stack:
        file: IO[bytes]
        if not os.path.isdir(descriptors):
            file = stack.enter_context(tempfile.NamedTemporaryFile(dir=folder))
        elif hasattr(os, "memfd_create"):
            file = stack.enter_context(open(os.memfd_create("instructions"), "wb"))
        else:
            file = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        file.write(well_formed(text).encode())
        file.flush()
        yield file.name if isinstance(file.name, str) else f"{descriptors}/{file.fileno()}"


def _run(
    command: list[str], stdin: bytes, folder: str, environment: dict[str, str], deadline: float
) -> Output:
    try:
        child = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=environment,
            start_new_session=True,
            preexec_fn=_dying_with_this_process(),
        )
    except OSError as error:
        kind = "no_cli" if isinstance(error, FileNotFoundError) else "cli_error"
        raise CallFailed(kind, f"could not start {command[0]}: {error.strerror}", 0.0) from error
    with child:
        try:
            stdout, stderr = _exchange(child, stdin, deadline)
        finally:
            # macOS answers with a PermissionError when only zombies are left in the group.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
    return Output(
        child.returncode, stdout.decode(errors="replace"), stderr.decode(errors="replace")
    )


def _exchange(
    child: subprocess.Popen[bytes], stdin: bytes, deadline: float
) -> tuple[bytearray, bytearray]:
    """Feed and drain the child until it exits. Something that it started may keep a pipe open."""
    assert child.stdin and child.stdout and child.stderr
    stdout, stderr, unsent = bytearray(), bytearray(), memoryview(stdin)
    os.set_blocking(child.stdin.fileno(), False)
    with selectors.DefaultSelector() as selector:
        selector.register(child.stdin, selectors.EVENT_WRITE)
        selector.register(child.stdout, selectors.EVENT_READ, stdout)
        selector.register(child.stderr, selectors.EVENT_READ, stderr)
        while True:
            exited = child.poll() is not None
            ready = selector.select(0 if exited else limits.CHILD_POLL_SECONDS)
            if exited and not ready:
                return stdout, stderr
            if time.monotonic() > deadline:
                raise CallFailed("timeout", f"no reply within {limits.CALL_SECONDS} seconds")
            for key, _ in ready:
                if key.data is None:
                    unsent = _send(child.stdin, unsent)
                    if not unsent:
                        selector.unregister(child.stdin)
                        child.stdin.close()
                elif chunk := os.read(key.fd, 65_536):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            if len(stdout) + len(stderr) > limits.CALL_OUTPUT_BYTES:
                raise CallFailed("bad_reply", f"over {limits.CALL_OUTPUT_BYTES:,} bytes of output")


def _send(pipe: IO[bytes], unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(pipe.fileno(), unsent) :]
    except BlockingIOError:
        return unsent
    except BrokenPipeError:
        return unsent[:0]


def _dying_with_this_process() -> Callable[[], None] | None:
    """On Linux, a step for the child to run so that it stops spending when we are killed."""
    if not sys.platform.startswith("linux"):
        return None
    try:
        import ctypes

        prctl = ctypes.CDLL(None).prctl
    except (ImportError, OSError, AttributeError):
        return None
    parent = os.getpid()

    def arrange() -> None:
        prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
        if os.getppid() != parent:
            os._exit(1)

    return arrange
