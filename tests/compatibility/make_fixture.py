"""Write the current format's SQL dumps, by running the product against a scripted model.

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

from grask_core import clock, paths
from grask_core.errors import CallFailed
from grask_core.storage.database import FORMAT, open_database
from tests.support.loop import Loop
from tests.support.transcripts import Session

DUMPS = Path(__file__).with_name("formats")
# A day before the time at which the tests' clock is pinned.
START = datetime(2026, 12, 24, 9, tzinfo=timezone.utc)


def use_the_product(home):
    """Put rows in every table."""
    loop = Loop(home)

    def grask(*arguments):
        ran = loop.grask(*arguments)
        assert ran.code == 0, ran

    def job(name, words):
        session = Session(session_id=name).user(words).agent("So that a repeat is recognised.")
        loop.end(session.edit(f"/home/dev/shop/{name}.py", "post(url)", "post(url, key=key)"))

    grask("budget", "2.50")
    grask("exclude", "/home/dev/client")
    loop.end(Session("/home/dev/client", "excluded").user("Why is the export slow?"))
    grask("pause", "1h")
    grask("resume")
    job("forgotten", "Rename the handler.")
    grask("forget", "forgotten")
    job("silent", "Sort the imports.")
    job("answered", "Why does a retried payment need an idempotency key?")
    grask("record", 1, "--pick", "a")
    grask("vote", 1, "y")
    grask("dispute", 1)
    with open_database() as db:
        db.insert("todos", probe_id=1, kept_at=clock.stamp())
    job("rejected", "Why must the webhook signature be compared in constant time?")
    grask("record", 2, "--wrong", "--objection", "We never retry that call.")
    job("pending", "¿Por qué caduca la sesión después del reinicio?")
    loop.model.reply("verify", CallFailed("usage_limit"))
    job("deferred", "Why would the cursor skip rows under concurrent inserts?")


def dump(name, home):
    with closing(sqlite3.connect(Path(paths.data_dir(), name))) as db:
        [version] = db.execute("PRAGMA user_version").fetchone()
        statements = [*db.iterdump(), f"PRAGMA user_version = {version};\n"]
    return "\n".join(statements).replace(home, "/home/dev")


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=home)
        ticks = itertools.count()
        clock.now = lambda: START + timedelta(seconds=next(ticks))
        use_the_product(Path(home))
        for name, suffix in ((paths.DATABASE, ""), (paths.CONTROLS, "-controls")):
            (DUMPS / f"{FORMAT}{suffix}.sql").write_text(dump(name, home), encoding="utf-8")


if __name__ == "__main__":
    main()
