"""What a piece of text looks like by itself: random, a password, a stand-in or ordinary words."""

from __future__ import annotations

import re

MASK = "[masked]"
Span = tuple[int, int]

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
# A piece that can be pronounced, or a timestamp.
_READABLE = re.compile(
    r"(?i)(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,}|by|id|to|i[sn]|o[fn]|a[st]|[12]\d{9,13}"
)
_SCATTERED_DIGITS = re.compile(r"[A-Za-z](?:\d{1,6}[A-Za-z]{1,9}){3}\d")
_TECHNICAL = re.compile(
    r"(?i)secp\d+[kr]1|web3|e2e|i18n|k8s|\b2fa\b|auth0"
    r"|(?:sha|md|aes|rsa|[hre]s|ed|base|utf|u?int|float|bytes|oauth|argon|pbkdf|pkcs|blake|chacha"
    r"|poly|http|tls|iso|ipv|latin|python|arm|amd|\b(?:ec|[psvx]))-?"
    r"(?:[1-8]|16|20|32|64|86|128|256|384|5\d\d|1305|2048|4096|8601|25519)(?!\d)"
    r"|\b[a-z_]*(?:key|token|user|line|arg|test|password)_?\d\b"  # A numbered variable.
    # A size, a time or a version.
    r"|^\d{1,4}-?[a-z]{1,5}$|\d{4}-\d\d-\d\d[\dTZ:.]*|1\d{12}|\bv?\d+(?:\.\d+)+"
    r"|\b(?:alpha|beta|rc)\.\d{1,2}\b"
)
_MIXED = re.compile(r"\d|\w(?!![rs]$)[!@#$%^&*]+\w|\w!$|[b-df-hj-np-tv-xz]{7}")
# A `$` that stands for the letter S.
_DOLLAR_AS_S = r"\$(?i:up[e3]r|[e3]c[ru]|tr[o0]ng|umm[e3]r|pring)"
_VARIABLE = re.compile(
    rf"(?!{_DOLLAR_AS_S})\$\$?(?:[A-Z]+(?:_[A-Z]+\d?)+$|(?i:[a-z_]*"
    r"(?:pass|pw|secret|token|key|cred|auth)[a-z_]*\d?$))"
)
_STAND_IN = re.compile(
    rf".*(?:\$[{{(]|\{{\{{|\[masked)|{_VARIABLE.pattern}"
    rf"|(?!{_DOLLAR_AS_S})\$(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|\d|env:\w+)$"
    r"|[#%]?\{[\w.!]*\}(?!\w)|<[\w %=-]+>?$|%[sv(]|%\w+%$|[\WxX_]*$|[\w-]{0,16}(?:\.\.\.|…)$"
    r"|(?i:\[?redacted|your[_ -])|[A-Z]+(?:_[A-Z]+)*_(?:PASS\w*|SECRET|TOKEN|KEY)$"
    r"|--[a-z]|(?:~|\.\.?)/|/(?:[a-z_.-]+\d?(?:/|\.|$))|(?:https?|op|file)://|arn:"
)
_PATH_PART = re.compile(r"[\w./~@+-]{0,300}")
# This only keeps common paths from looking random. It need not list every kind of source file.
_FILE_PATH = re.compile(
    r"(?!//|[+-]?(?:[\w-]+\.)+[a-z]{2,}/)"  # Not a web address, with or without its scheme.
    r"(?:[+-]?(?:~|\.\.?|\.[a-z]+|/(?:home|Users|tmp|var|private|mnt|opt|workspaces?))/"
    r"|.*\.(?:py|ipynb|[cm]?[jt]sx?|vue|svelte|go|rs|rb|php|java|kt|swift|cs|[ch](?:pp)?|cc|exs?"
    r"|dart|scala|lua|sh|sql|tf|s?css|html|md|txt|jsonl?|ya?ml|toml|xml|csv|log|png|jpg|svg)\.?$)"
)
_KEYWORD = re.compile(
    r"(?i)str|string|int|bool|boolean|bytes?|text|char|varchar|number|any|object|unknown|none|null"
    r"|nil|undefined|true|false|yes|no|on|off|required|optional|default|value|input|data|args?|new"
    r"|await|async|return|break|continue|raise|self|this|raw|plain|hash|hashed|empty|unset|missing"
    r"|invalid|write|read|include|omit|inherit|env|file|prompt|options?|flags?|arguments?"
    r"|user|username"
)
_SAID_OF_A_PASSWORD = re.compile(
    r"(?i)the|an?|to|of|in|is|if|or|and|for|not|be|as|at|it|that|from|with|must|should|cannot"
    r"|please|enter|your|too|use|set|sent|same|here|there|what|now|still|also|only|never|always"
    r"|valid|wrong|right|weak|strong|long|short|blank|fine|safe|secure|visible|hidden|present"
    r"|available|mandatory|different|reset|characters|[a-z]{4,}(?:ed|ing|ly)|used"
    r"|falsch|incorrect[aeo]?|obligatoire|requis"
)


def pieces(name: str) -> list[str]:
    """The words and numbers of a name, however it is cased or joined."""
    return _PIECE.findall(name)


def looks_random(word: str) -> bool:
    """It changes between digits, capitals and small letters more often than any name does."""
    if _SCATTERED_DIGITS.search(word):
        return True
    parts = pieces(word)
    size = sum(map(len, parts))
    changes = len(parts) - len(re.findall(r"[\W_]+", word))
    if size < 10 or changes < (5 if size >= 12 else 7) or size / changes > 3.6:
        return False
    readable = sum(len(part) for part in parts if _READABLE.fullmatch(part[:40]))
    return readable / size < (0.75 if size / changes < 2.5 else 0.55)


def looks_made_up(word: str) -> bool:
    """It mixes letters with digits or symbols, and is no technical term such as `sha256`."""
    if len(word) < 6 or is_stand_in(word):
        return False
    rest = _TECHNICAL.sub("", word)
    return bool(_MIXED.search(rest) and re.search(r"[^\W\d_]", rest)) or looks_random(word)


def is_stand_in(value: str) -> bool:
    """A placeholder, or the variable, path or address where the secret is kept."""
    return _STAND_IN.match(value[:200]) is not None


def is_dollar_literal(value: str) -> bool:
    """A `$` and a word that, unlike `$DB_HOST` or `$password`, does not look like a variable."""
    is_word = re.fullmatch(r"\$[A-Za-z_]\w{3,}", value) is not None
    return is_word and not (_VARIABLE.match(value[:200]) or is_keyword(value[1:].lower()))


def is_in_file_path(text: str, start: int, end: int) -> bool:
    """Whether this part of the text lies within what is plainly the path of a file or folder."""
    before = matched(_PATH_PART, text[max(start - 300, 0) : start][::-1], 0)[::-1]
    first = start - len(before)
    path = matched(_PATH_PART, text, first)
    follows_port = text[first - 1 : first] == ":" and path[:1].isdigit()
    return first + len(path) >= end and not follows_port and _FILE_PATH.match(path) is not None


def matched(pattern: re.Pattern[str], text: str, at: int) -> str:
    found = pattern.match(text, at)
    return found[0] if found else ""


def is_keyword(word: str) -> bool:
    return _KEYWORD.fullmatch(word) is not None


def is_ordinary(word: str) -> bool:
    """A keyword, or a word that is far more often said about a password than chosen as one."""
    return is_keyword(word) or _SAID_OF_A_PASSWORD.fullmatch(word) is not None
