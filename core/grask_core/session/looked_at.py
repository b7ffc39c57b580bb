"""The paths that a session named or was shown, to tell whether it reached an excluded folder.

A missed path could leak and a wrong one is harmless, so any word that may be a path counts.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from grask_core import limits
from grask_core.session import shell
from grask_core.session.records import Record, texts

# A path that is only mentioned in text written to a file has not been opened.
WRITTEN_TEXT = ("content", "old_string", "new_string", "new_source", "edits")

_is_named_for_a_path = lru_cache(re.compile(r"path|file|dir|folder|cwd", re.IGNORECASE).search)
_ATTACHED_KEYS = ("filename", "path", "files")
_WORD = re.compile(r"""[^\s"'`=:,;|&<>()]+""")
# What the shell fills in is taken for a wildcard, unless it is the current folder.
_FILLED_IN = re.compile(r"\{[^{}]*,[^{}]*\}|\$\{?\w+\}?(?=/)")
_KNOWN = {"$PWD": ".", "${PWD}": ".", "$HOME": "~", "${HOME}": "~"}
_MENTION = re.compile(r'@(?<!\S@)(?:"([^"\n]{1,500})"|([^\s#]+))')
_IDE_FILE = re.compile(
    r"<ide_\w+>The user (?:opened the file (.{1,500}?) in the IDE"
    r"|selected the lines .{1,40}? from (.{1,500}?):\n)"
)
# A search, a diff or `head` starts a line with a file's path. Its name has a dot or a colon in it,
# which keeps out base64 and most code. A path with a space must end at a colon.
_PRINTED_FOLDER = re.compile(
    r"""\n(?:\+\+\+\ b/|==>\ )?
    ([^\s:="][^\n:="]*/(?=[^\n/:]+:) | [^\s:="]*/(?=[^\s/]*[.:]))""",
    re.VERBOSE,
)


class Paths:
    """Words are kept once for each folder in which they were used, and resolved when asked for."""

    def __init__(self) -> None:
        self._words: defaultdict[str, set[str]] = defaultdict(set)

    def __iter__(self) -> Iterator[str]:
        for folder, words in self._words.items():
            for word in words:
                if word.isprintable() and not word.startswith("-"):
                    yield shell.resolve(folder, word)
                    if "$" in word or "{" in word:
                        filled = _FILLED_IN.sub(lambda part: _KNOWN.get(part[0], "*"), word)
                        yield shell.resolve(folder, filled)

    def add_fields(self, fields: Record, folder: str, skip: str = "") -> None:
        """From a tool's input: each field that is named for a path, and each word with a slash."""
        for name, value in fields.items():
            if name != skip and name not in WRITTEN_TEXT:
                self._add_field(name, value, folder)
        if type(fields.get("path")) is str:
            patterns = [fields.get("pattern"), fields.get("glob")]
            self._add_field("", patterns, shell.resolve(folder, fields["path"]))

    def add_commands(self, commands: Iterable[shell.Command]) -> None:
        for folder, group in groupby(commands, attrgetter("folder")):
            arguments, rest = ["."], []
            for command in group:
                arguments += command.words[1:]
                arguments += command.redirections
                rest += command.words[:1]
                rest.append(command.heredoc)
                # After this option, tar, git and make take their arguments from another folder.
                if "-C" in command.words[:-1]:
                    other, *words = command.words[command.words.index("-C") + 1 :]
                    self._add(words, shell.resolve(folder, other))
            # Any argument can be a folder's bare name, as in `ls private`.
            self._add(arguments, folder)
            self._add_text(" ".join(arguments + rest), folder)

    def add_output(self, output: str, folders: Iterable[str]) -> None:
        """From what a tool printed, after running in any of these folders."""
        if "/" in output:
            printed = _PRINTED_FOLDER.findall(f"\n{output}")
            for folder in folders:
                self._add(printed, folder)

    def add_attachment(self, attachment: Record, folder: str) -> None:
        for key in _ATTACHED_KEYS:
            if key in attachment:
                self._add_field(key, attachment[key], folder)
        if "prompt" in attachment:
            self.add_prompt("\n".join(texts(attachment["prompt"])), folder)

    def add_prompt(self, text: str, folder: str) -> None:
        """From an @-mention, or what the IDE added."""
        for pattern in (_MENTION, _IDE_FILE):
            self._add([match[1] or match[2] for match in pattern.finditer(text)], folder)

    def _add_field(self, name: str, value: object, folder: str) -> None:
        if type(value) is str:
            if not _is_named_for_a_path(name):
                self._add_text(value, folder)
            elif len(value) <= limits.PATH_CHARS:
                self._words[folder].add(value.removeprefix("file://"))
        elif type(value) is list:
            for item in value:
                self._add_field(name, item, folder)
        elif type(value) is dict:
            self.add_fields(value, folder)

    def _add_text(self, text: str, folder: str) -> None:
        if "/" in text:
            # Splitting is much quicker than the pattern, and leaves it little to do.
            chunks = " ".join([chunk for chunk in text.split() if "/" in chunk])
            words = _WORD.findall(chunks.replace("file://", " "))
            self._add([word for word in words if "/" in word and word[:2] != "//"], folder)

    def _add(self, words: list[str], folder: str) -> None:
        self._words[folder].update([word for word in words if len(word) <= limits.PATH_CHARS])
