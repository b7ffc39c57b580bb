"""Running `claude` within limits on time and output, and leaving nothing behind."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import IO, Callable, NamedTuple

from grask_core import limits
from grask_core.errors import CallFailed
from grask_core.states import Failure
from grask_core.text import well_formed

_PR_SET_PDEATHSIG = 1


class Output(NamedTuple):
    status: int
    stdout: str
    stderr: str


def run(command: list[str], prompt: str, folder: str, environment: dict[str, str]) -> Output:
    with contextlib.ExitStack() as files:
        stdin, stdout, stderr = (
            files.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in range(3)
        )
        stdin.write(prompt.encode())
        stdin.seek(0)
        try:
            child = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=environment,
                start_new_session=True,
                preexec_fn=_dying_with_this_process(),
            )
        except OSError as error:
            kind = Failure.NO_CLI if isinstance(error, FileNotFoundError) else Failure.CLI_ERROR
            detail = f"could not start {command[0]}: {error.strerror}"
            raise CallFailed(kind, detail, 0.0) from error
        try:
            _wait(child, [stdout, stderr])
        finally:
            # macOS answers with a PermissionError when only zombies are left in the group.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        return Output(child.returncode, _text(stdout), _text(stderr))


@contextlib.contextmanager
def private_file(text: str, folder: str) -> Iterator[str]:
    """A path to `text`. A shell removes the file once its input closes, so a kill leaves none."""
    descriptor, path = tempfile.mkstemp(dir=folder)
    with (
        open(descriptor, "wb") as file,
        subprocess.Popen(
            ["/bin/sh", "-c", 'read -r _; command -p rm -f -- "$0"', path],
            stdin=subprocess.PIPE,
            cwd="/",
            env={},
            start_new_session=True,
        ),
    ):
        file.write(well_formed(text).encode())
        file.flush()
        yield path


def _wait(child: subprocess.Popen[bytes], outputs: list[IO[bytes]]) -> None:
    deadline = time.monotonic() + limits.CALL_SECONDS
    while child.returncode is None:
        if time.monotonic() > deadline:
            raise CallFailed(Failure.TIMEOUT, f"no reply within {limits.CALL_SECONDS} seconds")
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(limits.CHILD_POLL_SECONDS)
        if sum(os.fstat(file.fileno()).st_size for file in outputs) > limits.CALL_OUTPUT_BYTES:
            detail = f"over {limits.CALL_OUTPUT_BYTES:,} bytes of output"
            raise CallFailed(Failure.BAD_REPLY, detail)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(limits.CALL_OUTPUT_BYTES).decode("utf-8-sig", "replace")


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
