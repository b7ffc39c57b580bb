"""Reading Claude Code's settings files, which are not ours."""

from __future__ import annotations

import json
import os
import re
from typing import Any, NamedTuple

from grask_core import paths
from grask_core.errors import GraskError

BOM = "\ufeff"
_STRING_OR_CONSTANT = r'"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)'


class Settings(NamedTuple):
    """`content` is the whole file, BOM included, and None if there is no file."""

    path: str
    content: str | None
    values: dict[str, Any]


def user_path() -> str:
    return os.path.join(paths.claude_config_dir(), "settings.json")


def backup_path() -> str:
    return user_path() + ".grask-backup"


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
        return Settings(path, content, parse(content or ""))
    except json.JSONDecodeError as error:
        fault = f"is not valid JSON (line {error.lineno}, column {error.colno}: {error.msg})"
    except RecursionError:
        fault = "is nested too deeply to read"
    except ValueError as error:
        fault = str(error)
    raise GraskError(f"{path} {fault}. It has been left as it is.")


def parse(content: str) -> dict[str, Any]:
    text = content.removeprefix(BOM)
    if "\x00" in text[:4]:
        raise ValueError("is saved as UTF-16 or UTF-32, and must be UTF-8")
    if not text.strip(" \t\r\n"):
        return {}

    def refuse(constant: str) -> None:
        # Python reads NaN and Infinity, and Claude Code does not.
        found = next(match for match in re.finditer(_STRING_OR_CONSTANT, text) if match[1])
        raise json.JSONDecodeError(f"{constant} is not a JSON value", text, found.start())

    values = json.loads(text, parse_int=float, parse_constant=refuse)
    if not isinstance(values, dict):
        raise ValueError("does not hold a JSON object")
    return values


def in_effect() -> list[Settings]:
    """The readable files that apply in this folder. A later one overrides an earlier one."""
    places = [user_path()]
    try:
        project = os.path.join(os.getcwd(), ".claude")
    except OSError:
        project = None
    # In the home folder, .claude holds user settings, which CLAUDE_CONFIG_DIR may have replaced.
    if project and project != os.path.realpath(os.path.expanduser("~")) + "/.claude":
        places += [os.path.join(project, f"settings{part}.json") for part in ("", ".local")]
    found = []
    for path in places:
        try:
            found.append(read(path))
        except GraskError:
            continue
    return found


def disabling_hooks() -> str | None:
    """The path of the file that switches every hook off in this folder, if one does."""
    setting = [found for found in in_effect() if "disableAllHooks" in found.values]
    return setting[-1].path if setting and setting[-1].values["disableAllHooks"] is True else None


def section(values: dict[str, Any], name: str) -> dict[str, Any]:
    found = values.get(name)
    return found if isinstance(found, dict) else {}
