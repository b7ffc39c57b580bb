"""Patterns that keep files closed: Claude Code's `Read` rules, and `.gitignore` without git."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from grask_core.claude import settings
from grask_core.folders import lineage

_WILDCARD = re.compile(r"\*\*/|\*\*|[*?]|\[!?[\w.-]+\]|\\?.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def denied(folders: Iterable[str], given: Iterable[str] = ()) -> list[re.Pattern[str]]:
    """For the absolute paths that Claude Code may not read when it is started in these folders.

    A relative rule is taken to hold at any depth, since it starts from wherever a session is.
    `given` are further rules, from the command line of a session that may have ended.
    """
    folders, patterns = list(dict.fromkeys(folders)), []
    for rule in (*given, *settings.session_denied(), *_deny_rules(folders)):
        if found := re.fullmatch(r"Read(?:\((.*)\))?", rule.strip(), re.DOTALL):
            glob = found[1] or "*"
            if glob.startswith(("//", "~/")):
                absolute = os.path.expanduser(glob.removeprefix("/"))
                patterns += [_pattern("", each) for each in (absolute, os.path.realpath(absolute))]
            else:
                anywhere = "**/" + re.sub(r"^(?:\.{0,2}/)+", "", glob)
                patterns += [_pattern(folder, anywhere) for folder in folders]
    return patterns


def ignored_in(folder: str) -> list[re.Pattern[str]]:
    """For the paths that a `.gitignore` in or above this folder names. Exceptions are not taken."""
    patterns = []
    for place in lineage(folder):
        for line in map(str.strip, settings.read_text(f"{place}/.gitignore").splitlines()):
            if line and not line.startswith(("#", "!")):
                patterns.append(_pattern(place, line if "/" in line[:-1] else f"**/{line}"))
    return patterns


def _deny_rules(folders: list[str]) -> Iterator[str]:
    for folder in folders:
        for layer in settings.in_effect(folder).values():
            yield from settings.deny_rules(layer)


def _pattern(folder: str, glob: str) -> re.Pattern[str]:
    def translated(part: re.Match[str]) -> str:
        if part[0].startswith("[") and part[0].endswith("]"):
            return "[^/]"
        return _WILDCARDS.get(part[0]) or re.escape(part[0][-1])

    body = _WILDCARD.sub(translated, glob.strip("/"))
    return re.compile(f"{re.escape(folder.rstrip('/'))}/{body}(?:/|$)", re.IGNORECASE)
