"""grask's entries under `hooks`: finding them, adding them and taking them out."""

from __future__ import annotations

import copy
import os
import shlex
from typing import Any, NamedTuple

from grask_core import limits
from grask_core.claude.settings import section

PROGRAM = "grask-hook"
ISOLATING_FLAGS = ("-I", "-E")
# Each event, with the entry's other fields. Stop follows every reply, so nothing may wait for it.
EVENTS: dict[str, dict[str, object]] = {
    "SessionEnd": {"timeout": limits.HOOK_TIMEOUT_SECONDS},
    "Stop": {"async": True},
}
# Claude Code shows the user any failure, such as that of a program that has been removed.
_SILENCE = [">/dev/null", "2>&1", "||", "true"]


class Entry(NamedTuple):
    """`hook` is the entry and `group` is the object that lists it. `words` run the program."""

    event: str
    group: dict[str, Any]
    hook: dict[str, Any]
    words: list[str]

    @property
    def always_runs(self) -> bool:
        return self.group.get("matcher") in (None, "", "*")


def command_for(words: list[str]) -> str:
    return " ".join([shlex.join(words), *_SILENCE])


def group_for(event: str, command: str) -> dict[str, Any]:
    return {"hooks": [{"type": "command", "command": command, **EVENTS[event]}]}


def find(values: dict[str, Any]) -> list[Entry]:
    """Entries written by any install of grask, 0.1 included, wherever its program was."""
    return [
        Entry(event, group, hook, words)
        for event in EVENTS
        for group in _objects(section(values, "hooks").get(event))
        for hook in _objects(group.get("hooks"))
        if (words := _our_words(hook.get("command")))
    ]


def added(values: dict[str, Any], command: str) -> dict[str, Any]:
    """A copy with one entry for each event. Raises ValueError if there is no place for it."""
    values = copy.deepcopy(values)
    for event in EVENTS:
        entries = [entry for entry in find(values) if entry.event == event]
        # A matcher or timeout on the only entry is the user's choice. Of several entries, the one
        # that is kept must run for every session.
        kept = next((each for each in entries if each.always_runs or len(entries) == 1), None)
        if kept is None:
            _child(_child(values, "hooks", {}), event, []).append(group_for(event, command))
        else:
            kept.hook.update({"command": command}, **(EVENTS[event] if event == "Stop" else {}))
        for entry in entries:
            if entry is not kept:
                _remove(values, entry)
    return values


def removed(values: dict[str, Any]) -> dict[str, Any]:
    values = copy.deepcopy(values)
    for entry in find(values):
        _remove(values, entry)
    return values


def _child(parent: dict[str, Any], name: str, empty: Any) -> Any:
    if parent.get(name) is None:
        parent[name] = empty
    if not isinstance(parent[name], type(empty)):
        raise ValueError(f'"{name}" is not {"a list" if empty == [] else "an object"}')
    return parent[name]


def _remove(values: dict[str, Any], entry: Entry) -> None:
    """Remove the entry, and each container that had nothing else in it."""
    hooks, group = values["hooks"], entry.group
    group["hooks"] = [hook for hook in group["hooks"] if hook is not entry.hook]
    if not group["hooks"]:
        hooks[entry.event].remove(group)
    if not hooks[entry.event]:
        del hooks[entry.event]
    if not hooks:
        del values["hooks"]


def _objects(items: object) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _our_words(command: object) -> list[str] | None:
    """A command that does anything besides running the program is the user's own."""
    if not isinstance(command, str) or PROGRAM not in command:
        return None
    try:
        words = shlex.split(command)
    except ValueError:
        return None
    if words[-len(_SILENCE) :] == _SILENCE:
        del words[-len(_SILENCE) :]
    through_python = len(words) == 3 and words[1] in ISOLATING_FLAGS
    if (len(words) == 1 or through_python) and os.path.basename(words[-1]) == PROGRAM:
        return words
    return None
