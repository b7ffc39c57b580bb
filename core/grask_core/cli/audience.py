"""What a command prints inside Claude Code is sent to that session's account.

So there it prints nothing from another account's session, or from an excluded project.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Callable

from grask_core.errors import GraskError
from grask_core.inbox import reasons
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.result import LETTERS
from grask_core.states import EmptyReason
from grask_core.storage import questions
from grask_core.storage.database import Database
from grask_core.types import Empty, ShownQuestion

LEFT_OUT = (
    "Inside Claude Code, grask leaves out other accounts' sessions and excluded projects. "
    "Run this in a terminal to include them."
)
_EXCLUDED_ELSEWHERE = Empty(
    EmptyReason.EXCLUDED,
    "Your last session was not read, because its folder is excluded. "
    "Run `grask doctor` in a terminal to see which.",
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


def open_inbox(folder: str | None = None, first: int | None = None) -> Inbox:
    """An inbox that serves only what may be printed here."""
    kind = _InboxInClaudeCode if os.environ.get(_SESSION) else Inbox
    return kind(folder=folder, first=first)


class _InboxInClaudeCode(Inbox):
    def why_hidden(self, session_id: str) -> Empty | None:
        return self._rule(session_id)

    def current(
        self, most_options: int = len(LETTERS), preferred: Sequence[int] = ()
    ) -> ShownQuestion | Empty:
        """An excluded folder's name is given only to a session that runs in it."""
        from grask_core.privacy.exclusions import Excluded

        found = super().current(most_options, preferred)
        is_about_exclusion = isinstance(found, Empty) and found.reason is EmptyReason.EXCLUDED
        if not is_about_exclusion or found is reasons.EXCLUDED:
            return found
        is_inside = Excluded(self.database(), only_look=True).containing([self.folder])
        return found if is_inside else _EXCLUDED_ELSEWHERE

    @cached_property
    def _rule(self) -> Callable[[str], Empty | None]:
        return why_hidden(self.database())


def require_shown(inbox: Inbox, question_id: int) -> None:
    """For a command that would print a question's text, given its id."""
    stored = questions.find(inbox.database(), question_id)
    if stored and inbox.why_hidden(stored.session_id):
        raise GraskError(f"Question {question_id} cannot be shown here. {LEFT_OUT}")
