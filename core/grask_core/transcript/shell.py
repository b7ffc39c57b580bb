"""Reading a shell command, as far as is plain to see: its words, and what it does to files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

SCRIPT_TOKENS = 20_000

_TOKEN = re.compile(
    r"""\#[^\n]*
    | <<-?[ \t]*(?P<quote>['"\\]?)(?P<delimiter>[\w.-]+)['"]?
    | (?P<redirect>[0-9&]?>[>&|]?|<+)
    | (?P<end>[\n;&|()`])
    | \\\n
    | (?P<word>(?:[^\s;&|()`<>'"\\]+|'[^']*'|"[^"\\]*(?:\\.[^"\\]*){0,999}"|\\.){1,999})""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]+|\\.)*)"|\\(.)""", re.DOTALL)
_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\})(?=/|$)")
_PREFIXES = ("sudo", "command", "env", "time", "then", "else", "do", "{", "!")
_MAY_CHANGE = re.compile(r"<<|\b(?:rm|restore|checkout)\b")


class Command(NamedTuple):
    """One simple command. `outputs` are its redirections, as (operator, file)."""

    folder: str
    words: list[str]
    outputs: list[tuple[str, str]]
    heredoc: str | None
    is_literal: bool


class Effect(Enum):
    WRITES = "writes"
    APPENDS = "appends"
    DISCARDS = "discards"


class Change(NamedTuple):
    """`path` may be a folder or a pattern, unless there is `text`."""

    effect: Effect
    path: str
    text: str = ""


def resolve(folder: str, path: str) -> str:
    if path.startswith(("~", "$")) and (home := _HOME.match(path)):
        path = os.path.expanduser("~") + path[home.end() :]
    return os.path.normpath(os.path.join(folder, path))


def commands(script: str, folder: str) -> Iterator[Command]:
    """The simple commands of a script, each with the folder that `cd` had reached."""
    outer: list[str] = []
    words: list[str] = []
    outputs: list[tuple[str, str]] = []
    heredoc, is_literal, redirect = None, False, ""
    at = after_heredocs = 0
    script += "\n"
    for _ in range(SCRIPT_TOKENS):
        token = _TOKEN.search(script, at)
        if not token:
            return
        at, kind = token.end(), token.lastgroup
        if kind == "word":
            word = _QUOTED.sub(lambda quoted: quoted[quoted.lastindex or 0], token[0])
            if redirect:
                outputs.append((redirect, word))
            elif words or word not in _PREFIXES:
                words.append(word)
            redirect = ""
        elif kind == "redirect":
            redirect = token[0]
        elif kind == "delimiter":
            start = after_heredocs or script.find("\n", at) + 1
            heredoc, after_heredocs = _heredoc(script, start, token[kind], token[0][2] == "-")
            is_literal = bool(token["quote"]) or not re.search(r"[$`\\]", heredoc)
        elif kind == "end":
            if words or outputs:
                yield Command(folder, words, outputs, heredoc, is_literal)
            if words[:1] in (["cd"], ["pushd"]):
                folder = resolve(folder, words[-1] if words[1:] else "~")
            words, outputs, heredoc, redirect = [], [], None, ""
            if token[0] == "(":
                outer.append(folder)
            elif token[0] == ")" and outer:
                folder = outer.pop()
            elif token[0] == "\n" and after_heredocs:
                at, after_heredocs = max(at, after_heredocs), 0


def _heredoc(script: str, start: int, delimiter: str, strips_tabs: bool) -> tuple[str, int]:
    indent = r"\t*" if strips_tabs else ""
    end = re.compile(rf"^{indent}{re.escape(delimiter)}$", re.MULTILINE).search(script, start)
    body = script[start : end.start() if end else None]
    return re.sub(r"(?m)^\t+", "", body) if strips_tabs else body, end.end() if end else len(script)


def changes(script: str, folder: str) -> list[Change]:
    if not _MAY_CHANGE.search(script):
        return []
    return [
        Change(Effect.DISCARDS, resolve(command.folder, path))
        for command in commands(script, folder)
        for path in _discarded(command.words)
    ]


def _discarded(words: list[str]) -> list[str]:
    operands = [word for word in words if not word.startswith("-")]
    if words[:1] == ["rm"]:
        return operands[1:]
    if (words[:2] == ["git", "restore"] and "--staged" in words) or "--cached" in words:
        return []
    return (
        operands[2:]
        if words[:1] == ["git"] and words[1:2] in (["rm"], ["restore"], ["checkout"])
        else []
    )
