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


@pytest.fixture(params=["command", "file"])
def exclude(request, loop):
    def by_command(folder):
        assert loop.grask("exclude", folder).code == 0

    def by_file(folder):
        (folder / ".graskignore").touch()

    return by_command if request.param == "command" else by_file
