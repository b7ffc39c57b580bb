"""Adding the hooks and the skill to Claude Code, and taking them out again."""

from __future__ import annotations

import contextlib
import json
import os
import stat
from collections.abc import Iterator

from grask_core import files, paths
from grask_core.claude.settings import user_file
from grask_core.errors import GraskError
from grask_core.setup import hook_entry, marker, plugin, programs, settings_file, skill
from grask_core.setup.settings_file import SettingsFile
from grask_core.storage import config_folders


def install() -> list[str]:
    """Add the hooks and the skill, and say what was done."""
    refuse_in_plugin()
    command = hook_entry.command_for(programs.invocation(hook_entry.PROGRAM))
    grask = programs.invocation("grask")
    done = _add_hook(command)
    marker.remove()
    config_folders.record(paths.data_dir())
    try:
        changed = skill.write(skill.path_in(), grask)
    except GraskError as error:
        # Everything else works without the skill, so the hooks stay.
        done.append(f"The /grask skill was not installed: {error}")
    else:
        verb = "Wrote the /grask skill to" if changed else "The /grask skill is already at"
        done.append(f"{verb} {skill.path_in()}.")
    if "/archive-v" in grask[0]:
        done.append(
            "This grask runs from uvx's cache, so the hooks stop when that is cleaned. To keep "
            "them, install it with `uv tool install` and run `grask install` again."
        )
    for name in plugin.enabled():
        if plugin.is_grask_0_1(name):
            done.append(f"grask 0.1's plugin is still on. Run `claude plugin uninstall {name}`.")
        else:
            done.append(f"The plugin {name} is on too. Each session is still read once.")
    return done


def uninstall() -> list[str]:
    """Remove the hook and the skill, and say what was done. The data stays."""
    in_some_project = any(record.get("projectPath") for record in plugin.installs())
    if not (plugin.in_use() or in_some_project):
        marker.stop_reading(sparing=config_folders.others(paths.data_dir()))
    done = _remove_hook()
    if skill.remove(skill.path_in()):
        done.append(f"Removed the /grask skill, {skill.path_in()}.")
    done += [f"To remove the plugin, run `claude plugin uninstall {k}`." for k in plugin.enabled()]
    return done or ["No hook or skill from `grask install` was found."]


def refuse_in_plugin() -> None:
    if plugin.is_running():
        raise GraskError("The plugin brings its own hook and skill; there is nothing to install.")


def _add_hook(command: str) -> list[str]:
    settings = settings_file.read(user_file())
    with _refusing(settings):
        values = hook_entry.added(settings.values, command)
        if values == settings.values:
            return [f"The SessionEnd and Stop hooks are already in {settings.path}."]
        content = settings_file.as_text(values)
    by_hand = f"add this to it: {json.dumps(hook_entry.added({}, command), ensure_ascii=False)}"
    kept = _save(settings, content, by_hand)
    return [f"Wrote the SessionEnd and Stop hooks to {settings.path}.", *kept]


def _remove_hook() -> list[str]:
    settings = settings_file.read(user_file())
    if not hook_entry.find(settings.values):
        return []
    with _refusing(settings):
        content = _before_install(settings)
        if content is None:
            content = settings_file.as_text(hook_entry.removed(settings.values))
    _save(settings, content, "take the grask-hook entries out of its hooks.")
    return [f"Removed grask's hooks from {settings.path}."]


@contextlib.contextmanager
def _refusing(settings: SettingsFile) -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise GraskError(f"In {settings.path}, {error}. It has been left as it is.") from error


def _before_install(settings: SettingsFile) -> str | None:
    """The backup's text, if adding our entries is all that has changed since it was made."""
    with contextlib.suppress(GraskError, ValueError):
        backup = settings_file.read(settings_file.backup_path())
        then, now = (
            hook_entry.added(each.values, hook_entry.PROGRAM) for each in (backup, settings)
        )
        if then == now and hook_entry.find(settings.values) and not hook_entry.find(backup.values):
            return backup.content
    return None


def _save(settings: SettingsFile, content: str, by_hand: str) -> list[str]:
    kept = []
    if settings.content is not None:
        # We could replace a read-only file, but the user made it read-only on purpose.
        if not (
            os.stat(settings.path).st_mode & stat.S_IWUSR and os.access(settings.path, os.W_OK)
        ):
            raise GraskError(f"{settings.path} is read-only. Make it writable, or {by_hand}")
        if _before_install(settings) is None:
            # Settings can contain API keys, so the copy is private whatever the original's mode.
            backup = settings_file.backup_path()
            files.replace(backup, settings.content.encode(errors="surrogateescape"))
            kept.append(f"The earlier settings are in {backup}.")
    if settings_file.read_text(settings.path) not in (settings.content, content):
        raise GraskError(f"Another program changed {settings.path} just now. Try again.")
    settings_file.write(settings.path, content, 0o600)
    return kept
