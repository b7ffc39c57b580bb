"""Write the current format's SQL dump, by running the product against the fake claude.

Run it once for each new format, and never change the dump of a released one:

    python -m tests.compatibility.make_fixture
"""

import itertools
import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

from grask_core import clock
from grask_core.cli.main import main
from grask_core.storage.database import FORMAT, database_path
from tests.support.fake_claude import FakeClaude, failure
from tests.support.loop import Loop
from tests.support.transcripts import Session

DUMPS = Path(__file__).with_name("formats")
# A day before the time at which the tests' clock is pinned.
START = datetime(2026, 12, 24, 9, tzinfo=timezone.utc)


def use_the_product(folder):
    """Put rows in every table. `folder` is on PATH, and takes the fake and the transcripts."""
    claude = FakeClaude(folder)

    def grask(*arguments, status=0):
        assert main(list(map(str, arguments))) == status

    def capture(name, words, status=0):
        session = Session(session_id=name).user(words).agent("So that a repeat is recognised.")
        session.edit("/home/dev/shop/pay.py", "post(url)", "post(url, key=key)")
        grask("capture", session.write(folder), "--go", status=status)

    grask("budget", "2.50")
    grask("exclude", "/home/dev/client")
    Loop(folder).end(Session("/home/dev/client", "excluded").user("Why is the export slow?"))
    grask("pause", "1h")
    grask("resume")
    capture("forgotten", "Rename the handler.")
    grask("forget", "forgotten")
    capture("silent", "Sort the imports.")
    capture("answered", "Why does a retried payment need an idempotency key?")
    grask("record", 1, "--pick", "a")
    grask("vote", 1, "y")
    capture("rejected", "Why must the webhook signature be compared in constant time?")
    grask("record", 2, "--wrong", "--objection", "We never retry that call.")
    capture("pending", "¿Por qué caduca la sesión después del reinicio?")
    claude.reply("verify", failure("usage_limit"))
    capture("deferred", "Why would the cursor skip rows under concurrent inserts?", status=1)


def dump():
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=home)
        ticks = itertools.count()
        clock.now = lambda: START + timedelta(seconds=next(ticks))
        use_the_product(Path(home))
        with closing(sqlite3.connect(database_path())) as db:
            statements = [*db.iterdump(), f"PRAGMA user_version = {FORMAT};\n"]
        return "\n".join(statements).replace(home, "/home/dev")


if __name__ == "__main__":
    DUMPS.mkdir(exist_ok=True)
    (DUMPS / f"{FORMAT}.sql").write_text(dump(), encoding="utf-8")
