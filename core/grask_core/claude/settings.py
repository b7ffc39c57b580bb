"""Which of Claude Code's settings files apply in a project, and what they say.

A bad file counts as empty.
"""

from __future__ import annotations

import glob
import json
import os
import re
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from grask_core import paths
from grask_core.claude import program
from grask_core.folders import Disk, working_folder

MANAGED_FOLDER = (
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)
# These say where the settings are, so no settings file can change them.
_FIXED_VARIABLES = ("HOME", "CLAUDE_CONFIG_DIR")


class Options(NamedTuple):
    """A session's `--settings`, or None if they cannot be read, and its `--setting-sources`."""

    given: dict[str, Any] | None
    sources: str = program.ALL_SOURCES


NO_OPTIONS = Options({})


class Settings(NamedTuple):
    """Each level's files merged, weakest level first, and the state in `.claude.json`."""

    state: dict[str, Any]
    user: dict[str, Any]
    project: dict[str, Any]
    managed: dict[str, Any]
    options: Options

    def in_project(self) -> dict[str, Any]:
        user = self.user if "user" in self.options.sources else {"env": self.state.get("env")}
        return _merged([user, self.project, self.options.given or {}, self.managed])

    def outside_project(self) -> dict[str, Any]:
        return _merged([self.user, self.managed])


def user_file() -> str:
    return os.path.join(paths.claude_config_dir(), "settings.json")


def files_in_effect(project: str | None) -> list[str]:
    """Every file that applies, whether it exists or not. A later one overrides an earlier one."""
    return list(dict.fromkeys([user_file(), *_project_files(project), *_managed_files()]))


def in_effect(project: str | None = None) -> dict[str, dict[str, Any]]:
    """What each of those files says. The project is the current folder unless it is given."""
    return {path: read_file(path) for path in files_in_effect(project or working_folder())}


def session_options() -> Options:
    """Those of the session that started this process."""
    text, sources = program.options()
    try:
        return Options(_merged([dict(json.loads(text.removeprefix("\ufeff")))]), sources)
    except (ValueError, TypeError, RecursionError):
        return Options(None, sources)


def session_denied() -> list[str]:
    """The `Read` rules that the command line of the session that started this process denies."""
    # Commas and spaces separate the rules, except inside brackets.
    flagged = re.findall(r"(?:[^\s,(]|\([^)]*\))+", program.disallowed_tools())
    rules = (*flagged, *deny_rules(session_options().given or {}))
    return [rule for rule in rules if rule.strip().startswith("Read")]


def deny_rules(values: dict[str, Any]) -> list[str]:
    rules = section(values, "permissions").get("deny")
    return list(map(str, rules if isinstance(rules, list) else ()))


def read(project: str | None, options: Options = NO_OPTIONS) -> Settings:
    state = _state()
    project_files = [
        path
        for path in _project_files(project)
        if ("local" if path.endswith(".local.json") else "project") in options.sources
    ]
    return Settings(
        state,
        user=_merged([{"env": state.get("env")}, read_file(user_file())]),
        project=_merged(map(read_file, project_files)),
        managed=_merged(map(read_file, _managed_files())),
        options=options,
    )


def section(values: dict[str, Any], name: str) -> dict[str, Any]:
    found = values.get(name)
    return found if isinstance(found, dict) else {}


def repository(project: str) -> str:
    """The main checkout of the repository that `project` is in, or else `project` itself."""
    checkout = next(Disk().checkouts(project), None)
    return checkout.main if checkout else project


def existing_folder(project: str) -> str:
    """A worktree is often removed as its session ends. Its main checkout is then used."""
    return project if os.path.isdir(project) else repository(project)


def _project_files(project: str | None) -> list[str]:
    if project is None:
        return []
    folder, home = existing_folder(project), os.path.realpath(os.path.expanduser("~"))
    # In the home folder, .claude has the user settings, which CLAUDE_CONFIG_DIR may have replaced.
    files = [] if folder == home else [f"{folder}/.claude/settings.json"]
    files.append(f"{folder}/.claude/settings.local.json")
    root = repository(project)
    return files if root == home else [*files, f"{root}/.claude/settings.local.json"]


def _managed_files() -> list[str]:
    return [
        f"{MANAGED_FOLDER}/managed-settings.json",
        *sorted(glob.glob(f"{glob.escape(MANAGED_FOLDER)}/managed-settings.d/*.json")),
        f"{paths.claude_config_dir()}/remote-settings.json",
    ]


def _state() -> dict[str, Any]:
    config, usual = paths.claude_config_dir(), os.path.expanduser("~/.claude")
    moved = read_file(f"{config}/.claude.json") if os.environ.get("CLAUDE_CONFIG_DIR") else {}
    # Naming the usual folder starts a second state file, though the login is the same.
    if os.path.realpath(config) == os.path.realpath(usual):
        return {**read_file(f"{usual}.json"), **moved}
    return moved


def _merged(layers: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """`env` is merged by name, and has only text that can be put in a variable."""
    values: dict[str, Any] = {}
    env = {}
    for layer in layers:
        values.update(layer)
        for name, value in section(layer, "env").items():
            text = value if isinstance(value, str) else json.dumps(value)
            usable = name.isidentifier() and name not in _FIXED_VARIABLES
            if usable and value is not None and "\0" not in text:
                env[name] = text.encode(errors="replace").decode()
    return {**values, "env": env}


def read_file(path: str) -> dict[str, Any]:
    try:
        values = json.loads(read_text(path))
    except (ValueError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}


def read_text(path: str) -> str:
    """Empty if it cannot be read."""
    # Opening a named pipe would wait for ever.
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
