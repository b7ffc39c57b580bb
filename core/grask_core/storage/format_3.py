"""Taking over what format 3 stored: its saved progress, its costs, and columns that it required."""

from __future__ import annotations

import contextlib
import json
import re
import zlib
from typing import Any

from grask_core.storage.connection import Connection

_RENAMED = {
    "moment": "candidate",
    "moments": "candidates",
    "seed": "claim",
    "probe": "question",
    "key": "right_index",
    "digest": "code",
}


def take_over(db: Connection) -> None:
    _record_spend_of_grask_0_1(db)
    _make_optional(db, "captures", "turns|cost_usd")
    _make_optional(db, "votes", "voted_at")
    _make_optional(db, "calls", "estimated")
    for job_id, progress in db.rows("SELECT id, progress FROM captures WHERE progress IS NOT NULL"):
        # Progress that is damaged stays so, and its job ends as an error when it is next run.
        with contextlib.suppress(zlib.error, ValueError, TypeError, LookupError, AttributeError):
            saved = json.loads(zlib.decompress(progress), object_hook=_renamed)
            for unused in ("code_was_read", "rejections"):
                saved.pop(unused, None)
            if saved.pop("words_declined", False):
                saved["tried"] = [
                    n for n, each in enumerate(saved["candidates"]) if not each["file"]
                ]
            db.update("captures", job_id, progress=zlib.compress(json.dumps(saved).encode(), 1))


def _record_spend_of_grask_0_1(db: Connection) -> None:
    """It kept costs beside what they paid for. Format 3 kept its own both there and in `calls`."""
    usd = db.value(
        """SELECT round((SELECT total(cost_usd) + total(discarded_usd) FROM sessions)
           + (SELECT total(cost_usd) FROM seeds) + (SELECT total(cost_usd) FROM probes)
           - (SELECT total(cost_usd) FROM captures WHERE state = 'finished'), 6)"""
    )
    if usd > 0:
        db.insert("calls", stage="triage", cost_usd=usd, estimated=0, started_at="")


def _renamed(fields: dict[str, Any]) -> dict[str, Any]:
    return {_RENAMED.get(name, name): value for name, value in fields.items()}


def _make_optional(db: Connection, table: str, columns: str) -> None:
    """SQLite can drop NOT NULL only by making the table again. Its ids must not be reused."""
    definition, *indexes = db.column(
        "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND sql NOTNULL ORDER BY type DESC", table
    )
    db.run(f"ALTER TABLE {table} RENAME TO replaced")
    db.run(re.sub(rf"\b((?:{columns}) \w+) NOT NULL", r"\1", definition))
    db.run("UPDATE sqlite_sequence SET name = ? WHERE name = 'replaced'", table)
    db.run(f"INSERT INTO {table} SELECT * FROM replaced")
    db.run("DROP TABLE replaced")
    for index in indexes:
        db.run(index)
