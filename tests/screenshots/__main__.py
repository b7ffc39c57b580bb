"""Screenshots of the real `grask-tui` in a private tmux, with a scratch home.

python -m tests.screenshots              rewrites the README's image, docs/inbox.svg
python -m tests.screenshots --all DIR    every state and size, dark, light and with NO_COLOR
"""

import argparse
import contextlib
import itertools
import json
import os
import re
import shutil
import tempfile
import textwrap
import time
from pathlib import Path

from rich.text import Text

from grask_core.inbox.example import example_inbox
from grask_core.setup.install import install
from grask_core.storage import questions, stops
from grask_core.storage.database import database_path, open_database
from tests.inbox.samples import (
    CODE,
    EXPLANATION,
    OPTIONS,
    REASONS,
    STEM,
    a_job_under_way,
    add_a_week,
    add_typical,
    answer_elsewhere,
)
from tests.screenshots.svg import PALETTES, as_svg
from tests.support.loop import Loop
from tests.support.places import COMMANDS, REPOSITORY
from tests.support.questions import add_question
from tests.support.repositories import Project
from tests.support.terminal import INBOX, Tmux

SIZES = [(40, 20), (46, 30), (80, 24), (120, 40)]
README_SIZE = (80, 26)
SETTLE_SECONDS = 1.4
RATES = """from concurrent import futures

from checkout.carriers import fetch_live_rates


def shipping_rates(cached_rates):
"""
FENCED_STEM = """この関数は `list[int]` を返します。毎回、同じリストでしょうか。
```python
def add(item, items=[]):
    items.append(item)
    return items
```
`add(1)` の後、`add(2)` は何を返しますか？"""


def fenced():
    add_question(FENCED_STEM, ["`[2]`", "`[1, 2]`", "`TypeError` になる"], topic="既定の引数")


def long():
    add_question(STEM, OPTIONS, 1, EXPLANATION * 3, code=CODE, reasons=json.dumps(REASONS))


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
    "correct": (ASKED, ["b", "y"], "Voted"),
    "incorrect": (ASKED, ["a"], "Incorrect"),
    "long": ([install, long], ["a"], "Incorrect"),
    "kept": (ASKED, ["b", "t"], "Kept"),
    "skipped": (ASKED, ["s"], "Skipped"),
    "copied": (ASKED, ["a", "p"], "Copied"),
    "reason": (ASKED, ["w", "the mailer never throws"], "never throws"),
    "rejected": (ASKED, ["/wrong\r"], "rejected"),
    "disputing": (ASKED, ["a", "w"], "right answer wrong"),
    "disputed": (ASKED, ["a", "/wrong\r"], "disputed"),
    "elsewhere": (ASKED, [answer_elsewhere], "somewhere"),
    "fenced": ([install, fenced], [], "pick"),
    "warned": ([add_typical, pause], [], "grask is not reading"),
    "help": (ASKED, ["?"], "A result"),
    "first-run": ([], [], "install"),
    "ask-offer": ([], ["r"], "again"),
    "asked": ([], ["r", "r"], "Asked"),
    "installed": ([], ["i"], "Installed"),
    "at-rest": ([install, add_a_week], [], "Recent jobs"),
    "hook-removed": ([add_a_week], [], "grask is not reading"),
    "past": ([install, add_a_week], ["h"], "history"),
    "expired": ([install, add_a_week, lambda: add_typical(days_old=7.1)], ["h", "j"], "expired"),
    "reading": ([install, a_job_under_way], [], "Reading"),
    "corrupt": ([install, corrupt], [], "corrupt"),
}


@contextlib.contextmanager
def scratch_home():
    search = os.pathsep.join([os.path.dirname(shutil.which("tmux") or ""), os.defpath])
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, LANG="C.UTF-8", PATH=search)
        os.chdir(home)
        yield


def screens(state, env):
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


def ask_in_a_shop():
    """Run `grask ask` on new code, with the example question as the model's reply.

    Returns the letter of the right answer.
    """
    with example_inbox() as inbox:
        stored = questions.find(inbox.database(), inbox.current().id)
    written, loop = stored.question, Loop(Path.home())
    shop = Project(Path.home() / "shop", {"README.md": "A shop.\n"})
    shop.git("checkout", "-qb", "live-rates")
    body = textwrap.indent("\n".join(written.code.lines), "    ")
    shop.save({written.code.path: f"{RATES}{body}\n"})
    os.chdir(shop.top)

    def verify(request):
        shown = re.findall(r"<option .*?>(.*?)</option>", request.prompt)
        reasons = dict(zip(written.options, written.reasons))
        options = [{"correct": o == written.answer, "reason": reasons[o]} for o in shown]
        return {"answerable": True, "options": options}

    candidate = {
        "turn": 0,
        "quote": written.code.lines[0],
        "file": written.code.path,
        "signal": "new_pattern",
        "topic": stored.topic,
        "shows": "Someone who approved this would expect checkout to wait for two seconds at most.",
    }
    question = {
        "question": written.stem,
        "code": body.splitlines(),
        "answer": written.answer,
        "distractors": [option for option in written.options if option != written.answer],
        "explanation": written.explanation,
    }
    for stage, reply in (
        ("triage", {"moments": [candidate]}),
        ("probe", question),
        ("verify", verify),
    ):
        loop.model.reply(stage, reply)
    asked = json.loads(loop.grask("ask", "--json").out)
    return "abcd"[asked["options"].index(written.answer)]


def readme_image():
    """One run, in three frames: the question, its result kept with `t`, and `grask todo`."""
    script = f'"{INBOX}"; clear; echo "$ grask todo"; "{COMMANDS}/grask" todo; exec cat'
    with scratch_home():
        install()
        right = ask_in_a_shop()
        with Tmux("/bin/sh", "-c", script, size=README_SIZE) as tmux:

            def frame(text):
                tmux.wait_for(text)
                time.sleep(SETTLE_SECONDS)
                return tmux.screen(styled=True)

            question = frame("q quit")
            tmux.press(right)
            frame("Correct")
            tmux.press("t")
            result = frame("Kept")
            tmux.press("q")
            frames = [question, result, frame("$ grask todo")]
    return as_svg([without_gaps(each) for each in frames], README_SIZE[0], PALETTES["dark"])


def without_gaps(screen):
    """Each run of empty rows becomes one, so that the picture is no taller than it need be."""
    rows = itertools.groupby(
        screen.splitlines(), lambda row: Text.from_ansi(row).plain.strip() == ""
    )
    return "\n".join(
        "".join(map(str.strip, run)) if empty else "\n".join(run) for empty, run in rows
    )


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
    args.all = args.all.absolute()
    args.all.mkdir(parents=True, exist_ok=True)
    for state in args.states or STATES:
        for env, looks in (({}, PALETTES), ({"NO_COLOR": "1"}, {"plain": PALETTES["light"]})):
            for size, screen in screens(state, env):
                for name, palette in looks.items():
                    path = args.all / f"{state}-{size[0]}x{size[1]}-{name}.svg"
                    path.write_text(as_svg([screen], size[0], palette), encoding="utf-8")


if __name__ == "__main__":
    main()
