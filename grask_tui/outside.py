"""Reaching out of the inbox, to the user's editor and clipboard."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess

from grask_core import limits
from grask_core.errors import GraskError
from grask_core.types import Place

# Most editors take `+LINE FILE`. These do not.
_LINE_ARGUMENTS = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf"), "-g {file}:{line}"),
    **dict.fromkeys(("subl", "zed", "hx", "helix"), "{file}:{line}"),
    **dict.fromkeys(("idea", "pycharm", "webstorm", "goland", "kate"), "--line {line} {file}"),
}
# Each command, with the variable that is set where it works.
_COPIERS = (
    ("TMUX", ["tmux", "load-buffer", "-w", "-"]),
    ("WAYLAND_DISPLAY", ["wl-copy"]),
    ("DISPLAY", ["xclip", "-selection", "clipboard"]),
    ("TERM_PROGRAM", ["pbcopy"]),
)


def editor_command(place: Place | None) -> list[str]:
    if place is None:
        raise GraskError("This question names no file.")
    if place.branch:
        raise GraskError(f"These lines are now only on the branch {place.branch}.")
    if not os.path.isfile(place.path):
        raise GraskError(f"{place.path} is no longer there.")
    variable = "VISUAL" if os.environ.get("VISUAL", "").strip() else "EDITOR"
    try:
        editor = shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise GraskError(f"${variable} cannot be read: {error}.") from None
    if not editor:
        raise GraskError(f"Set $VISUAL or $EDITOR to open {place}.")
    program = shutil.which(os.path.expanduser(editor[0]))
    if program is None:
        raise GraskError(f"${variable} names {editor[0]}, which was not found.")
    words = _LINE_ARGUMENTS.get(os.path.basename(program), "+{line} {file}").split()
    where = [word.format(file=place.path, line=place.line or 1) for word in words]
    return [program, *editor[1:], *where]


def run_editor(command: list[str]) -> str:
    """Wait for the editor, and say what went wrong, if anything did."""
    # A Ctrl-C is meant for the editor, and must not end the inbox behind it.
    ours = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        status = subprocess.run(command).returncode
    except OSError as error:
        return f"{command[0]} could not be started: {error.strerror}."
    finally:
        signal.signal(signal.SIGINT, ours)
    return f"{command[0]} ended with status {status}." if status else ""


def copy(text: str) -> list[str]:
    """Give `text` to each clipboard program that is here, and name those that took it.

    By default tmux ignores the escape code that sets the clipboard, as do some terminals.
    """
    taken = []
    for variable, command in _COPIERS:
        if os.environ.get(variable):
            try:
                subprocess.run(
                    command,
                    input=text.encode(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    timeout=limits.COPY_SECONDS,
                    check=True,
                )
            except (OSError, subprocess.SubprocessError):
                continue
            taken.append(command[0])
    return taken
