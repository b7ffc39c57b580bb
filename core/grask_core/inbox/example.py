"""The bundled example question, in a database that is never written to disk."""

from __future__ import annotations

import json

from grask_core import clock
from grask_core.inbox.inbox import Inbox
from grask_core.states import Signal, Verdict
from grask_core.storage import topics
from grask_core.storage.connection import IN_MEMORY
from grask_core.types import Code

_TOPIC = "thread pool timeouts"
_CODE = Code(
    "checkout/rates.py",
    41,
    (
        "with futures.ThreadPoolExecutor() as pool:",
        "    job = pool.submit(fetch_live_rates)",
        "    try:",
        "        return job.result(timeout=2)",
        "    except futures.TimeoutError:",
        "        return cached_rates",
    ),
)
_STEM = (
    "Checkout gets its shipping rates from these lines. Today `fetch_live_rates` takes 30 seconds. "
    "What does checkout get, and when?"
)
_OPTIONS = {
    "Cached rates, after 2 seconds": "The `return` cannot finish until the `with` block has.",
    "Cached rates, after 30 seconds": "The fallback is chosen, then the pool waits for its job.",
    "Live rates, after 30 seconds": "The fallback was chosen at 2 seconds; the reply is not used.",
    "An exception, after 2 seconds": "The timeout is caught, and closing the pool raises nothing.",
}
_EXPLANATION = (
    "The timeout ends the wait, not the job, and leaving the `with` block waits for every job. "
    "Put the timeout on the request itself, or use a pool that outlives the call."
)


def example_inbox() -> Inbox:
    inbox = Inbox(IN_MEMORY)
    db, now = inbox.database(), clock.stamp()
    db.insert(
        "sessions",
        session_id="example",
        transcript_path="",
        cwd="shop",
        verdict=Verdict.QUESTION,
        triaged_at=now,
    )
    claim_id = db.insert(
        "seeds",
        session_id="example",
        turn=0,
        signal=Signal.NEW_PATTERN,
        topic=_TOPIC,
        quotes="[]",
        refs="[]",
        decision="",
        hypothesis="",
        created_at=now,
    )
    topics.add_occurrence(db, None, _TOPIC, "example", now, claim_id)
    db.insert(
        "probes",
        seed_id=claim_id,
        question=_STEM,
        criteria="[]",
        options=json.dumps(list(_OPTIONS)),
        code=json.dumps(_CODE._asdict()),
        correct_idx=1,
        explanation=_EXPLANATION,
        reasons=json.dumps(list(_OPTIONS.values())),
        created_at=now,
    )
    return inbox
