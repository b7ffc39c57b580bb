"""Reading the fields of a record, any of which may be missing or of the wrong type."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from grask_core import clock
from grask_core.transcript.lines import Record

NO_TIME = 0.0
_LAST_SECOND = 253_402_214_400.0


def string(value: object) -> str:
    return value if type(value) is str else ""


def mapping(value: object) -> Record:
    return value if type(value) is dict else {}


def sequence(value: object) -> list[Any]:
    return value if type(value) is list else []


def content(record: Record) -> Any:
    message = record.get("message")
    return message.get("content") if type(message) is dict else None


def blocks(value: object, kind: str) -> list[Record]:
    if type(value) is not list:
        return []
    return [block for block in value if type(block) is dict and block.get("type") == kind]


def texts(value: object) -> list[str]:
    """The text of a content field, which is a string or a list of blocks."""
    if type(value) is str:
        return [value]
    return [block["text"] for block in blocks(value, "text") if type(block.get("text")) is str]


def seconds(timestamp: Any) -> float:
    """Seconds since the epoch, or NO_TIME."""
    try:
        if timestamp[-1] == "Z":
            moment = datetime.fromisoformat(timestamp[:-1] + "+00:00").timestamp()
        else:
            parsed = clock.parse(timestamp)
            moment = parsed.timestamp() if parsed else NO_TIME
    except (TypeError, ValueError, LookupError):
        return NO_TIME
    return moment if NO_TIME < moment < _LAST_SECOND else NO_TIME
