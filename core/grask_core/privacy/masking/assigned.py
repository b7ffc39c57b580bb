"""The value that is given to a name for a credential, in code, a setting or a sentence."""

from __future__ import annotations

import re
from typing import NamedTuple

from grask_core import limits
from grask_core.privacy.masking.shapes import (
    Span,
    is_dollar_literal,
    is_in_file_path,
    is_keyword,
    is_ordinary,
    is_stand_in,
    looks_made_up,
    looks_random,
    matched,
    pieces,
)

# Each alternative starts with a plain letter, which lets `re` search several times faster.
PASSWORD_WORDS = (
    r"pass(?:words?|wort|wd?|phrase|code)?|p(?:as)?word|pwd?|mnemonic|seed phrase|psk|pswd"
    r"|recovery(?: phrase|[ _-]?code)|access[ _-]?code|backup[ _-]?code"
    r"|kennwort|contrase[ñn]a|clave|senha|mdp|mot de passe|wachtwoord|l[öo]senord|passord"
    r"|adgangskode|salasana|has[łl]o|heslo|şifre\w?|sifre\w?"
    r"|parola|kata sandi|mật khẩu|парол[ья]|パスワード|密[码碼]|口令|비밀번호|पासवर्ड|كلمة المرور"
)
SECRET_WORDS = (
    r"secrets?|tokens?|keys?|cred(?:ential)?s?|auth(?:enticate|orization)?|pin|salt|pepper"
    r"|schlüssel|clé|chave|ключ|токен"
)
_PASSWORD = re.compile(PASSWORD_WORDS)
_CREDENTIAL = re.compile(f"(?i){PASSWORD_WORDS}|{SECRET_WORDS}")
_NAME_PART = re.compile(r"[\w.-]{0,48}", re.ASCII)
_SURE_NAME = re.compile(
    r"(?i:(?:secret|token|cred(?:ential)?s?|(?:api|access|secret|private|sign|signing|encryption"
    r"|master|licen[sc]e|auth|app|account|subscription|service|shared|admin|hmac|jwt|client)"
    r"[_. -]?key)$)|(?:AUTH|SALT|PEPPER|_KEY)$"
)
_OTHER_MEANING = re.compile(
    r"(?i)(?:(?:by|com|sur|first|second|render)[_ ]?pass"
    r"|(?:cache|idempotency|partition|primary|foreign|row|sort|lock|page|next)[_-]?(?:key|token))$"
)
# A name such as PASSWORD_FILE or `tokenType` is for a fact about a secret, and not the secret.
_ABOUT = re.compile(
    r"(?i)hash|digest|alg|scheme|method|file|path|dir|ur[il]|endpoint|regex|pattern|char|policy"
    r"|field|input|label|name|type|kind|version|time|ttl|expir|reset|min|max|len|count|iterations"
    r"|store|manager|header|prefix|var|err|msg|message|hint|help|title|prompt|forgot|auth|id$|ref$"
)

