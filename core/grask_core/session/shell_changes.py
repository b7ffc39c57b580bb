"""What a shell script plainly does to files.

A literal heredoc that goes straight into a file is known line by line. Of any other change, only
the file is known.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from grask_core.session.shell import Command, resolve

_OUTPUTS = (">", ">>", ">|", "1>", "1>>", "&>", "&>>")
_REMOVERS = ("rm", "unlink", "truncate")
_INTERPRETERS = ("python", "node", "bun", "ruby")
_WRITERS = {*_REMOVERS, *_INTERPRETERS, "mv", "cp", "tee", "sed", "perl", "git", "patch"}
# These run a program that is named further on, as does a command that starts by setting a variable.
_LAUNCHERS = {"sudo", "command", "env", "time", "timeout", "xargs", "find", "uv", "poetry"}
_IN_PLACE = re.compile(r"-[a-zA-Z0]*i|--in-place")
_ALTERNATIVES = re.compile(r"\{[^{}]*,[^{}]*\}")
_PLACEHOLDER = re.compile(r"\$\{?\w*\}?|\{\}")
_WRITES_A_FILE = re.compile(r"(?<!stdout\.)(?<!stderr\.)write", re.IGNORECASE)
_FILE_NAME = re.compile(r"""['"]([^\s'"]{1,500}\.\w{1,10})['"]""")
_PATCHED_FILE = re.compile(r"^\+\+\+ (?:b/)?(\S+)", re.MULTILINE)


class Effect(Enum):
    """What happened to a file."""

    EDITS = "an edit tool changed it"
    WRITES = "a heredoc replaced it"
    APPENDS = "a heredoc was added to it"
    SHOWS = "Claude Code showed some of its lines"
    CHANGES = "it changed in an unknown way"


class Change(NamedTuple):
    """Where the effect is CHANGES, `path` may be a folder or a pattern."""

    effect: Effect
    path: str
    text: str = ""


def changes(script: list[Command]) -> list[Change]:
    found: list[Change] = []
    for command in script:
        program, arguments = _writer(command.words)
        if command.redirections or program == "tee":
            found += _outputs(command, arguments if program == "tee" else None)
        if program:
            for file in filter(None, _changed_by(program, arguments, command)):
                path = resolve(command.folder, _ALTERNATIVES.sub("*", file))
                found.append(Change(Effect.CHANGES, path))
    return found


def _writer(words: list[str]) -> tuple[str, list[str]]:
    """The program that a command runs and its arguments, if it is one that can change files."""
    for place, word in enumerate(words):
        program = word.rpartition("/")[2].rstrip("0123456789.")
        if program in _WRITERS:
            return program, words[place + 1 :]
        if words[0] not in _LAUNCHERS and "=" not in word:
            break
    return "", []


def _outputs(command: Command, tee_arguments: list[str] | None) -> Iterator[Change]:
    appends = {file: ">>" in by for file, by in command.redirections.items() if by in _OUTPUTS}
    if tee_arguments:
        is_appended = "-a" in tee_arguments or "--append" in tee_arguments
        appends.update(dict.fromkeys(_operands(tee_arguments), is_appended))
    is_copied = command.is_literal and (tee_arguments is not None or command.words == ["cat"])
    for file in appends:
        if file.startswith("/dev/"):
            continue
        path = resolve(command.folder, file)
        if is_copied and command.heredoc and not command.is_conditional and "$" not in path:
            yield Change(Effect.APPENDS if appends[file] else Effect.WRITES, path, command.heredoc)
        else:
            yield Change(Effect.CHANGES, path)


def _changed_by(program: str, arguments: list[str], command: Command) -> list[str]:
    if program in _REMOVERS:
        return _operands(arguments)
    if program in ("mv", "cp"):
        *sources, target = _operands(arguments) or [""]
        inside = [os.path.join(target, os.path.basename(source)) for source in sources]
        # A target with no extension is taken for a folder, whose other files are not touched.
        replaced = [target] if os.path.splitext(target)[1] else []
        return inside + replaced + (sources if program == "mv" else [])
    if program in ("sed", "perl") and any(map(_IN_PLACE.match, arguments)):
        # A file that a variable, `find` or `xargs` supplies could be any.
        files = [_PLACEHOLDER.sub("*", file) for file in _operands(arguments)]
        return [*files, "*"] if "xargs" in command.words else files
    if program == "git":
        return _changed_by_git(arguments, command)
    if program == "patch":
        return _operands(arguments) + _PATCHED_FILE.findall(command.heredoc)
    if program in _INTERPRETERS:
        source = " ".join([*arguments, command.heredoc])
        return _FILE_NAME.findall(source) if _WRITES_A_FILE.search(source) else []
    return []


def _changed_by_git(arguments: list[str], command: Command) -> list[str]:
    folder = ""
    if arguments[:1] == ["-C"] and arguments[1:]:
        folder, arguments = arguments[1], arguments[2:]
    action, *rest = arguments or [""]
    if "--cached" in rest or ("--staged" in rest and "--worktree" not in rest):
        return []
    if action in ("rm", "mv"):
        files = _changed_by(action, rest, command)
    elif action == "restore" or (action == "checkout" and not {"-b", "-B"} & set(rest)):
        files = _operands(rest[rest.index("--") :] if "--" in rest else rest)
    elif action == "reset" and "--hard" in rest:
        files = ["."]
    elif action == "apply":
        files = _PATCHED_FILE.findall(command.heredoc)
    else:
        return []
    return [os.path.join(folder, file) for file in files]


def _operands(arguments: list[str]) -> list[str]:
    return [word for word in arguments if not word.startswith("-")]
