"""Screenshots of the real `grask-tui` in a private tmux, with a scratch home.

python -m tests.screenshots              rewrites the README's image, docs/inbox.svg
python -m tests.screenshots --all DIR    every state and size, dark, light and with NO_COLOR
"""

import argparse
import contextlib
import os
import shutil
import tempfile
import time
from pathlib import Path

from grask_core.setup.install import install
from grask_core.storage import stops
from grask_core.storage.database import database_path, open_database
from tests.inbox.samples import a_reading_under_way, add_a_week, add_typical, answer_elsewhere
from tests.screenshots.svg import PALETTES, as_svg
from tests.support.places import REPOSITORY
from tests.support.questions import add_question
from tests.support.terminal import INBOX, Tmux

SIZES = [(40, 20), (46, 40), (80, 24), (120, 40)]
README_SIZE = (80, 22)
SETTLE_SECONDS = 0.7
FENCED_STEM = """この関数は `list[int]` を返します。毎回、同じリストでしょうか。
```python
def add(item, items=[]):
    items.append(item)
    return items
```
`add(1)` の後、`add(2)` は何を返しますか？"""


def fenced():
    add_question(FENCED_STEM, ["`[2]`", "`[1, 2]`", "`TypeError` になる"], topic="既定の引数")


def pause():
    with open_database() as db:
        stops.pause(db, None)


def corrupt():
    os.makedirs(os.path.dirname(database_path()), exist_ok=True)
    Path(database_path()).write_text("not a database " * 100)


ASKED = [install, add_typical]
# name: (what is stored, then what is typed or done, text that shows when it has been)
STATES = {
    "question": (ASKED, [], "pick"),
    "highlight": (ASKED, ["j", "j"], "Enter picks"),
    "typing": (ASKED, ["git status"], "Typing ignored"),
    "other-layout": (ASKED, ["ф"], "Latin"),
    "correct": (ASKED, ["b", "y"], "Noted"),
    "incorrect": (ASKED, ["a"], "Incorrect"),
    "skipped": (ASKED, ["s"], "Skipped"),
    "copied": (ASKED, ["a", "p"], "Copied"),
    "reason": (ASKED, ["w", "the mailer never throws"], "never throws"),
    "rejected": (ASKED, ["/wrong\r"], "rejected"),
    "disputing": (ASKED, ["a", "w"], "wrong with the key"),
    "disputed": (ASKED, ["a", "/wrong\r"], "disputed"),
    "elsewhere": (ASKED, [answer_elsewhere], "somewhere"),
    "fenced": ([install, fenced], [], "pick"),
    "warned": ([add_typical, pause], [], "grask is not reading"),
    "help": (ASKED, ["?"], "A result"),
    "first-run": ([], [], "install"),
    "installed": ([], ["i"], "Installed"),
    "at-rest": ([install, add_a_week], [], "Last readings"),
    "hook-removed": ([add_a_week], [], "grask is not reading"),
    "past": ([install, add_a_week], ["h"], "past answers"),
    "reading": ([install, a_reading_under_way], [], "Reading"),
    "corrupt": ([install, corrupt], [], "corrupt"),
}


@contextlib.contextmanager
def scratch_home():
    search = os.pathsep.join([os.path.dirname(shutil.which("tmux") or ""), os.defpath])
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, LANG="C.UTF-8", PATH=search)
        yield


def jobs(state, env):
    prepare, steps, expected = STATES[state]
    with scratch_home(), contextlib.ExitStack() as lasting:
        for step in prepare:
            if isinstance(made := step(), contextlib.AbstractContextManager):
                lasting.enter_context(made)
        with Tmux(INBOX, size=SIZES[-1], env=env) as tmux:
            tmux.wait_for("q quit")
            for step in steps:
                time.sleep(SETTLE_SECONDS)
                step() if callable(step) else tmux.press("-l", step)
            tmux.wait_for(expected)
            for columns, rows in SIZES:
                tmux.run("resize-window", "-x", str(columns), "-y", str(rows))
                time.sleep(SETTLE_SECONDS)
                yield (columns, rows), tmux.screen(styled=True)


def readme_image():
    with scratch_home(), Tmux(INBOX, "--demo", size=README_SIZE) as tmux:
        tmux.wait_for("q quit")
        time.sleep(2 * SETTLE_SECONDS)
        return as_svg(tmux.screen(styled=True), README_SIZE, PALETTES["dark"])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--all", metavar="DIR", type=Path)
    parser.add_argument("states", nargs="*", help="with --all, only these")
    args = parser.parse_args()
    if args.all is None:
        (REPOSITORY / "docs" / "inbox.svg").write_text(readme_image(), encoding="utf-8")
        return
    args.all.mkdir(parents=True, exist_ok=True)
    for state in args.states or STATES:
        for env, looks in (({}, PALETTES), ({"NO_COLOR": "1"}, {"plain": PALETTES["light"]})):
            for size, screen in jobs(state, env):
                for name, palette in looks.items():
                    path = args.all / f"{state}-{size[0]}x{size[1]}-{name}.svg"
                    path.write_text(as_svg(screen, size, palette), encoding="utf-8")


if __name__ == "__main__":
    main()
