"""The real Claude Code CLI, with a made-up key, in a network that holds only the mock API.

Import the `real_cli` fixture in a folder's conftest.py, and then:

    real_cli.run("grask", "install")
    real_cli.api.script(Text("Because of the lock."))
    session = real_cli.session()
    session.send("why?")
    session.wait_for("Because of the lock.")
    session.exit()
"""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.mock_api import STAGE_HEADER, MockApi
from tests.support.places import COMMANDS, ORIGINAL_ENVIRONMENT, REPOSITORY
from tests.support.waiting import WAIT_SECONDS, wait_until

API_KEY = "sk-ant-made-up-for-the-mock-api-0000000000"

# Runs in the new namespace: brings loopback up, hands back a listener, and stays until we leave.
_NAMESPACE_KEEPER = """
import fcntl, socket, struct
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
listener = socket.create_server(("127.0.0.1", 0))
channel = socket.socket(fileno=0)
socket.send_fds(channel, [b"."], [listener.fileno()])
listener.close()
channel.recv(1)
"""


class Unavailable(Exception):
    """This machine lacks something that the harness needs."""


def skip_or_fail(reason):
    """CI installs everything, so a skip there would hide a test that never runs."""
    if ORIGINAL_ENVIRONMENT.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def find_real_claude():
    """Never from PATH, where a developer's own install would be picked up without their say."""
    if named := ORIGINAL_ENVIRONMENT.get("GRASK_TEST_CLAUDE"):
        candidates = [Path(named).absolute()]
    else:
        packages = REPOSITORY / ".ci" / "cache" / "cli" / "node_modules" / "@anthropic-ai"
        candidates = sorted(packages.glob("claude-code-linux-*/claude"))
    for candidate in candidates:
        if os.access(candidate, os.X_OK):
            return candidate
    raise Unavailable("Claude Code not found: run .ci/run once, or set GRASK_TEST_CLAUDE")


def _tool(name):
    if found := shutil.which(name, path=ORIGINAL_ENVIRONMENT["PATH"]):
        return found
    raise Unavailable(f"{name} is not installed")


class LoopbackNetwork:
    """A network namespace with no way out. `enter` is the command prefix that runs inside it."""

    def __init__(self):
        root = os.geteuid() == 0
        nsenter, unshare = _tool("nsenter"), _tool("unshare")
        self._channel, theirs = socket.socketpair()
        with theirs:
            command = [unshare, "-n" if root else "-rn", sys.executable, "-c", _NAMESPACE_KEEPER]
            self._keeper = subprocess.Popen(command, stdin=theirs, stderr=subprocess.PIPE, env={})
        descriptors = socket.recv_fds(self._channel, 1, 1)[1]
        if not descriptors:
            raise Unavailable(f"no network namespace: {self.close().strip()}")
        self.listener = socket.socket(fileno=descriptors[0])
        as_user = [] if root else ["--user", "--preserve-credentials"]
        self.enter = [nsenter, f"--target={self._keeper.pid}", "--net", *as_user]

    def close(self):
        self._channel.close()
        return self._keeper.communicate()[1].decode()


