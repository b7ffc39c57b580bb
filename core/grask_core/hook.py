"""`grask-hook`: leave a note that a session ended, start a worker, and go.

Claude Code gives this 1.5 seconds and shows the user any failure, so it imports almost nothing,
prints nothing and always exits 0.
"""

from __future__ import annotations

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
    if os.path.exists(paths.uninstalled_marker()):
        return
    _put_standard_library_first()
    import json

    payload = json.loads(raw.decode("utf-8-sig", "surrogateescape"))
    if not payload["transcript_path"]:
        raise ValueError
    transcript = os.path.abspath(os.path.expanduser(payload["transcript_path"]))
    entrypoint = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    note = {
        "transcript_path": transcript,
        "cwd": payload.get("cwd") if isinstance(payload.get("cwd"), str) else None,
        "ended_at": time.time(),
        "headless": entrypoint == "sdk-cli",
        "through_sdk": entrypoint.startswith("sdk"),
    }
    home = paths.private_dir(paths.data_dir())
    _start_worker(home, _leave_note(home, json.dumps(note)), _kept_open(transcript))


def _put_standard_library_first() -> None:
    """A hook wired by bare name obeys PYTHONPATH, which often names the project's own folder."""
    if "PYTHONPATH" in os.environ:
        named = set(map(os.path.abspath, os.environ["PYTHONPATH"].split(os.pathsep)))
        sys.path.sort(key=lambda folder: os.path.abspath(folder) in named)


def _leave_note(home: str, note: str) -> str:
    import fcntl

    spool = paths.private_dir(os.path.join(home, paths.SPOOL))
    path = os.path.join(spool, f"{time.time_ns()}-{os.getpid()}")
    # The worker inherits this lock. A note that nobody holds is one whose worker died.
    held = _for_worker(paths.open_private(path + ".part", os.O_WRONLY))
    try:
        fcntl.flock(held, fcntl.LOCK_EX)
        with open(held, "w", encoding="ascii", closefd=False) as file:
            file.write(note)
        os.replace(path + ".part", path + ".json")
    except OSError:
        os.unlink(path + ".part")
        raise
    return path + ".json"


def _for_worker(descriptor: int) -> int:
    """An inheritable copy, above the three standard descriptors, which the worker replaces."""
    import fcntl

    copy: int = fcntl.fcntl(descriptor, fcntl.F_DUPFD, 3)
    os.close(descriptor)
    return copy


def _kept_open(transcript: str) -> int:
    """A descriptor for the worker, in case the file is deleted before it looks; -1 if none."""
    try:
        return _for_worker(os.open(transcript, os.O_RDONLY | os.O_NONBLOCK))
    except (OSError, ValueError):
        return -1


def _start_worker(home: str, note: str, transcript_fd: int) -> None:
    # -I and a neutral directory keep the user's project off the import path.
    script = os.path.join(os.path.dirname(os.path.abspath(__file__)), "run_worker.py")
    command = [sys.executable, "-I", "-S", "-X", "utf8", script, note, str(transcript_fd)]
    ready, detached = map(_for_worker, os.pipe())
    if os.fork():
        # Claude Code may end this process group next, so wait until the child has left it.
        os.close(detached)
        os.read(ready, 1)
        return
    try:
        os.setsid()
        os.chdir("/")
        null = _for_worker(os.open(os.devnull, os.O_RDWR))
        for standard in (0, 1, 2):
            os.dup2(null, standard)
        os.close(null)
        os.close(ready)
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
