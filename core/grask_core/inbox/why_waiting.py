"""Why work is waiting, and how to finish it."""

from __future__ import annotations

from grask_core.errors import FAILURES
from grask_core.states import EmptyReason, Failure
from grask_core.storage.database import Database
from grask_core.text import counted
from grask_core.types import Empty

_ANY_RETRY = "Work resumes when a later session is read, or with `grask retry --go`."
# How to finish a capture, where trying again is not enough.
_WAYS_OUT = {
    Failure.OTHER_ACCOUNT: "For another account or provider, run `grask retry --go` in a shell "
    "set up like that session.",
    Failure.OLD_CLI: "Run `claude update`, then `grask retry --go`.",
    Failure.NO_CLI: "Install Claude Code or put `claude` on PATH, then run `grask retry --go`.",
    Failure.NO_LOGIN: "Log in with `claude auth login`, then run `grask retry --go`.",
    Failure.CLOUD_LOGIN: "After that login, run `grask retry --go`.",
    Failure.BUDGET: "The budget starts afresh tomorrow, or `grask budget` raises it; then run "
    "`grask retry --go`.",
    Failure.STOPPED: "Run `grask resume` if that is still so, then `grask retry --go`.",
}


def explain(db: Database, waiting_for: tuple[Failure, ...]) -> Empty | None:
    return Empty(EmptyReason.DEFERRED, describe_waiting(waiting_for)) if waiting_for else None


def describe_waiting(waiting_for: tuple[Failure, ...]) -> str:
    """Why captures wait, and how to finish each kind."""
    kinds, count = dict.fromkeys(waiting_for), len(waiting_for)
    *others, last = (FAILURES[kind] for kind in kinds)
    causes = f"{', '.join(others)} and {last}" if others else last
    ways_out = dict.fromkeys(_WAYS_OUT.get(kind, _ANY_RETRY) for kind in kinds)
    waiting = f"{counted(count, 'capture')} {'is' if count == 1 else 'are'} waiting"
    return " ".join([f"{waiting} because {causes}.", *ways_out])
