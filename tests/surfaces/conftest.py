import json

import pytest

from tests.support.loop import Loop
from tests.surfaces.project import Project


class User(Loop):
    def json(self, *argv, **options):
        return json.loads(self.grask(*argv, **options).out)

    def serve(self):
        return self.json("serve", "--json")

    def reason(self):
        return self.serve()["reason"]


@pytest.fixture
def user(home, clock):
    return User(home)


@pytest.fixture
def shop(home):
    return Project(home / "shop")
