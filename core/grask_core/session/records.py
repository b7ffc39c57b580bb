"""The records of a JSONL file, and their fields, any of which may be missing or of a wrong type."""

from __future__ import annotations

import json
import os
import re
import stat
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any, BinaryIO

from grask_core import clock, limits
from grask_core.errors import GraskError

UNPARSEABLE = "cut or not a JSON object"
TOO_LONG = f"longer than {limits.LINE_BYTES:,} bytes"
TOO_DEEP = f"nested deeper than {limits.NESTING_DEPTH} levels"
TOO_MANY_BRACKETS = f"more than {limits.LINE_BRACKETS:,} opening brackets"
NO_TIME = 0.0

Record = dict[str, Any]

_BUFFER_BYTES = 1 << 16
_EPOCH = datetime(1970, 1, 1)
_LAST_SECOND = 253_402_214_400.0
# An editor can add a byte order mark, and a crash can leave NULs.
_PADDING = " \t\r\n\ufeff\x00\x1a"
_IMAGE = re.compile(rb'("(?:data|base64)": ?")[\w+/]{64,}')
_IMAGE_OPENING_BYTES = 100
# Integers are read as floats, because converting a long one takes quadratic time.
_JSON = json.JSONDecoder(strict=False, parse_int=float)


class _Skipped(Exception):
    """Its argument is the reason."""


def open_file(path: str) -> BinaryIO:
    try:
        # Without O_NONBLOCK, opening a FIFO waits for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from error
    mode = os.fstat(descriptor).st_mode
    if not stat.S_ISREG(mode):
        os.close(descriptor)
        kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or device"
        raise GraskError(f"Cannot read {path}: it is {kind}, not a transcript file.")
    return open(descriptor, "rb", buffering=_BUFFER_BYTES)


def unreadable(path: str, error: Exception) -> GraskError:
    cause = str(getattr(error, "strerror", None) or error)
    return GraskError(f"Cannot read {path}: {cause[:1].lower()}{cause[1:]}.")


def read(stream: BinaryIO, skipped: Counter[str], start: int = 0) -> Iterator[tuple[int, Record]]:
    """Each record from `start` on, with its offset."""
    following = stream.seek(start)
    while line := stream.readline(limits.LINE_BYTES + 1):
        offset = following
        following += len(line)
        if len(line) > limits.LINE_BYTES:
            line = _without_images(line, stream)
            following = stream.tell()
        try:
            if (record := _parse(line)) is not None:
                yield offset, record
            # Let go of a large record before the next is parsed.
            del record
        except _Skipped as reason:
            skipped[reason.args[0]] += 1


def read_at(stream: BinaryIO, offset: int | None) -> Record:
    """The record that an earlier pass found there, or an empty one if the file was rewritten."""
    if offset is None:
        return {}
    found, record = next(read(stream, Counter(), offset), (offset, {}))
    return record if found == offset else {}


def _without_images(piece: bytes, stream: BinaryIO) -> bytes:
    """The whole of a line that is over the limit, with the data of its images taken out."""
    line = bytearray()
    while piece:
        if len(line) <= limits.LINE_BYTES:
            # The end of the line so far may open an image that this piece continues.
            tail = slice(-_IMAGE_OPENING_BYTES, None)
            line[tail] = _IMAGE.sub(rb"\1", line[tail] + piece)
        piece = b"" if piece.endswith(b"\n") else stream.readline(_BUFFER_BYTES)
    return bytes(line)


def _parse(line: bytes) -> Record | None:
    if len(line) > limits.LINE_BYTES:
        raise _Skipped(TOO_LONG)
    # Deleting brackets is several times quicker than counting them.
    brackets = len(line) - len(line.replace(b"{", b"").replace(b"[", b""))
    if brackets > limits.LINE_BRACKETS:
        raise _Skipped(TOO_MANY_BRACKETS)
    text = line.decode("utf-8", "replace").lstrip(_PADDING)
    if not text:
        return None
    try:
        record, end = _JSON.raw_decode(text)
    except ValueError:
        raise _Skipped(UNPARSEABLE) from None
    except RecursionError:
        raise _Skipped(TOO_DEEP) from None
    if type(record) is not dict or text[end:].strip(_PADDING):
        raise _Skipped(UNPARSEABLE)
    if brackets > limits.NESTING_DEPTH and _is_too_deep(record):
        raise _Skipped(TOO_DEEP)
    return record


def _is_too_deep(record: Record) -> bool:
    level: list[Any] = [record]
    for _ in range(limits.NESTING_DEPTH):
        level = [
            value
            for parent in level
            for value in (parent.values() if type(parent) is dict else parent)
            if type(value) is dict or type(value) is list
        ]
        if not level:
            return False
    return True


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
    found = []
    if type(value) is list:
        # There is nearly always one block, and then a loop is twice as quick as a comprehension.
        for block in value:
            if type(block) is dict and block.get("type") == kind:
                found.append(block)
    return found


def texts(value: object) -> list[str]:
    """The text of a content field, which is a string or a list of blocks."""
    if type(value) is str:
        return [value]
    return [block["text"] for block in blocks(value, "text") if type(block.get("text")) is str]


def seconds(timestamp: Any) -> float:
    """Seconds since the epoch, or NO_TIME."""
    try:
        # Nearly every record has a time in this form, which is the quickest to read.
        if timestamp[-1] == "Z":
            when = (datetime.fromisoformat(timestamp[:-1]) - _EPOCH).total_seconds()
        else:
            parsed = clock.parse(timestamp)
            when = parsed.timestamp() if parsed else NO_TIME
    except (TypeError, ValueError, LookupError):
        return NO_TIME
    return when if NO_TIME < when < _LAST_SECOND else NO_TIME
