"""`grask-hook`: record that a session has replied or ended, start a worker, and exit.

It runs after every reply, and Claude Code shows the user any failure. So it imports almost nothing,
prints nothing and always exits 0.
"""

from __future__ import annotations

import os
import sys
import time

from grask_core import paths

_PAYLOAD_BYTES = 1_000_000
# For `str.translate`: the characters that a JSON string must escape.
_JSON_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}
_USAGE = """usage: grask-hook < PAYLOAD

Claude Code runs this after each reply and when a session ends; `grask install` wires it.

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
            _record_event(sys.stdin.buffer.read(_PAYLOAD_BYTES))
    except BaseException as error:
        _log_failure(error)
    return 0


def _record_event(raw: bytes) -> None:
    if paths.is_uninstalled():
        return
    _put_standard_library_first()
    from grask_core.claude import program

    payload = raw.decode("utf-8", "surrogateescape")
    if not (transcript := _field(payload, "transcript_path")):
        raise ValueError
    transcript = os.path.abspath(os.path.expanduser(transcript))
    entrypoint = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    is_open, is_headless = _field(payload, "hook_event_name") == "Stop", entrypoint == "sdk-cli"
    if is_open and is_headless:
        return
    # The payload itself is not stored, because it can contain the session's last reply.
    event = _as_json(
        transcript_path=transcript,
        cwd=_field(payload, "cwd"),
        project=os.environ.get("CLAUDE_PROJECT_DIR"),
        ended_at=time.time(),
        headless=is_headless,
        through_sdk=entrypoint.startswith("sdk"),
    )
    home = paths.private_dir(paths.data_dir())
    spool = paths.private_dir(os.path.join(home, paths.SPOOL))
    # An open session has one event file. Its waiting worker exits when that is replaced or deleted.
    idle_event = os.path.join(spool, os.path.basename(transcript).removesuffix(".jsonl") + ".idle")
    path = idle_event if is_open else os.path.join(spool, f"{time.time_ns()}-{os.getpid()}.json")
    event_lock = _write_event(path, event if is_open else event + _from_last_reply(idle_event))
    if not (is_open or is_headless):
        # The file may be missing, or its name invalid. Neither may stop the worker.
        try:  # noqa: SIM105
            os.unlink(idle_event)
        except (OSError, ValueError):
            pass
    # Claude Code may exit as soon as the hook does, so its process must be read now.
    program.remember()
    detach("begin", path, event_lock, -1 if is_open else _open_for_worker(transcript), home=home)


def _from_last_reply(idle_event: str) -> str:
    """What the last Stop hook recorded of the session's account and checkout.

    By the end of the session, the user may have logged out or removed its worktree.
    """
    try:
        with open(idle_event, encoding="ascii", errors="ignore") as file:
            return "".join(f"\n{line.strip()}" for line in file if line.startswith('{"route"'))
    except (OSError, ValueError):
        return ""


def _field(payload: str, name: str) -> str | None:
    """A string in the payload. Importing `json` is slow, so it is done only to decode an escape."""
    value = payload.partition(f'"{name}"')[2].partition(":")[2].lstrip()
    text, closing_quote, _ = value[1:].partition('"')
    if not (value.startswith('"') and closing_quote):
        return None
    if "\\" in text:
        import json

        text = json.JSONDecoder().raw_decode(value)[0]
    return text


def _as_json(**fields: str | float | None) -> str:
    def written(value: str | float) -> str:
        return (
            f'"{value.translate(_JSON_ESCAPES)}"' if isinstance(value, str) else f"{value}".lower()
        )

    given = (f'"{name}": {written(value)}' for name, value in fields.items() if value is not None)
    return f"{{{', '.join(given)}}}"


def _put_standard_library_first() -> None:
    """A hook wired by bare name obeys PYTHONPATH, which often names the project's own folder."""
    if "PYTHONPATH" in os.environ:
        named = set(map(os.path.abspath, os.environ["PYTHONPATH"].split(os.pathsep)))
        sys.path.sort(key=lambda folder: os.path.abspath(folder) in named)


def _write_event(path: str, event: str) -> int:
    """Returns its lock, which the worker inherits. If the file is unlocked, its worker has died."""
    import fcntl

    draft = os.path.join(os.path.dirname(path), f"{time.time_ns()}-{os.getpid()}.part")
    event_lock = _inheritable(paths.open_private(draft, os.O_RDWR | os.O_APPEND))
    try:
        fcntl.flock(event_lock, fcntl.LOCK_EX)
        with open(event_lock, "wb", closefd=False) as file:
            file.write(event.encode("utf-8", "surrogatepass"))
        os.replace(draft, path)
    except OSError:
        os.unlink(draft)
        raise
    return event_lock


def _inheritable(descriptor: int) -> int:
    """An inheritable copy, above the three standard descriptors, which the worker replaces."""
    import fcntl

    copy: int = fcntl.fcntl(descriptor, fcntl.F_DUPFD, 3)
    os.close(descriptor)
    return copy


def _open_for_worker(transcript: str) -> int:
    """A descriptor for the worker, in case the file is deleted before it looks; -1 if none."""
    try:
        return _inheritable(os.open(transcript, os.O_RDONLY | os.O_NONBLOCK))
    except (OSError, ValueError):
        return -1


def worker_command(*arguments: object) -> list[str]:
    # -I keeps the user's project off the import path.
    script = os.path.join(os.path.dirname(os.path.abspath(__file__)), "run_worker.py")
    return [sys.executable, "-I", "-S", "-X", "utf8", script, *map(str, arguments)]


def detach(*arguments: object, home: str) -> None:
    """Start run_worker.py in a session of its own."""
    ready, detached = map(_inheritable, os.pipe())
    if os.fork():
        # Claude Code may end this process group next, so wait until the child has left it.
        os.close(detached)
        os.read(ready, 1)
        os.close(ready)
        return
    try:
        environment = {**os.environ, **paths.config_variable(), "GRASK_HOME": home}
        os.setsid()
        os.chdir("/")
        null = _inheritable(os.open(os.devnull, os.O_RDWR))
        for standard in (0, 1, 2):
            os.dup2(null, standard)
        os.close(null)
        os.close(ready)
        os.close(detached)
        os.execve(sys.executable, worker_command(*arguments), environment)
    finally:
        os._exit(1)


def _log_failure(error: BaseException) -> None:
    try:
        from grask_core import log

        if isinstance(error, OSError):
            log.write(f"hook: could not start a worker: {error.strerror}")
        elif isinstance(error, ValueError):
            log.write("hook: ignored a payload that is not JSON with a transcript_path")
        else:
            log.crash("hook", error)
    except BaseException:
        pass
