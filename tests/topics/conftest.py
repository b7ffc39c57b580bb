import pytest

from tests.topics.developer import Developer


@pytest.fixture
def dev(home, clock):
    return Developer(home, clock)
