"""Every key. The bindings, the help page and the table in docs/inbox.md all follow this one."""

from __future__ import annotations

from typing import NamedTuple

from grask_core.delivery.result import LETTERS


class Key(NamedTuple):
    """`actions` maps Textual's name for each key to the action that it runs."""

    id: str
    label: str
    does: str
    actions: dict[str, str]


def _all(action: str, *names: str) -> dict[str, str]:
    return dict.fromkeys(names, action)


_PICKS = {
    name: f"pick({index})"
    for index, letter in enumerate(LETTERS)
    for name in (letter, str(index + 1))
}
_MOVES = {**_all("move(-1)", "up", "k"), **_all("move(1)", "down", "j")}
_SCROLLS = {"pageup": "page(-1)", "pagedown": "page(1)", "home": "edge(-1)", "end": "edge(1)"}

KEYS = (
    Key("pick", "a-d 1-4", "pick an option; an answer is final", _PICKS),
    Key("move", "↑ ↓ j k", "highlight an option, or scroll", _MOVES),
    Key(
        "confirm",
        "enter",
        "pick the highlighted option; twice with none, skip",
        {"enter": "confirm"},
    ),
    Key("skip", "s ctrl-d", "skip: see the answer, with no verdict", _all("skip", "s", "ctrl+d")),
    Key(
        "wrong",
        "w /wrong",
        "reject the premise, with a reason if you like",
        {"w": "object(False)", "slash": "object(True)"},
    ),
    Key(
        "vote",
        "y n",
        "after a pick or a skip: worth asking?",
        {"y": "vote(True)", "n": "vote(False)"},
    ),
    Key("mute", "m", "after a result: never ask about this topic again", {"m": "mute"}),
    Key("scroll", "pgup pgdn", "scroll; home and end go all the way", _SCROLLS),
    Key("install", "i", "before set-up: install the hook", {"i": "install"}),
    Key("example", "e", "before set-up: try an example question", {"e": "example"}),
    Key("help", "?", "show or hide the keys", {"question_mark": "help"}),
    Key(
        "leave",
        "q esc",
        "leave, as does ctrl-c; the question keeps waiting",
        {**_all("leave", "q", "escape"), "ctrl+c": "quit"},
    ),
)

BOUND = frozenset(name for key in KEYS for name in key.actions)
ANSWERING = frozenset((*_PICKS, "s"))
OBJECTING = frozenset(("w", "slash"))
SCROLLING = frozenset((*_MOVES, *_SCROLLS))
LEAVING = frozenset(("q", "escape", "ctrl+c"))
