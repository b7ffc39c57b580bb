"""Questions and jobs of the usual shape, for tests and pictures."""

import contextlib
import json
from pathlib import Path

from grask_core import clock, files, paths
from grask_core.inbox.inbox import Inbox
from grask_core.storage.database import open_database
from grask_core.types import Code
from tests.support.questions import add_question, add_session

CODE = Code(
    "src/billing/reminders.ts",
    97,
    (
        "\t\tconst overdue = await db.invoices.findMany("
        "{ where: { paid: false, dueAt: { lt: now } } })",
        "\t\toverdue.forEach(async (invoice) => {",
        "\t\t\tawait mailer.send(invoice.email, 'reminder') // one each",
        "\t\t})",
        "\t\treturn { sent: overdue.length }",
    ),
)
STEM = (
    "A nightly job runs these lines inside a `try`, then logs what they return. Tonight three "
    "invoices are overdue, and the mail server refuses the second address. The job runs on Node 22 "
    "with its default settings. What happens?"
)
OPTIONS = (
    "The `catch` block runs after one email",
    "It returns 3, then the process crashes",
    "It returns 2, and the refusal is ignored",
    "It waits until the second address is accepted",
)
EXPLANATION = (
    "`forEach` drops the promises that its callback returns, so the function returns before any "
    "email is sent and the `try` never sees the refusal. An unhandled rejection ends a Node "
    "process. Use `for … of` with `await`, or `Promise.allSettled`."
)
REASONS = ["Nothing awaits the callback, so its error cannot reach the `catch`.", "", "", ""]


def add_typical(**changes):
    """A question with code, whose right answer is b."""
    usual = {"code": CODE, "topic": "async callbacks", "reasons": json.dumps(REASONS)}
    return add_question(STEM, OPTIONS, 1, EXPLANATION, **{**usual, **changes})


def add_reading(project, hours_ago, cost_usd, verdict, silence=None):
    """With no verdict, it is still under way."""
    at = clock.ago(minutes=60 * hours_ago)
    with open_database() as db:
        job_id = db.insert(
            "captures",
            session_id=add_session(db, verdict or "capturing", cwd=f"/home/dev/{project}", at=at),
            kind="session",
            turns="[]",
            paths="[]",
            state="finished" if verdict else "running",
            stage="triage",
            attempts=0,
            verdict=verdict,
            silence=silence,
            cost_usd=cost_usd,
            happened_at=at,
            created_at=at,
            updated_at=at,
        )
        call = {"capture_id": job_id, "stage": "triage", "estimated": False, "started_at": at}
        db.insert("calls", cost_usd=cost_usd, **call)


@contextlib.contextmanager
def a_job_under_way():
    lock = Path(paths.data_dir(), paths.LOCKS, paths.WORKERS)
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("w") as held:
        files.lock(held.fileno(), wait=True)
        add_reading("shop", 0, 0.02, None)
        yield


def answer_elsewhere(index=1, days_ago=0):
    with Inbox() as inbox:
        inbox.pick(inbox.current(), index)
        inbox.database().run(
            "UPDATE asks SET asked_at = ? WHERE id = (SELECT max(id) FROM asks)",
            clock.ago(days=days_ago),
        )


def add_a_week():
    """Two answers, one of them a miss that is now due, and four jobs."""
    add_question(days_old=6)
    answer_elsewhere(0, days_ago=5)
    add_typical(days_old=1)
    answer_elsewhere(1)
    add_reading("shop", 50, 0.19, "ask")
    add_reading("docs-site", 27, 0.02, "silent", "nothing_to_ask")
    add_reading("billing-api", 1, 0.21, "ask")
    add_reading("shop", 0.2, 0.04, "silent", "nothing_to_ask")
