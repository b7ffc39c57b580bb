"""Whether the set-up works. No check calls a model or changes a setting."""

from __future__ import annotations

import os

from grask_core.errors import GraskError
from grask_core.setup import hook_entry, plugin, settings_file
from grask_core.setup.check import Check
from grask_core.text import one_line

__all__ = ["Check", "capture_is_wired", "hooks_off_warning", "run_checks"]


def capture_is_wired() -> bool:
    """Whether a plugin, or a hook whose program still exists, is set to run. Starts no process."""
    if plugin.in_use():
        return True
    return any(
        all(os.path.exists(word) for word in entry.words if os.path.isabs(word))
        for settings in settings_file.in_effect()
        for entry in hook_entry.find(settings.values)
    )


def hooks_off_warning() -> str | None:
    """What to tell the user if Claude Code runs no hooks here. Starts no process."""
    path = settings_file.disabling_hooks()
    return path and (
        f"Hooks are switched off in {one_line(path)}. "
        "Sessions that use that file are not read until you remove disableAllHooks from it."
    )


def run_checks() -> list[Check]:
    """Every finding. It runs `claude` and the wired commands, so it takes a moment."""
    from grask_core.setup import check_claude, check_data, check_wiring

    found: list[Check] = []
    for name, check in (
        ("python", check_wiring.python),
        ("claude", check_claude.claude),
        ("hook", check_wiring.hook),
        ("hooks enabled", check_wiring.hooks_enabled),
        ("skill", check_wiring.standalone_skill),
        ("database", check_data.database),
        ("unread", check_data.spooled),
    ):
        try:
            # One at a time, so that the findings before a failure are kept.
            for finding in check():
                found.append(finding)
        except (GraskError, OSError) as error:
            found.append(Check(name, "fail", str(error), "Put that right, and run this again."))
        except Exception as error:
            detail = f"The check stopped on an unexpected {type(error).__name__}: {error}"
            found.append(Check(name, "fail", detail, "Report this as a bug in grask-tui."))
    return found
