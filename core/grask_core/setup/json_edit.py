"""Edits to JSON text that leave every other character where it was.

A path is the keys and indexes that lead to a value. The text must already be valid JSON.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple, Union

Path = Sequence[Union[str, int]]

# A byte order mark can only stand first, where it is passed over like a space.
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
# Integers stay as text: Python refuses to convert a very long one.
_SCANNER = json.JSONDecoder(parse_int=str)


class _Item(NamedTuple):
    """A member or an element. `start` is where its key begins, if it has one."""

    name: str | int
    start: int
    value_start: int
    end: int


class _Layout(NamedTuple):
    """`indent` is None for a file on one line."""

    newline: str
    indent: str | None
    comma: str
    colon: str


def replace(text: str, path: Path, value: object) -> str:
    item = _find(text, path)
    written = _write(value, _layout(text), _margin(text, item.start))
    return text[: item.value_start] + written + text[item.end :]


def append(text: str, path: Path, value: object, key: str | None = None) -> str:
    """Add a last element to the array at `path`, or with `key` a last member to the object."""
    container, layout = _find(text, path), _layout(text)
    items = _items(text, container.value_start)
    if not items:
        return replace(text, path, [value] if key is None else {key: value})
    last = items[-1]
    if "\n" in text[container.value_start : last.start] and layout.indent is not None:
        margin = _margin(text, last.start)
        separator = "," + layout.newline + margin
    else:
        margin, separator, layout = "", layout.comma, layout._replace(indent=None)
    label = "" if key is None else json.dumps(key) + layout.colon
    return text[: last.end] + separator + label + _write(value, layout, margin) + text[last.end :]


def remove(text: str, path: Path) -> str:
    container, item = _find(text, path[:-1]), _find(text, path)
    items = _items(text, container.value_start)
    position = items.index(item)
    if position:
        start, end = items[position - 1].end, item.end
    elif len(items) > 1:
        start, end = item.start, items[1].start
    else:
        start, end = container.value_start + 1, container.end - 1
    return text[:start] + text[end:]


def is_repeated(text: str, path: Path) -> bool:
    """Whether the key is given twice, so that removing it would bring the earlier one back."""
    items = _items(text, _find(text, path[:-1]).value_start)
    return sum(item.name == path[-1] for item in items) > 1


def _find(text: str, path: Path) -> _Item:
    start = _skip_space(text, 0)
    found = _Item("", start, start, _SCANNER.raw_decode(text, start)[1])
    for step in path:
        # Of two members with one key, JSON readers take the last.
        found = [item for item in _items(text, found.value_start) if item.name == step][-1]
    return found


def _items(text: str, opening: int) -> list[_Item]:
    items: list[_Item] = []
    start = _skip_space(text, opening + 1)
    while text[start] not in "]}":
        name: str | int = len(items)
        value_start = start
        if text[opening] == "{":
            name, key_end = _SCANNER.raw_decode(text, start)
            value_start = _skip_space(text, _skip_space(text, key_end) + 1)
        end = _SCANNER.raw_decode(text, value_start)[1]
        items.append(_Item(name, start, value_start, end))
        start = _skip_space(text, end)
        if text[start] == ",":
            start = _skip_space(text, start + 1)
    return items


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _layout(text: str) -> _Layout:
    newline = "\r\n" if "\r\n" in text else "\n"
    root = _find(text, ())
    members = _items(text, root.value_start)
    if not members:
        return _Layout(newline, "  ", ", ", ": ")
    first = members[0]
    comma, colon = (",", ":") if text[first.value_start - 1] == ":" else (", ", ": ")
    if "\n" not in text[root.start : first.start]:
        return _Layout(newline, None, comma, colon)
    return _Layout(newline, _margin(text, first.start), comma, colon)


def _write(value: object, layout: _Layout, margin: str) -> str:
    comma = layout.comma if layout.indent is None else ","
    written = json.dumps(
        value, ensure_ascii=False, indent=layout.indent, separators=(comma, layout.colon)
    )
    return written.replace("\n", layout.newline + margin)
