"""Whether a value is a secret literal, or code, a message, a path or a stand-in."""

from __future__ import annotations

import re

VALUE_CHARS = 200
# How sure the name is that its value is a secret.
PASSWORD, SECRET, PERHAPS = "password", "secret", "perhaps"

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
_MESSAGE = re.compile(
    r"(?i)[.:?…]$|\b(?:must|should|not|cannot|please|enter|your|too|least|characters"
    r"|required|invalid|incorrect|wrong|missing|failed|expired|again)\b"
)
_NAMES_A_MESSAGE = re.compile(
    r"(?i)err|msg|message|label|hint|help|text|title|prompt|invalid|wrong|bad|weak|missing"
    r"|forgot|reset|change|confirm"
)
HASH_OR_UUID = re.compile(r"(?:sha\d+[:-].*|[0-9a-fA-F-]{7,})$")
_KEY_TO_A_RECORD = re.compile(
    r"(?<![A-Z])(?:CACHE|IDEMPOTENCY|DEDUPE?|PARTITION|ROW|SORT|OBJECT|LOCK|COMMIT|GPG)_KEY$"
)
_ABOUT_A_PASSWORD = re.compile(
    r"_(?:hash|digest|sha\d|md5|salt|alg|scheme|method|enc|cipher|file|path|ur[il]|regex|pattern"
    r"|char|policy|field|input|label|name|type|version|(?:life)?time|ttl|expir|reset|min|max|id$)"
)


def is_placeholder(value: str) -> bool:
    """A reference to a secret, or a stand-in for one."""
    return _PLACEHOLDER.match(value[:VALUE_CHARS]) is not None


def has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def _looks_random(value: str) -> bool:
    """Long, and changing between digits, capitals and small letters more than any name does."""
    if len(value) < 16 or not re.fullmatch(r"[\w+/=.~-]+", value, re.ASCII):
        return False
    return len(re.findall(r"\d+|[A-Z]+", value)) >= len(value) / 4 and has_digit(value)


def _is_secret_by_form(value: str, name: str, is_variable: bool) -> bool:
    """For a name that leaves it open, such as MAPS_KEY or DB_PASSWORD_REPLICA."""
    _, password, qualifier = name.lower().rpartition("password_")
    if password and not _ABOUT_A_PASSWORD.search("_" + qualifier):
        is_mixed = has_digit(value) and len(re.findall("[A-Za-z]", value)) >= 3
        if is_mixed and re.fullmatch(r"(?!password\d$)[A-Za-z\d!@#$%^&*+]{6,}", value):
            return True
    if HASH_OR_UUID.match(value):
        is_hex_key = name.endswith("_KEY") and len(value) >= 32 and value.isalnum()
        is_secret = is_hex_key or (is_variable and _looks_random(value))
        return is_secret and not _KEY_TO_A_RECORD.search(name)
    return _looks_random(value)


def _is_reference(value: str) -> bool:
    """The name of a variable, a path or an address: where a secret is kept, and not the secret."""
    if re.fullmatch(r"[A-Z]+(?:_[A-Z][A-Z0-9]*)+", value):
        return True
    # One run of letters and digits after a slash has no folder and no extension to make it a path.
    if re.fullmatch(r"/[^\s/._-]{7,}", value) and has_digit(value):
        return False
    return value.startswith(("/", "./", "../", "~/", "http://", "https://", "op://", "arn:")) and (
        not _looks_random(value)
    )


def _is_passphrase(value: str, certainty: str, name: str, assigned: bool) -> bool:
    """Whether several words are the secret itself, and not a label or a message about it."""
    mentions = _NAMES_A_SECRET.search(value) is not None
    is_sentence = value[0].isupper() and not value.istitle()
    is_sentence = is_sentence and ("characters" in value or not has_digit(value))
    if certainty == PASSWORD and not is_sentence and not mentions:
        return True
    if not assigned or _MESSAGE.search(value) or _NAMES_A_MESSAGE.search(name):
        return False
    if value[0].isupper() and not has_digit(value) and (mentions or value.count(" ") < 3):
        return False
    return value.count(" ") >= 2 and (certainty == PASSWORD or "secret" in name.lower())


def is_secret_string(value: str, certainty: str, name: str, assigned: bool) -> bool:
    if not value or is_placeholder(value) or _is_reference(value) or "${" in value:
        return False
    if certainty == PERHAPS:
        return _is_secret_by_form(value, name, is_variable=False)
    if _NOT_A_LITERAL.match(value) or (certainty == SECRET and _COLOUR_OR_REGEX.match(value)):
        return False
    if " " in value:
        return _is_passphrase(value, certainty, name, assigned)
    return certainty == PASSWORD or len(value) >= 8 or (len(value) >= 6 and has_digit(value))


def is_secret_word(
    value: str, certainty: str, name: str, setting: bool, ends_line: bool, config: bool
) -> bool:
    """`setting` is the form NAME=value or --name value, in which a bare word is a literal."""
    if len(value) < 4 or is_placeholder(value) or _is_reference(value) or value[0] == "-":
        return False
    is_variable = setting and name.isupper()
    if certainty == PERHAPS:
        return _is_secret_by_form(value, name, is_variable)
    if _looks_random(value):
        return True
    if _NOT_A_LITERAL.match(value) or not any(map(str.isalnum, value)) or value[0] in "([{":
        return False
    code = _CODE.match(value)
    if not code:
        symbols = re.search(r"[\d!@#$%^&*+]", value) is not None
        enough = certainty == PASSWORD or len(value) >= 8
        return enough and (symbols or setting or ends_line) and (value.isascii() or setting)
    is_word = re.fullmatch(r"\w+!?", value) is not None
    if is_variable:
        return not _LOOKUP.match(value)
    if not is_word:
        return False
    if has_digit(value) or value.endswith("!"):
        is_type = re.fullmatch(
            r"(?:[A-Za-z]*(?:[Ii]nt|[Bb]ytes|[Bb]ase|[Ss]ha)\d+[A-Za-z]*)", value
        )
        numbered = re.fullmatch(r"(?i)[a-z_]*(?:token|key)_?\d", value)
        return not is_type and not numbered and (certainty == PASSWORD or len(value) >= 6)
    if certainty != PASSWORD and len(value) < 12:
        return False
    if config or "_" in value:
        return config
    if _NAMES_A_SECRET.search(value) and not (ends_line and value.lower() not in name.lower()):
        return False
    return setting or (ends_line and value.islower())
