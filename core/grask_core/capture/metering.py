"""The gate in front of every model call: holds and the budget first, the ledger after."""

from __future__ import annotations

import re

from grask_core import log
from grask_core.errors import FAILURES, CallFailed
from grask_core.storage import captures, holds, spend
from grask_core.storage.database import Database
from grask_core.types import Model, Reply, Request

_LIMIT_PASSED = re.compile(r"over [\d,]{1,12} (?:bytes of output|levels deep)$")


def metered(db: Database, model: Model, capture_id: int | None) -> Model:
    def call(request: Request) -> Reply:
        with db.transaction():
            if capture_id is not None:
                captures.require_open(db, capture_id)
            if holds.current(db):
                raise CallFailed("held")
            call_id = spend.reserve(db, capture_id, request.stage)
        if call_id is None:
            raise CallFailed("budget")
        try:
            reply = model(request)
        except CallFailed as failure:
            spend.settle(db, call_id, failure.cost_usd, failure.duration_ms, failure.kind)
            log.note(f"a {request.stage} call failed: {_reason(failure)}")
            raise
        spend.settle(db, call_id, reply.cost_usd, reply.duration_ms, None)
        return reply

    return call


def _reason(failure: CallFailed) -> str:
    """The detail can quote the reply, so all that is taken from it is a limit that was passed."""
    limit = _LIMIT_PASSED.search(failure.detail)
    return FAILURES[failure.kind] + (f" ({limit.group()})" if limit else "")
