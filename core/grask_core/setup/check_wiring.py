"""Checks of Python, the hooks and the skill. They run the commands that those name."""

from __future__ import annotations

import os
import platform
import sqlite3
import sys
from collections.abc import Iterator

from grask_core.claude import settings
from grask_core.setup import hook_entry, plugin, programs, settings_file, skill
from grask_core.setup.check import Check, Status
from grask_core.version import __version__

_INSTALL = "Run `grask install`."
_UNINSTALL = "Run `/grask:grask uninstall`, which leaves the plugin and the data in place."


def python() -> Iterator[Check]:
    versions = f"Python {platform.python_version()} with SQLite {sqlite3.sqlite_version}"
    yield Check("python", Status.OK, f"grask {__version__} on {versions} ({sys.executable})")


def hooks() -> list[Check]:
    """A finding for each install and plugin. Empty if there is none."""
    entries = [
        (entry, path)
        for path, values in settings.in_effect().items()
        for entry in hook_entry.find(values)
    ]
    # The entries of one install have the same finding, which is given once.
    found = [*dict.fromkeys(_entry(*each) for each in entries), *map(_plugin, plugin.enabled())]
    if entries and not plugin.in_use() and all(check.status != Status.FAIL for check in found):
        for event in hook_entry.EVENTS.keys() - {entry.event for entry, _ in entries}:
            detail = f"grask has no {event} hook, so some sessions are not read."
            found.append(Check("hook", Status.NOTE, detail, _INSTALL))
    if plugin.is_running() and not found:
        return [Check("hook", Status.OK, "The plugin provides it.")]
    return found


def _entry(entry: hook_entry.Entry, place: str) -> Check:
    program = entry.words[-1]
    version = programs.version_of([os.path.expanduser(os.path.expandvars(w)) for w in entry.words])
    if version is None:
        detail = f"{place} names {program}, which does not run or is not grask-tui's."
        return Check("hook", Status.FAIL, detail, _rewire())
    if len(entry.words) == 1:
        detail = f"{place} runs `{program}`, which depends on the session's PATH or PYTHONPATH."
        return Check("hook", Status.NOTE, detail, _rewire())
    if version != __version__ and not plugin.is_running():
        detail = f"{place} runs another install, version {version}: {program}"
        return Check("hook", Status.NOTE, detail, _INSTALL)
    if not entry.always_runs:
        detail = f"{place} runs it only when {entry.event} matches {entry.group['matcher']!r}."
        return Check("hook", Status.NOTE, detail, 'Remove that "matcher" to read every session.')
    return Check("hook", Status.OK, f"{place} runs {program}")


def _plugin(name: str) -> Check:
    if plugin.is_grask_0_1(name):
        detail = f"{name} is grask 0.1's plugin, which obeys no pause, exclusion or budget."
        return Check("hook", Status.FAIL, detail, f"Run `claude plugin uninstall {name}`.")
    folder = plugin.folder(name)
    if folder and not plugin.is_running():
        version = programs.version_of(["/bin/sh", f"{folder}/hooks/run", hook_entry.PROGRAM])
        if version is None:
            detail = f"The hook of the plugin {name}, in {folder}, does not run."
            fix = f"Put python3 (3.9 or later) on PATH, or run `claude plugin install {name}`."
            return Check("hook", Status.FAIL, detail, fix)
        if version != __version__:
            detail = f"The plugin {name} is version {version}, and this grask is {__version__}."
            fix = f"Upgrade the older one. For the plugin, run `claude plugin update {name}`."
            return Check("hook", Status.NOTE, detail, fix)
    return Check("hook", Status.OK, f"The plugin {name} provides it.")


def standalone_skill() -> Iterator[Check]:
    path = skill.path_in()
    text = settings_file.read_text(path)
    if skill.is_foreign(path):
        fix = "Use /grask:grask." if plugin.in_use() else "Move it away and run `grask install`."
        yield Check("skill", Status.NOTE, f"{path} is not grask's, and takes the name /grask.", fix)
    elif text is None and plugin.in_use():
        yield Check("skill", Status.OK, "The plugin provides it.")
    elif text is None:
        yield Check("skill", Status.FAIL, f"{path} is missing, so there is no /grask.", _INSTALL)
    else:
        yield _installed_skill(path, text.replace("\r\n", "\n"))


def _installed_skill(path: str, text: str) -> Check:
    words = skill.words_in(text)
    version = programs.version_of(words) if words else None
    if words and version is None:
        detail = f"{path} names {words[-1]}, which does not run."
        return Check("skill", Status.FAIL, detail, _rewire())
    # We do not know what another version's text should be.
    if version in (None, __version__) and text != skill.rendered(words):
        return Check("skill", Status.FAIL, f"{path} is stale: another version wrote it.", _rewire())
    if ")" in "".join(words):
        # Claude Code ends a rule in allowed-tools at its first closing parenthesis.
        detail = f"/grask will ask for permission, because of the parenthesis in {words[-1]}."
        return Check("skill", Status.NOTE, detail, "Install grask-tui at a path without one.")
    return Check("skill", Status.OK, path)


def _rewire() -> str:
    return _UNINSTALL if plugin.is_running() else _INSTALL
