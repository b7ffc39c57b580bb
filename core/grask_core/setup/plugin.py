"""Whether grask is in use as a Claude Code plugin."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import Any

from grask_core import paths
from grask_core.claude import settings

NAME = "grask"
_CHECKOUT = os.path.realpath(os.path.join(__file__, "..", "..", "..", ".."))


def is_running() -> bool:
    """Whether the plugin's own script started this process."""
    script = getattr(sys.modules["__main__"], "__file__", "")
    return bool(script) and os.path.realpath(script) == os.path.join(_CHECKOUT, "hooks", "run.py")


def words_for_a_shell() -> list[str]:
    """What runs this copy's `grask`, which the plugin does not put on PATH."""
    return ["sh", os.path.join(_CHECKOUT, "hooks", "run"), NAME] if is_running() else [NAME]


def enabled() -> list[str]:
    """Each as NAME@MARKETPLACE. grask 0.1's plugin has the same name, and is among them."""
    return enabled_by(settings.in_effect().values())


def enabled_by(layers: Iterable[dict[str, Any]]) -> list[str]:
    switches: dict[str, object] = {}
    for values in layers:
        switches.update(settings.section(values, "enabledPlugins"))
    return [
        plugin_id for plugin_id, on in switches.items() if on and plugin_id.startswith(f"{NAME}@")
    ]


def in_use() -> bool:
    """Whether our plugin's hook runs in this folder."""
    return is_running() or not all(map(is_grask_0_1, enabled()))


def installs(plugin_id: str | None = None) -> list[dict[str, Any]]:
    """Claude Code's records of one plugin, or of every plugin with our name."""
    path = os.path.join(paths.claude_config_dir(), "plugins", "installed_plugins.json")
    plugins = settings.section(settings.read_file(path), "plugins")
    return [
        record
        for name, records in plugins.items()
        if name.startswith(f"{NAME}@") and plugin_id in (None, name)
        for record in (records if isinstance(records, list) else [records])
        if isinstance(record, dict) and isinstance(record.get("installPath"), str)
    ]


def folder(plugin_id: str) -> str | None:
    """Where Claude Code put its copy of a plugin, if its records say."""
    return next((record["installPath"] for record in installs(plugin_id)), None)


def is_grask_0_1(plugin_id: str) -> bool:
    root = folder(plugin_id)
    return root is not None and os.path.isdir(os.path.join(root, "src", "grask"))
