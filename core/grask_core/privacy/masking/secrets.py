"""Replacing secrets with `[masked]`, in time linear in the text. In doubt, a word is masked."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grask_core import limits
from grask_core.privacy.masking.calls import secrets_in_calls
from grask_core.privacy.masking.formats import TOKEN, secrets_by_form, secrets_by_place
from grask_core.privacy.masking.named import secrets_by_name
from grask_core.privacy.masking.sequences import key_bytes, recovery_phrases
from grask_core.privacy.masking.shapes import MASK, Span

__all__ = ["MASK", "is_secret_file", "mask", "mask_path", "mask_reply"]

# These are passwords too, but elsewhere in the text they nearly always mean something else.
_DEFAULT_PASSWORDS = ("password", "secret", "postgres", "example", "default", "rabbitmq")
_ASSIGNED = re.compile(r"""(?:= ?["']?|: ?["'])$""")
# The part of a line after its indent and a diff's sign.
_LINE_CONTENT = re.compile(
    r"((?<=\n)[+-](?!----[A-Z])[ \t]*)?\S[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*"
)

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
    """The text with each secret replaced, and with as many lines as it had."""
    for _ in range(limits.MASK_PASSES):
        masked = _masked_once(text)
        if masked == text:
            return text
        text = masked
    return _hidden(text)


def mask_reply(text: str) -> str:
    """For what a model wrote from masked text, where a word near "key" or "pass" is just a word."""
    return _masked_once(text, guessing=False)


def mask_path(path: str) -> str:
    """Hide only known token formats, since an id or a hash in a path is part of the name."""
    return TOKEN.sub(MASK, path)


def is_secret_file(path: str) -> bool:
    """Whether the file's name says that its content is secret, as with `.env` or a key."""
    ending = "/".join(path[-600:].replace("\\", "/").lower().split("/")[-2:])
    return _SECRET_FILE.search(ending) is not None


def _masked_once(text: str, guessing: bool = True) -> str:
    # This one capital grows when it is lowered, which would shift every place after it.
    lowered = text.replace("İ", "i").lower()
    spans = [*secrets_by_place(text, lowered), *secrets_in_calls(text, lowered)]
    spans += (
        (start, end)
        for start, end in secrets_by_name(text, lowered)
        if guessing or _ASSIGNED.search(text, max(start - 4, 0), start)
    )
    spans += [*_repeats(text, spans), *secrets_by_form(text), *key_bytes(text)]
    spans += recovery_phrases(text, lowered) if guessing else ()
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    parts, copied = [], 0
    for start, end in merged:
        parts += [text[copied:start], _hidden(text[start:end])]
        copied = end
    return "".join([*parts, text[copied:]])


def _repeats(text: str, spans: list[Span]) -> Iterator[Span]:
    """Other places where a secret that has been found appears, with nothing to give it away."""
    values = dict.fromkeys(text[start:end] for start, end in spans if end - start >= 6)
    for value in list(values)[: limits.MASK_REPEATED_VALUES]:
        if value.lower() in _DEFAULT_PASSWORDS or value in MASK:
            continue
        end = 0
        while (start := text.find(value, end)) >= 0:
            end = start + len(value)
            neighbours = text[start - 1 : start] + text[end : end + 1]
            if not (value.isalpha() and re.search(r"\w", neighbours, re.ASCII)):
                yield start, end


def _hidden(secret: str) -> str:
    return _LINE_CONTENT.sub(lambda line: (line[1] or "") + MASK, secret)
