import pytest

from tests.second_visit.developer import Developer


@pytest.fixture
def dev(home, clock):
    return Developer(home, clock)
