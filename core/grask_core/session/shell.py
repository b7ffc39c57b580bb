"""Splitting a shell script into its simple commands, as far as is plain without running it.

`shlex` would not do: it knows no heredocs, and stops at the first unbalanced quote.
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from grask_core import limits

# Most of a command is plain words, which are matched several at once for speed. What has no group
# is passed over: a comment, a continued line, or a redirection that opens no file.
_TOKEN = re.compile(
    r"""[ \t]*(?:
      (?P<plain>(?=\S)[^\n;&|()`<>'"\\\#]+(?:[ \t]|(?=[\n;&|)])))
    | (?P<end>&&|\|\||[\n;|()`]|&(?!>))
    | <<-?[ \t]*['"\\]?(?P<delimiter>[\w.-]+)['"]?
    | [0-9]?>&[0-9] | 2>/dev/null
    | (?P<redirect>[0-9&]?>[>&|]?|<+)
    | \#[^\n]* | \\\n
    | (?P<word>(?:[^\s;&|()`<>'"\\]+|'[^']*'|"[^"\\]*(?:\\.[^"\\]*){0,9999}"|\\.){1,999})
    | .)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.)""", re.DOTALL)
_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\})(?=/|$)")
_KEYWORDS = {"if", "then", "else", "do", "{", "!"}


class Command(NamedTuple):
    """`redirections` are the files that it reads or writes with `<` and `>`."""

    folder: str
    words: list[str]
    redirections: list[str]
    heredoc: str


def resolve(folder: str, path: str) -> str:
    if path.startswith(("~", "$")) and (home := _HOME.match(path)):
        path = os.path.expanduser("~") + path[home.end() :]
    if path[:1] != "/":
        path = f"{folder.rstrip('/')}/{path}"
    return os.path.normpath(path) if "/." in path or "//" in path or path[-1] == "/" else path


def commands(script: str, folder: str) -> list[Command]:
    """Each command has the folder that `cd` had reached."""
    found: list[Command] = []
    outer_folders: list[str] = []
    words: list[str] = []
    redirections: list[str] = []
    heredoc = redirect = ""
    at = after_heredocs = 0
    script += "\n"
    for _ in range(limits.SCRIPT_TOKENS):
        token = _TOKEN.match(script, at)
        if not token:
            return found
        at, kind = token.end(), token.lastgroup
        if kind == "plain" or kind == "word":
            more = token[kind].split() if kind == "plain" else [_unquoted(token[kind])]
            if redirect:
                redirections.append(more.pop(0))
                redirect = ""
            words += more
        elif kind == "end":
            while words and words[0] in _KEYWORDS:
                words.pop(0)
            if words or redirections:
                found.append(Command(folder, words, redirections, heredoc))
            if words and words[0] in ("cd", "pushd"):
                folder = resolve(folder, words[-1] if words[1:] else "~")
            words, redirections, heredoc, redirect, ending = [], [], "", "", token[kind]
            if ending == "(":
                outer_folders.append(folder)
            elif ending == ")" and outer_folders:
                folder = outer_folders.pop()
            elif after_heredocs and ending == "\n":
                at, after_heredocs = max(at, after_heredocs), 0
        elif kind == "redirect":
            redirect = token[kind]
        elif kind == "delimiter":
            start = after_heredocs or script.find("\n", at) + 1
            heredoc, after_heredocs = _heredoc(script, start, token[kind], "<<-" in token[0])
    # The rest of a huge script is passed on as text, in which paths can still be found.
    return [*found, Command(folder, [], [], " ".join([*words, script[at:]]))]


def _unquoted(word: str) -> str:
    return "".join(filter(None, _QUOTED.split(word)))


def _heredoc(script: str, start: int, delimiter: str, strips_tabs: bool) -> tuple[str, int]:
    """Its text, and the position at which the script goes on."""
    indent = r"\t*" if strips_tabs else ""
    end = re.compile(rf"^{indent}{re.escape(delimiter)}$", re.MULTILINE).search(script, start)
    body = script[start : end.start() if end else None]
    return re.sub(r"(?m)^\t+", "", body) if strips_tabs else body, end.end() if end else len(script)
