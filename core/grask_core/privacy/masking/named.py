"""Secrets that a word for a credential gives away: its value, and what is near it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grask_core.privacy.masking.assigned import PASSWORD_WORDS, SECRET_WORDS, assigned_secret
from grask_core.privacy.masking.shapes import (
    Span,
    is_in_file_path,
    is_ordinary,
    is_stand_in,
    looks_made_up,
    matched,
)

_SIGNING_IN = (
    r"log(?:ged|ging)?[ -]?(?:in|on)(?:to)?|sign(?:ed)?[ -]?in|bearer"
    r"|basic|admin|root|username|account|licen[sc]e|wi-?fi|ssh|vpn|otp|sig(?:nature)?|unlock"
    r"|cookie|get in|door code|verification code"
    r"|anmelden|einloggen|zugang\w{0,5}|usuario|identifiants?|логин|ログイン|登录|密钥|トークン|キー"
)
_WORD = re.compile(f"{PASSWORD_WORDS}|{SECRET_WORDS}|{_SIGNING_IN}")
# The group is a word, without a diff's sign, an escape or the start of a URL.
_NEARBY = re.compile(
    r"(?m)^[+-]|\\[nrt]|://[^\s?\"]*|\$\{\w+:-"
    r"|((?:[^\W\u3000-\uffff]|[!@#$%^*+~/.-]|[&?](?![\w-]{1,40}=))+)"
)
_GOES_ON_AS_CODE = re.compile(r"[(\[<]|=[^=\s]|:\S|(?<=!):")
_ADDRESS_OR_NAME = re.compile(
    r"\.[A-Za-z]{2,}$|[a-z]{3}/[a-z]{3}|^//|^(?:self|this)\.|\.[A-Z_]{3}|^[A-Z]+_\w+_\w+$"
)
# The lines that go on from a line: a word by itself, or the rows of a table.
_CONTINUATION = re.compile(
    r"(?:\s{1,8}(?:[+-]?\|.*|```\w*|[+-]? {0,16}\S+)\r?$){0,50}", re.MULTILINE
)
# "admin / X", "credentials: alice:X" and "use X to log in".
_PAIR = re.compile(
    r"(?i)(?:\b(?:admin|root)(?: / |:(?=[\w-]{8}))"
    r"|(?:cred|log ?in|sign in|account|wi-?fi)[^\n/=(\"']{0,60}?"
    r"(?: / |(?::| as| with| is| are) [\w@.-]{2,40}(?:[/:]| and )))"
    r"([^\s,;)\"'`/]{3,99}(?<!\.))(?![^\s,;).\"'`])"
    r"|\b(?:use|try) [\"'`]?([^\s,\"'`]{6,64})[\"'`]? "
    r"(?:(?:as|for) (?:\w{1,9} ){0,2}pass|to (?:log|sign) ?in)"
    r"|(?<!\S)([^\s,]{6,64}) is (?:the|my|our) (?:\w{1,9} )?password"
)


def secrets_by_name(text: str, lowered: str) -> Iterator[Span]:
    searched = masked = 0
    for word in _WORD.finditer(lowered):
        start, end = word.span()
        if end <= masked or not _stands_out(text, start, end):
            continue
        if value := assigned_secret(text, start, end):
            masked = value[1]
            yield value
        if start >= searched:
            first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end)
            last = len(text) if last < 0 else last
            searched = last + len(matched(_CONTINUATION, text, last))
            nearby = _secrets_nearby(text, first, searched)
            yield from (span for span in nearby if not is_in_file_path(text, *span))


def _stands_out(text: str, start: int, end: int) -> bool:
    """It is a word or part of a name, unlike the `pin` of `spin` or the `pass` of `passive`."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if after.isascii() and after.isalpha() and after.islower() == text[end - 1].islower():
        return False
    is_joined = before.isalpha() and before.islower() == text[start].islower()
    return not is_joined or text[start:end].lower() not in ("pin", "sig", "root", "salt", "cred")


def _secrets_nearby(text: str, start: int, end: int) -> Iterator[Span]:
    """Every made-up word in these lines that is not plainly code, and the second of a pair."""
    for found in _NEARBY.finditer(text, start, end):
        word = (found[1] or "").rstrip(".?")
        at, after = found.start(), found.start() + len(word)
        is_code = _GOES_ON_AS_CODE.match(text, after) or word.startswith(("-", "."))
        is_address = _ADDRESS_OR_NAME.search(word) and not (
            text[at - 1 : at] == ":" and "@" in word
        )
        if not (is_code or is_address) and looks_made_up(word):
            yield at, after
    for pair in _PAIR.finditer(text, start, end):
        group = pair.lastindex or 0
        if not (is_stand_in(pair[group]) or is_ordinary(pair[group])):
            yield pair.span(group)
