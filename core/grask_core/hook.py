"""`grask-hook`: leave a note that a session ended, start a worker, and go.

Claude Code gives this 1.5 seconds and shows the user any failure, so it imports almost nothing,
prints nothing and always exits 0.
"""

from __future__ import annotations

import fcntl
import json
import os
import sys
import time

from grask_core import paths

_PAYLOAD_BYTES = 1_000_000
_USAGE = """usage: grask-hook < PAYLOAD

Claude Code runs this when a session ends; `grask install` wires it.

example:
  echo '{"transcript_path": "/path/to/session.jsonl"}' | grask-hook"""


def main() -> int:
    try:
        if sys.argv[1:] in (["--help"], ["-h"]):
            print(_USAGE)
        elif sys.argv[1:] == ["--version"]:
            from grask_core.version import __version__

            print(f"grask-hook {__version__}")
        # Our own model calls are sessions too, and would set off this hook for ever.
        elif "GRASK_STAGE" not in os.environ and not sys.stdin.isatty():
            _hand_over(sys.stdin.buffer.read(_PAYLOAD_BYTES))
    except BaseException as error:
        _log_failure(error)
    return 0


def _hand_over(raw: bytes) -> None:
    payload = json.loads(raw.decode("utf-8-sig", "surrogateescape"))
    if not payload["transcript_path"]:
        raise ValueError
    transcript = os.path.abspath(os.path.expanduser(payload["transcript_path"]))
    note = {
        "transcript_path": transcript,
        "cwd": payload.get("cwd") if isinstance(payload.get("cwd"), str) else None,
        "ended_at": time.time(),
        "headless": os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli",
    }
    home = paths.private_dir(paths.data_dir())
    path = os.path.join(
        paths.private_dir(os.path.join(home, paths.SPOOL)), f"{time.time_ns()}-{os.getpid()}"
    )
    # The worker inherits this lock. A note that nobody holds is one whose worker died.
    held = paths.open_private(path + ".part", os.O_WRONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    os.write(held, json.dumps(note).encode())
    os.replace(path + ".part", path + ".json")
    os.set_inheritable(held, True)
    _start_worker(home, path + ".json", _kept_open(transcript))


def _kept_open(transcript: str) -> int:
    """A descriptor for the worker, in case the file is deleted before it looks; -1 if none."""
    try:
        opened = os.open(transcript, os.O_RDONLY | os.O_NONBLOCK)
    except (OSError, ValueError):
        return -1
    os.set_inheritable(opened, True)
    return opened


def _start_worker(home: str, note: str, transcript_fd: int) -> None:
    # -I and a neutral directory keep the user's project off the import path.
    script = os.path.join(os.path.dirname(os.path.abspath(__file__)), "run_worker.py")
    command = [sys.executable, "-I", "-S", script, note, str(transcript_fd)]
    ready, detached = os.pipe()
    if os.fork():
        # Claude Code may end this process group next, so wait until the child has left it.
        os.close(detached)
        os.read(ready, 1)
        return
    try:
        os.setsid()
        os.chdir("/")
        null = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(null, standard)
        os.close(detached)
        os.execve(sys.executable, command, {**os.environ, "GRASK_HOME": home})
    finally:
        os._exit(1)


def _log_failure(error: BaseException) -> None:
    try:
        from grask_core import log

        if isinstance(error, OSError):
            log.note(f"hook: could not start a capture: {error.strerror}")
        elif isinstance(error, (ValueError, TypeError, KeyError, RecursionError)):
            log.note("hook: ignored a payload that is not JSON with a transcript_path")
        else:
            log.crash("hook", error)
    except BaseException:
        pass
