"""Every test runs in a scratch home, with no credentials and no way to a real `claude`."""

import fnmatch
import gc
import os
import sqlite3
import sys
import tempfile
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from grask_core import clock as real_clock
from tests.support.places import ORIGINAL_ENVIRONMENT

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Otherwise each full garbage collection walks every module and test again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Empty the environment, and put a `claude` that refuses to run first on PATH."""
    # `mktemp` lists every earlier folder to number the new one, which adds up over a run.
    root = Path(tempfile.mkdtemp(prefix="u", dir=tmp_path_factory.getbasetemp()))
    home, programs = root / "home", root / "bin"
    home.mkdir()
    programs.mkdir()
    refusal = programs / "claude"
    refusal.write_text("#!/bin/sh\necho 'tests may not run a real claude' >&2\nexit 97\n")
    refusal.chmod(0o755)
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    search = [programs, Path(sys.executable).parent, ORIGINAL_ENVIRONMENT["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, search)))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("LANG", "C.UTF-8")
    yield home
    # A process that waits for a session to go idle exits when its event file is deleted.
    # Unlike `rglob`, `os.walk` passes over a folder that Claude Code deletes meanwhile.
    for folder, _, names in os.walk(root):
        for event in fnmatch.filter(names, "*.idle"):
            Path(folder, event).unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def no_fsync(monkeypatch):
    """A scratch database need not survive a power cut, and flushing it is much of a test's time."""
    connect = sqlite3.connect

    def unflushed(*arguments, **options):
        connection = connect(*arguments, **options)
        # Some tests open a damaged or locked file, which must fail later, in the product's code.
        with suppress(sqlite3.Error, UnicodeDecodeError):
            connection.execute("PRAGMA synchronous = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", unflushed)


@pytest.fixture
def programs(home):
    """The folder at the front of PATH."""
    return home.parent / "bin"


class Clock:
    def __init__(self):
        self.time = datetime(2026, 12, 25, 9, tzinfo=timezone.utc)

    def advance(self, **span):
        self.time += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    """Pins this process's time. Child processes keep the real one."""
    pinned = Clock()
    monkeypatch.setattr(real_clock, "now", lambda: pinned.time)
    return pinned
