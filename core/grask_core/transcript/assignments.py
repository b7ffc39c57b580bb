"""Secrets that only their name gives away: `PASSWORD=...`, `"api_key": "..."`, `--token ...`.

The name says how likely a secret is, and the value's form whether it is a literal or code.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

MASK = "[masked]"
Span = tuple[int, int]

_VALUE_CHARS = 200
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
_BARE = re.compile(rf"(?:[^\s\"'`\\]|\\(?![nrt\"'])){{1,{_VALUE_CHARS}}}")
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

_PLACEHOLDER = re.compile(
    r"\[masked\]|\$[{(]|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)$|\$env:"
    r"|[#%]?\{[\w{ .$}]|<[\w <%-]|%[sv(]|%\w+%$"
    r"|[*xX.…_?-]+$|[\w-]{0,16}(?:\.\.\.|…)$"
    r"|(?i:\[?redacted|your[_ -]|(?:password|pass|pwd|token)$)"
)
_CODE = re.compile(
    r"[!&*@:(\[{]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*!?(?:[(\[<{]|$)"
)
_LOOKUP = re.compile(
    r"(?:process|os|self|settings|config|env|secrets)\.|[A-Za-z_.]+[(\[][A-Za-z_.]*$"
)
_NOT_A_LITERAL = re.compile(
    r"(?i)(?:str|string|int|bool|boolean|bytes|text|char|varchar|number|any|object|unknown"
    r"|none|null|nil|undefined|true|false|yes|no|on|off|required|optional|default"
    r"|value|val|input|data|args?|new|await|self|this|pw|raw|plain|hash|hashed"
    r"|empty|unset|missing|invalid|incorrect|write|read|include|omit|inherit|env|file|prompt"
    r"|options?|flags?|arguments?|credentials?)$"
)
_COLOUR_OR_REGEX = re.compile(r"#[0-9a-fA-F]{6}$|[\^(]{0,2}\[(?:[a-zA-Z0-9]-|\^)")
_NAMES_A_SECRET = re.compile(r"(?i)pass(?:word|wd|phrase)|pwd|secret|token|key|credential")
_STRING_TYPE = re.compile(r"(?:\w*(?:Str|String|Bytes|Type|Field)|Secret|Final)$")
_MESSAGE = re.compile(
    r"(?i)[.:?…]$|\b(?:must|should|not|cannot|please|enter|your|too|least|characters"
    r"|required|invalid|incorrect|wrong|missing|failed|expired|again)\b"
)
_NAMES_A_MESSAGE = re.compile(
    r"(?i)err|msg|message|label|hint|help|text|title|prompt|invalid|wrong|bad|weak|missing"
    r"|forgot|reset|change|confirm"
)
_HASH_OR_UUID = re.compile(r"(?:sha\d+[:-].*|[0-9a-fA-F-]{7,})$")
_KIND_OF_KEY = re.compile(
    r"api|access|secret|private|signing|encryption|master|licen[sc]e|auth|app|account"
    r"|subscription|service|shared|admin|role|hmac|jwt"
)
_KEY_TO_A_RECORD = re.compile(
    r"(?<![A-Z])(?:CACHE|IDEMPOTENCY|DEDUPE?|PARTITION|ROW|SORT|OBJECT|LOCK|COMMIT|GPG)_KEY$"
)
_ABOUT_A_PASSWORD = re.compile(
    r"_(?:hash|digest|sha\d|md5|salt|alg|scheme|method|enc|cipher|file|path|ur[il]|regex|pattern"
    r"|char|policy|field|input|label|name|type|version|(?:life)?time|ttl|expir|reset|min|max|id$)"
)
_STILL_THE_SECRET = re.compile(
    r"(?i)_?(?:\d*|base|value|string|str|hex|b64|base64|old|new"
    r"|prod|production|dev|test|staging|live|admin)$"
)
_HARMLESS_TOKEN = re.compile(r"page|next|continuation|cancellation|cancel|pad|eos|bos|unk")

# How sure the name is that its value is a secret.
_PASSWORD, _SECRET, _PERHAPS = "password", "secret", "perhaps"


def is_placeholder(value: str) -> bool:
    """A reference to a secret, or a stand-in for one."""
    return _PLACEHOLDER.match(value[:_VALUE_CHARS]) is not None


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
        value = text[start : min(end, start + _VALUE_CHARS)]
        if sign.startswith("is") and quote[1] == "`" and not _has_digit(value):
            return None
        # `errors.password || "Required"` falls back on a label, an environment variable on a value.
        if found["fallback"] and not (found["word"].isupper() or _has_digit(value)):
            return None
        # Translation files pair names with sentences by a colon, so only code is taken at its word.
        assigned = not sign.endswith((":", "：", "=>", "is")) and "\n" not in value
        return (start, end) if _is_secret_string(value, certainty, name, assigned) else None
    bare = _matched(_BARE, text, start)
    bare = bare.partition("}")[0] if is_default else bare
    value = _NEXT_FIELD.split(bare, 1)[0].rstrip(",;.:)}]")
    end = start + len(value)
    if sign.startswith("is"):
        literal = certainty != _PERHAPS and _has_digit(value) and len(value) >= 6
        literal = literal and not is_placeholder(value) and not _HASH_OR_UUID.match(value)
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
        literal = _is_secret_word(value, certainty, name, setting, ends_line, config)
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
        return _PERHAPS if suffix[0] == "_" and lowered not in ("key", "auth", "pass") else None
    if lowered in ("pass", "pwd"):
        # "bypass", a test that passes and the shell's $PWD are no passwords.
        if (joined and previous not in ("db", "ssh")) or (not prefix and word in ("PASS", "PWD")):
            return None
        return _PASSWORD if previous or lowered == "pwd" else _SECRET
    if lowered == "key":
        if _KIND_OF_KEY.fullmatch(previous):
            return _SECRET
        return None if joined or previous in ("public", "pub") else _PERHAPS
    if lowered == "token":
        return None if _HARMLESS_TOKEN.fullmatch(previous) else _SECRET
    if lowered in ("auth", "credential", "credentials"):
        return _PERHAPS
    return _SECRET if lowered == "secret" else _PASSWORD


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def _looks_random(value: str) -> bool:
    """Long, and changing between digits, capitals and small letters more than any name does."""
    if len(value) < 16 or not re.fullmatch(r"[\w+/=.~-]+", value, re.ASCII):
        return False
    return len(re.findall(r"\d+|[A-Z]+", value)) >= len(value) / 4 and _has_digit(value)


def _is_secret_by_form(value: str, name: str, is_variable: bool) -> bool:
    """For a name that leaves it open, such as MAPS_KEY or DB_PASSWORD_REPLICA."""
    _, password, qualifier = name.lower().rpartition("password_")
    if password and not _ABOUT_A_PASSWORD.search("_" + qualifier):
        is_mixed = _has_digit(value) and len(re.findall("[A-Za-z]", value)) >= 3
        if is_mixed and re.fullmatch(r"(?!password\d$)[A-Za-z\d!@#$%^&*+]{6,}", value):
            return True
    if _HASH_OR_UUID.match(value):
        is_hex_key = name.endswith("_KEY") and len(value) >= 32 and value.isalnum()
        is_secret = is_hex_key or (is_variable and _looks_random(value))
        return is_secret and not _KEY_TO_A_RECORD.search(name)
    return _looks_random(value)


def _is_reference(value: str) -> bool:
    """The name of a variable, a path or an address: where a secret is kept, and not the secret."""
    if re.fullmatch(r"[A-Z]+(?:_[A-Z][A-Z0-9]*)+", value):
        return True
    # One run of letters and digits after a slash has no folder and no extension to make it a path.
    if re.fullmatch(r"/[^\s/._-]{7,}", value) and _has_digit(value):
        return False
    return value.startswith(("/", "./", "../", "~/", "http://", "https://", "op://", "arn:")) and (
        not _looks_random(value)
    )


def _is_passphrase(value: str, certainty: str, name: str, assigned: bool) -> bool:
    """Whether several words are the secret itself, and not a label or a message about it."""
    mentions = _NAMES_A_SECRET.search(value) is not None
    is_sentence = value[0].isupper() and not value.istitle()
    is_sentence = is_sentence and ("characters" in value or not _has_digit(value))
    if certainty == _PASSWORD and not is_sentence and not mentions:
        return True
    if not assigned or _MESSAGE.search(value) or _NAMES_A_MESSAGE.search(name):
        return False
    if value[0].isupper() and not _has_digit(value) and (mentions or value.count(" ") < 3):
        return False
    return value.count(" ") >= 2 and (certainty == _PASSWORD or "secret" in name.lower())


def _is_secret_string(value: str, certainty: str, name: str, assigned: bool) -> bool:
    if not value or is_placeholder(value) or _is_reference(value) or "${" in value:
        return False
    if certainty == _PERHAPS:
        return _is_secret_by_form(value, name, is_variable=False)
    if _NOT_A_LITERAL.match(value) or (certainty == _SECRET and _COLOUR_OR_REGEX.match(value)):
        return False
    if " " in value:
        return _is_passphrase(value, certainty, name, assigned)
    return certainty == _PASSWORD or len(value) >= 8 or (len(value) >= 6 and _has_digit(value))


def _is_secret_word(
    value: str, certainty: str, name: str, setting: bool, ends_line: bool, config: bool
) -> bool:
    """`setting` is the form NAME=value or --name value, in which a bare word is a literal."""
    if len(value) < 4 or is_placeholder(value) or _is_reference(value) or value[0] == "-":
        return False
    is_variable = setting and name.isupper()
    if certainty == _PERHAPS:
        return _is_secret_by_form(value, name, is_variable)
    if _looks_random(value):
        return True
    if _NOT_A_LITERAL.match(value) or not any(map(str.isalnum, value)) or value[0] in "([{":
        return False
    code = _CODE.match(value)
    if not code:
        symbols = re.search(r"[\d!@#$%^&*+]", value) is not None
        enough = certainty == _PASSWORD or len(value) >= 8
        return enough and (symbols or setting or ends_line) and (value.isascii() or setting)
    is_word = re.fullmatch(r"\w+!?", value) is not None
    if is_variable:
        return not _LOOKUP.match(value)
    if not is_word:
        return False
    if _has_digit(value) or value.endswith("!"):
        is_type = re.fullmatch(
            r"(?:[A-Za-z]*(?:[Ii]nt|[Bb]ytes|[Bb]ase|[Ss]ha)\d+[A-Za-z]*)", value
        )
        numbered = re.fullmatch(r"(?i)[a-z_]*(?:token|key)_?\d", value)
        return not is_type and not numbered and (certainty == _PASSWORD or len(value) >= 6)
    if certainty != _PASSWORD and len(value) < 12:
        return False
    if config or "_" in value:
        return config
    if _NAMES_A_SECRET.search(value) and not (ends_line and value.lower() not in name.lower()):
        return False
    return setting or (ends_line and value.islower())
