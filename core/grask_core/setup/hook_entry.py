"""grask's entries under `hooks`: finding them, adding them and taking them out."""

from __future__ import annotations

import os
import shlex
from typing import Any, NamedTuple

from grask_core import limits
from grask_core.claude.settings import section
from grask_core.setup import json_edit
from grask_core.setup.settings_file import BOM, parse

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
    """`hook` is the entry as written. `words` run the program, without the redirections."""

    event: str
    path: tuple[str | int, ...]
    hook: dict[str, Any]
    words: list[str]
    matcher: object

    @property
    def always_runs(self) -> bool:
        return self.matcher in (None, "", "*")


def command_for(words: list[str]) -> str:
    return " ".join([shlex.join(words), *_SILENCE])


def group_for(event: str, command: str) -> dict[str, Any]:
    return {"hooks": [{"type": "command", "command": command, **EVENTS[event]}]}


def find(values: dict[str, Any]) -> list[Entry]:
    """Entries written by any install of grask, 0.1 included, wherever its program was."""
    return [
        Entry(event, ("hooks", event, outer, "hooks", inner), hook, words, group.get("matcher"))
        for event in EVENTS
        for outer, group in _objects(section(values, "hooks").get(event))
        for inner, hook in _objects(group.get("hooks"))
        if (words := _our_words(hook.get("command")))
    ]


def added(text: str, command: str) -> str:
    """Settings with one entry for each event. Raises ValueError if there is no place for it."""
    for event in EVENTS:
        entries = [entry for entry in find(parse(text)) if entry.event == event]
        # A matcher on the only entry is the user's choice. Merging several must lose no session.
        kept = next((each for each in entries if each.always_runs or len(entries) == 1), None)
        text = _updated(text, kept, command) if kept else _with_group(text, event, command)
        for entry in reversed(entries):
            if entry is not kept:
                text = _without(text, entry)
    return text


def removed(text: str) -> str:
    for entry in reversed(find(parse(text))):
        text = _without(text, entry)
    return text


def _updated(text: str, entry: Entry, command: str) -> str:
    """A timeout is the user's to change, and so stays."""
    if entry.event == "Stop" and entry.hook.get("async") is not True:
        text = _set(text, entry.path, entry.hook, "async", True)
    if entry.hook["command"] != command:
        text = _set(text, entry.path, entry.hook, "command", command)
    return text


def _with_group(text: str, event: str, command: str) -> str:
    if not text.removeprefix(BOM).strip():
        text = text.rstrip() + "{}\n"
    values, group = parse(text), group_for(event, command)
    hooks = values.get("hooks")
    if hooks is None:
        return _set(text, (), values, "hooks", {event: [group]})
    if not isinstance(hooks, dict):
        raise ValueError('"hooks" is not an object')
    if hooks.get(event) is None:
        return _set(text, ("hooks",), hooks, event, [group])
    if not isinstance(hooks[event], list):
        raise ValueError(f'"hooks.{event}" is not a list')
    return json_edit.append(text, ("hooks", event), group)


def _set(text: str, path: json_edit.Path, present: dict[str, Any], key: str, value: object) -> str:
    if key in present:
        return json_edit.replace(text, (*path, key), value)
    return json_edit.append(text, path, value, key)


def _without(text: str, entry: Entry) -> str:
    """Remove the entry, and each container that held nothing else."""
    hooks = parse(text)["hooks"]
    groups = hooks[entry.event]
    section_path, event_path, group_path = entry.path[:1], entry.path[:2], entry.path[:3]
    if len(groups[group_path[-1]]["hooks"]) > 1:
        return json_edit.remove(text, entry.path)
    if len(groups) > 1 or json_edit.is_repeated(text, event_path):
        return json_edit.remove(text, group_path)
    if len(hooks) > 1 or json_edit.is_repeated(text, section_path):
        return json_edit.remove(text, event_path)
    return json_edit.remove(text, section_path)


def _objects(items: object) -> list[tuple[int, dict[str, Any]]]:
    numbered = enumerate(items) if isinstance(items, list) else ()
    return [(index, item) for index, item in numbered if isinstance(item, dict)]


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
