"""Checks of the Python, the hook and the skill."""

from __future__ import annotations

import os
import platform
import shutil
import sqlite3
import sys
from collections.abc import Iterator

from grask_core.errors import GraskError
from grask_core.setup import hook_entry, plugin, programs, settings_file, skill
from grask_core.setup.check import Check
from grask_core.version import __version__

_INSTALL = "Run `grask install`."
_UNINSTALL = "Run `/grask:grask uninstall`, which leaves the plugin and the data in place."


def python() -> Iterator[Check]:
    versions = f"Python {platform.python_version()} with SQLite {sqlite3.sqlite_version}"
    yield Check("python", "ok", f"grask {__version__} on {versions} ({sys.executable})")


def hook() -> Iterator[Check]:
    try:
        settings_file.read(settings_file.user_path())
    except GraskError as error:
        fix = "Correct the file: Claude Code runs no hook from settings that it cannot read."
        yield Check("hook", "fail", str(error), fix)
        return
    found = [
        _entry(entry, settings.path)
        for settings in settings_file.in_effect()
        for entry in hook_entry.find(settings.values)
    ]
    found += map(_plugin, plugin.enabled())
    if not found and plugin.is_running():
        found.append(Check("hook", "ok", "The plugin provides it."))
    missing = f"No grask hook is in {settings_file.user_path()}, so no session is captured."
    yield from found or [Check("hook", "fail", missing, _INSTALL)]


def _entry(entry: hook_entry.Entry, place: str) -> Check:
    program = entry.words[-1]
    if not entry.is_ours:
        fix = _rewire("Take that entry out of hooks.SessionEnd; the plugin has its own hook.")
        found = shutil.which(os.path.expanduser(os.path.expandvars(program)))
        if found and programs.version_of([found]):
            detail = f"{place} runs `{program}`, which depends on the session's PATH or PYTHONPATH."
            return Check("hook", "note", detail, fix)
        return Check("hook", "fail", f"`{program}` in {place} is not grask-tui's.", fix)
    version = programs.version_of(entry.words)
    if version is None:
        return Check("hook", "fail", f"{place} names {program}, which does not run.", _rewire())
    if version != __version__ and not plugin.is_running():
        detail = f"{place} runs another install, version {version}: {program}"
        return Check("hook", "note", detail, _INSTALL)
    if not entry.matches_every_ending:
        detail = f"{place} runs it only when a session's end matches {entry.matcher!r}."
        return Check("hook", "note", detail, 'Remove that "matcher" to capture every session.')
    return Check("hook", "ok", f"{place} runs {program}")


def _plugin(key: str) -> Check:
    if plugin.is_grask_0_1(key):
        detail = f"{key} is grask 0.1's plugin, which obeys no pause, exclusion or budget."
        return Check("hook", "fail", detail, f"Run `claude plugin uninstall {key}`.")
    folder = plugin.folder(key)
    if folder and not plugin.is_running():
        runner = os.path.join(folder, "hooks", "run")
        if not os.path.isfile(runner):
            detail = f"The plugin {key} is on, but its files are not in {folder}."
            return Check("hook", "fail", detail, f"Run `claude plugin install {key}`.")
        if not programs.version_of(["/bin/sh", runner, hook_entry.PROGRAM]):
            detail = f"The hook of the plugin {key} does not run."
            return Check("hook", "fail", detail, "Put a python3 of version 3.9 or later on PATH.")
    return Check("hook", "ok", f"The plugin {key} provides it.")


def standalone_skill() -> Iterator[Check]:
    path = skill.path_in()
    text = settings_file.read_text(path)
    if skill.is_foreign(path):
        fix = "Use /grask:grask." if plugin.in_use() else "Move it away and run `grask install`."
        yield Check("skill", "note", f"{path} is not grask's, and takes the name /grask.", fix)
    elif text is None and plugin.in_use():
        yield Check("skill", "ok", "The plugin provides it.")
    elif text is None:
        yield Check("skill", "fail", f"{path} is missing, so there is no /grask.", _INSTALL)
    else:
        yield _installed_skill(path, text.replace("\r\n", "\n"))


def _installed_skill(path: str, text: str) -> Check:
    words = skill.words_in(text)
    version = programs.version_of(words) if words else None
    if words and version is None:
        return Check("skill", "fail", f"{path} names {words[-1]}, which does not run.", _rewire())
    # Another version's text can be judged only by that version.
    if version in (None, __version__) and text != skill.rendered(words):
        fix = _rewire() if skill.is_ours(text) else _rewire("Delete it; the plugin has its own.")
        return Check("skill", "fail", f"{path} is stale: it is not this version's.", fix)
    if ")" in "".join(words):
        # Claude Code ends a rule in allowed-tools at its first closing parenthesis.
        detail = f"/grask will ask for permission, because of the parenthesis in {words[-1]}."
        return Check("skill", "note", detail, "Install grask-tui at a path without one.")
    return Check("skill", "ok", path)


def _rewire(in_plugin: str = _UNINSTALL) -> str:
    return in_plugin if plugin.is_running() else _INSTALL
