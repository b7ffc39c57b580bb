"""The id of a session's last reply, whose form says which provider issued it."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.session import authorship, records


def last_reply_id(path: str) -> str:
    """Empty if there is no reply, or no file. A resumed session sends all of itself again."""
    with suppress(GraskError, OSError), records.open_file(path) as stream:
        for start in (max(os.path.getsize(path) - limits.TAIL_BYTES, 0), 0):
            ids = [
                records.string(records.mapping(record.get("message")).get("id"))
                for _, record in records.read(stream, Counter(), start)
                if record.get("type") == "assistant" and authorship.is_from_the_agent(record)
            ]
            if ids:
                return ids[-1]
    return ""
