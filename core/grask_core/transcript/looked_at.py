"""The paths that a session named. They only ever exclude it, so a doubtful word counts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grask_core import limits
from grask_core.transcript import shell

# Text that is written into a file opens nothing that it mentions.
_WRITTEN_TEXT = ("content", "old_string", "new_string", "new_source", "edits")
_PATH_KEY = re.compile(r"path|file|dir|folder|cwd", re.IGNORECASE)
_WORD = re.compile(r"""[^\s"'`=:,;|&<>()\[\]]+""")
_MENTION = re.compile(r'(?<!\S)@(?:"([^"\n]+)"|([^\s#]+))')
_IDE_FILE = re.compile(
    r"<ide_\w+>The user (?:opened the file (.{1,500}?) in the IDE"
    r"|selected the lines .{1,40}? from (.{1,500}?):\n)"
)
_SHELL_INPUT = "<bash-input>"


def in_fields(value: object, folder: str, key: str = "") -> Iterator[str]:
    """In a tool's input or an attachment: fields named for a path, and words with a slash."""
    if type(value) is dict:
        for name, field in value.items():
            if name not in _WRITTEN_TEXT:
                yield from in_fields(field, folder, name)
        if type(value.get("path")) is str and type(value.get("pattern")) is str:
            yield from _with_a_slash(value["pattern"], shell.resolve(folder, value["path"]))
    elif type(value) is list:
        for item in value:
            yield from in_fields(item, folder, key)
    elif type(value) is str:
        if key == "command":
            yield from _in_script(value, folder)
        elif _PATH_KEY.search(key) and _could_be_a_path(value):
            yield shell.resolve(folder, value.removeprefix("file://"))
        else:
            yield from _with_a_slash(value, folder)


def in_prompt(text: str, folder: str) -> Iterator[str]:
    """In `!` shell input, an @-mention, or what the IDE added."""
    if text.startswith(_SHELL_INPUT):
        yield from _in_script(text[len(_SHELL_INPUT) :].removesuffix("</bash-input>"), folder)
    for sign, pattern in (("@", _MENTION), ("<ide_", _IDE_FILE)):
        if sign in text:
            found = (match[1] or match[2] for match in pattern.finditer(text))
            yield from (shell.resolve(folder, path) for path in found if _could_be_a_path(path))


def _in_script(script: str, folder: str) -> Iterator[str]:
    for command in shell.commands(script, folder):
        yield command.folder
        # Any argument can be a folder's bare name, as in `ls private`.
        for word in command.words[1:] + [file for _, file in command.outputs]:
            if not word.startswith("-") and _could_be_a_path(word):
                yield shell.resolve(command.folder, word)
        yield from _with_a_slash(" ".join([*command.words, command.heredoc or ""]), command.folder)


def _with_a_slash(text: str, folder: str) -> Iterator[str]:
    if "/" in text:
        for word in _WORD.findall(text.replace("file://", " ")):
            if "/" in word and not word.startswith("//") and _could_be_a_path(word):
                yield shell.resolve(folder, word)


def _could_be_a_path(text: str) -> bool:
    return 0 < len(text) <= limits.PATH_CHARS and text.isprintable()
