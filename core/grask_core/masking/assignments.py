"""Secrets that only their name gives away: `PASSWORD=...`, `"api_key": "..."`, `--token ...`.

The name says how likely a secret is. `values.py` judges the value.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from grask_core.masking.values import (
    HASH_OR_UUID,
    PASSWORD,
    PERHAPS,
    SECRET,
    VALUE_CHARS,
    has_digit,
    is_placeholder,
    is_secret_string,
    is_secret_word,
)

MASK = "[masked]"
Span = tuple[int, int]

_HINTS = ("pass", "pwd", "secret", "token", "key", "credential", "auth", "contraseña", "パスワード")
_ASSIGNMENT = re.compile(
    r"(?P<word>pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth|contraseña|パスワード)"
    r"(?P<suffix>[a-z0-9_]{0,24})"
    r"(?P<sign>\\?[\"'](?:,[\s+-]{0,40}\\?[\"']value\\?[\"'] ?:|[ ]value=)"
    r"|:[ ][|>][+-]?\r?\n[+-]?[ ]|\((?=[\"'])"
    r"|(?:(?P<fallback>[\\\"'\])]{0,4}(?:[ ]?\|\||[ ]?\?\?|[ ]or)=?)|(?P<array>\[\w{0,24}\][ ]?=)"
    r"|\??:[ ]?(?:&'static )?[\w.\[<]{0,24}str(?:ing)?(?:, None)?[\]>?]{0,3}"
    r"(?:[ ]?\|[ ]?\w{1,9}){0,2}[ ]?=)(?=[ ]?[bru]?\\?[\"'`])"
    r"|:-|[\\\"'`\]*]{0,3}[ \t]{0,40}"
    r"(?::[ ]?(?:str|string|&str|Final|SecretStr)[ ]?=|string =|:=|=>|[?]?=(?![=~])|:(?!:)|：)"
    r"|[\"'],(?=[ ]?[\"'])|[\"']?\n[ +-]{1,40}value:|[ ]is:?(?=[ ])|(?=[ ]))"
    r"(?P<gap>[ \t]{0,40})",
    re.IGNORECASE,
)
_NAME_BEFORE = re.compile(r"[\w.-]{0,48}", re.ASCII)
_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^A-Z\d_.-]+")
_OPENING_QUOTE = re.compile(r"[bru]?(\\{0,3}(?:\"\"\"|'''|[\"'`]))")
_QUOTED = {quote: re.compile(rf"(?:[^{quote}\\\n]|\\.){{0,4096}}") for quote in "\"'`"}
_BARE = re.compile(rf"(?:[^\s\"'`\\]|\\(?![nrt\"'])){{1,{VALUE_CHARS}}}")
_BARE_REST = re.compile(r"[^\s\"'`\\]*")
_NEXT_FIELD = re.compile(r"[&;,](?=[\w.-]{1,40}[=:]|User |Initial |Data )")
_TO_SEMICOLON = re.compile(r" [^;=\n\"']{1,64}(?=;)")
_LINE_END = re.compile(r"[ \t]{0,40}(?:\Z|\r?\n|\\n|#)")
_OBJECT_END = re.compile(r"[\s+-]{0,80}\}")
_DEFINE = re.compile(r"#[ ]*define[ \t]+$")
_CHAR_TYPE = re.compile(r"(?:char|int8_t|byte)[ \t]+$")
_SETTING_METHOD = re.compile(r"(?i)(?:^|\.)(?:set|with)")
_SETTER = re.compile(
    r"(?i)(?:setenv|putenv|define|setProperty|setdefault|getenv|environ\.get)\([\"']$"
)

_STRING_TYPE = re.compile(r"(?:\w*(?:Str|String|Bytes|Type|Field)|Secret|Final)$")
_KIND_OF_KEY = re.compile(
    r"api|access|secret|private|signing|encryption|master|licen[sc]e|auth|app|account"
    r"|subscription|service|shared|admin|role|hmac|jwt"
)
_STILL_THE_SECRET = re.compile(
    r"(?i)_?(?:\d*|base|value|string|str|hex|b64|base64|old|new"
    r"|prod|production|dev|test|staging|live|admin)$"
)
_HARMLESS_TOKEN = re.compile(r"page|next|continuation|cancellation|cancel|pad|eos|bos|unk")


def assigned_secrets(text: str, lowered: str) -> Iterator[Span]:
    if not any(hint in lowered for hint in _HINTS):
        return
    at = 0
    while found := _ASSIGNMENT.search(text, at):
        span = _secret_after(text, found)
        if span:
            yield span
        # The suffix may hold the word that matters, as in SECRET_ACCESS_KEY.
        at = span[1] if span else found.end("word")


def _secret_after(text: str, found: re.Match[str]) -> Span | None:
    before = text[max(found.start() - 48, 0) : found.start()]
    prefix = _matched(_NAME_BEFORE, before[::-1], 0)[::-1]
    before = before[: len(before) - len(prefix)]
    sign = found["sign"].strip()
    is_flag = prefix.startswith("--") or (prefix == "-" and before[-1:] == " ")
    start = found.end()
    quote = _OPENING_QUOTE.match(text, start)
    is_default = sign in (":-", ":=") and before.endswith("${")
    is_macro = quote and found["word"].isupper() and _DEFINE.search(before)
    if not (sign or is_flag or is_macro or before.endswith("ENV ")):
        return None
    if (sign == ":-" and not is_default) or (found["array"] and not _CHAR_TYPE.search(before)):
        return None
    if sign.endswith(",") and not _SETTER.search(before):
        return None
    if sign == "(" and not _SETTING_METHOD.search(prefix):
        return None
    certainty = _certainty(prefix, found["word"], found["suffix"])
    if certainty is None:
        return None
    name = prefix + found["word"] + found["suffix"]
    # In `input("Password: ")` the quote closes the string that holds the name.
    if quote and not text[quote.end() : quote.end() + 1].strip(" \t\n),;"):
        return None
    if quote:
        start, end = quote.end(), _closing_quote(text, quote.end(), quote[1])
        value = text[start : min(end, start + VALUE_CHARS)]
        if sign.startswith("is") and quote[1] == "`" and not has_digit(value):
            return None
        # `errors.password || "Required"` falls back on a label, an environment variable on a value.
        if found["fallback"] and not (found["word"].isupper() or has_digit(value)):
            return None
        # Translation files pair names with sentences by a colon, so only code is taken at its word.
        assigned = not sign.endswith((":", "：", "=>", "is")) and "\n" not in value
        return (start, end) if is_secret_string(value, certainty, name, assigned) else None
    bare = _matched(_BARE, text, start)
    bare = bare.partition("}")[0] if is_default else bare
    value = _NEXT_FIELD.split(bare, 1)[0].rstrip(",;.:)}]")
    end = start + len(value)
    if sign.startswith("is"):
        literal = certainty != PERHAPS and has_digit(value) and len(value) >= 6
        literal = literal and not is_placeholder(value) and not HASH_OR_UUID.match(value)
    else:
        tight = found["sign"] == "=" and not found["gap"] and text[end : end + 1] not in (",", ")")
        setting = is_flag or not sign or tight or is_default
        # `self.password = word` and `user, password = pair` are code, however the line ends.
        is_code = prefix.startswith(("self.", "this.")) or before.endswith(", ")
        ends_line = not is_code and _LINE_END.match(text, end) is not None
        # In YAML's `NAME: value` and a properties file's `a.b=value`, a word names no variable.
        is_yaml = sign == ":" and name.isupper() and ends_line and not _OBJECT_END.match(text, end)
        dots_needed = 1 if before.rstrip("+")[-1:] in ("", "\n") else 2
        is_property = tight and name.count(".") >= dots_needed and text[end : end + 1] != ";"
        config = (is_yaml and not _STRING_TYPE.match(value)) or (is_property and not is_code)
        literal = is_secret_word(value, certainty, name, setting, ends_line, config)
    if not literal:
        return None
    # In a connection string a password runs to the next semicolon, spaces and all.
    if before.endswith(";") and (rest := _TO_SEMICOLON.match(text, end)):
        return start, rest.end()
    return start, end + len(_matched(_BARE_REST, text, end)) if len(value) > 190 else end


def _matched(pattern: re.Pattern[str], text: str, start: int) -> str:
    found = pattern.match(text, start)
    return found[0] if found else ""


def _closing_quote(text: str, start: int, quote: str) -> int:
    if len(quote) == 1:
        return start + len(_matched(_QUOTED[quote], text, start))
    end = text.find(quote, start, start + 4096)
    return end if end >= 0 else start + len(_matched(_BARE_REST, text, start))


def _certainty(prefix: str, word: str, suffix: str) -> str | None:
    joined = prefix[-1:].isalpha() and prefix[-1:].isupper() == word[0].isupper()
    parts = _NAME_PARTS.findall(prefix)
    previous = parts[-1].lower() if parts else ""
    lowered = word.lower()
    if not _STILL_THE_SECRET.match(suffix):
        return PERHAPS if suffix[0] == "_" and lowered not in ("key", "auth", "pass") else None
    if lowered in ("pass", "pwd"):
        # "bypass", a test that passes and the shell's $PWD are no passwords.
        if (joined and previous not in ("db", "ssh")) or (not prefix and word in ("PASS", "PWD")):
            return None
        return PASSWORD if previous or lowered == "pwd" else SECRET
    if lowered == "key":
        if _KIND_OF_KEY.fullmatch(previous):
            return SECRET
        return None if joined or previous in ("public", "pub") else PERHAPS
    if lowered == "token":
        return None if _HARMLESS_TOKEN.fullmatch(previous) else SECRET
    if lowered in ("auth", "credential", "credentials"):
        return PERHAPS
    return SECRET if lowered == "secret" else PASSWORD
