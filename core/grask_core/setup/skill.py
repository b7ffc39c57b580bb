"""The /grask skill. A standalone copy is the plugin's text with another command in it."""

from __future__ import annotations

import contextlib
import os
import re
import shlex

from grask_core import paths
from grask_core.errors import GraskError
from grask_core.setup import settings_file
from grask_core.setup.settings_file import read_text

PLUGIN_COMMAND = '/bin/sh "${CLAUDE_PLUGIN_ROOT}/hooks/run" grask'
_SIGNATURE = "<!-- Written by grask-tui."
_SIGNATURE_OF_GRASK_0_1 = "# Serving a grask probe"
_FOLDER = os.path.dirname(os.path.realpath(__file__))
# A wheel carries the file beside this module. An editable install and the plugin have the checkout.
_SOURCES = (
    os.path.join(_FOLDER, "SKILL.md"),
    os.path.join(_FOLDER, "..", "..", "..", "hooks", "skills", "grask", "SKILL.md"),
)


def path_in(skills_folder: str | None = None) -> str:
    folder = skills_folder or os.path.join(paths.claude_config_dir(), "skills")
    return os.path.join(os.path.abspath(os.path.expanduser(folder)), "grask", "SKILL.md")


def source() -> str:
    for path in _SOURCES:
        if text := read_text(path):
            return text.replace("\r\n", "\n")
    raise GraskError("This install of grask-tui lacks its SKILL.md. Install grask-tui again.")


def rendered(words: list[str]) -> str:
    return source().replace(PLUGIN_COMMAND, shlex.join(words))


def words_in(text: str) -> list[str]:
    """The words with which a standalone copy runs grask; none if it does not say."""
    found = re.search(r"^ *Bash\((.+) serve --json\)\r?$", text, re.MULTILINE)
    try:
        return shlex.split(found[1]) if found else []
    except ValueError:
        return []


def is_ours(text: str) -> bool:
    """grask 0.1's skill counts as ours, so that an install replaces it."""
    return _SIGNATURE in text or _SIGNATURE_OF_GRASK_0_1 in text


def is_foreign(path: str) -> bool:
    return os.path.lexists(path) and not is_ours(read_text(path) or "")


def write(path: str, words: list[str]) -> bool:
    """Whether the file had to change."""
    if is_foreign(path):
        raise GraskError(
            f"{path} is not grask's skill, and has been left as it is. "
            "Move it away, then run `grask skill --install`."
        )
    text = rendered(words)
    if read_text(path) == text:
        return False
    settings_file.write(path, text, 0o644)
    return True


def remove(path: str) -> bool:
    """Whether our skill was there. Other files in its folder stay."""
    if not is_ours(read_text(path) or ""):
        return False
    os.unlink(path)
    with contextlib.suppress(OSError):
        os.rmdir(os.path.dirname(path))
        os.rmdir(os.path.dirname(os.path.dirname(path)))
    return True