class RealCli:
    """A scratch user with a `home`, a `project` and an `environment`, which a test may change."""

    def __init__(self, root, home=None):
        self._claude = find_real_claude()
        self._network = LoopbackNetwork()
        self.api = MockApi(self._network.listener)
        root = Path(root).resolve()
        self.home, self.project, self.programs = (
            home or root / "home",
            root / "project",
            root / "bin",
        )
        for folder in (self.home / ".claude", self.project, self.programs):
            folder.mkdir(parents=True, exist_ok=True)
        self.environment = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(self.programs), str(COMMANDS), "/usr/bin", "/bin"]),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "ANTHROPIC_API_KEY": API_KEY,
            "ANTHROPIC_BASE_URL": self.api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        self.write_launcher()
        self._skip_onboarding()
        # A socket's path must be short, and pytest's folders are not.
        self._tmux_folder = tempfile.TemporaryDirectory(prefix="tmux")
        self._tmux_socket = Path(self._tmux_folder.name) / "socket"

    def write_launcher(self, first=""):
        """Put `claude` on the user's PATH. `first` is a line of shell to run before it."""
        launcher = self.programs / "claude"
        header = f'export ANTHROPIC_CUSTOM_HEADERS="{STAGE_HEADER}: $GRASK_STAGE"'
        launcher.write_text(
            f'#!/bin/sh\n{first}\n[ -z "$GRASK_STAGE" ] || {header}\n'
            f'exec {shlex.quote(str(self._claude))} "$@"\n'
        )
        launcher.chmod(0o755)

    def _skip_onboarding(self):
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        (self.home / ".claude.json").write_text(json.dumps(state))

    def run(self, *command, stdin="", cwd=None, check=True):
        """Run a command as this user, inside the closed network."""
        done = subprocess.run(
            [*self._network.enter, *map(str, command)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd or self.project,
            env=self.environment,
            timeout=WAIT_SECONDS * 2,
        )
        assert not check or done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
        return done

    def tmux(self, *arguments, check=True):
        server = [_tool("tmux"), "-u", "-f", os.devnull, "-S", self._tmux_socket]
        return self.run(*server, *arguments, check=check).stdout

    def pane(self, *command, columns=120, rows=50):
        """Start a terminal program. Its last screen stays readable after it exits."""
        words = ["env", "TERM=xterm-256color"]
        words += [f"{name}={value}" for name, value in self.environment.items()]
        words += map(str, command)
        keep = ["set-option", "-g", "remain-on-exit", "on", ";"]
        size = ["-x", str(columns), "-y", str(rows)]
        pane_id = self.tmux(*keep, "new-session", "-dP", "-F", "#{pane_id}", *size, *words)
        return Pane(self, pane_id.strip())

    def session(self, *arguments, permission_mode="default"):
        """An interactive session in `project`, ready for its first prompt."""
        pane = self.pane("claude", "--permission-mode", permission_mode, *arguments)
        pane.wait_for("❯")
        return pane

    @property
    def transcripts(self):
        return sorted((self.home / ".claude" / "projects").glob("*/*.jsonl"))

    def transcript_with(self, text):
        """Claude Code writes a reply to the file a moment after it shows it."""
        wanted = text.encode()
        return wait_until(lambda: [t for t in self.transcripts if wanted in t.read_bytes()])[0]

    def close(self):
        # The sessions that end now must start no worker that outlives the test.
        (self.home / ".claude" / "grask.uninstalled").touch()
        if self._tmux_socket.exists():
            self.tmux("kill-server", check=False)
        self._tmux_folder.cleanup()
        self.api.close()
        self._network.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


class Pane:
    def __init__(self, cli, pane_id):
        self._cli, self._id = cli, pane_id

    def _tmux(self, command, *arguments):
        return self._cli.tmux(command, "-t", self._id, *arguments)

    def screen(self):
        """What is shown, with the lines that have scrolled away."""
        return self._tmux("capture-pane", "-pJ", "-S", "-")

    def shows(self, text):
        """Spacing is ignored, so a wrapped line still counts."""
        return "".join(text.split()) in "".join(self.screen().split())

    def wait_for(self, text):
        wait_until(lambda: self.shows(text), lambda: f"for {text!r} in:\n{self.screen()}")

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def send(self, line):
        """Type a line and press Enter. An Enter that arrives with the text counts as pasted."""
        before = self.screen()
        self._tmux("send-keys", "-l", "--", line)
        wait_until(lambda: self.screen() != before and self.shows(line), self.screen)
        self.press("Enter")

    def wait_for_exit(self):
        """The program's exit status."""

        def status():
            # tmux can miss the signal that a pane ended. Any other child's exit makes it look.
            # It can miss that one too, so nothing waits for it.
            self._cli.tmux("run-shell", "-b", "true")
            return self._tmux("display-message", "-p", "#{pane_dead_status}").strip()

        return int(wait_until(status, self.screen))

    def kill(self):
        """SIGKILL, which leaves the program no time to run a hook."""
        os.kill(int(self._tmux("display-message", "-p", "#{pane_pid}")), signal.SIGKILL)
        wait_until(self.has_exited)

    def has_exited(self):
        return self._tmux("display-message", "-p", "#{pane_dead}").strip() == "1"

    def exit(self):
        self.send("/exit")
        return self.wait_for_exit()


@pytest.fixture
def real_cli(home):
    """Shares the test's own home, so the test process sees the same database."""
    try:
        _tool("tmux")
        cli = RealCli(home.parent / "real", home)
    except Unavailable as missing:
        skip_or_fail(str(missing))
    with cli:
        yield cli
    assert not cli.api.errors
