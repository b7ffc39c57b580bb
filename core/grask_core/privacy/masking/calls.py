"""A password that is passed by position to a call that connects or logs in."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grask_core import limits
from grask_core.privacy.masking.shapes import (
    Span,
    is_dollar_literal,
    is_keyword,
    is_ordinary,
    is_stand_in,
    looks_made_up,
)

# This is matched against lowered text.
_CALL = re.compile(
    r"(?:connect(?:ion)?|log_?[io]n|sign_?in|auth(?:enticat(?:e|ion|or))?|credentials?|creds"
    r"|basic|ldap\w{0,9}[._]bind|bind_s|pdo|mysqli|sequelize|wifi\.begin|softap|addap"
    r"|(?:ftps?|ssh|scp|smtp|imap|pop3)_?client)"
    r"(?:_?(?:async|as|to|user|token|provider|with\w{1,24}))?(?: ?\(| ?[=:] ?[(\[])"
)
_STRING = r"\"(?:[^\"\\\n]|\\.){0,200}\"|'(?:[^'\\\n]|\\.){0,200}'|`[^`\n]{0,200}`"
# The first group is the whole argument. The second is its string, if it is one.
_ARGUMENT = re.compile(
    rf"(?:\s{{1,80}}[+-]?\s{{0,80}})?((?:[bruL@]|\[\]byte\()?({_STRING})(?:\.\w{{1,16}}\(\))?"
    rf"|(?:[^,()\[\]\"'`\n]|{_STRING}|[(\[][^()\[\]\n]{{0,99}}[)\]]){{1,120}})"
    r"(?:,|(?=\s{0,80}\+?\s{0,80}[)\]]))"
)
_USER = re.compile(
    r"(?i)[\"'`](?:root|admin|sa|postgres|guest|[a-z_]*user(?:name)?|[\w.+-]+@[\w-]+\.[a-z.]+|(?:cn|uid)=.*)"
    r"[\"'`]$|(?![\"'`]).*(?:user|login|email|ssid)"
)
_ADDRESS = re.compile(
    r"(?i)[\"'`](?:localhost.*|\w+:(?://|\w+[:=]).*|[\d.:]{7,}"
    r"|[\w.@-]+\.(?-i:[a-z]{2,}|[A-Z]{2,})(?:[:/].*)?|)[\"'`]$"
    r"|\d+$|(?![\"'`]).*(?:host|server|ur[il]|dsn|addr|port)"
)
# Signals and graphs have a `connect` too, so that word needs another sign of a login.
_SERVICE = re.compile(r"sql|db|ora|pg|ftp|ssh|smtp|imap|ldap|mqtt|wlan|wifi|sta(?:tion|_if)?\.|get")


def secrets_in_calls(text: str, lowered: str) -> Iterator[Span]:
    for call in _CALL.finditer(lowered):
        arguments = _arguments(text, call.end())
        is_login = (
            not call[0].startswith("connect")
            or _SERVICE.search(lowered, max(call.start() - 16, 0), call.start())
            or any(_USER.match(found[1]) or _ADDRESS.match(found[1]) for found in arguments)
        )
        likely = _after_the_user(arguments) if is_login else []
        for argument in arguments[1:]:
            value = (argument[2] or "")[1:-1]
            is_made_up = looks_made_up(value) and " " not in value
            if (argument in likely and _may_be_password(value)) or (
                is_made_up and not _ADDRESS.match(argument[1])
            ):
                yield argument.start(2) + 1, argument.end(2) - 1


def _arguments(text: str, at: int) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    while len(found) < limits.MASK_ARGUMENTS and (argument := _ARGUMENT.match(text, at)):
        found.append(argument)
        at = argument.end()
        if not argument[0].endswith(","):
            break
    return found


def _after_the_user(arguments: list[re.Match[str]]) -> list[re.Match[str]]:
    """The argument after the user's name, or both that could be if no name is recognised."""
    for index, argument in enumerate(arguments[:-1]):
        if _USER.match(argument[1]):
            return [arguments[index + 1]]
    return [argument for argument in arguments if not _ADDRESS.match(argument[1])][1:3]


def _may_be_password(value: str) -> bool:
    is_message = " " in value and any(map(is_ordinary, value.split()))
    is_literal = is_dollar_literal(value) or not is_stand_in(value)
    return len(value) >= 3 and is_literal and not (is_message or is_keyword(value))