# What may come between a name and its value.
_SIGN = re.compile(
    r"(?:[\\\"']{0,2}(?:,?[\s+-]{1,40}|,)[\\\"']{0,2}value[\\\"']{0,2} ?[:=]"  # In the next field.
    r"|\" \{[^{}]{0,160}?default {1,12}="  # A Terraform variable.
    r"|(?::[ ][|>][+-]?|:| =)\r?\n{1,2}[+-]?"  # On the next line.
    r"|(?:\??:[\w.&'\[<|? ]{0,24}[Ss]tr[\w\]>|?, ]{0,16}?|\[\d{0,4}\]| string) ?=(?= ?[bru]?[\"'`])"
    r"|[\\\"'\])]{0,4} ?(?:\|\||\?\?|or)(?= [\"'`])"  # A fallback.
    r"|</key>\s{0,40}<string>|><!\[CDATA\["
    r"|(?:[\"'], ?(?:default=)?|\()(?=[\"'])|[\"']?>(?=[^<\n]{1,200}</)"  # An argument, or XML.
    r"|[\\\"'`\]*]{0,3}[ \t]{0,40}(?::[=-]|=>|<-|[?]?=(?![=~])|:(?!:)\*{0,2}|：|={2,3}(?= ?[\"']))"
    r"|(?=[ \t]))[ \t]{0,40}"
    r"(?:(?:\[|(?:\[\]byte|Secret\w{0,8}|(?:String::|Buffer\.)from)\()(?=[\"']))?"  # A wrapper.
)
# "... for the staging db is", or any few words of a script that a password is not written in.
_SAID_TO_BE = re.compile(
    r"(?:(?:, (?:which|that))?(?: [^\s.,;:=(){}]{1,30}){0,7}?"
    r"(?: (?:is|was|to|be|ist|lautet|es|est|é|è|är|er|jest|adalah|là|->|→|[—–-])(?= |:)"
    r"|:(?= )|'s| c'est)"
    r":?(?: (?:now|just|still|set to|jetzt|ahora))? |[^!-~\n]{0,30}(?<![^\x80-\U0010ffff] )"
    r"[^\x00-\u036f]:? ?)"
)
_QUOTED = re.compile(
    r"[bru@]?(\\{0,3}(?:\"\"\"|'''|[\"'`]))(?![\s,;)]|\1)((?:[^\\\n]|\\.){1,4096}?)(?:\1|$)"
    r"|[«“„「‘] ?([^»”“」’\n]{1,200}?) ?[»”“」’]",
    re.MULTILINE,
)
_BARE = re.compile(r"(?:(?![&;,][\w .-]{1,40}[=:]|</|\\[nrt\"'])[^\s\"'`\u3000-\uffff]){1,1000}")
# The rest of a password with spaces, in a connection string or at the end of a clause.
_MORE_WORDS = re.compile(
    r"(?m)(?: [^\s;=\"']{1,30}){1,4}(?=;\w)|(?: [a-z]{2,12}){2,23}(?=[,.] |\.?\r?$)"
)
_LINE_END = re.compile(r"(?m)[ \t]{0,40}(?:$|\r|\\n|#|</|\]\]>|\" )(?![\s+-]{0,40}[})])")
_CLAUSE_END = re.compile(
    r"(?m)$|[^ ]| (?:[^!-~]|\W|(?:and|but|for|if|so|on|in|to|btw|und|et|y|e)\b)"
)
_INTRODUCED = re.compile(r"(?:^[+-]?\s*|(?:\b(?:with|using|and|mit|con|avec)|[,/]|login \S+) )$")
_EXPRESSION = re.compile(r"[!&*@:]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)\w+|!?[(\[<{])+|[(\[{-]")
_LOOKUP = re.compile(r"(?:process|os|self|settings|config|env|secrets|var)\.|[A-Za-z_.]+[(\[]\D*$")
_TYPE = re.compile(r"\w*(?:Str|String|Bytes|Type|Kind|Field|Array|edPassword)|Secret|Pattern")


class _Name(NamedTuple):
    text: str
    before: str  # What comes before it on its line.
    end: int
    is_password: bool
    is_sure: bool  # Any value of it is a secret. Under another name, a value has to look like one.

    @property
    def is_flag(self) -> bool:
        return self.text.startswith("-") and (self.text[1] == "-" or self.text.islower())


def assigned_secret(text: str, start: int, end: int) -> Span | None:
    """The secret given to the name that contains the word between `start` and `end`."""
    name = _name_around(text, start, end)
    if name is None:
        return None
    link = matched(_SIGN, text, name.end)
    sign = link.strip()
    if not sign and not name.is_flag and (said := matched(_SAID_TO_BE, text, name.end)):
        link, sign = said, "is"
    if not link or (sign == "(" and not re.search(r"(?i)set|with|^\.", name.text)):
        return None
    if sign.endswith(",") and not name.before.endswith(('("', "('")):
        name = name._replace(is_sure=False)
    start = name.end + len(link)
    if quoted := _QUOTED.match(text, start):
        group = 2 if quoted[2] else 3
        is_secret = _is_secret_string(quoted[group], name, sign)
        return _checked(text, quoted.span(group), name, sign, is_secret)
    value = matched(_BARE, text, start)
    value = (value.partition("}")[0] if name.before.endswith("${") else value).rstrip(",;.:)}]?>")
    end = start + len(value)
    more = matched(_MORE_WORDS, text, end) if name.is_password and sign else ""
    # In `PGPASSWORD=x psql shop` the other words are a command.
    is_phrase = value.isalpha() and (link != "=" or more.count(" ") > 2)
    if any(map(is_ordinary, more.split())) or not (
        is_phrase or text.startswith(";", end + len(more))
    ):
        more = ""
    is_secret = _is_secret_word(value, name, link, sign, "" if more else text[end : end + 80])
    return _checked(text, (start, end + len(more)), name, sign, is_secret)


def _checked(text: str, span: Span, name: _Name, sign: str, is_secret: bool) -> Span | None:
    """Correct the verdict on a value from what is around it: a file's path, or a `$word`."""
    start, end = span
    if is_secret:
        is_path = "/" in text[start:end] or not name.is_sure
        return None if is_path and is_in_file_path(text, start, end) else span
    if not (name.is_sure and sign and is_dollar_literal(text[start:end])):
        return None
    word, opening = text[start + 1 : end], text[start - 1]
    is_code = opening not in "\"'" and (
        name.before.endswith(("$", "->")) or "=>" in sign or text.startswith((",", ";", ")"), end)
    )
    # A shell expands `X=$WORD` and `X="$WORD"`, but not `X='$WORD'`.
    is_expanded = word.isupper() and not re.search(r"\d\d|\d[A-Z]", word) and opening != "'"
    earlier = text[max(start - limits.MASK_DEFINITION_CHARS, 0) : start]
    is_defined = any(form % word in earlier for form in ("%s=", "%s =", " %s\n", " %s;", " %s "))
    return None if is_code or is_expanded or is_defined else span


