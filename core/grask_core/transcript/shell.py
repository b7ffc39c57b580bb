"""Reading a shell command, as far as is plain to see: its words, and what it does to files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from enum import Enum
from itertools import dropwhile
from typing import NamedTuple

from grask_core import limits

# Most of a command is plain words, which are matched several at once for speed.
_TOKEN = re.compile(
    r"""[ \t]*(?:
      (?P<plain>(?:[^\s;&|()`<>'"\\\#]+(?:[ \t]+|(?=[\n;&|)]))){1,999})
    | (?P<end>&&|[\n;|()`]|&(?!>))
    | <<-?[ \t]*(?P<quote>['"\\]?)(?P<delimiter>[\w.-]+)['"]?
    | (?P<redirect>[0-9&]?>[>&|]?|<+)
    | \#[^\n]* | \\\n
    | (?P<word>(?:[^\s;&|()`<>'"\\]+|'[^']*'|"[^"\\]*(?:\\.[^"\\]*){0,9999}"|\\.){1,999})
    | .)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.)""", re.DOTALL)
_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\})(?=/|$)")
_PREFIXES = ("sudo", "command", "env", "time", "if", "then", "else", "do", "{", "!")
_OUTPUTS = (">", ">>", ">|", "1>", "1>>", "&>", "&>>")
_EXPANDED = re.compile(r"[$`\\]")
_IN_PLACE = re.compile(r"-[a-zA-Z0]*i|--in-place")
_WRITES_A_FILE = re.compile(r"(?<!stdout\.)(?<!stderr\.)write", re.IGNORECASE)
_FILE_NAME = re.compile(r"""['"]([^\s'"]{1,500}\.\w{1,10})['"]""")
_PATCHED_FILE = re.compile(r"^(?:\+\+\+ |\*\*\* Update File: )(?:b/)?(\S+)", re.MULTILINE)


class Command(NamedTuple):
    """One simple command. `redirections` has the operator for each file.

    `is_literal` says that the shell passes the heredoc on as it stands.
    """

    folder: str
    words: list[str]
    redirections: dict[str, str]
    heredoc: str | None
    is_literal: bool


class Effect(Enum):
    """What a step did to a file. Only an edit tool EDITS, and only Claude Code itself SHOWS."""

    EDITS = "edits"
    WRITES = "writes"
    APPENDS = "appends"
    SHOWS = "shows"
    CHANGES = "changes"


class Change(NamedTuple):
    """Where the effect is CHANGES, the result is unknown, and `path` may be a folder or pattern."""

    effect: Effect
    path: str
    text: str = ""


def resolve(folder: str, path: str) -> str:
    if path.startswith(("~", "$")) and (home := _HOME.match(path)):
        path = os.path.expanduser("~") + path[home.end() :]
    if path[:1] != "/":
        path = f"{folder.rstrip('/')}/{path}"
    return os.path.normpath(path) if "/." in path or "//" in path or path[-1] == "/" else path


def commands(script: str, folder: str) -> Iterator[Command]:
    """The simple commands of a script, each with the folder that `cd` had reached."""
    outer: list[str] = []
    words: list[str] = []
    redirections: dict[str, str] = {}
    heredoc, is_literal, redirect = None, False, ""
    at = after_heredocs = 0
    script += "\n"
    for _ in range(limits.SCRIPT_TOKENS):
        token = _TOKEN.match(script, at)
        if not token:
            return
        at, kind = token.end(), token.lastgroup
        if kind == "plain" or kind == "word":
            found = token[kind].split() if kind == "plain" else [_unquoted(token[kind])]
            if redirect:
                redirections[found.pop(0)] = redirect
            words += found
            redirect = ""
        elif kind == "redirect":
            redirect = token[kind]
        elif kind == "delimiter":
            start = after_heredocs or script.find("\n", at) + 1
            heredoc, after_heredocs = _heredoc(script, start, token[kind], "<<-" in token[0])
            is_literal = bool(token["quote"]) or not _EXPANDED.search(heredoc)
        elif kind == "end":
            words = list(dropwhile(_PREFIXES.__contains__, words))
            if words or redirections:
                yield Command(folder, words, redirections, heredoc, is_literal)
            if words and words[0] in ("cd", "pushd"):
                folder = resolve(folder, words[-1] if words[1:] else "~")
            words, redirections, heredoc, redirect = [], {}, None, ""
            if token[kind] == "(":
                outer.append(folder)
            elif token[kind] == ")" and outer:
                folder = outer.pop()
            elif token[kind] == "\n" and after_heredocs:
                at, after_heredocs = max(at, after_heredocs), 0
    # The rest of a huge script is passed on as text, in which paths can still be found.
    yield Command(folder, [], {}, " ".join([*words, script[at:]]), False)


def _unquoted(word: str) -> str:
    return "".join(filter(None, _QUOTED.split(word)))


def _heredoc(script: str, start: int, delimiter: str, strips_tabs: bool) -> tuple[str, int]:
    indent = r"\t*" if strips_tabs else ""
    end = re.compile(rf"^{indent}{re.escape(delimiter)}$", re.MULTILINE).search(script, start)
    body = script[start : end.start() if end else None]
    return re.sub(r"(?m)^\t+", "", body) if strips_tabs else body, end.end() if end else len(script)


def changes(script: list[Command]) -> list[Change]:
    """A literal heredoc that goes straight into a file is known. Any other change is not."""
    found: list[Change] = []
    for command in script:
        program = command.words[0].rpartition("/")[2] if command.words else ""
        if command.redirections or program == "tee":
            found += _outputs(command, program)
        for file in _changed_by(program, command.words[1:], command.heredoc or ""):
            if file:
                found.append(Change(Effect.CHANGES, resolve(command.folder, file)))
    return found


def _outputs(command: Command, program: str) -> Iterator[Change]:
    appends = {file: ">>" in by for file, by in command.redirections.items() if by in _OUTPUTS}
    if program == "tee":
        is_appended = "-a" in command.words or "--append" in command.words
        appends.update(dict.fromkeys(_operands(command.words[1:]), is_appended))
    is_copied = command.is_literal and (program == "tee" or command.words == ["cat"])
    for file in appends:
        if file.startswith("/dev/"):
            continue
        path = resolve(command.folder, file)
        if is_copied and command.heredoc and "$" not in path:
            yield Change(Effect.APPENDS if appends[file] else Effect.WRITES, path, command.heredoc)
        else:
            yield Change(Effect.CHANGES, path)


def _changed_by(program: str, arguments: list[str], heredoc: str) -> list[str]:
    if program in ("rm", "unlink", "truncate"):
        return _operands(arguments)
    if program in ("mv", "cp"):
        *sources, target = _operands(arguments) or [""]
        inside = [os.path.join(target, os.path.basename(source)) for source in sources]
        # A target with no extension is taken for a folder, whose other files are not touched.
        replaced = [target] if os.path.splitext(target)[1] else []
        return inside + replaced + (sources if program == "mv" else [])
    if program in ("sed", "perl") and any(map(_IN_PLACE.match, arguments)):
        return _operands(arguments)
    if program == "git":
        return _changed_by_git(arguments, heredoc)
    if program in ("patch", "apply_patch"):
        return _operands(arguments) + _PATCHED_FILE.findall(heredoc)
    if program.startswith("python") or program in ("node", "bun", "ruby"):
        source = " ".join([*arguments, heredoc])
        return _FILE_NAME.findall(source) if _WRITES_A_FILE.search(source) else []
    return []


def _changed_by_git(arguments: list[str], heredoc: str) -> list[str]:
    folder = ""
    if arguments[:1] == ["-C"] and arguments[1:]:
        folder, arguments = arguments[1], arguments[2:]
    action, *rest = arguments or [""]
    files = []
    if "--cached" in rest or ("--staged" in rest and "--worktree" not in rest):
        pass
    elif action in ("rm", "mv"):
        files = _changed_by(action, rest, heredoc)
    elif action == "restore" or (action == "checkout" and not {"-b", "-B"} & set(rest)):
        files = _operands(rest[rest.index("--") :] if "--" in rest else rest)
    elif action == "reset" and "--hard" in rest:
        files = ["."]
    elif action == "apply":
        files = _PATCHED_FILE.findall(heredoc)
    return [os.path.join(folder, file) for file in files]


def _operands(arguments: list[str]) -> list[str]:
    return [word for word in arguments if not word.startswith("-")]
