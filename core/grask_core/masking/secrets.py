"""Replacing secrets with a mark. Every pattern runs in time linear in the text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from grask_core.masking.assignments import MASK, Span, assigned_secrets
from grask_core.masking.values import is_placeholder

# Masking one secret can uncover the edge of its neighbour.
_PASSES = 4

# Each format ends in a run that takes all it can, so a match is never retried from inside itself.
_TOKEN_FORMATS = (
    r"sk-(?:ant|proj|svcacct|admin|or|lf)-[\w-]{16,}",  # Anthropic, OpenAI and their like
    r"sk-[A-Za-z0-9]{20}[\w-]*",
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}",
    r"gl(?:pat|dt|rt|ptt|cbt|oas|soat|ft|imt|agent)-[\w-]{16}[\w-]*(?:\.[\w-]+){0,3}",  # GitLab
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}",  # AWS
    r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-][\w.-]{19,}[\w-]|1//0[\w-]{40,}",  # Google
    r"(?:xox[a-z](?:\.xox[a-z])?|xapp)-\d[\w-]{9,}",  # Slack
    r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{20,}",  # Stripe
    r"npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{20,}|rubygems_[a-f0-9]{40,}",
    r"(?:hf|api_org|r8|gsk)_[A-Za-z0-9]{30,}|(?:xai|pplx)-[A-Za-z0-9]{40,}",  # Model hosts
    r"SG\.[\w-]{16,64}\.[\w-]{16,}|(?:SK|key-)[a-f0-9]{32,}|xkeysib-[\w-]{60,}",  # Mail and SMS
    r"do[opr]_v1_[a-f0-9]{40,}|dckr_(?:pat|oat)_[\w-]{20,}|dapi[a-f0-9]{32,}",
    r"shp(?:at|ca|pa|ss)_[A-Fa-f0-9]{32,}|sq0(?:atp|csp)-[\w-]{22,}",  # Shopify, Square
    r"hv[sbr]\.[\w-]{24,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}|AGE-SECRET-KEY-1[A-Z0-9]{40,}",
    r"(?:lin_api|ntn|secret|nfp|sbp|glsa)_[A-Za-z0-9]{32}\w*|sb_secret_[\w-]{20,}",
    r"(?:sntry[su]|glc|figd|pscale_(?:pw|tkn))_[\w+/=-]{32,}|ATATT3[\w=-]{40,}",
    r"PMAK-[a-f0-9-]{50,}|tskey-[a-z]{3,8}-[\w-]{20,}|\d{8,10}:AA[\w-]{32,}",
    r"(?:(?<![\w-])|(?<=\\[nrt]))eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+){0,3}",  # JWT
)
_TOKEN = re.compile(
    rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-F])|(?<=/bot))(?:{'|'.join(_TOKEN_FORMATS)})",
    re.ASCII,
)
_LONG_WORD = re.compile(r"[\w.+/=:-]{15,}", re.ASCII)
# The same test on bytes, which rules out plain prose many times faster than the search does.
_WORD_SHAPE = bytes(b" w"[bool(_LONG_WORD.match(chr(byte) * 15))] for byte in range(256))
_SHORTEST_TOKEN = b"w" * 15
_AWS_SECRET = re.compile(r"(?<![\w/+-])[A-Za-z0-9/+]{40}(?![\w/+=-])", re.ASCII)

_GO_MYSQL_PASSWORD = r"[\w}]:(?!//|-)([^\s\"'`]{1,128})"
# In each of these the one group is the secret. The word before it spares most texts the search.
_IN_CONTEXT = [
    (hint, re.compile(pattern, re.ASCII))
    for hint, pattern in (
        ("://", r"://[^\s:/@\"'<>\[]{0,128}(?:@[\w.-]{1,64}|\[masked\])?:"
         r"([^\s/\"<>]{1,256})@(?=[\w\[$/{<])"),
        ("://", r"://(?![A-Za-z]:[/\\])[\w.-]{0,64}:(?!(?:\d{1,5}|(?i:port)|%d)[/?#]|[${\[])"
         r"([^\s@\"'<>,:]{1,128})@(?=[\w.-]{1,128}[:/]|(?<!/@)\w)"),
        ("@tcp(", _GO_MYSQL_PASSWORD + r"@tcp\("),
        ("@unix(", _GO_MYSQL_PASSWORD + r"@unix\("),
        ("://", r"://([A-Za-z0-9_-]{24,256})@"),
        ("hooks.slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/-]{16,})"),
        ("/webhooks/", r"discord(?:app)?\.com/api/webhooks/([\w/-]{30,})"),
        ("sig=", r"[?&]sig=([\w%+/=]{20,})"),
        ("signature=", r"(?i)[?&]X-(?:Amz|Goog)-Signature=(\w{20,})"),
        ("bearer", r"(?i)bearer[ \t]{1,8}(?=[A-Za-z._~+/-]{0,64}\d|[A-Za-z]{32})"
         r"([\w.~+/-]{11,}[\w=]=?)"),
        ("authorization", r"(?i)authorization[\\\"'\]]{0,3} ?[:=,] ?[\\\"'`]{0,2}"
         r"(?:basic|bearer|token|apikey|bot) "
         r"(?!(?:token|auth|header)\w{0,12}\b)([\w.~+/-]{7,}[\w=]=?)"),
        ("basic ", r"Basic (?=[a-zA-Z]{0,64}[\d=])"
         r"((?:[A-Za-z0-9+/]{4}){3,64}(?:[A-Za-z0-9+/]{2,3}={1,2})?)(?![\w+/=])"),
        ("cookie:", r"(?i)cookie: ?([\w.-]{1,64}=[\w%.+/=:-]{12}[^\n\"'\\]*)"),
        ("curl", r"curl\b[^\n]{0,300}? (?:-u ?|--user[ =])[\"']?[^\s:\"']{0,64}:([^\s\"']+)"),
        ("mysql", r"mysql\w{0,8} (?:[^\n|;&]{0,200}? )?-p[\"']?([^\s\"']{3,})"),
        ("sshpass", r"sshpass -p ?[\"']?([^\s\"']+)"),
        (" login ", r"(?:docker|podman|az|registry) login "
         r"(?:[^\n|;&]{0,200}? )?-p [\"']?([^\s\"']+)"),
        ("redis-cli", r"redis-cli (?:[^\n|;&]{0,200}? )?-a [\"']?([^\s\"']+)"),
        ("identified ", r"(?i)identified (?:with \w{1,40} )?by '([^'\n]{1,256})'"),
        ("password '", r"(?:PASSWORD|with password|encrypted password) '([^'\n]{1,256})'"),
        ("machine ", r"machine \S{1,128}\s{1,16}login \S{1,128}\s{1,16}password (\S+)"),
        ("</", r"(?i)<(?:password|passphrase|secret|api_?key|token)>([^<>\s]{1,256})</"),
    )
]  # fmt: skip

_KEY_EDGE = re.compile(r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
_KEY_GAP = r"(?:[\s\"'`,+#>*-]|\\{1,4}[nr]|\\|\d{1,6}[→\t])"
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}"
_KEY_LINE = re.compile(
    rf"{_KEY_GAP}{{0,80}}(?:{_KEY_HEADER}|[A-Za-z0-9/][A-Za-z0-9+/=]{{15,}}"
    r"|[A-Za-z0-9/=][A-Za-z0-9+/=]{0,15}(?=[\"'\\]|\r?\n|\Z))",
    re.ASCII,
)
_KEY_LINE_REVERSED = re.compile(
    r"(?:[\s\"'`,+#>*-]|[nr]\\{1,4}){0,80}(?:(?![nr]\\)[A-Za-z0-9+/=]){1,4096}", re.ASCII
)
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/]{16}")
_KEY_BLOCK_CHARS = 20_000

_SECRET_FILE = re.compile(
    r"(?:^|/)(?:"
    r"\.env(?:[._-][^/]*)?|[^/]*\.env(?:\.(?:local|dev|development|prod|production|test|staging))?"
    r"|\.envrc|\.flaskenv|\.dev\.vars(?:\.[^/]*)?|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|s3cfg)"
    r"|\.git-credentials|\.vault-token|\.my\.cnf|\.dockercfg|\.docker/config\.json|\.kube/config"
    r"|kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^/.]*)?"
    r"|[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfvars\.json|tfstate|secrets?)"
    r"|\.?(?:secrets?|credentials)(?:\.[a-z]+)?\.(?:json|ya?ml|toml|ini|txt|properties|conf)"
    r"|\.?credentials|(?:service[_-]?account|client_secret)[^/]*\.json"
    r")$"
)


def mask(text: str) -> str:
    for _ in range(_PASSES):
        masked = _masked_once(text)
        if masked == text:
            break
        text = masked
    return text


def is_secret_file(path: str) -> bool:
    """Whether the file's name says that its content is secret, as with `.env` or a key."""
    ending = "/".join(path[-600:].replace("\\", "/").lower().split("/")[-2:])
    return _SECRET_FILE.search(ending) is not None


