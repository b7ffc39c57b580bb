"""`grask tmux`: lines for ~/.tmux.conf.

A popup gets the tmux server's environment, not the shell's, so each line names its program and
its data folder in full. It runs under /bin/sh, whatever the user's shell is.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
from argparse import ArgumentParser
from string import Template

from grask_core import limits, paths
from grask_core.errors import GraskError
from grask_core.setup import programs

# tmux's own formats are full of braces, so what we fill in is named with a dollar sign.
_LINES = Template("""
# grask: prefix g opens the inbox in a popup, prefix G in a side pane. Needs tmux 3.2.
bind-key g if -F '#{&&:#{e|>:#{client_width},$width},#{e|>:#{client_height},$height}}' {
  display-popup -EE -d '#{pane_current_path}' -w $width -h $height /bin/sh -c $popup
} {
  display-popup -EE -d '#{pane_current_path}' -w 100% -h 100% /bin/sh -c $popup
}
# If the pane is open, prefix G goes to it, or brings it from another window.
set -g @grask-here '#{P:#{?#{m:* grask-pane,#{pane_start_command}},#{pane_id},}}'
set -g @grask-pane '#{W:#{E:@grask-here}}'
bind-key G if -F '#{E:@grask-pane}' {
  run -C '#{?#{E:@grask-here},select-pane -t,join-pane -dfh -l $columns -s} #{E:@grask-pane}'
} {
  split-window -dfh -c '#{pane_current_path}' -l $columns /bin/sh -c $pane grask-pane
}
# To see in the status bar that a question waits, uncomment the next line.
# set -ag status-right $status ; set -g status-right-length 100""")


def tmux(parser: ArgumentParser, argv: list[str]) -> int:
    parser.parse_args(argv)
    inbox = _invocation("grask-tui")
    status = _command([*_invocation("grask"), "status"])
    print(
        _LINES.substitute(
            width=limits.POPUP_COLUMNS,
            height=limits.POPUP_ROWS,
            popup=_for_tmux(_editor() + _command([*inbox, "--popup"])),
            columns=limits.PANE_COLUMNS,
            pane=_for_tmux(_editor() + _command(inbox)),
            status=_for_tmux(f" #({status})"),
        )
    )
    return 0


def _editor() -> str:
    """Today's editor, for a server that was started without one."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    return f'[ "$VISUAL$EDITOR" ] || export EDITOR={_for_shell(editor)}; ' if editor else ""


def _invocation(program: str) -> list[str]:
    try:
        return programs.invocation(program)
    except GraskError:
        pass
    # The plugin runs on a bare Python, so grask-tui can only be a separate install.
    found = shutil.which("grask-tui")
    script = os.path.join(os.path.dirname(os.path.realpath(found)), program) if found else ""
    if os.path.isfile(script):
        return [script]
    checkout = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
    is_checkout = os.path.isfile(os.path.join(checkout, "pyproject.toml"))
    raise GraskError(
        "The popup and the pane run grask-tui, which is not installed; the plugin alone does not "
        "bring it. Run `uv tool install --compile-bytecode "
        f"{shlex.quote(checkout) if is_checkout else '.'}`"
        f"{'' if is_checkout else ' in a clone of grask-tui'}, then `grask tmux` again."
    )


def _command(words: list[str]) -> str:
    variables = {"GRASK_HOME": paths.data_dir()}
    if os.environ.get("CLAUDE_CONFIG_DIR"):
        variables["CLAUDE_CONFIG_DIR"] = paths.claude_config_dir()
    settings = [f"{name}={_for_shell(value)}" for name, value in variables.items()]
    return " ".join([*settings, "exec", *map(_for_shell, words)])


def _for_shell(word: str) -> str:
    if not word.isprintable():
        raise GraskError(f"{word!r} has a character that cannot go in a tmux line. Rename it.")
    # tmux expands # and % in a status line and counts its brackets, so printf writes these.
    return "".join(
        f"\"$(printf '\\{ord(part):03o}')\"" if part in "#%()" else shlex.quote(part)
        for part in re.split("([#%()])", word)
        if part
    )


def _for_tmux(argument: str) -> str:
    if "'" not in argument:
        return f"'{argument}'"
    return '"' + re.sub(r'[\\"$]', r"\\\g<0>", argument) + '"'
