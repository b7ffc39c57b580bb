"""usage: dying_worker.py NOTE FOLDER

Runs a worker on the note again and again, each time in a new data folder under FOLDER, and kills
it one write later than the time before, until one finishes.
"""

import itertools
import os
import shutil
import signal
import sqlite3
import sys

from grask_core import paths
from grask_core.jobs import worker
from grask_core.storage import events
from grask_core.storage.database import open_database
from tests.support.loop import ScriptedModel


def work(note, writes_allowed):
    connect, writes = sqlite3.connect, itertools.count()

    def die_in_turn(statement):
        if statement.startswith(("INSERT", "UPDATE", "COMMIT")) and next(writes) == writes_allowed:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(die_in_turn)
        return connection

    sqlite3.connect = traced
    with open_database() as db, ScriptedModel().as_claude():
        worker.handle(db, note, events.take_over(note))


def main(note, folder):
    for writes_allowed in itertools.count():
        home = os.environ["GRASK_HOME"] = os.path.join(folder, str(writes_allowed))
        copy = shutil.copy(note, paths.private_dir(os.path.join(home, paths.SPOOL)))
        if os.fork() == 0:
            work(copy, writes_allowed)
            return 0
        _, status = os.wait()
        if not os.WIFSIGNALED(status):
            return os.WEXITSTATUS(status)
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
