"""grask's entry under `hooks.SessionEnd`: finding it, adding it and taking it out."""

from __future__ import annotations

import os
import shlex
from typing import Any, NamedTuple

from grask_core import limits
from grask_core.setup import json_edit
from grask_core.setup.settings_file import BOM, parse, section

PROGRAM = "grask-hook"
ISOLATING_FLAGS = ("-I", "-E")
_EVENT = ("hooks", "SessionEnd")
# Claude Code shows the user any failure, such as that of a program that has been removed.
_SILENCE = [">/dev/null", "2>&1", "||", "true"]


class Entry(NamedTuple):
    """`words` run the program, and are `command` without its redirections."""

    path: tuple[str | int, ...]
    command: str
    words: list[str]
    matcher: object

    @property
    def is_ours(self) -> bool:
        """We name the Python too. The program alone is grask 0.1's, or was written by hand."""
        return len(self.words) > 1

    @property
    def matches_every_ending(self) -> bool:
        return self.matcher in (None, "", "*")


def command_for(words: list[str]) -> str:
    return " ".join([shlex.join(words), *_SILENCE])


def group_for(command: str) -> dict[str, Any]:
    return {
        "hooks": [{"type": "command", "command": command, "timeout": limits.HOOK_TIMEOUT_SECONDS}]
    }


def find(values: dict[str, Any]) -> list[Entry]:
    """Entries written by any install of grask, 0.1 included, wherever its program was."""
    return [
        Entry((*_EVENT, outer, "hooks", inner), hook["command"], words, group.get("matcher"))
        for outer, group in _objects(section(values, "hooks").get("SessionEnd"))
        for inner, hook in _objects(group.get("hooks"))
        if (words := _our_words(hook.get("command")))
    ]


def added(content: str, command: str) -> str:
    """Settings with exactly one entry. Raises ValueError if there is no place for it."""
    bom, text = _split(content)
    entries = find(parse(text))
    # A matcher on the only entry is the user's choice. Merging several must lose no ending.
    kept = next((each for each in entries if each.matches_every_ending or len(entries) == 1), None)
    if kept is None:
        text = _with_group(text if text.strip() else "{}\n", group_for(command))
    elif kept.command != command:
        text = json_edit.replace(text, (*kept.path, "command"), command)
    for entry in reversed(entries):
        if entry is not kept:
            text = _without(text, entry)
    return bom + text


def removed(content: str) -> str:
    bom, text = _split(content)
    for entry in reversed(find(parse(text))):
        if entry.is_ours:
            text = _without(text, entry)
    return bom + text


def _with_group(text: str, group: dict[str, Any]) -> str:
    values = parse(text)
    hooks = values.get("hooks")
    if hooks is None:
        return _set(text, (), values, "hooks", {"SessionEnd": [group]})
    if not isinstance(hooks, dict):
        raise ValueError('"hooks" is not an object')
    if hooks.get("SessionEnd") is None:
        return _set(text, ("hooks",), hooks, "SessionEnd", [group])
    if not isinstance(hooks["SessionEnd"], list):
        raise ValueError('"hooks.SessionEnd" is not a list')
    return json_edit.append(text, _EVENT, group)


def _set(text: str, path: json_edit.Path, present: dict[str, Any], key: str, value: object) -> str:
    if key in present:
        return json_edit.replace(text, (*path, key), value)
    return json_edit.append(text, path, value, key)


def _without(text: str, entry: Entry) -> str:
    """Remove the entry, and each container that held nothing else."""
    hooks = parse(text)["hooks"]
    groups = hooks["SessionEnd"]
    group = entry.path[:3]
    if len(groups[group[-1]]["hooks"]) > 1:
        return json_edit.remove(text, entry.path)
    if len(groups) > 1 or json_edit.is_repeated(text, _EVENT):
        return json_edit.remove(text, group)
    if len(hooks) > 1 or json_edit.is_repeated(text, _EVENT[:1]):
        return json_edit.remove(text, _EVENT)
    return json_edit.remove(text, _EVENT[:1])


def _split(content: str) -> tuple[str, str]:
    return (BOM, content[1:]) if content.startswith(BOM) else ("", content)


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
