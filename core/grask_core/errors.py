"""Failures whose message is written for the user, and is shown without a traceback."""

from __future__ import annotations

from grask_core.limits import OLDEST_CLI


class GraskError(Exception):
    pass


class StorageError(GraskError):
    """The database could not be opened, read or written."""


class AlreadyAnswered(GraskError):
    """Another surface stored an outcome for this question first."""


class QuestionGone(GraskError):
    """The question is not in the database, or cannot be graded."""


class CallFailed(Exception):
    """A model call gave no usable reply.

    `kind` is a key of `FAILURES`. `detail` may quote the CLI, so it stays out of the log.
    `cost_usd` is None when the call may have been billed and reported no figure.
    """

    def __init__(
        self, kind: str, detail: str = "", cost_usd: float | None = None, duration_ms: int = 0
    ) -> None:
        super().__init__(kind)
        self.kind = kind
        self.detail = detail
        self.cost_usd = cost_usd
        self.duration_ms = duration_ms


# Each reads as the end of "It is waiting because ...".
FAILURES = {
    "usage_limit": "Claude's usage limit was reached",
    "overloaded": "the API was overloaded",
    "network": "the network could not be reached",
    "no_login": "claude is not logged in",
    "cloud_login": "the cloud credentials that claude uses have expired, so log in again",
    "no_cli": "the claude command was not found",
    "old_cli": f"grask needs Claude Code {OLDEST_CLI} or later, for its safeguards",
    "too_costly": "a model call reached its limit on output or cost",
    "refused": "the model refused the request",
    "other_account": "its session used another Claude account or provider",
    "timeout": "a model call timed out",
    "server_error": "the API returned a server error",
    "too_long": "the prompt was too long for the model",
    "bad_reply": "the model's reply could not be read",
    "cli_error": "the claude command failed",
    "budget": "the daily budget was reached",
    "held": "grask was paused or backing off",
    "unchecked": "its question has not had its key checked",
    "unread": "a session ended without reaching the database",
    "interrupted": "a worker was interrupted",
}
