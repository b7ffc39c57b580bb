"""What model calls cost, and the limits on that. No text is kept, so `grask forget` leaves it."""

from __future__ import annotations

import json
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.states import Failure, Stage, State
from grask_core.storage.controls import BUDGET, Kind
from grask_core.storage.database import Database

_PLAN_OF = "plan_limit "


class PlanState(State):
    NEARLY_USED = "nearly_used"
    USED_UP = "used_up"
    PAID_CREDITS = "paid_credits"


class PlanLimit(NamedTuple):
    """Why a subscription gets no automatic call, and until when."""

    state: PlanState
    until: str


def daily_budget(db: Database) -> float:
    return float(db.controls.setting(BUDGET, limits.DAILY_BUDGET_USD))


def set_daily_budget(db: Database, usd: float) -> None:
    db.controls.put(Kind.SETTING, [BUDGET], str(usd))


def spent_today(db: Database) -> float:
    """Linked data folders share one budget, and so one day's spend."""
    query, since = "SELECT total(cost_usd) FROM calls WHERE started_at >= ?", clock.start_of_today()
    return round(sum(float(file.value(query, since)) for file in (db, *db.linked)), 8)


def set_plan_limit(db: Database, account_id: str, limit: PlanLimit | None) -> None:
    db.controls.put(Kind.SETTING, [_PLAN_OF + account_id], json.dumps(limit) if limit else None)


def plan_limits(db: Database) -> dict[str, PlanLimit]:
    """Those that have not reset yet, by account id."""
    stored = db.controls.listing(Kind.SETTING).items()
    plans = {n.removeprefix(_PLAN_OF): json.loads(v) for n, v in stored if n.startswith(_PLAN_OF)}
    now = clock.stamp()
    return {n: PlanLimit(PlanState(state), end) for n, (state, end) in plans.items() if end > now}


def reserve(db: Database, job_id: int | None, stage: Stage) -> int:
    """Record a call at an estimated cost before making it, so that a killed one still counts."""
    return db.insert(
        "calls",
        capture_id=job_id,
        stage=stage,
        cost_usd=limits.UNREPORTED_CALL_USD,
        started_at=clock.stamp(),
    )


def settle(db: Database, call_id: int, cost_usd: float | None, failure: Failure | None) -> None:
    reported = {} if cost_usd is None else {"cost_usd": cost_usd}
    db.update("calls", call_id, failure=failure, **reported)


def cost_of(db: Database, job_id: int, *stages: Stage) -> float:
    query = "SELECT cost_usd FROM calls WHERE capture_id = ? AND stage IN (?*)"
    return float(sum(usd for (usd,) in db.among(query, stages, job_id)))
