"""The plugin's stand-in for the installed commands. `run`, beside it, finds the Python.

With no arguments, it only says by its exit status whether this Python will do.
"""

import os
import sys

OLDEST_PYTHON = (3, 9)


def run() -> int:
    checkout = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    sys.path.append(os.path.join(checkout, "core"))
    from grask_core import paths

    if paths.is_uninstalled():
        from grask_core.setup import marker

        if not marker.is_in_force():
            marker.remove()
    if sys.argv[0] == "grask-hook":
        from grask_core import hook

        return hook.main()
    from grask_core.cli.main import main

    return main()


if __name__ == "__main__":
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(1)
    del sys.argv[0]
    sys.exit(run() if sys.argv else 0)
