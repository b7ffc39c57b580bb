"""What a command prints inside Claude Code is sent to that session's account.

So there it prints nothing from another account's session, or from an excluded project.
"""

from __future__ import annotations

import os
from functools import cache, cached_property
from typing import Callable

from grask_core.errors import GraskError
from grask_core.inbox import reasons
from grask_core.inbox.inbox import Inbox
from grask_core.storage import questions
from grask_core.storage.database import Database
from grask_core.types import Empty

LEFT_OUT = (
    "Inside Claude Code, grask leaves out other accounts' sessions and excluded projects. "
    "Run this in a terminal to include them."
)
_SESSION = "CLAUDE_CODE_SESSION_ID"


def why_hidden(db: Database) -> Callable[[str], Empty | None]:
    """Given a session's id, why its text may not be printed here. A terminal hides nothing."""
    running_in = os.environ.get(_SESSION)
    if not running_in:
        return lambda session_id: None
    from grask_core.privacy import account_rules
    from grask_core.privacy.exclusions import Excluded

    is_foreign, excluded = account_rules.foreign_to(db, running_in), Excluded(db)

    @cache
    def why(session_id: str) -> Empty | None:
        if excluded.has_session(session_id):
            return reasons.EXCLUDED
        return reasons.OTHER_ACCOUNT if is_foreign(session_id) else None

    return why


def open_inbox(folder: str | None = None) -> Inbox:
    """An inbox that serves only what may be printed here."""
    return (_InboxInClaudeCode if os.environ.get(_SESSION) else Inbox)(folder=folder)


class _InboxInClaudeCode(Inbox):
    def why_hidden(self, session_id: str) -> Empty | None:
        return self._rule(session_id)

    @cached_property
    def _rule(self) -> Callable[[str], Empty | None]:
        return why_hidden(self.database())


def require_shown(inbox: Inbox, question_id: int) -> None:
    """For a command that would print a question's text, given its id."""
    stored = questions.find(inbox.database(), question_id)
    if stored and inbox.why_hidden(stored.session_id):
        raise GraskError(f"Question {question_id} cannot be shown here. {LEFT_OUT}")
