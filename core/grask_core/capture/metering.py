"""The gate in front of every model call: holds and the budget first, the ledger after."""

from __future__ import annotations

from grask_core.errors import CallFailed
from grask_core.storage import holds, spend
from grask_core.storage.database import Database
from grask_core.types import Model, Reply, Request


def metered(db: Database, model: Model, capture_id: int | None) -> Model:
    def call(request: Request) -> Reply:
        if holds.current(db):
            raise CallFailed("held")
        call_id = spend.reserve(db, capture_id, request.stage)
        if call_id is None:
            raise CallFailed("budget")
        try:
            reply = model(request)
        except CallFailed as failure:
            spend.settle(db, call_id, failure.cost_usd, failure.duration_ms, failure.kind)
            raise
        spend.settle(db, call_id, reply.cost_usd, reply.duration_ms, None)
        return reply

    return call
