"""What a command prints inside a Claude Code session goes to that session's account."""

from __future__ import annotations

import os
from typing import Callable

from grask_core.inbox.inbox import Inbox


def foreign_sessions(inbox: Inbox) -> Callable[[str], bool]:
    """A test for the sessions whose questions may not be printed here. A terminal has none."""
    running_in = os.environ.get("CLAUDE_CODE_SESSION_ID")
    if not running_in:
        return lambda session_id: False
    from grask_core.privacy import account_rules

    return account_rules.foreign_to(inbox.database(), running_in)
