import sqlite3
from contextlib import suppress

import pytest

from tests.support.loop import Loop, RealLoop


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
def loop(home, clock):
    return Loop(home)


@pytest.fixture
def real(home, programs):
    real = RealLoop(home, programs)
    yield real
    real.claude.release()
    real.wait()


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "client"
    (folder / "src").mkdir(parents=True)
    return folder


@pytest.fixture(params=["command", "file"])
def exclude(request, loop):
    def by_command(folder):
        assert loop.grask("exclude", folder).code == 0

    def by_file(folder):
        (folder / ".graskignore").touch()

    return by_command if request.param == "command" else by_file
