"""Checks of the `claude` command, its login, and who pays for its calls."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

from grask_core.claude.call import find_claude
from grask_core.setup import programs, settings_file
from grask_core.setup.check import Check

# Claude Code keeps this from hooks, so the worker never has it.
_WITHHELD_TOKEN = "CLAUDE_CODE_OAUTH_TOKEN"
_BILLED_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_LOG_IN = "Run `claude auth login`."


def claude() -> Iterator[Check]:
    program = find_claude()
    version = programs.output_of([program, "--version"]) if program else None
    status: dict[str, Any] = {}
    if program is None:
        detail = "claude is not on PATH or in a usual install folder."
        yield Check("claude", "fail", detail, "Install Claude Code, or add its folder to PATH.")
    elif not version or not version.strip():
        detail = f"{program} does not run: `claude --version` printed nothing."
        yield Check("claude", "fail", detail, "Install Claude Code again.")
    else:
        yield Check("claude", "ok", f"{version.split()[0]} ({program})")
        status = _login_status(program)
        yield _login(status)
    yield from _billing(status)


def _login_status(program: str) -> dict[str, Any]:
    as_in_a_hook = {name: value for name, value in os.environ.items() if name != _WITHHELD_TOKEN}
    # A CLI that lacks `auth` would take the word for a prompt. It stops at the unknown --json.
    said = programs.output_of([program, "auth", "status", "--json"], as_in_a_hook) or ""
    try:
        status: dict[str, Any] = json.JSONDecoder().raw_decode(said, said.index("{"))[0]
    except ValueError:
        return {}
    return status


def _login(status: dict[str, Any]) -> Check:
    if status.get("loggedIn"):
        return Check("login", "ok", f"claude is logged in ({status.get('authMethod', 'somehow')}).")
    if "loggedIn" not in status:
        detail = "`claude auth status` gave no answer, so the login was not checked."
        return Check("login", "note", detail, "Run `claude update`.")
    if os.environ.get(_WITHHELD_TOKEN):
        detail = f"The only login is {_WITHHELD_TOKEN}, which Claude Code withholds from hooks."
        return Check("login", "fail", detail, _LOG_IN)
    return Check("login", "fail", "claude is not logged in, so no question is written.", _LOG_IN)


def _billing(status: dict[str, Any]) -> Iterator[Check]:
    sources = [f"{name} in the environment" for name in _BILLED_KEYS if os.environ.get(name)]
    sources += [
        f"{name} in {settings.path}"
        for settings in settings_file.in_effect()
        for name in _BILLED_KEYS
        if settings_file.section(settings.values, "env").get(name)
    ]
    if status.get("apiProvider", "firstParty") != "firstParty":
        yield Check("billing", "note", f"Calls are billed to your {status['apiProvider']} account.")
    elif source := sources[0] if sources else status.get("apiKeySource"):
        detail = f"Calls are billed to the API key from {source}, not to a subscription."
        yield Check("billing", "note", detail, "To use a subscription, start Claude without it.")
