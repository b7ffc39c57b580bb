"""Turning the lines of a JSONL file into records, in bounded memory whatever a line holds."""

from __future__ import annotations

import codecs
import json
import os
import re
import stat
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, Callable

from grask_core import limits
from grask_core.errors import GraskError

_BUFFER_BYTES = 1 << 18
_SKIMMED_LINE_BYTES = 1_200

UNPARSEABLE = "cut or not a JSON object"
TOO_LONG = f"longer than {limits.LINE_BYTES:,} bytes"
TOO_DEEP = f"nested deeper than {limits.NESTING_DEPTH} levels"
TOO_MANY_VALUES = f"more than {limits.LINE_VALUES:,} values"

Record = dict[str, Any]

# Integers are read as floats, because converting a long one takes quadratic time.
_parse = json.JSONDecoder(strict=False, parse_int=float).scan_once  # type: ignore[attr-defined]
_PADDING = " \t\r\n\x00\x1a\ufeff"
_LIKELY_STRING_END = re.compile(rb'"(?<![^\\]\\")')
_BULK_VALUE = re.compile(rb'"(?:data|base64|originalFile(?:Contents)?)"\s{0,4}:\s{0,4}"')
_BULK_KEY_BYTES = 40
_WORD_START = re.compile(rb"[ \t]|(?<=[^\\])\\[nu]|[\xc2-\xf4]")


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


