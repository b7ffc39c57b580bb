import pytest

from grask_core.setup import checks


@pytest.fixture
def wired(monkeypatch):
    monkeypatch.setattr(checks, "hook_is_wired", lambda: True)
