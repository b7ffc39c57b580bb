"""The events that the hook leaves in `spool/`: sessions that are not yet in the database.

An ended session has a file TIME-PID.json, and an open one has SESSION.idle. Each line of a file is
a JSON object that adds to the lines before it. The event's worker keeps the file locked.
"""

from __future__ import annotations

import contextlib
import json
import os
from typing import NamedTuple

from grask_core import files, paths

ENDED, IDLE, DRAFT = ".json", ".idle", ".part"


class SeenAccount(NamedTuple):
    """All that is stored of an account: a hash, and a name for people."""

    id: str
    name: str


class Event(NamedTuple):
    """`at` is when the session ended or last replied. It is not read before `not_before`.

    `headless` is `claude -p`. `through_sdk` may be a script, or a person in an editor.
    `main_checkout` is the main folder of the repository at `cwd`, in case a worktree is removed.
    `denied` are the deny rules of the session's command line.
    """

    path: str
    transcript_path: str
    at: float
    cwd: str | None
    project: str | None
    headless: bool
    through_sdk: bool
    account: SeenAccount | None
    not_before: float
    main_checkout: str | None
    denied: list[str]

    @property
    def is_idle(self) -> bool:
        return self.path.endswith(IDLE)


class Tally(NamedTuple):
    """How many ended sessions have a live worker, and how many have none."""

    attended: int = 0
    unattended: int = 0


def read(path: str) -> Event | None:
    """None if the file is gone or contains no event."""
    fields = {}
    try:
        with open(path, "rb") as file:
            for line in file:
                fields.update(json.loads(line))
        return Event(
            path=path,
            transcript_path=os.fspath(fields["transcript_path"]),
            at=float(fields["ended_at"]),
            cwd=fields.get("cwd"),
            project=fields.get("project") or fields.get("cwd"),
            headless=fields["headless"],
            through_sdk=fields.get("through_sdk", False),
            account=SeenAccount(*fields["route"]) if "route" in fields else None,
            not_before=fields.get("not_before", 0.0),
            main_checkout=fields.get("main_checkout"),
            denied=fields.get("denied", []),
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None


def add_to(event_lock: int, **fields: object) -> None:
    os.write(event_lock, f"\n{json.dumps(fields)}".encode())


def take_over(path: str) -> int | None:
    """Take over an event whose worker has died. Returns the locked descriptor."""
    try:
        event_lock = os.open(path, os.O_RDWR | os.O_APPEND)
    except OSError:
        return None
    if files.lock(event_lock) and is_current(path, event_lock):
        return event_lock
    os.close(event_lock)
    return None


def is_current(path: str, event_lock: int) -> bool:
    """False once the event has been deleted, or replaced by that of a later reply."""
    try:
        return os.path.samestat(os.stat(path), os.fstat(event_lock))
    except OSError:
        return False


def discard(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)


def release(path: str, event_lock: int) -> None:
    """Delete the event, unless that of a later reply has replaced it."""
    if is_current(path, event_lock):
        discard(path)


def listing(data_dir: str, suffix: str = ENDED) -> list[str]:
    """Oldest first. GRASK_HOME may contain other files, so only the hook's names count."""
    return [
        path
        for name, path in _named(data_dir, suffix).items()
        if "-" in name and name.replace("-", "").isdigit()
    ]


def open_sessions(data_dir: str) -> dict[str, str]:
    """The event of each session that a Stop hook has seen, and that has not been read since."""
    return _named(data_dir, IDLE)


def of_open_session(session_id: str) -> Event | None:
    path = open_sessions(paths.data_dir()).get(session_id)
    return read(path) if path else None


def tally(data_dir: str) -> Tally:
    # A worker deletes its event before it unlocks it, so the lock is tested first.
    states = [(files.is_locked(path), os.path.exists(path)) for path in listing(data_dir)]
    return Tally(states.count((True, True)), states.count((False, True)))


def _named(data_dir: str, suffix: str) -> dict[str, str]:
    folder = os.path.join(data_dir, paths.SPOOL)
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return {}
    return {n.removesuffix(suffix): os.path.join(folder, n) for n in names if n.endswith(suffix)}