def _name_around(text: str, start: int, end: int) -> _Name | None:
    word = text[start:end]
    before = text[max(start - 64, 0) : start].rpartition("\n")[2]
    prefix = matched(_NAME_PART, before[::-1], 0)[::-1]
    suffix = matched(_NAME_PART, text, end).rstrip(".-")
    if not _CREDENTIAL.fullmatch(word) or _OTHER_MEANING.search(before[-16:] + word):
        return None
    if any(map(_ABOUT.match, pieces(suffix))):
        return None
    name = prefix + word + suffix
    is_password = _PASSWORD.fullmatch(word.lower()) is not None
    is_sure = is_password or _SURE_NAME.search(before[-16:] + word) is not None
    is_sure &= name.isupper() or not suffix.strip("_0123456789")
    return _Name(name, before[: len(before) - len(prefix)], end + len(suffix), is_password, is_sure)


def _is_secret_string(value: str, name: _Name, sign: str) -> bool:
    if is_stand_in(value) or is_keyword(value) or re.match(r"#[0-9a-fA-F]{6}$|\^?\[\w-", value):
        return False
    words = value.split()
    if len(words) == 1:
        is_named = sign == "is" and re.search(r"[._]", value)
        is_long_enough = name.is_password or (len(value) >= 8 and not is_named)
        return (name.is_sure and is_long_enough) or looks_made_up(value[:200])
    is_message = value[0].isupper() and not words[-1].isdigit()
    is_message &= any(is_ordinary(word) or _CREDENTIAL.match(word) for word in words)
    return name.is_sure and not is_message and (name.is_password or sign not in ("", "is"))


def _is_secret_word(value: str, name: _Name, link: str, sign: str, after: str) -> bool:
    """Without quotes, the form of the line tells a literal from a variable, a type or prose."""
    # In an env file or a shell, a word without a `$` is no variable, whatever it looks like.
    is_literal = link == "=" and (name.text + value).isupper() and value.isidentifier()
    if len(value) < 3 or is_keyword(value) or (is_stand_in(value) and not is_literal):
        return False
    is_member = name.text.startswith(("self.", "this."))
    is_argument = after.startswith((",", ")")) and not name.text.isupper()
    is_setting = name.is_flag or (link in ("=", ":-", ":=") and not is_member and not is_argument)
    code = matched(_LOOKUP if is_setting and name.text.isupper() else _EXPRESSION, value, 0)
    if code.endswith("(") and ")" in value + after and not looks_random(code):
        return False
    if code and not (
        re.search(r"\w[!@#$%^]\w", value) or looks_made_up(code.partition(".")[2] or code)
    ):
        return False
    if value.isdigit():
        return len(value) >= 4 and (name.is_sure or name.text.lower().endswith("pin"))
    if looks_made_up(value):
        return True
    if not name.is_sure or len(value) < (4 if name.is_password else 8):
        return False
    if is_setting:
        is_property = "." in name.text and not (name.before.endswith("  ") or after[:1] == ";")
        return name.text.isupper() or is_property or not _is_variable(value)
    if sign == "=":
        is_code = is_member or name.before.strip(" \t+-") or _is_variable(value)
        return not is_code and _LINE_END.match(after) is not None
    if _TYPE.fullmatch(value) or value.lower() == name.text or (is_ordinary(value) and sign != ":"):
        return False
    if sign not in ("", "is"):
        in_prose = name.is_password and re.fullmatch(r"[^({]*[\w/|],? ", name.before)
        is_plain = is_ordinary(value) or after.startswith(" = ")
        return bool((in_prose and not is_plain) or _LINE_END.match(after))
    is_whole_name = name.text.isupper() or "_" in name.text
    is_offered = sign or is_whole_name or _INTRODUCED.search(name.before)
    could_be = name.is_password or is_whole_name or sign == "is"
    could_be &= not (name.text.lower() == "pass" and link.endswith(" to "))
    is_noun = _ABOUT.match(value) or _is_variable(value) or not value.isascii()
    return bool(is_offered and could_be and not is_noun and _CLAUSE_END.match(after))


def _is_variable(value: str) -> bool:
    """A name such as `new_password` or `apiKey`, which passes a secret on without showing it."""
    is_name = re.fullmatch(r"[a-z][A-Za-z_]*", value)
    return bool(is_name and _CREDENTIAL.fullmatch(pieces(value)[-1]))
