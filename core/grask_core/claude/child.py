"""Running `claude` within limits on time and output, and leaving nothing behind."""

from __future__ import annotations

import contextlib
import os
import subprocess
import tempfile
import time
from typing import IO, NamedTuple

from grask_core import limits
from grask_core.errors import CallFailed
from grask_core.paths import open_private
from grask_core.states import Failure
from grask_core.text import well_formed

# This shell reads the child's process id and waits for its own input to close. That happens even
# if we are killed outright, so the child never goes on spending, and its files never stay.
_CLEAN_UP = 'read -r pid; read -r _; [ -z "$pid" ] || kill -9 "-$pid"; command -p rm -f -- "$@"'


class Output(NamedTuple):
    status: int
    stdout: str
    stderr: str


def run(
    command: list[str], files: dict[str, str], prompt: str, folder: str, env: dict[str, str]
) -> Output:
    """`files` maps a flag to a text. The flag is given the path of a private file with the text."""
    paths = {flag: os.path.join(folder, f"tmp{os.urandom(4).hex()}") for flag in files}
    with contextlib.ExitStack() as opened:
        stdin, stdout, stderr = (
            opened.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in range(3)
        )
        stdin.write(prompt.encode())
        stdin.seek(0)
        cleaner = subprocess.Popen(
            ["/bin/sh", "-c", _CLEAN_UP, "sh", *paths.values()],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={},
            text=True,
            start_new_session=True,
        )
        with cleaner:
            for flag, path in paths.items():
                with open(path, "xb", opener=open_private) as file:
                    file.write(well_formed(files[flag]).encode())
                command = [*command, flag, path]
            try:
                child = subprocess.Popen(
                    command,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=folder,
                    env=env,
                    start_new_session=True,
                )
            except OSError as error:
                kind = Failure.NO_CLI if isinstance(error, FileNotFoundError) else Failure.CLI_ERROR
                detail = f"could not start {command[0]}: {error.strerror}"
                raise CallFailed(kind, detail, 0.0) from error
            print(child.pid, file=cleaner.stdin, flush=True)
            opened.callback(child.wait)
            _wait(child, [stdout, stderr])
        return Output(child.returncode, _text(stdout), _text(stderr))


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
