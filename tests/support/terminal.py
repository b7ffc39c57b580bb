"""Real terminals for tests: a pseudo-terminal for raw bytes, and a private tmux for a screen."""

import contextlib
import fcntl
import os
import select
import shlex
import shutil
import struct
import subprocess
import tempfile
import termios
import time
from functools import partial

import pytest
from rich.console import Console
from rich.text import Text

from tests.support import waiting
from tests.support.places import COMMANDS

WAIT_SECONDS = 30
INBOX = str(COMMANDS / "grask-tui")
_CONSOLE = Console()


wait_until = partial(waiting.wait_until, seconds=WAIT_SECONDS)


class Pty:
    """A program on a terminal of its own. `typed` is waiting for it when it starts."""

    def __init__(self, *command, size=(80, 24), typed=b"", env=None, controlling=True):
        self.master, self.slave = os.openpty()
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        self.output = b""
        os.write(self.master, typed)
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**os.environ, "TERM": "xterm-256color", **(env or {})},
            start_new_session=True,
            preexec_fn=_take_terminal if controlling else None,
        )

    def resize(self, columns, rows):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def send(self, text):
        os.write(self.master, text if isinstance(text, bytes) else text.encode())

    def read(self, seconds=0):
        if not select.select([self.master], [], [], seconds)[0]:
            return b""
        try:
            data = os.read(self.master, 65536)
        except OSError:
            return b""
        self.output += data
        return data

    def wait_for(self, text, times=1):
        deadline = time.monotonic() + WAIT_SECONDS
        while self.output.count(text.encode()) < times:
            assert time.monotonic() < deadline, f"{text!r} never came: {self.output[-2000:]!r}"
            self.read(0.1)

    def wait_for_exit(self):
        def ended():
            while self.master is not None and self.read():
                pass
            return self.process.poll() is not None

        wait_until(ended, lambda: repr(self.output[-2000:]))
        ended()
        return self.process.returncode

    def hang_up(self):
        os.close(self.master)
        self.master = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        if self.master is not None:
            self.hang_up()
        self.process.wait()
        os.close(self.slave)


def _take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Tmux:
    """A server on a socket of its own, with one window that runs `command`."""

    def __init__(self, *command, size=(80, 24), config="", env=None):
        if not shutil.which("tmux"):
            pytest.skip("tmux is not installed")
        # A socket's path is limited to about 100 bytes, which pytest's folders can exceed.
        self._folder = tempfile.mkdtemp(prefix="grask-", dir="/tmp")
        self.program = [shutil.which("tmux"), "-u", "-S", os.path.join(self._folder, "socket")]
        path = os.path.join(self._folder, "tmux.conf")
        with open(path, "w", encoding="utf-8") as file:
            file.write(f"set -g status off\nset -s escape-time 0\n{config}\n")
        columns, rows = map(str, size)
        start = ["-f", path, "new-session", "-d", "-x", columns, "-y", rows]
        script = f'{shlex.join(command)}; echo "exit status $?"; exec cat'
        subprocess.run(
            [*self.program, *start, "/bin/sh", "-c", script],
            env={**os.environ, "SHELL": "/bin/sh", **(env or {})},
            check=True,
        )

    def run(self, *arguments):
        command = [*self.program, *arguments]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def screen(self, styled=False):
        return self.run("capture-pane", "-p", *(["-e"] if styled else []))

    def cells(self):
        """How each visible character looks, by its place. Spaces look the same in any style."""
        found = {}
        for row, line in enumerate(Text.from_ansi(self.screen(styled=True)).split()):
            for column, character in enumerate(line.plain):
                style = line.get_style_at_offset(_CONSOLE, column)
                colour, behind = (shade and shade.number for shade in (style.color, style.bgcolor))
                if character != " " or behind is not None:
                    weight = bool(style.bold), bool(style.dim), bool(style.reverse)
                    found[row, column] = (character, weight, colour, behind)
        return found

    def wait_for(self, text):
        return wait_until(lambda: text in (screen := self.screen()) and screen, self.screen)

    def press(self, *keys):
        self.run("send-keys", *keys)

    def type(self, text, gap):
        """A key every `gap` seconds. The server keeps the pace, so no process starts between."""
        steps = (["send-keys", "-H", *(f"{byte:x}" for byte in key.encode())] for key in text)
        self.run(*(word for step in steps for word in (*step, ";", "run", "-d", str(gap), ";")))

    def client(self, size=(80, 24)):
        """Attach from the pane of another server: the only way to see and type in a popup."""
        return Tmux("env", "-u", "TMUX", *self.program, "attach", size=size)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(subprocess.CalledProcessError):
            self.run("kill-server")
        shutil.rmtree(self._folder)
