"""Whose account a set of variables and settings leads to: what tells it apart, and its name."""

from __future__ import annotations

import binascii
import json
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from grask_core.claude import program
from grask_core.claude.settings import section

LOGIN = "login"
OAUTH_TOKEN = "CLAUDE_CODE_OAUTH_TOKEN"
API_KEY = "ANTHROPIC_API_KEY"
AUTH_TOKEN = "ANTHROPIC_AUTH_TOKEN"
BASE_URL = "ANTHROPIC_BASE_URL"
_GATEWAY = ("ANTHROPIC_CUSTOM_HEADERS", "CLAUDE_CODE_CLIENT_CERT")
_AWS = (
    *("AWS_PROFILE", "AWS_VAULT", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_ROLE_ARN"),
    *("AWS_ACCESS_KEY_ID", "AWS_BEARER_TOKEN_BEDROCK", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"),
    *("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"),
)
_GOOGLE = (
    *("GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUD_ML_REGION"),
    *("GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG"),
)
_AZURE = ("AZURE_TENANT_ID", "AZURE_CLIENT_ID", "AZURE_CONFIG_DIR")
_USUAL_VALUES = {BASE_URL: "https://api.anthropic.com", "AWS_PROFILE": "default"}


class Provider(NamedTuple):
    """A cloud provider. It is set up by the variables that start with `prefix`, and by `others`.

    An account is named by `noun` and the value of the variable `label`, as in "profile work".
    """

    name: str
    prefix: str
    others: tuple[str, ...]
    noun: str
    label: str


_AWS_PROFILE = (_AWS, "profile", "AWS_PROFILE")
_CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": Provider("Bedrock", "ANTHROPIC_BEDROCK_", *_AWS_PROFILE),
    "CLAUDE_CODE_USE_MANTLE": Provider("Bedrock", "ANTHROPIC_BEDROCK_MANTLE_", *_AWS_PROFILE),
    "CLAUDE_CODE_USE_ANTHROPIC_AWS": Provider("Claude on AWS", "ANTHROPIC_AWS_", *_AWS_PROFILE),
    "CLAUDE_CODE_USE_VERTEX": Provider(
        "Vertex", "ANTHROPIC_VERTEX_", _GOOGLE, "project", "ANTHROPIC_VERTEX_PROJECT_ID"
    ),
    "CLAUDE_CODE_USE_FOUNDRY": Provider(
        "Foundry", "ANTHROPIC_FOUNDRY_", _AZURE, "resource", "ANTHROPIC_FOUNDRY_RESOURCE"
    ),
}
_CREDENTIALS = {
    AUTH_TOKEN: "an auth token",
    API_KEY: "an API key",
    OAUTH_TOKEN: "an OAuth token",
    "CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR": "an OAuth token",
    "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR": "an API key",
    "ANTHROPIC_PROFILE": "an Anthropic profile",
    "ANTHROPIC_FEDERATION_RULE_ID": "a federated identity",
}
_FIRST_PARTY = (
    BASE_URL,
    "ANTHROPIC_ORGANIZATION_ID",
    "ANTHROPIC_WORKSPACE_ID",
    "ANTHROPIC_UNIX_SOCKET",
    "CLAUDE_SECURESTORAGE_CONFIG_DIR",
)
# A provider that is newer than this table still gets an account of its own.
_OTHER_CLOUD = re.compile(r"CLAUDE_CODE_USE_(ANTHROPIC_\w+|GATEWAY\w*)")
# How the id of a reply begins, for each set of switches with which that is known.
_REPLY_IDS: dict[tuple[str, ...], str] = {
    (): "msg_(?!bdrk_|vrtx_)",
    ("CLAUDE_CODE_USE_BEDROCK",): "msg_bdrk_",
    ("CLAUDE_CODE_USE_VERTEX",): "msg_vrtx_",
}


class Identity(NamedTuple):
    """`facts` tell the account from others, and may contain credentials. Most are variables.

    `reply_ids` is a pattern that the id of every reply matches. A gateway's can be anything.
    """

    name: str
    facts: dict[str, str]
    reply_ids: str = ""


def describe(env: Mapping[str, str], helper: str, state: dict[str, Any]) -> Identity:
    """`helper` identifies the apiKeyHelper, if there is one. `state` is `.claude.json`."""
    env = {name: value for name, value in env.items() if _is_set(name, value)}
    switches = [name for name in sorted(env) if name in _CLOUDS or _OTHER_CLOUD.fullmatch(name)]
    switches = [name for name in switches if is_on(env[name])]
    clouds = [_CLOUDS.get(switch) or _other_cloud(switch) for switch in switches]
    if clouds:
        cloud = clouds[0]
        name = cloud.name + (f" {cloud.noun} {env[cloud.label]}" if cloud.label in env else "")
        names = [n for n in env for each in clouds if n.startswith(each.prefix) or n in each.others]
        facts = dict.fromkeys(switches, "on")
    else:
        names = [*_CREDENTIALS, *_FIRST_PARTY]
        name, facts = _credential(env, helper, state)
        # Claude Code uses an OAuth token only when no other credential is given.
        if helper or API_KEY in env or AUTH_TOKEN in env:
            names.remove(OAUTH_TOKEN)
    facts.update({n: _stable_part(n, env[n]) for n in [*names, *_GATEWAY] if n in env})
    hosts = [_host(facts[n]) for n in sorted(facts) if n.endswith("_BASE_URL")]
    if hosts:
        return Identity(f"{name} through {hosts[0]}", facts)
    return Identity(name, facts, _REPLY_IDS.get(tuple(switches), ""))


def is_on(value: str | None) -> bool:
    return (value or "").strip().lower() in ("1", "true", "yes", "on")


def login(state: dict[str, Any]) -> tuple[str, str]:
    """The logged-in account and organisation."""
    account = section(state, "oauthAccount")
    return str(account.get("accountUuid", "")), str(account.get("organizationUuid", ""))


def _credential(
    env: Mapping[str, str], helper: str, state: dict[str, Any]
) -> tuple[str, dict[str, str]]:
    if helper:
        return "the API key from apiKeyHelper", {"helper": helper}
    for variable, name in _CREDENTIALS.items():
        if variable in env:
            return name, {}
    account = section(state, "oauthAccount")
    name = "the Claude login"
    if email := account.get("emailAddress"):
        name += f" of {email}"
    organisation = str(account.get("organizationName") or "")
    # A personal organisation is named after its owner's address.
    if organisation and str(email) not in organisation:
        name += f" at {organisation}"
    return name, {LOGIN: " ".join(login(state))}


def _other_cloud(switch: str) -> Provider:
    kind = switch.removeprefix("CLAUDE_CODE_USE_")
    others = (*_CREDENTIALS, *_FIRST_PARTY)
    return Provider(kind.replace("_", " ").title(), f"{kind}_", others, "", "")


def _is_set(name: str, value: str) -> bool:
    return value.strip().rstrip("/") not in ("", _USUAL_VALUES.get(name))


def _stable_part(name: str, value: str) -> str:
    """What stays the same when a short-lived credential is renewed."""
    if name in program.NEVER_RENEWED and not value.startswith("eyJ"):
        return program.checksum(value)
    if name == "AWS_ACCESS_KEY_ID" and value.startswith("ASIA"):
        # The eight characters after the prefix encode the AWS account.
        return value[:12] if re.fullmatch(r"ASIA[Q-Z2-7][A-Z2-7]{15}", value) else "temporary"
    if name == "AWS_BEARER_TOKEN_BEDROCK" and value.startswith("bedrock-api-key-"):
        signed_with = re.search(r"ASIA[A-Z2-7]{8}", _decoded(value.rpartition("-")[2]))
        return signed_with.group() if signed_with else "temporary"
    value = re.sub(r"eyJ[\w-]+\.(eyJ[\w-]+)\.[\w-]*", _token_owner, value)
    return value.strip().rstrip("/")


def _token_owner(token: re.Match[str]) -> str:
    """Whom a JSON Web Token was issued to, or the whole token if it does not say."""
    try:
        claims = json.loads(_decoded(token[1]))
        return json.dumps([claims["sub"], claims.get("iss"), claims.get("aud")])
    except (ValueError, KeyError, RecursionError):
        return token[0]


def _decoded(base64: str) -> str:
    try:
        return os.fsdecode(binascii.a2b_base64(base64.replace("-", "+").replace("_", "/") + "=="))
    except ValueError:
        return ""


def _host(url: str) -> str:
    """A URL's user name, password, path and query can all contain a secret."""
    host = re.match(r"\w+://(?:.*@)?([\w.:\[\]-]+)", url)
    return host[1] if host else "a gateway"
