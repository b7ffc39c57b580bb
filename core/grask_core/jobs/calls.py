"""Whether a model may be called now, what the call cost, and what its failure means for a job."""

from __future__ import annotations

import re
from typing import Callable

from grask_core import log
from grask_core.claude.account import Account
from grask_core.claude.call import Claude
from grask_core.errors import FAILURES, CallFailed
from grask_core.states import Failure, Stage
from grask_core.storage import jobs, spend, stops
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job
from grask_core.types import Model, Reply, Request

# These use up no attempt: the capture waits for a new day, or for something that the user does.
FREE_OF_ATTEMPTS = (Failure.BUDGET, Failure.STOPPED, Failure.OTHER_ACCOUNT, Failure.OLD_CLI)
# The same request would be billed, and would fail, again.
FINAL = (Failure.REFUSED, Failure.TOO_COSTLY, Failure.TOO_LONG)
# Here the request or its reply is at fault, which says nothing of how another will fare.
OWN_FAULTS = (*FINAL, Failure.BAD_REPLY)
_LIMIT_PASSED = re.compile(r"over [\d,]{1,12} (?:bytes of output|levels deep)$")

OnCall = Callable[[Stage], None]


def blocks_others(failure: Failure) -> bool:
    """Whether the next job would meet the same failure."""
    return failure not in OWN_FAULTS


def metered(
    db: Database, account: Account, job: Job | None, on_call: OnCall | None = None
) -> Model:
    """`claude`, behind the holds and the budget, with each call entered in the ledger."""
    claude, job_id = Claude(account), job.id if job else None

    def call(request: Request) -> Reply:
        with db.transaction():
            if job_id is not None:
                jobs.require_open(db, job_id)
            if stops.current(db):
                raise CallFailed(Failure.STOPPED)
            left = spend.daily_cap(db) - spend.spent_today(db)
            if left <= 0:
                raise CallFailed(Failure.BUDGET)
            call_id = spend.reserve(db, job_id, request.stage)
        if on_call:
            on_call(request.stage)
        try:
            reply = claude(request._replace(most_usd=left))
        except CallFailed as failure:
            spend.settle(db, call_id, failure.cost_usd, failure.duration_ms, failure.kind)
            # The detail can quote the reply, so only a limit that was passed is taken from it.
            limit = "".join(f" ({found})" for found in _LIMIT_PASSED.findall(failure.detail))
            log.write(f"a {request.stage} call failed: {FAILURES[failure.kind]}{limit}")
            raise
        spend.settle(db, call_id, reply.cost_usd, reply.duration_ms, None)
        return reply

    return call
