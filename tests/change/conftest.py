import json

import pytest

from tests.safety.conftest import loop
from tests.support.repositories import Project

__all__ = ["loop"]

OLD = "def total(cart):\n  amount = sum(cart.prices)\n  return round(amount, 2)\n"
NEW = "def send(order):\n    key = fresh_key()\n    post(order, key)\n"
NEW_LINES = NEW.splitlines()


@pytest.fixture
def shop(tmp_path, clock):
    return Project(tmp_path / "shop", {"cart.py": OLD})


@pytest.fixture
def inspected(loop):
    def inspected(session):
        ran = loop.grask("inspect", loop.write(session), "--json")
        assert ran.code == 0, ran
        return json.loads(ran.out)

    return inspected


@pytest.fixture
def added(inspected):
    """The lines that count as the session's, by file."""

    def added(session):
        found = {}
        for hunk in inspected(session)["code"]:
            found.setdefault(hunk["file"], []).extend(hunk["lines"][at] for at in hunk["added"])
        return found

    return added
