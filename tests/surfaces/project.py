"""A real repository, with uncommitted lines that a question can be about."""

import os
import subprocess

from grask_core.types import Code, Origin
from tests.support.questions import add_question

LINES = ("    key = fresh_key()", "", "    post(order, key)")
CODE = Code("pay.py", 2, LINES)
_PERSON = {"NAME": "Dev", "EMAIL": "dev@example.com"}
_IDENTITY = {f"GIT_{r}_{k}": v for r in ("AUTHOR", "COMMITTER") for k, v in _PERSON.items()}


class Project:
    def __init__(self, path):
        self.path = path.resolve()
        path.mkdir()
        self.run("git init -qb main; echo 'def send(order):' >pay.py; git add -A; git commit -qm a")
        with open(path / "pay.py", "a") as file:
            file.write("\n".join(LINES) + "\n")

    def run(self, script):
        environment = {**os.environ, **_IDENTITY}
        subprocess.run(["sh", "-ec", script], cwd=self.path, env=environment, check=True)

    def question(self, checkout=None, has_origin=True, **columns):
        checkout = str(checkout or self.path)
        origin = Origin(checkout, str(self.path), "main") if has_origin else None
        columns = {"signal": "new_pattern", "code": CODE, **columns}
        return add_question(cwd=checkout, origin=origin, **columns)