def _masked_once(text: str) -> str:
    lowered = text.lower()
    spans = [*_private_keys(text), *_tokens(text, lowered), *assigned_secrets(text, lowered)]
    for hint, pattern in _IN_CONTEXT:
        if hint in lowered:
            found = pattern.finditer(text)
            spans += [match.span(1) for match in found if not is_placeholder(match[1])]
    return _replaced(text, sorted(spans)) if spans else text


def _replaced(text: str, spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    copied = 0
    for start, end in spans:
        if start > copied or not pieces:
            pieces += [text[copied:start], MASK]
        copied = max(copied, end)
    return "".join([*pieces, text[copied:]])


def _tokens(text: str, lowered: str) -> Iterator[Span]:
    if _SHORTEST_TOKEN not in text.encode("ascii", "replace").translate(_WORD_SHAPE):
        return
    about_aws = "aws" in lowered or "AKIA" in text or "ASIA" in text
    for word in _LONG_WORD.finditer(text):
        for token in _TOKEN.finditer(text, *word.span()):
            yield token.span()
        if about_aws:
            # An AWS secret key has no prefix: only its length and its mixed case give it away.
            for key in _AWS_SECRET.finditer(text, *word.span()):
                capitals = sum(map(str.isupper, key[0]))
                if 10 <= capitals <= 30 and key[0] != key[0].upper() and not key[0].isalpha():
                    yield key.span()


def _private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text:
        return
    edges = list(_KEY_EDGE.finditer(text))
    for place, edge in enumerate(edges):
        before = edges[place - 1] if place else None
        after = edges[place + 1] if place + 1 < len(edges) else None
        start, end = edge.span()
        if edge[1] == "BEGIN":
            stop = after.start() if after else len(text)
            while line := _KEY_LINE.match(text, end, stop):
                end = line.end()
            if after and after[1] == "END" and stop - end < _KEY_BLOCK_CHARS:
                if (
                    _KEY_MATERIAL.search(text, edge.end(), stop)
                    or stop - end <= 4 < end - edge.end()
                ):
                    yield start, after.end()
            elif _KEY_MATERIAL.search(text, edge.end(), end):
                yield start, end
        elif not before or before[1] == "END":
            # A diff can show the end of a key without its beginning.
            backwards = text[before.end() if before else 0 : start][::-1]
            taken = lines = 0
            while line := _KEY_LINE_REVERSED.match(backwards, taken):
                lines += 1
                if _KEY_MATERIAL.search(line[0]):
                    start = edge.start() - line.end()
                elif lines > 2:
                    break
                taken = line.end()
            if start < edge.start():
                yield start, end
