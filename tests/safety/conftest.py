import pytest

from tests.support.loop import Loop, RealLoop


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
