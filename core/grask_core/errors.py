"""Failures whose message is written for the user, and is shown without a traceback."""

from __future__ import annotations

from grask_core.limits import OLDEST_CLI
from grask_core.states import Failure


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

    `detail` goes in the log, so it must never quote the CLI or the model.
    `cost_usd` is None when the call may have been billed and reported no figure.
    """

    def __init__(self, kind: Failure, detail: str = "", cost_usd: float | None = None) -> None:
        super().__init__(kind)
        self.kind = kind
        self.detail = detail
        self.cost_usd = cost_usd


# Each reads as the end of "It is waiting because ...".
FAILURES = {
    Failure.USAGE_LIMIT: "Claude's usage limit was reached",
    Failure.PLAN_LIMIT: "your Claude plan is near or past its limit",
    Failure.UNKNOWN_ACCOUNT: "grask could not see which account its session used",
    Failure.OVERLOADED: "the API was overloaded",
    Failure.NETWORK: "the network could not be reached",
    Failure.NO_LOGIN: "claude is not logged in",
    Failure.CLOUD_LOGIN: "the cloud credentials that claude uses have expired, so log in again",
    Failure.NO_CLI: "the claude command was not found",
    Failure.OLD_CLI: f"grask needs Claude Code {OLDEST_CLI} or later, for its safeguards",
    Failure.TOO_COSTLY: "a model call reached its limit on output or cost",
    Failure.REFUSED: "the model refused the request",
    Failure.OTHER_ACCOUNT: "its session used another Claude account or provider",
    Failure.TIMEOUT: "a model call timed out",
    Failure.SERVER_ERROR: "the API returned a server error",
    Failure.TOO_LONG: "the prompt was too long for the model",
    Failure.BAD_REPLY: "the model's reply could not be read",
    Failure.CLI_ERROR: "the claude command failed",
    Failure.BUDGET: "the daily budget was reached",
    Failure.STOPPED: "grask was paused or taking a break",
    Failure.UNCHECKED: "its question's right answer has not been checked",
    Failure.UNSTORED: "a session ended without reaching the database",
    Failure.INTERRUPTED: "a worker was interrupted",
}
