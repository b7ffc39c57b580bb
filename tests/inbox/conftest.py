import pytest

from grask_core.setup import checks
from grask_tui import guard


class Stopwatch:
    def __init__(self):
        self.seconds = 0.0

    def advance(self, seconds):
        self.seconds += seconds


@pytest.fixture
def stopwatch(monkeypatch):
    """Pins the time by which keys are judged too early."""
    pinned = Stopwatch()
    monkeypatch.setattr(guard, "now", lambda: pinned.seconds)
    return pinned


@pytest.fixture
def wired(monkeypatch):
    monkeypatch.setattr(checks, "capture_is_wired", lambda: True)
