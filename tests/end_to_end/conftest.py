import pytest

from tests.end_to_end.driving import ODD_FOLDER, install_plugin, take_grask_off_path
from tests.setup.helpers import install_at
from tests.support.real_cli import real_cli

__all__ = ["real_cli"]


@pytest.fixture(params=["plugin", "standalone"])
def cli(request, real_cli, tmp_path):
    """The real CLI with grask wired, once in each way."""
    if request.param == "plugin":
        install_plugin(real_cli, tmp_path / ODD_FOLDER)
    else:
        real_cli.run(*install_at(tmp_path / ODD_FOLDER), "install")
    take_grask_off_path(real_cli)
    return real_cli
