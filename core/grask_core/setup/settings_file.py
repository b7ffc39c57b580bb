"""Reading and rewriting Claude Code's files, which are not ours."""

from __future__ import annotations

import json
import os
import re
import stat
from typing import Any, NamedTuple

from grask_core import files
from grask_core.claude.settings import user_file
from grask_core.errors import GraskError

# These code points can only be written as escapes. The range left out is for raw bytes.
_LONE_SURROGATE = re.compile("[\ud800-\udc7f\udd00-\udfff]")


class SettingsFile(NamedTuple):
    """`content` is the whole file, or None if there is no file."""

    path: str
    content: str | None
    values: dict[str, Any]


def backup_path() -> str:
    return user_file() + ".grask-backup"


def read_text(path: str) -> str | None:
    """Line endings and bytes that are not UTF-8 are kept, so that they can be written back."""
    try:
        with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
            return file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise GraskError(f"{path} could not be read: {error.strerror}.") from error


def read(path: str) -> SettingsFile:
    content = read_text(path)
    try:
        return SettingsFile(path, content, _parse(content or ""))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        fault = f"is not valid JSON in UTF-8 ({place}: {error.msg})"
    except RecursionError:
        fault = "is nested too deeply to read"
    except ValueError as error:
        fault = str(error)
    raise GraskError(f"{path} {fault}. It has been left as it is.")


def _parse(content: str) -> dict[str, Any]:
    text = content.removeprefix("\ufeff")
    if not text.strip(" \t\r\n"):
        return {}
    values = json.loads(text)
    if not isinstance(values, dict):
        raise ValueError("does not contain a JSON object")
    return values


def as_text(values: dict[str, Any]) -> str:
    """Laid out as Claude Code lays it out. Raises ValueError for NaN and infinity."""
    text = json.dumps(values, indent=2, ensure_ascii=False, allow_nan=False)
    return _LONE_SURROGATE.sub(lambda found: json.dumps(found[0])[1:-1], text) + "\n"


def write(path: str, content: str, new_mode: int) -> None:
    """Write in one step, through any symlink. An existing file keeps its mode and owner."""
    target, mode, owner = os.path.realpath(path), new_mode, None
    try:
        if os.path.exists(target):
            before = os.stat(target)
            mode, owner = stat.S_IMODE(before.st_mode), (before.st_uid, before.st_gid)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        files.replace(target, content.encode(errors="surrogateescape"), mode, owner)
    except OSError as error:
        raise GraskError(f"{path} could not be written: {error.strerror}.") from error
