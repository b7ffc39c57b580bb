"""The bundled example question, in a database that is never written to disk."""

from __future__ import annotations

import json

from grask_core import clock
from grask_core.delivery.inbox import Inbox
from grask_core.storage.database import IN_MEMORY

_STEM = (
    "`charge()` creates an idempotency key, then sends it with every attempt. A double click calls "
    "`charge()` twice for one order. Both responses are lost, so each call retries once. How many "
    "times is the card charged?"
)
_OPTIONS = {
    "Once": "The gateway compares keys; it does not look for a repeated order.",
    "Twice": "Two calls make two keys, and each retry reuses its own.",
    "Three times": "The second call's retry carries that call's key, so it is not charged again.",
    "Four times": "A retry carries a key that the gateway has seen, so it is not charged again.",
}
_EXPLANATION = (
    "A gateway treats two requests as one only when they carry the same key. A key made inside "
    "`charge()` covers that call's retries, and no other call."
)


def example_inbox() -> Inbox:
    inbox = Inbox(IN_MEMORY)
    db, now = inbox.database(), clock.stamp()
    db.insert(
        "sessions",
        session_id="example",
        transcript_path="",
        cwd="shop",
        verdict="ask",
        triaged_at=now,
    )
    seed_id = db.insert(
        "seeds",
        session_id="example",
        turn=0,
        signal="explained_it_back",
        topic="idempotency key scope",
        quotes="[]",
        refs='["payments.py:14"]',
        decision="",
        hypothesis="",
        created_at=now,
    )
    db.insert(
        "probes",
        seed_id=seed_id,
        question=_STEM,
        criteria="[]",
        options=json.dumps(list(_OPTIONS)),
        correct_idx=1,
        explanation=_EXPLANATION,
        reasons=json.dumps(list(_OPTIONS.values())),
        created_at=now,
    )
    return inbox