def as_utf8(stream: BinaryIO) -> BinaryIO:
    """The stream itself, or for one saved as UTF-16 a copy in a nameless temporary file."""
    stream.seek(0)
    start = stream.read(4)
    stream.seek(0)
    if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        encoding = "utf-16"
    elif start in (b'{\0"\0', b'\0{\0"'):
        encoding = "utf-16-le" if start[0] else "utf-16-be"
    else:
        return stream
    import tempfile

    copy = tempfile.TemporaryFile()  # noqa: SIM115
    chunks = iter(lambda: stream.read(_BUFFER_BYTES), b"")
    copy.writelines(text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
    copy.seek(0)
    return copy


def records(
    stream: BinaryIO,
    skipped: Counter[str],
    start: int = 0,
    skim: Callable[[bytes], Record | None] | None = None,
) -> Iterator[tuple[int, Record]]:
    """Each record from `start` on, with its offset. `skim` may stand in for parsing a line."""
    following = stream.seek(start)
    read_line = stream.readline
    while line := read_line(limits.WHOLE_LINE_BYTES):
        offset = following
        size = len(line)
        following += size
        try:
            if size == limits.WHOLE_LINE_BYTES and not line.endswith(b"\n"):
                try:
                    line = _long_line(stream, line, offset)
                finally:
                    following = stream.tell()
            record = (size > _SKIMMED_LINE_BYTES and skim and skim(line)) or _record(line)
        except _Skipped as reason:
            skipped[reason.args[0]] += 1
            continue
        if record is not None:
            yield offset, record


def record_at(stream: BinaryIO, offset: int) -> Record:
    """The record that an earlier pass found there, or an empty one if the file was rewritten."""
    found, record = next(records(stream, Counter(), offset), (offset, {}))
    return record if found == offset else {}


def _record(line: bytes) -> Record | None:
    text = line.decode("utf-8", "replace")
    if text[0] != "{":
        text = text.strip(_PADDING)
        if not text:
            return None
    try:
        record, end = _parse(text, 0)
    except (ValueError, StopIteration):
        raise _Skipped(UNPARSEABLE) from None
    except RecursionError:
        raise _Skipped(TOO_DEEP) from None
    if type(record) is not dict or (len(text) - end > 1 and text[end:].strip(_PADDING)):
        raise _Skipped(UNPARSEABLE)
    # Deleting brackets is several times quicker than counting them.
    depth = limits.NESTING_DEPTH
    if end > 2 * depth:
        rest = line.replace(b"{", b"", depth + 1).replace(b"[", b"", depth + 1)
        if len(line) - len(rest) > depth:
            _check_depth(record)
    return record


def _check_depth(record: Record) -> None:
    level: list[Any] = [record]
    for _ in range(limits.NESTING_DEPTH):
        level = [
            value
            for parent in level
            for value in (parent.values() if type(parent) is dict else parent)
            if type(value) is dict or type(value) is list
        ]
        if not level:
            return
    raise _Skipped(TOO_DEEP)


def _long_line(stream: BinaryIO, head: bytes, offset: int) -> bytes:
    """A shorter form of the line that opens with `head`. The stream is left at the next line."""
    line = bytearray(head)
    for chunk in _rest_of_line(stream):
        line += chunk
        if len(line) - line.endswith(b"\n") > limits.LINE_BYTES:
            break
    else:
        return _shortened(line)
    line.clear()
    stream.seek(offset)
    chunks = _rest_of_line(stream)
    for piece in _without_bulk(chunks):
        line += piece
        if len(line) > limits.LINE_BYTES:
            for _ in chunks:
                pass
            raise _Skipped(TOO_LONG)
    return _shortened(line)


def _rest_of_line(stream: BinaryIO) -> Iterator[bytes]:
    while chunk := stream.readline(_BUFFER_BYTES):
        yield chunk
        if chunk.endswith(b"\n"):
            return


def _without_bulk(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Empty the strings that hold an image or a whole original file, which nothing reads."""
    carried, dropping = b"", False
    for chunk in chunks:
        data, at = carried + chunk, 0
        while True:
            if dropping:
                at = _string_end(data, at)
                if at < 0:
                    carried = b"\\" if _is_escaped(data, len(data)) else b""
                    break
            opening = _BULK_VALUE.search(data, at)
            dropping = opening is not None
            end = opening.end() if opening else max(at, len(data) - _BULK_KEY_BYTES)
            yield data[at:end]
            at = end
            if not dropping:
                carried = data[at:]
                break
    yield carried


def _is_escaped(data: bytes | bytearray, position: int) -> bool:
    start = position
    while start and data[start - 1] == 0x5C:
        start -= 1
    return (position - start) % 2 == 1


def _string_end(data: bytes | bytearray, start: int) -> int:
    first = data.find(b'"', start)
    if first < 0 or not _is_escaped(data, first):
        return first
    for quote in _LIKELY_STRING_END.finditer(data, first + 1):
        if not _is_escaped(data, quote.start()):
            return quote.start()
    return -1


def _shortened(line: bytearray) -> bytes:
    pieces: list[bytes | bytearray] = []
    copied = at = values = 0
    while True:
        opening = line.find(b'"', at)
        between = line[at:opening] if opening >= 0 else line[at:]
        values += 1 + len(between) - len(between.translate(None, b",[{"))
        if values > limits.LINE_VALUES:
            raise _Skipped(TOO_DEEP if b"[" * limits.NESTING_DEPTH in line else TOO_MANY_VALUES)
        if opening < 0:
            return b"".join([*pieces, line[copied:]])
        closing = _string_end(line, opening + 1)
        if closing < 0:
            raise _Skipped(UNPARSEABLE)
        at = closing + 1
        # The words between two pastes can be anywhere, so such a string stays whole.
        if closing - opening > 3 * limits.STRING_END_BYTES and not _holds_paste(
            line, opening, closing
        ):
            pieces += [line[copied : _cut_point(line, opening + limits.STRING_END_BYTES)], b"\\n"]
            copied = _cut_point(line, closing - limits.STRING_END_BYTES)


def _holds_paste(line: bytearray, start: int, end: int) -> bool:
    start = line.find(b"<", start, end)
    return start >= 0 and line.find(b"<pasted_content", start, end) >= 0


def _cut_point(line: bytearray, near: int) -> int:
    """A position from `near` on that is inside no escape sequence, and if possible no word."""
    found = _WORD_START.search(line, near, near + limits.STRING_END_BYTES // 4)
    if found:
        return found.start()
    backslash = line.rfind(b"\\", near - 6, near)
    return near if backslash < 0 else backslash - _is_escaped(line, backslash)
