"""Whether a model may be called now, what the call cost, and what its failure means for a job."""

from __future__ import annotations

from datetime import timedelta
from typing import Any, Callable

from grask_core import clock, limits, log
from grask_core.claude.account import Account
from grask_core.claude.call import Claude
from grask_core.claude.output import number
from grask_core.claude.settings import section
from grask_core.errors import FAILURES, CallFailed
from grask_core.states import Failure, Stage
from grask_core.storage import jobs, spend, stops
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job
from grask_core.storage.spend import PlanLimit, PlanState
from grask_core.types import Model, Reply, Request

# These use up no attempt: the job waits for a limit to reset, or for the user to do something.
USE_NO_ATTEMPT = (
    *(Failure.BUDGET, Failure.USAGE_LIMIT, Failure.PLAN_LIMIT, Failure.STOPPED),
    *(Failure.OTHER_ACCOUNT, Failure.UNKNOWN_ACCOUNT, Failure.OLD_CLI),
)
# The same request would be billed, and would fail, again.
FINAL = (Failure.REFUSED, Failure.TOO_COSTLY, Failure.TOO_LONG)
# Here the request or its reply is at fault, which says nothing of how another will fare.
OWN_FAULTS = (*FINAL, Failure.BAD_REPLY)

OnCall = Callable[[Stage], None]


def blocks_others(failure: Failure) -> bool:
    """Whether the next job would meet the same failure."""
    return failure not in OWN_FAULTS


def metered(
    db: Database, account: Account, job: Job | None, on_call: OnCall | None = None
) -> Model:
    """`claude`, subject to pauses, the budget and the plan's limit. Each call's cost is stored."""
    claude, job_id = Claude(account), job.id if job else None

    def call(request: Request) -> Reply:
        with db.transaction():
            if job_id is not None:
                jobs.require_open(db, job_id)
            if stops.current(db):
                raise CallFailed(Failure.STOPPED)
            if account.is_automatic and (limit := spend.plan_limits(db).get(account.id)):
                is_used_up = limit.state is PlanState.USED_UP
                raise CallFailed(Failure.USAGE_LIMIT if is_used_up else Failure.PLAN_LIMIT)
            left = spend.daily_budget(db) - spend.spent_today(db)
            if left <= 0:
                raise CallFailed(Failure.BUDGET)
            call_id = spend.reserve(db, job_id, request.stage)
        if on_call:
            on_call(request.stage)
        try:
            reply = claude(request._replace(most_usd=left))
        except CallFailed as failure:
            spend.settle(db, call_id, failure.cost_usd, failure.kind)
            if claude.plan:
                spend.set_plan_limit(db, account.id, _limit_in(claude.plan))
            detail = f" ({failure.detail})" if failure.detail else ""
            log.write(f"a {request.stage} call failed: {FAILURES[failure.kind]}{detail}")
            raise
        spend.settle(db, call_id, reply.cost_usd, None)
        spend.set_plan_limit(db, account.id, _limit_in(claude.plan))
        return reply

    return call


def _limit_in(report: dict[str, Any]) -> PlanLimit | None:
    """A plan has limits for five hours and for a week. The full one that resets last counts."""
    by_name = section(report, "unifiedWindows")
    windows = [report, *(section(by_name, name) for name in by_name)]
    full = [each for each in windows if (number(each.get("utilization")) or 0) >= limits.PLAN_SHARE]
    if report.get("isUsingOverage") or report.get("overageInUse"):
        state, full = PlanState.PAID_CREDITS, [report, *full]
    elif report.get("status") == "rejected":
        state, full = PlanState.USED_UP, [report, *full]
    elif full:
        state = PlanState.NEARLY_USED
    else:
        return None
    now = clock.now()
    seconds = max(number(each.get("resetsAt")) or 0 for each in full) - now.timestamp()
    if not 0 < seconds < limits.FURTHEST_RESET_SECONDS:
        seconds = limits.UNKNOWN_RESET_SECONDS
    return PlanLimit(state, clock.stamp(now + timedelta(seconds=seconds)))
