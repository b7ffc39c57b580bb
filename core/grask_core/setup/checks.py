"""Whether the set-up works. No check calls a model or changes a setting."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator

from grask_core import limits, paths
from grask_core.claude import settings
from grask_core.errors import GraskError, StorageError
from grask_core.setup import hook_entry, marker, plugin, settings_file, skill
from grask_core.setup.check import RUN_AGAIN, Check, Status
from grask_core.states import Trigger
from grask_core.storage.database import Database, database_path
from grask_core.text import counted, one_line

_OFF = "grask is not reading sessions"
_CATCH_UP = f"capture --recent {limits.UNSEEN_DAYS}"
_SECOND_STEP = Check(
    "hook",
    Status.NOTE,
    "grask can also ask about your Claude Code sessions.",
    "Run `grask install`.",
)


def hook_is_wired() -> bool:
    """Whether a plugin, or a hook whose program still exists, is set to run. Starts no process."""
    if plugin.in_use():
        return True
    return any(
        all(os.path.exists(word) for word in entry.words if os.path.isabs(word))
        for values in settings.in_effect().values()
        for entry in hook_entry.find(values)
    )


def hook_warnings(offers_catch_up: bool = True) -> list[str]:
    """Why sessions are not being read, each with its fix. Starts no process."""
    if _has_only_asked():
        found = [_SECOND_STEP]
    elif marker.is_in_force():
        found = [*_switched_off()]
    else:
        found = [*_switched_off(), *_missing_hook(), *_unseen_sessions(offers_catch_up)]
    return [one_line(f"{check.detail} {check.fix}") for check in found]


def _has_only_asked() -> bool:
    """Whether `grask ask` has been used, and nothing shows that the hooks were ever installed."""
    spool = os.path.join(paths.data_dir(), paths.SPOOL)
    traces = (spool, skill.path_in(), paths.uninstalled_marker())
    if os.path.exists(database_path()) and not (
        any(map(os.path.exists, traces)) or hook_is_wired()
    ):
        with contextlib.suppress(GraskError, OSError), Database(database_path()) as db:
            return db.row("SELECT 1 FROM captures WHERE trigger = ?", Trigger.ASK) is not None
    return False


def _missing_hook() -> Iterator[Check]:
    if hook_is_wired():
        return
    try:
        path = settings_file.read(settings.user_file()).path
    except GraskError as error:
        yield Check("hook", Status.FAIL, f"{_OFF}: {error}", "Correct that file.")
    else:
        detail = f"{_OFF}: no working grask hook is in {path}."
        yield Check("hook", Status.FAIL, detail, "Run `grask install`.")


def _switched_off() -> Iterator[Check]:
    if marker.is_in_force():
        command = _typed("resume") if hook_is_wired() else "`grask install`"
        detail = f"{_OFF}: it was uninstalled."
        yield Check("installed", Status.FAIL, detail, f"Run {command} to turn it on again.")
    switches = [each for each in settings.in_effect().items() if "disableAllHooks" in each[1]]
    path, values = switches[-1] if switches else ("", {})
    if values.get("disableAllHooks") is True:
        detail = f"Hooks are switched off in {path}."
        fix = "Sessions that use that file are not read until you remove disableAllHooks from it."
        yield Check("hooks enabled", Status.FAIL, detail, fix)
    elif _is_barred_by_policy():
        detail = f"{_OFF}: your organisation's settings have allowManagedHooksOnly."
        fix = f"Ask for grask to be added to them, or use {_typed('capture --now --go')}."
        yield Check("hooks enabled", Status.FAIL, detail, fix)


def _is_barred_by_policy() -> bool:
    managed = settings.read(None).managed
    has_ours = hook_entry.find(managed) or plugin.enabled_by([managed])
    return managed.get("allowManagedHooksOnly") is True and not has_ours


def _unseen_sessions(offers_catch_up: bool = True) -> Iterator[Check]:
    from grask_core.setup import unseen

    # A database that cannot be used is reported elsewhere.
    with contextlib.suppress(StorageError):
        if count := unseen.count():
            detail = f"{counted(count, 'recent session')} went unseen by any hook."
            fix = f"Run {_typed(_CATCH_UP)} to catch up." if offers_catch_up else ""
            yield Check("unseen", Status.NOTE, detail, fix)


def _typed(arguments: str) -> str:
    """A command as the user would type it. The plugin puts no `grask` on PATH."""
    return f"`{'/' if plugin.is_running() else ''}grask {arguments}`"


def run_checks() -> list[Check]:
    """Every finding. It runs `claude` and the installed commands, so it is slow."""
    from grask_core.setup import check_claude, check_data, check_wiring, sandbox

    # Inside the sandbox, the login and the data would seem broken when they are not.
    if cause := sandbox.confinement():
        return [Check("sandbox", Status.FAIL, cause, sandbox.way_out(["doctor"]))]
    found: list[Check] = []
    checks: dict[str, Callable[[], Iterable[Check]]] = {
        "python": check_wiring.python,
        "claude": check_claude.claude,
        "hook": lambda: check_wiring.hooks() or _missing_hook(),
        "hooks enabled": _switched_off,
        "skill": check_wiring.standalone_skill,
        "database": check_data.database,
        "unread": check_data.spooled,
        "unseen": _unseen_sessions,
    }
    if _has_only_asked():
        checks["hook"] = lambda: [_SECOND_STEP]
        del checks["hooks enabled"], checks["skill"], checks["unseen"]
    for name, check in checks.items():
        try:
            # One at a time, so that the findings before a failure are kept.
            for finding in check():
                found.append(finding)
        except (GraskError, OSError) as error:
            found.append(Check(name, Status.FAIL, str(error), RUN_AGAIN))
        except Exception as error:
            detail = f"The check stopped on an unexpected {type(error).__name__}: {error}"
            found.append(Check(name, Status.FAIL, detail, "Report this as a bug in grask-tui."))
    return found
