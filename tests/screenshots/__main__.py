"""Screenshots of the real `grask-tui` in a private tmux, with a scratch home.

python -m tests.screenshots              rewrites the README's image, docs/inbox.svg
python -m tests.screenshots --all DIR    every state, size and palette, for looking over
"""

import argparse
import contextlib
import itertools
import os
import shutil
import tempfile
from pathlib import Path

from grask_core import clock
from grask_core.delivery.inbox import Inbox
from grask_core.setup.install import install
from grask_core.storage import holds
from grask_core.storage.database import database_path, open_database
from tests.screenshots.svg import PALETTES, as_svg
from tests.support.places import REPOSITORY
from tests.support.questions import add_question, add_session
from tests.support.terminal import INBOX, Tmux

SIZES = [(40, 12), (80, 24), (200, 50)]
README_SIZE = (84, 26)
CODE_STEM = """この関数は `list[int]` を返します。
```python
def add(item, items=[]):
    items.append(item)
    return items
```
`add(1)` の後、`add(2)` は何を返しますか？"""


def fenced_code():
    add_question(CODE_STEM, ["`[2]`", "`[1, 2]`", "`TypeError` が発生します"], topic="既定の引数")


def paused():
    add_question()
    with open_database() as db:
        holds.pause(db, None)


def writing():
    install()
    with open_database() as db:
        add_session(db, "capturing", at=clock.stamp())


def corrupt():
    os.makedirs(os.path.dirname(database_path()))
    Path(database_path()).write_text("not a database " * 100)


def answer_elsewhere(_):
    with Inbox() as inbox:
        inbox.skip(inbox.current())


def keys(*names):
    return lambda tmux: tmux.press(*names)


# name: (what is stored, flags, what then happens, text that shows when it has)
STATES = {
    "question": (None, ["--demo"], None, "pick"),
    "highlight": (None, ["--demo"], keys("Down", "Down"), "enter"),
    "correct": (add_question, [], keys("b", "y"), "Noted"),
    "incorrect": (None, ["--demo"], keys("a"), "Incorrect"),
    "skip-offered": (add_question, [], keys("Enter"), "again"),
    "skipped": (add_question, ["--popup"], keys("s"), "Skipped"),
    "reason": (add_question, [], keys("w", "we set pipefail"), "pipefail"),
    "rejected": (add_question, [], keys("w", "Enter"), "rejected"),
    "elsewhere": (add_question, [], answer_elsewhere, "somewhere"),
    "code": (fenced_code, [], None, "pick"),
    "paused": (paused, [], None, "pick"),
    "help": (add_question, [], keys("?"), "keys"),
    "first-run": (None, [], None, "install"),
    "installed": (None, [], keys("i"), "Installed"),
    "empty": (install, ["--popup"], None, "close"),
    "writing": (writing, [], None, "Reading"),
    "corrupt": (corrupt, [], None, "quit"),
}


@contextlib.contextmanager
def scratch_home():
    search = os.pathsep.join([os.path.dirname(shutil.which("tmux") or ""), os.defpath])
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, LANG="C.UTF-8", PATH=search)
        yield


def capture(state, size):
    prepare, flags, act, expected = STATES[state]
    with scratch_home():
        if prepare:
            prepare()
        with Tmux(INBOX, *flags, size=size) as tmux:
            tmux.wait_for("grask")
            if act:
                act(tmux)
            tmux.wait_for(expected)
            return tmux.screen(styled=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--all", metavar="DIR", type=Path)
    folder = parser.parse_args().all
    if folder is None:
        image = as_svg(capture("incorrect", README_SIZE), README_SIZE, PALETTES["dark"])
        (REPOSITORY / "docs" / "inbox.svg").write_text(image, encoding="utf-8")
        return
    folder.mkdir(parents=True, exist_ok=True)
    for state, size in itertools.product(STATES, SIZES):
        screen = capture(state, size)
        for name, palette in PALETTES.items():
            path = folder / f"{size[0]}x{size[1]}-{name}-{state}.svg"
            path.write_text(as_svg(screen, size, palette), encoding="utf-8")


if __name__ == "__main__":
    main()
