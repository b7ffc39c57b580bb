"""Secrets that their own form gives away, or their place in an address or a command."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grask_core.privacy.masking.shapes import Span, is_in_file_path, is_stand_in, looks_random

# Most tokens look random anyway. A known prefix catches the rest, and those with dots.
TOKEN = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-F])|(?<=/bot))(?:"
    r"(?:sk-(?:ant|proj|svcacct|admin|or|lf)-|gh[pousr]_|github_pat_|gl(?:pat|[dr]t|ptt|cbt)-|AIza"
    r"|GOCSPX-|xox[a-z]-|xapp-|[sr]k_(?:live|test|prod)_|whsec_|pypi-Ag|do[opr]_v1_|dckr_[po]at_"
    r"|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|AGE-SECRET-KEY-|lin_api_|sb_secret_|sntry[su]_|ATATT"
    r"|PMAK-|tskey-|xkeysib-|pscale_|\d{8,10}:AA|A[KS]IA(?=[A-Z0-9]{16}))[\w=-]{10,}"
    r"|(?:sk|xai|pplx|key|npm|hf|r8|gsk|ntn|secret|nfp|sbp|glsa)[_-][A-Za-z0-9]{20}[\w-]*"
    r"|(?:eyJ|SG\.|ya29\.|hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.|1//0)[\w-]{8,}(?:\.[\w-]+)*"
    r"|\$(?:2[aby]|argon2i?d?|apr1|[156y])\$[\w$./+=,]{16,})",
    re.ASCII,
)
# Cutting the text into words once is many times quicker than trying each pattern everywhere.
_LONG_WORD = re.compile(r"[\w!@#$%^&*+/=.:?~\\-]{8,}", re.ASCII)
_MAY_BE_SECRET = re.compile(r"\d|[A-Z].?[A-Z]|[\w-]{20}")
# The group leaves out an escape and the folders of a path.
_RUN = re.compile(r"\\[nrt]|%[23][0-9A-F]|/{0,2}(?:[a-z_-]{3,}/)*([\w+/-]+(?:=+(?![\w$]))?)")
_HEX = re.compile(r"[0-9a-fA-F]{24}|^[0-9a-f]{16,}$")
_COMMIT_OR_NUMBER = re.compile(r"[0-9a-f]{10,12}|0x[0-9a-fA-F]{1,16}|\d+")
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_NAMED_A_HASH = re.compile(
    r"(?i)(?:\b(?:commit|rev|h1)|sha\d*|md5|digest|checksum|integrity)\W{0,6}$"
)
_STRONG_PASSWORD = re.compile(
    r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.+[!@#$%^&*])[A-Za-z0-9][\w!@#$%^&*+?~-]{7,}"
)

# The group is what follows the host. An address on this machine gives nobody access.
_WEB_ADDRESS = re.compile(
    r"(?:://(?!localhost|127\.)|\.(?=(?:com|io|net|org)/))[\w.:@-]{1,200}([/?#][^\s\"'`<>)]*)"
)
# Whoever knows an address of these kinds can use it, however short its id is.
_GIVES_ACCESS = re.compile(
    r"hook|(?<![a-z])(?:ping|push|heartbeat|trigger|invite|join|share|ntfy|reset|magic|snitch)"
)
_ID_IN_ADDRESS = re.compile(r"(?<=[/=#])(?=[\w-]*\d)(?![a-z_-]+\d{1,2}\b)[\w-]{6,}(?![\w.=-])")

_KEY_EDGE = r"-{4,5} ?%s [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_BLOCK = re.compile(rf"{_KEY_EDGE % 'BEGIN'}(?s:(?!-{{4}} ?[BE]).)*{_KEY_EDGE % 'END'}")
_KEY_MATERIAL = re.compile(r"(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]{15,}")
_KEY_PART = re.compile(
    r"(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]{39,}"
    r"|(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]{0,39}(?=(?:[\s\"'+-]|\\[nr]){1,12}-----END )"
)

_ARGUMENT = r"[\"']?((?<=\")[^\"\n]{1,200}|(?<=')[^'\n]{1,200}|[^\s\"'`-][^\s\"'`]*)"
_OPTIONS = r"\b(?:[^\n|;&]|\\\n){0,200}? "
# The one group is the secret, and WORDS stands for the words before it.
# A pattern is tried only on a text that contains one of its words.
_PLACES = [
    (words.split("|"), re.compile(pattern.replace("WORDS", words), re.MULTILINE))
    for words, pattern in (
        ("://", r"://[^\s:/@\"'<>\[]{0,128}(?:@[\w.-]{1,64}|\[masked\])?:(?!\d{1,5}/|PORT/|[/\\])"
         r"([^\s\"<>,]{1,128}?)@(?=[\w\[$/{<])(?![^\s/\"<>,]{0,128}@)"),
        ("://", r"://([\w-]{12,256})@"),
        ("=", rf"=(?<=[A-Z]=)(?<!ID=)[\"']?({_UUID.pattern})"),
        ("@tcp(|@unix(", r":(?!//|-)([^\s\"'`]{1,128})@(?:tcp|unix)\("),
        ("sqlplus|jdbc:oracle", r"(?:sqlplus |thin:)\w{1,64}/(\S{1,128})@"),
        (":5432:", r":5432:[\w*-]{1,64}:[\w*-]{1,64}:(\S+)"),
        ("hooks.slack", r"hooks\.slack\.com/\w{1,16}/([\w/-]{16,})"),
        ("authorization", r"(?i)authorization[\\\"'\]]{0,3} ?[:=,] ?[\\\"'`]{0,2}"
         r"(?:basic|bearer|token|api-?key|key|bot|digest|oauth) "
         r"(?!(?:token|auth|header)\w{0,12}\b|[a-z]{1,11} )([\w.~+/=-]{8,})"),
        ("cookie:", r"(?i)cookie: ?([\w.-]{1,64}=[\w%.+/=:-]{8}[^\n\"'\\]*)"),
        ("curl|wget|http|smbclient",
         r" (?:-[uUa] ?|--(?:user|auth|proxy-user)[ =])[\"']?[^\s:%\"']{0,64}[:%]([^\s\"']+)"),
        ("mysql|mariadb", rf"(?:WORDS)\w{{0,8}}{_OPTIONS}-p{_ARGUMENT}"),
        ("sshpass|login|mongo|7z|useradd",
         rf"(?:WORDS)\w{{0,8}}{_OPTIONS}-p ?(?![\d:]+\s){_ARGUMENT}"),
        ("sqlcmd|bcp|zip|ipmitool|mosquitto", rf"(?:WORDS)\w{{0,4}}{_OPTIONS}-P ?{_ARGUMENT}"),
        ("redis-cli|ldap", rf"(?:WORDS)\w{{0,8}}{_OPTIONS}(?:-[aw]|AUTH) {_ARGUMENT}"),
        ("snmp", rf"snmp\w{{0,8}}{_OPTIONS}-[cAX] {_ARGUMENT}"),
        ("secret set", rf"secret set{_OPTIONS}(?:-b|--body|--value) {_ARGUMENT}"),
        ("openssl", rf" (?:-k |pass:){_ARGUMENT}"),
        ("htpasswd|add_user|change_password|net user",
         rf"(?:htpasswd -\w{{0,3}}b\w{{0,3}} \S{{1,99}}|add_user|change_password|net user) "
         rf"\S{{1,64}} {_ARGUMENT}"),
        ("stdin|sudo -s|passwd|secret|login",
         rf"(?:echo|printf) (?:-n )?(?=[^\n|]{{1,200}}\|[^\n|]{{0,99}}"
         rf"(?:-stdin|sudo -S|passwd|secret|login)){_ARGUMENT}"),
        ("identified |securestring",
         rf"(?i)(?:identified (?:with \w{{1,40}} )?by|to-securestring(?: -string)?) {_ARGUMENT}"),
        (".auth(", r"(?i)(?:[jr]edis|client)\w{0,8}\.auth\([\"']([^\"'\n]{1,200})[\"']\)"),
        ("jwt.", r"jwt\.(?:sign|verify|encode|decode)\([^\n]{1,99}?, ?[\"']([^\"'\n]{1,200})[\"']"),
        ("bcrypt", r"bcrypt\.\w{1,16}\(b?[\"']([^\"'\n]{1,200})[\"']"),
    )
]  # fmt: skip


def secrets_by_form(text: str) -> Iterator[Span]:
    for word in _LONG_WORD.finditer(text):
        if _MAY_BE_SECRET.search(word[0]):
            start, end = word.span()
            has_diff_sign = text[start] in "+-" and text[start - 1 : start] in ("", "\n")
            yield from _secrets_in_word(text, start + has_diff_sign, end)
    if "PRIVATE KEY" in text:
        yield from (key.span() for key in _KEY_BLOCK.finditer(text) if _KEY_MATERIAL.search(key[0]))
        # A diff or a clipped text can show one end of a key without the other.
        yield from (part.span() for part in _KEY_PART.finditer(text))


def secrets_by_place(text: str, lowered: str) -> Iterator[Span]:
    for words, pattern in _PLACES:
        if any(word in lowered for word in words):
            yield from (at.span(1) for at in pattern.finditer(text) if not is_stand_in(at[1]))
    for address in _WEB_ADDRESS.finditer(text):
        yield from (found.span() for found in _UUID.finditer(text, *address.span()))
        if _GIVES_ACCESS.search(lowered, max(address.start() - 16, 0), address.end()):
            yield from (found.span() for found in _ID_IN_ADDRESS.finditer(text, *address.span(1)))


def _secrets_in_word(text: str, start: int, end: int) -> Iterator[Span]:
    yield from (token.span() for token in TOKEN.finditer(text, start, end))
    if password := _STRONG_PASSWORD.fullmatch(text[start:end].rstrip(".:?\\")):
        yield start, start + password.end()
    for run in _RUN.finditer(text, start, end):
        word = _UUID.sub("", run[1] or "")
        if len(word) >= 10 and (_HEX.search(word) or looks_random(word)):
            before = text[max(run.start() - 16, 0) : run.start()]
            is_hash = _COMMIT_OR_NUMBER.fullmatch(word) or _NAMED_A_HASH.search(before)
            if not (is_hash or is_in_file_path(text, *run.span(1))):
                yield run.span(1)
