"""`grask install`, `uninstall` and `skill`."""

from __future__ import annotations

import os
from argparse import ArgumentParser

from grask_core import paths
from grask_core.setup import checks, plugin, programs, purge
from grask_core.setup import install as setup
from grask_core.setup import skill as skill_file
from grask_core.text import printable


def install(parser: ArgumentParser, argv: list[str]) -> int:
    parser.parse_args(argv)
    _say(*setup.install())
    _say(
        *checks.hook_warnings(),
        "To try it, resume a session that wrote code (`claude --continue`) and type `/grask now`.",
        "Sessions that are open now need a restart. `grask doctor` checks the set-up.",
    )
    return 0


def uninstall(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument(
        "--purge", action="store_true", help="also delete grask's database, logs and other files"
    )
    args = parser.parse_args(argv)
    _say(*setup.uninstall())
    if args.purge:
        _say(*purge.purge())
        _say(
            "grask has stopped reading sessions, even those still open. Your pause, exclusions and "
            "budget went with the data, so set them again if you turn it back on."
        )
    elif os.path.exists(os.path.join(paths.data_dir(), paths.DATABASE)):
        _say(f"Your data stays in {paths.data_dir()}. `grask uninstall --purge` deletes it.")
    return 0


def skill(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--install", action="store_true", help="write it instead of printing it")
    parser.add_argument("--dir", help="the skills folder to write to (default: Claude Code's own)")
    args = parser.parse_args(argv)
    if not args.install:
        in_plugin = plugin.is_running()
        text = (
            skill_file.source() if in_plugin else skill_file.rendered(programs.invocation("grask"))
        )
        print(text, end="")
        return 0
    setup.refuse_in_plugin()
    path = skill_file.path_in(args.dir)
    changed = skill_file.write(path, programs.invocation("grask"))
    _say(f"Wrote {path}." if changed else f"{path} is already current.")
    return 0


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line))
