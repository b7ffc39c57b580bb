"""Wiring the hook and the skill into Claude Code, and taking them out again."""

from __future__ import annotations

import json
import os

from grask_core.errors import GraskError
from grask_core.setup import hook_entry, plugin, programs, settings_file, skill, writing
from grask_core.setup.settings_file import Settings


def install() -> list[str]:
    """Wire this install, and say what was done."""
    refuse_in_plugin()
    command = hook_entry.command_for(programs.invocation(hook_entry.PROGRAM))
    grask = programs.invocation("grask")
    done = _add_hook(command)
    try:
        changed = skill.write(skill.path_in(), grask)
    except GraskError as error:
        # Capture and the inbox work without the skill, so this does not undo the hook.
        done.append(f"The /grask skill was not installed: {error}")
    else:
        verb = "Wrote the /grask skill to" if changed else "The /grask skill is already at"
        done.append(f"{verb} {skill.path_in()}.")
    for key in plugin.enabled():
        if plugin.is_grask_0_1(key):
            done.append(f"grask 0.1's plugin is still on. Run `claude plugin uninstall {key}`.")
        else:
            done.append(f"The plugin {key} is on too. A session still gives one question at most.")
    return done


def uninstall() -> list[str]:
    """Remove the hook and the skill, and say what was done. The data stays."""
    done = _remove_hook()
    if skill.remove(skill.path_in()):
        done.append(f"Removed the /grask skill, {skill.path_in()}.")
    done = done or ["No hook or skill from `grask install` was found."]
    done += _left_from_grask_0_1()
    return done + [
        f"The plugin still captures sessions. Remove it with `claude plugin uninstall {key}`."
        for key in plugin.enabled()
    ]


def refuse_in_plugin() -> None:
    if plugin.is_running():
        raise GraskError("The plugin brings its own hook and skill; there is nothing to install.")


def _add_hook(command: str) -> list[str]:
    settings = settings_file.read(settings_file.user_path())
    try:
        content = hook_entry.added(settings.content or "", command)
    except ValueError as error:
        raise GraskError(f"In {settings.path}, {error}. It has been left as it is.") from error
    if content == settings.content:
        return [f"The SessionEnd hook is already in {settings.path}."]
    entry = json.dumps(hook_entry.group_for(command), ensure_ascii=False)
    kept = _save(settings, content, f"add this to its hooks.SessionEnd list: {entry}")
    verb = "Updated the SessionEnd hook in" if hook_entry.find(settings.values) else None
    return [f"{verb or 'Added the SessionEnd hook to'} {settings.path}.", *kept]


def _remove_hook() -> list[str]:
    settings = settings_file.read(settings_file.user_path())
    entries = hook_entry.find(settings.values)
    if settings.content is None or not any(entry.is_ours for entry in entries):
        return []
    content = _before_install(settings)
    if content is None:
        content = hook_entry.removed(settings.content)
    _save(settings, content, "take the grask-hook entry out of its hooks.SessionEnd list.")
    return [f"Removed the SessionEnd hook from {settings.path}."]


def _left_from_grask_0_1() -> list[str]:
    settings = settings_file.read(settings_file.user_path())
    left = [
        f"{settings.path} still runs `{entry.command}` when a session ends. That entry is grask "
        "0.1's or your own; to stop it, take it out of hooks.SessionEnd."
        for entry in hook_entry.find(settings.values)
    ]
    if skill.is_of_grask_0_1(settings_file.read_text(skill.path_in()) or ""):
        left.append(f"grask 0.1's skill is still there. To remove it, delete {skill.path_in()}.")
    return left


def _before_install(settings: Settings) -> str | None:
    """The backup, if our entry is all that has changed since.

    Only the backup knows whether an empty list or a null stood where the entry now is.
    """
    entries = hook_entry.find(settings.values)
    try:
        backup = settings_file.read(settings_file.backup_path())
        if backup.content is None or not entries or hook_entry.find(backup.values):
            return None
        unchanged = hook_entry.added(backup.content, entries[0].command) == settings.content
    except (GraskError, ValueError):
        return None
    return backup.content if unchanged else None


def _save(settings: Settings, content: str, by_hand: str) -> list[str]:
    if writing.is_read_only(settings.path):
        raise GraskError(f"{settings.path} is read-only. Make it writable, or {by_hand}")
    kept = []
    if settings.content is not None and _before_install(settings) is None:
        # Settings can hold keys, and a linked original may sit in a more private folder.
        mode = os.stat(settings.path).st_mode & 0o600
        writing.put(settings_file.backup_path(), settings.content, mode)
        kept.append(f"The earlier settings are in {settings_file.backup_path()}.")
    if settings_file.read_text(settings.path) not in (settings.content, content):
        raise GraskError(f"Another program changed {settings.path} just now. Try again.")
    writing.rewrite(settings.path, content, 0o600)
    return kept
