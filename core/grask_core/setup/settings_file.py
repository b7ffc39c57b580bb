"""Reading and rewriting Claude Code's files, which are not ours."""

from __future__ import annotations

import contextlib
import json
import os
import re
import stat
from typing import Any, NamedTuple, NoReturn

from grask_core import files
from grask_core.claude.settings import files_in_effect, user_file
from grask_core.errors import GraskError

# These code points can only be written as escapes. The range left out stands for raw bytes.
_LONE_SURROGATE = re.compile("[\ud800-\udc7f\udd00-\udfff]")


class Settings(NamedTuple):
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


def read(path: str) -> Settings:
    content = read_text(path)
    try:
        return Settings(path, content, _parse(content or ""))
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
    values = json.loads(text, parse_constant=_refuse)
    if not isinstance(values, dict):
        raise ValueError("does not contain a JSON object")
    return values


def _refuse(constant: str) -> NoReturn:
    """Python reads NaN and Infinity, and Claude Code does not."""
    raise ValueError(f"is not valid JSON: it contains {constant}")


def as_text(values: dict[str, Any]) -> str:
    """Laid out as Claude Code lays it out. Raises ValueError for a number that is too large."""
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


def in_effect() -> list[Settings]:
    """The readable files that apply in this folder. A later one overrides an earlier one."""
    try:
        here: str | None = os.getcwd()
    except OSError:
        here = None
    found = []
    for path in files_in_effect(here):
        with contextlib.suppress(GraskError):
            found.append(read(path))
    return found


def disabling_hooks() -> str | None:
    """The path of the file that switches every hook off in this folder, if one does."""
    setting = [found for found in in_effect() if "disableAllHooks" in found.values]
    return setting[-1].path if setting and setting[-1].values["disableAllHooks"] is True else None
