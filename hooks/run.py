"""The plugin's stand-in for the installed commands. `run`, beside it, finds the Python."""

import os
import sys

if __name__ == "__main__":
    checkout = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    sys.path.append(os.path.join(checkout, "core"))
    del sys.argv[0]
    if sys.argv[0] == "grask-hook":
        from grask_core import hook

        sys.exit(hook.main())
    from grask_core.cli.main import main

    sys.exit(main())
