"""Whether the set-up works. No check calls a model or changes a setting."""

from __future__ import annotations

import os
from collections.abc import Iterator

from grask_core import limits
from grask_core.claude import settings
from grask_core.errors import GraskError, StorageError
from grask_core.setup import hook_entry, marker, plugin, settings_file
from grask_core.setup.check import Check, Status
from grask_core.text import counted, one_line


def hook_is_wired() -> bool:
    """Whether a plugin, or a hook whose program still exists, is set to run. Starts no process."""
    if plugin.in_use():
        return True
    return any(
        all(os.path.exists(word) for word in entry.words if os.path.isabs(word))
        for file in settings_file.in_effect()
        for entry in hook_entry.find(file.values)
    )


def hook_warnings(beside: str = "") -> list[str]:
    """Why sessions are going unread, each with what mends it. Starts no process.

    A command that the text `beside` them names already is not named again.
    """
    found = [*_switched_off()]
    if not marker.holds():
        found += [*_unwired(), *_unseen_sessions()]
    return [
        one_line(check.detail if _names(beside, check.fix) else f"{check.detail} {check.fix}")
        for check in found
    ]


def _names(text: str, fix: str) -> bool:
    return any(f"{command.lstrip('/')}`" in text for command in fix.split("`")[1::2])


def _unwired() -> Iterator[Check]:
    if hook_is_wired():
        return
    try:
        settings_file.read(settings.user_file())
    except GraskError as error:
        yield Check("hook", Status.FAIL, f"Capture is off: {error}", "Correct that file.")
    else:
        detail = f"Capture is off: no working grask hook is in {settings.user_file()}."
        yield Check("hook", Status.FAIL, detail, "Run `grask install`.")


def _switched_off() -> Iterator[Check]:
    if marker.holds():
        command = _typed("resume") if hook_is_wired() else "`grask install`"
        detail = "Capture is off: grask was uninstalled."
        yield Check("installed", Status.FAIL, detail, f"Run {command} to turn it on again.")
    if path := settings_file.disabling_hooks():
        detail = f"Hooks are switched off in {path}."
        fix = "Sessions that use that file are not read until you remove disableAllHooks from it."
        yield Check("hooks enabled", Status.FAIL, detail, fix)
    elif _is_barred_by_policy():
        detail = "Capture is off: your organisation's settings have allowManagedHooksOnly."
        fix = f"Ask for grask to be added to them, or use {_typed('capture --now --go')}."
        yield Check("hooks enabled", Status.FAIL, detail, fix)


def _is_barred_by_policy() -> bool:
    managed = settings.read(None).managed
    has_ours = hook_entry.find(managed) or plugin.enabled_by([managed])
    return managed.get("allowManagedHooksOnly") is True and not has_ours


def _unseen_sessions() -> Iterator[Check]:
    from grask_core.setup import unseen

    try:
        count = unseen.count()
    except StorageError:
        # Every surface reports a database that it cannot use, and once is enough.
        return
    if count:
        at_least = "At least " if count == limits.UNSEEN_MOST_COUNTED else ""
        detail = f"{at_least}{counted(count, 'recent session')} went unseen by any hook."
        catch_up = _typed(f"capture --recent {limits.UNSEEN_DAYS}")
        yield Check("unseen", Status.NOTE, detail, f"Run {catch_up} to catch up.")


def _typed(arguments: str) -> str:
    """A command as the user would type it. The plugin puts no `grask` on PATH."""
    return f"`{'/' if plugin.is_running() else ''}grask {arguments}`"


def run_checks() -> list[Check]:
    """Every finding. It runs `claude` and the wired commands, so it takes a moment."""
    from grask_core.setup import check_claude, check_data, check_wiring, sandbox

    # From in there, the login and the data would seem broken when they are not.
    if cause := sandbox.confinement():
        return [Check("sandbox", Status.FAIL, cause, sandbox.way_out(["doctor"]))]
    found: list[Check] = []
    for name, check in (
        ("python", check_wiring.python),
        ("claude", check_claude.claude),
        ("hook", check_wiring.hook),
        ("hooks enabled", _switched_off),
        ("skill", check_wiring.standalone_skill),
        ("database", check_data.database),
        ("unread", check_data.spooled),
        ("unseen", _unseen_sessions),
    ):
        try:
            # One at a time, so that the findings before a failure are kept.
            for finding in check():
                found.append(finding)
        except (GraskError, OSError) as error:
            found.append(
                Check(name, Status.FAIL, str(error), "Put that right, and run this again.")
            )
        except Exception as error:
            detail = f"The check stopped on an unexpected {type(error).__name__}: {error}"
            found.append(Check(name, Status.FAIL, detail, "Report this as a bug in grask-tui."))
    return found
