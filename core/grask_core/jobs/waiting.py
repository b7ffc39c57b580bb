"""From the hook's event until its session is due to be read.

This runs after every reply, so it opens no transcript. What only `begin` needs is imported there,
which keeps the waiting process small.
"""

from __future__ import annotations

import glob
import os
import re
import time

from grask_core import files, hook, limits, paths
from grask_core.claude import settings
from grask_core.storage import config_folders, events

_OUR_HOOK = re.compile(r'grask-hook|"grask@[^"]*"\s*:\s*true')
# NAME-MARKETPLACE. A copy that `--plugin-dir` loads has another name, and no entry in the settings.
_INSTALLED_PLUGIN = "grask-grask-tui"


def begin(event_path: str, event_lock: int) -> bool:
    """Add the session's account and repository to its event. Returns whether it has ended."""
    from grask_core import log
    from grask_core.claude import account
    from grask_core.privacy import exclusions

    event = events.read(event_path)
    if event is None:
        return not event_path.endswith(events.IDLE)
    if _is_from_a_removed_plugin(event.project):
        events.release(event_path, event_lock)
        return False
    own = account.of_hook(event.project)
    # The hook copies the line that starts with "route" from a Stop event to the SessionEnd event.
    events.add_to(
        event_lock,
        route=event.account or (own.id, own.name),
        main_checkout=_main_checkout(event.cwd) or event.main_checkout,
        denied=sorted({*event.denied, *settings.session_denied()}),
    )
    try:
        config_folders.record(paths.data_dir())
        if not event.headless:
            _restart_lost_workers(ended_too=event.is_idle)
    except OSError as error:
        # This session does not depend on either, and the next hook tries them again.
        log.write(f"worker: could not look after other sessions: {error.strerror}")
    if event.is_idle and not paths.is_uninstalled():
        exclusions.remember(filter(None, (event.project, event.cwd)))
    return not event.is_idle


def _main_checkout(cwd: str | None) -> str | None:
    root = settings.repository(cwd) if cwd and os.path.isdir(cwd) else None
    return root if root and os.path.exists(os.path.join(root, ".git")) else None


def until_idle(event_path: str, event_lock: int) -> bool:
    """Sleep until the session is due. False if it replied, ended or was switched off meanwhile."""
    event = events.read(event_path)
    if event is None or not event.is_idle:
        return events.is_current(event_path, event_lock)
    wiring = _Wiring(event.project)
    due = max(event.at + idle_seconds(), event.not_before)
    while events.is_current(event_path, event_lock):
        if wiring.is_gone():
            events.release(event_path, event_lock)
            break
        if time.time() >= due:
            # A long turn, or one that is cut short, writes to the transcript and fires no hook.
            due = last_write(event.transcript_path) + idle_seconds()
            if time.time() >= due:
                return True
        # The wall clock runs on while a laptop sleeps, and one long sleep would not.
        time.sleep(max(min(due - time.time(), limits.IDLE_POLL_SECONDS), 0))
    return False


def idle_seconds() -> float:
    given = os.environ.get("GRASK_IDLE_SECONDS", "")
    return float(given) if re.fullmatch(r"\d+\.?\d*|\.\d+", given) else limits.IDLE_SECONDS


def _restart_lost_workers(ended_too: bool) -> None:
    """A reboot leaves events with no worker. One new worker is enough for all ended sessions."""
    home = paths.data_dir()
    for lost in (events.open_sessions(home).values(), events.listing(home) if ended_too else ()):
        for path in lost:
            if (event_lock := events.take_over(path)) is not None:
                os.set_inheritable(event_lock, True)
                hook.detach("wait", path, event_lock, home=home)
                os.close(event_lock)
                if path.endswith(events.ENDED):
                    break


def last_write(transcript_path: str) -> float:
    """When the session, or one of its subagents, last wrote anything."""
    subagents = os.path.join(transcript_path.removesuffix(".jsonl"), "subagents")
    written = glob.glob(os.path.join(glob.escape(subagents), "**", "*.jsonl"), recursive=True)
    return max(map(files.changed_at, [transcript_path, *written]))


def _is_from_a_removed_plugin(project: str | None) -> bool:
    """An open session keeps the hooks of a plugin that has been uninstalled or disabled."""
    was_installed = os.path.basename(os.environ.get("CLAUDE_PLUGIN_DATA", "")) == _INSTALLED_PLUGIN
    return was_installed and not _names_our_hook(settings.files_in_effect(project))


def _names_our_hook(settings_files: list[str]) -> bool:
    return any(_OUR_HOOK.search(settings.read_text(path)) for path in settings_files)


class _Wiring:
    """Removing the plugin runs none of our code, so the settings are watched for it."""

    def __init__(self, project: str | None) -> None:
        self._files = settings.files_in_effect(project)
        self._was_named = _names_our_hook(self._files)

    def is_gone(self) -> bool:
        if paths.is_uninstalled() or not os.path.exists(__file__):
            return True
        if not self._was_named or _names_our_hook(self._files):
            return False
        # An editor empties a file briefly as it saves it.
        time.sleep(limits.IDLE_POLL_SECONDS)
        return not _names_our_hook(self._files)
