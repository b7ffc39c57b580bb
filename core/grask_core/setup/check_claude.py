"""Checks of the `claude` command, the account that this folder uses, and who pays for its calls."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from grask_core import limits
from grask_core.claude import account, identity, program
from grask_core.claude.settings import in_effect, section
from grask_core.setup import programs
from grask_core.setup.check import Check, Status

_LOG_IN = "Run `claude auth login`."


def claude() -> Iterator[Check]:
    path, here = program.find(), account.of_shell(os.curdir)
    said = _output_of(path, "--version").split() if path else []
    status: dict[str, Any] = {}
    if path is None:
        detail = "claude is not on PATH or in a usual install folder."
        fix = "Install Claude Code, or add its folder to PATH."
        yield Check("claude", Status.FAIL, detail, fix)
    elif not said:
        detail = f"{path} does not run: `claude --version` printed nothing."
        yield Check("claude", Status.FAIL, detail, "Install Claude Code again.")
    else:
        yield _version(path, said[0])
        status = _login_status(path) if here.uses_login else {}
        yield _login(here, status)
    if not here.hidden:
        yield from _billing(here, status)


def _output_of(path: str, *arguments: str) -> str:
    """The project's settings are left out: a folder that is only being checked is not trusted."""
    environment = {**os.environ, "PATH": program.search_path(path)}
    return programs.output_of([path, *arguments], environment) or ""


def _version(path: str, version: str) -> Check:
    if [] < _numbers(version) < _numbers(limits.OLDEST_CLI):
        detail = (
            f"Claude Code {version} ({path}) lacks safeguards that grask needs, so it gets no "
            f"call. Version {limits.OLDEST_CLI} or later is needed."
        )
        return Check("claude", Status.FAIL, detail, "Run `claude update`.")
    return Check("claude", Status.OK, f"{version} ({path})")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)]


def _login_status(path: str) -> dict[str, Any]:
    # A CLI that lacks `auth` would take the word for a prompt. It stops at the unknown --json.
    said = _output_of(path, "auth", "status", "--json")
    try:
        status: dict[str, Any] = json.JSONDecoder().raw_decode(said, said.index("{"))[0]
    except (ValueError, RecursionError):
        return {}
    return status


def _login(here: account.Account, status: dict[str, Any]) -> Check:
    uses = f"Sessions in this folder use {here.name}"
    if here.hidden or here.hidden_id != here.id:
        scrubbed = any(identity.is_on(str(e.get(account.SCRUB))) for e in _environments().values())
        cause = f" while {account.SCRUB} is set" if scrubbed else ""
        detail = (
            f"{uses}, whose credential Claude Code withholds from hooks{cause}. "
            "Their questions wait until you run `grask retry --go` in a terminal that has it."
        )
        fix = "Move it to `env` or `apiKeyHelper` in settings.json, or unset it and log in."
        return Check("login", Status.FAIL, detail, fix)
    if status.get("loggedIn") or not here.uses_login:
        return Check("login", Status.OK, f"{uses}.")
    if "loggedIn" not in status:
        detail = f"{uses}. `claude auth status` gave no answer, so the login was not checked."
        return Check("login", Status.NOTE, detail)
    detail = "claude is not logged in, so no question is written."
    return Check("login", Status.FAIL, detail, _LOG_IN)


def _billing(here: account.Account, status: dict[str, Any]) -> Iterator[Check]:
    sources = [
        f"{name} in {place}"
        for place, env in _environments().items()
        for name in (identity.API_KEY, identity.AUTH_TOKEN)
        if env.get(name) and env[name] == here.environment.get(name)
    ]
    if source := sources[-1] if sources else status.get("apiKeySource"):
        detail = f"Calls are billed to the API key from {source}, not to a subscription."
        fix = "To use a subscription instead, start Claude without that key."
        yield Check("billing", Status.NOTE, detail, fix)
    elif not here.uses_login and not here.environment.get(identity.OAUTH_TOKEN):
        detail = f"Calls are billed to {here.name}, not to a subscription."
        yield Check("billing", Status.NOTE, detail)


def _environments() -> dict[str, dict[str, Any]]:
    """The variables that each place sets. A later place overrides an earlier one."""
    places = {"the environment": dict(os.environ)}
    return places | {path: section(each, "env") for path, each in in_effect().items()}
