"""Whether grask is in use as a Claude Code plugin."""

from __future__ import annotations

import os
import sys

from grask_core import paths
from grask_core.errors import GraskError
from grask_core.setup import settings_file
from grask_core.setup.settings_file import section

NAME = "grask"
_CHECKOUT = os.path.realpath(os.path.join(__file__, "..", "..", "..", ".."))


def is_running() -> bool:
    """Whether the plugin's own script started this process."""
    script = getattr(sys.modules["__main__"], "__file__", "")
    return bool(script) and os.path.realpath(script) == os.path.join(_CHECKOUT, "hooks", "run.py")


def enabled() -> list[str]:
    """Each as NAME@MARKETPLACE. grask 0.1's plugin has the same name, and is among them."""
    switches: dict[str, object] = {}
    for settings in settings_file.in_effect():
        switches.update(section(settings.values, "enabledPlugins"))
    return [key for key, on in switches.items() if on and key.startswith(f"{NAME}@")]


def in_use() -> bool:
    return is_running() or bool(enabled())


def folder(key: str) -> str | None:
    """Where Claude Code put its copy of a plugin, if its records say."""
    record = os.path.join(paths.claude_config_dir(), "plugins", "installed_plugins.json")
    try:
        installs = section(settings_file.read(record).values, "plugins").get(key)
    except GraskError:
        return None
    for install in installs if isinstance(installs, list) else [installs]:
        if isinstance(install, dict) and isinstance(install.get("installPath"), str):
            return str(install["installPath"])
    return None


def is_grask_0_1(key: str) -> bool:
    root = folder(key)
    return root is not None and os.path.isdir(os.path.join(root, "src", "grask"))
