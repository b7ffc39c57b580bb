"""Why work is waiting, and how to finish it."""

from __future__ import annotations

from grask_core import clock, limits
from grask_core.errors import FAILURES
from grask_core.states import EmptyReason, Failure, JobState, Obstacle
from grask_core.storage import jobs, last_seen, spend
from grask_core.storage.database import Database
from grask_core.storage.events import SeenAccount
from grask_core.storage.spend import PlanState
from grask_core.text import counted
from grask_core.types import Empty

_ANY_RETRY = "Work resumes when a later session is read, or with `grask retry --go`."
_OTHER_SHELL = (
    "To finish it on that account, run `grask retry --go` in a shell set up like that session."
)
# How to finish a job, where trying again is not enough.
_WAYS_OUT = {
    Failure.OTHER_ACCOUNT: _OTHER_SHELL,
    Failure.UNKNOWN_ACCOUNT: _OTHER_SHELL,
    Failure.OLD_CLI: "Run `claude update`, then `grask retry --go`.",
    Failure.NO_CLI: "Install Claude Code or put `claude` on PATH, then run `grask retry --go`.",
    Failure.NO_LOGIN: "Log in with `claude auth login`, then run `grask retry --go`.",
    Failure.CLOUD_LOGIN: "After that login, run `grask retry --go`.",
    Failure.BUDGET: "The budget starts afresh tomorrow, or `grask budget` raises it; then run "
    "`grask retry --go`.",
    Failure.STOPPED: "Run `grask resume` if that is still so, then `grask retry --go`.",
}
_PLAN_STATES = {
    PlanState.NEARLY_USED: "is nearly used up",
    PlanState.USED_UP: "is used up",
    PlanState.PAID_CREDITS: "is drawing on paid credits",
}


def explain(db: Database, waiting_for: tuple[Failure, ...]) -> Empty | None:
    replaced = last_seen.replacements(db)
    causes, advice = list(waiting_for), []
    for job in jobs.for_hooks(db) if causes else ():
        if job.is_overdue or job.state is not JobState.DEFERRED or job.waiting_for not in causes:
            continue
        from grask_core.privacy import account_rules

        said = _advice_if_replaced(db, job.session_id, replaced)
        said = said or account_rules.advice_for_shell(db, job.session_id)
        if said and job.waiting_for is not Failure.UNKNOWN_ACCOUNT:
            # Whatever stopped it at first, the account in use now cannot finish it.
            causes[causes.index(job.waiting_for)] = Failure.OTHER_ACCOUNT
        advice.append(said)
    sentences = [describe_waiting(tuple(causes))] if causes else []
    if replaced and (of_follow_ups := _advice_on_follow_ups(db, replaced)):
        sentences.append("A follow-up is waiting because its session used another account.")
        advice += of_follow_ups
    message = " ".join(filter(None, [*describe_plans(db), *sentences, *dict.fromkeys(advice)]))
    return Empty(EmptyReason.DEFERRED, message) if message else None


def describe_plans(db: Database) -> list[str]:
    """A sentence for each subscription that gets no automatic call for now."""
    plans = spend.plan_limits(db)
    known = last_seen.numbered(db) if plans else []
    whose = {a.id: f"Account {number}'s" for number, a in enumerate(known, 1) if len(known) > 1}
    return [
        f"{whose.get(account_id, 'Your')} Claude plan {_PLAN_STATES[limit.state]}, so until "
        f"{clock.local(limit.until, '%Y-%m-%d %H:%M')} grask calls it only when you ask."
        for account_id, limit in plans.items()
    ]


def describe_waiting(waiting_for: tuple[Failure, ...]) -> str:
    """Why jobs wait, and how to finish each kind."""
    kinds, count = dict.fromkeys(waiting_for), len(waiting_for)
    *others, last = (FAILURES[kind] for kind in kinds)
    causes = f"{', '.join(others)} and {last}" if others else last
    ways_out = dict.fromkeys(_WAYS_OUT.get(kind, _ANY_RETRY) for kind in kinds)
    waiting = f"{counted(count, 'job')} {'is' if count == 1 else 'are'} waiting"
    return " ".join([f"{waiting} because {causes}.", *ways_out])


def _advice_if_replaced(db: Database, session_id: str, replaced: dict[str, SeenAccount]) -> str:
    from grask_core.privacy import account_rules

    old = last_seen.account_of(db, session_id)
    new = replaced.get(last_seen.merged_id(db, old.id)) if old else None
    return account_rules.advice(db, old, new) if old and new else ""


def _advice_on_follow_ups(db: Database, replaced: dict[str, SeenAccount]) -> list[str]:
    from grask_core.inbox.follow_ups import Obstacles
    from grask_core.storage import claims, schedule

    since, obstacles = clock.ago(days=limits.REPLACED_ACCOUNT_DAYS), Obstacles(db)
    waiting = [
        claims.load(db, topic.claim_id)
        for topic in schedule.overdue(db)
        if topic.claim_id and (topic.due_at or "") > since
        if obstacles.to(topic) is Obstacle.OTHER_ACCOUNT
    ]
    found = (_advice_if_replaced(db, claim.session_id, replaced) for claim in waiting if claim)
    return list(filter(None, found))
