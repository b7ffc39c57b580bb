"""What cannot be done from inside a Claude Code session, and the command for a terminal instead."""

from __future__ import annotations

import os
import shlex

from grask_core import paths
from grask_core.claude import account, identity
from grask_core.errors import GraskError, StorageError
from grask_core.setup import plugin


class NeedsTerminal(GraskError):
    """The message gives the cause. `explain` adds the way out."""


def confinement() -> str | None:
    """Which sandbox this command is in, as a sentence, if it is in one."""
    if "CLAUDECODE" not in os.environ:
        return None
    if "SANDBOX_RUNTIME" in os.environ:
        return "Claude Code's sandbox keeps grask from its data and from the network."
    # On Linux this variable brings a sandbox too, without setting SANDBOX_RUNTIME.
    is_scrubbed = identity.is_on(os.environ.get(account.SCRUB))
    if is_scrubbed and not os.access(paths.claude_config_dir(), os.W_OK):
        return f"With {account.SCRUB} set, Claude Code keeps grask from its data."
    return None


def way_out(argv: list[str]) -> str:
    return f"Run `{shlex.join([*plugin.words_for_a_shell(), *argv])}` in a terminal."


def explain(error: Exception, argv: list[str]) -> str | None:
    """What to say in place of an error that running inside a session caused."""
    if isinstance(error, NeedsTerminal):
        return f"{error} {way_out(argv)}"
    if isinstance(error, (StorageError, OSError)) and (cause := confinement()):
        return f"{cause} {way_out(argv)}"
    return None
