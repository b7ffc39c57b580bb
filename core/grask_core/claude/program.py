"""Finding the `claude` program, and what can be learned from a session's own process.

The hook imports this, so it imports almost nothing.
"""

from __future__ import annotations

import os
import sys

# What `remember` learned, for when the session's process has gone.
_SESSION_PROGRAM = "GRASK_SESSION_PROGRAM"
_WITHHELD = "GRASK_WITHHELD"
_OPTIONS = {"--settings": "GRASK_SESSION_SETTINGS", "--setting-sources": "GRASK_SESSION_SOURCES"}
# One variable can hold 128 KB.
_SETTINGS_BYTES = 100_000
# These credentials are not renewed as they are used, so a checksum tells two accounts apart.
LASTING = ("CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_API_KEY")
_CHECKSUM = "checksum-"
_NO_PROCESS = "0"
# The hook's child, the hook, its shells and its launcher lie between us and the session.
_ANCESTORS = 6

_INSTALL_FOLDERS = (
    "~/.local/bin",
    "~/.claude/local",
    "~/.npm-global/bin",
    "~/.bun/bin",
    "~/.volta/bin",
)
# These hold a folder for each version. Each variable moves its manager away from the usual place.
_VERSION_MANAGERS = (
    ("NVM_DIR", "~/.nvm", "versions/node/*/bin"),
    ("NVM_DIR", "~/.config/nvm", "versions/node/*/bin"),
    ("MISE_DATA_DIR", "~/.local/share/mise", "installs/*/*/bin"),
    ("MISE_DATA_DIR", "~/.local/share/mise", "installs/claude*/*"),
    ("ASDF_DATA_DIR", "~/.asdf", "installs/*/*/bin"),
    ("FNM_DIR", "~/.local/share/fnm", "node-versions/*/installation/bin"),
    ("FNM_DIR", "~/.fnm", "node-versions/*/installation/bin"),
    ("FNM_DIR", "~/Library/Application Support/fnm", "node-versions/*/installation/bin"),
)
_EDITOR_EXTENSIONS = ".*/extensions/anthropic.claude-code-*/resources/native-binary"


def remember() -> None:
    """Note in `os.environ` what only the session's process can tell. Call it while that lives."""
    if program := _program_of(_session_pid()):
        os.environ[_SESSION_PROGRAM] = program
    os.environ.pop(_WITHHELD, None)
    names = withheld()
    if names is not None:
        os.environ[_WITHHELD] = " ".join(map("=".join, sorted(names.items())))
    for variable in _OPTIONS.values():
        os.environ.pop(variable, None)
    os.environ.update({_OPTIONS[name]: value for name, value in options().items()})


def options() -> dict[str, str]:
    """The `--settings` and `--setting-sources` that the session was started with, if any."""
    if sys.platform == "darwin":
        line, gap, end = _ps(_session_pid(), "-ww", "-o", "command="), " ", " -"
    else:
        line, gap, end = _process_file(_session_pid(), "cmdline"), "\0", "\0"
    found = {}
    for name, variable in _OPTIONS.items():
        value = os.environ[variable] if variable in os.environ else _option(name, line, gap, end)
        if value is not None:
            found[name] = value
    return found


def _option(name: str, line: str, gap: str, end: str) -> str | None:
    """Its value in a command line. A file of settings is replaced by its text."""
    _, is_given, rest = line.replace(f"{name}=", name + gap).rpartition(gap + name + gap)
    if not is_given:
        return None
    value = rest.partition("\0" if rest.startswith("{") else end)[0]
    path = os.path.join(os.environ.get("CLAUDE_PROJECT_DIR", ""), value)
    if name == "--settings" and os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            return os.fsdecode(file.read(_SETTINGS_BYTES)).replace("\0", "")
    return value


def find() -> str | None:
    on_path = [f"{folder}/claude" for folder in os.get_exec_path() if folder]
    # A version manager's shim may work only inside the project, and calls run outside it.
    return (
        _first_program([path for path in on_path if not path.endswith("/shims/claude")])
        or _first_program([os.environ.get(_SESSION_PROGRAM) or _program_of(_session_pid()) or ""])
        or _first_program([os.path.expanduser(f"{folder}/claude") for folder in _INSTALL_FOLDERS])
        or _first_program([*_versioned_installs(), *on_path])
    )


def search_path(program: str) -> str:
    """The PATH to run `program` with. An npm install needs the `node` that lies beside it."""
    path = os.environ.get("PATH", os.defpath)
    folder = os.path.dirname(program)
    if folder in path.split(os.pathsep) or not os.path.exists(os.path.join(folder, "node")):
        return path
    return folder + os.pathsep + path


def withheld() -> dict[str, str] | None:
    """The variables that the session did not hand on, if known. A lasting one has its checksum."""
    if _WITHHELD in os.environ:
        return dict(pair.partition("=")[::2] for pair in os.environ[_WITHHELD].split())
    listing, gap = _launch_listing()
    found = {
        name: checksum(value) if name in LASTING else ""
        for name, value in _variables_in(listing, gap).items()
        if name not in os.environ
    }
    return found if listing else None


def checksum(credential: str) -> str:
    from binascii import crc32

    is_one = credential.startswith(_CHECKSUM)
    return credential if is_one else f"{_CHECKSUM}{crc32(os.fsencode(credential.strip())):08x}"


def _launch_listing() -> tuple[str, str]:
    """The variables that the session started with, and what stands between two of them.

    No value leaves this module, so a credential that Claude Code keeps from hooks is never used.
    """
    if sys.platform == "darwin":
        return _ps(_session_pid(), "-Eww", "-o", "command="), " "
    return _process_file(_session_pid(), "environ"), "\0"


def _variables_in(listing: str, gap: str) -> dict[str, str]:
    pairs = (entry.partition("=") for entry in listing.split(gap))
    return {name: value for name, _, value in pairs if value and name.isidentifier()}


def launch_variables() -> dict[str, bool] | None:
    """Each variable that the session started with, and whether it is the same here."""
    listing, gap = _launch_listing()
    if not listing:
        return None
    return {
        name: f"{gap}{name}={os.environ.get(name)}{gap}" in f"{gap}{listing}{gap}"
        for name in _variables_in(listing, gap)
    }


def _program_of(pid: str) -> str | None:
    """The process's `claude`: a binary, a script, or the one beside the `node` that runs it."""
    words = _process_file(pid, "cmdline").split("\0")[:2]
    running = _executable_of(pid)
    folder, name = os.path.split(running)
    # The native installer names its programs by version.
    if folder.endswith("/claude/versions"):
        return running
    candidates = [running, *words, f"{folder}/claude" if name == "node" else ""]
    return _first_program(
        [path for path in candidates if path.endswith(("/claude", "/claude.exe"))]
    )


def _executable_of(pid: str) -> str:
    if sys.platform == "darwin":
        return _ps(pid, "-o", "comm=")
    try:
        return os.readlink(f"/proc/{pid}/exe")
    except OSError:
        return ""


def _session_pid() -> str:
    if os.environ.get("CLAUDE_PID", "").isdigit():
        return os.environ["CLAUDE_PID"]
    # Some versions that we support name themselves to a hook, and not their process.
    pid = str(os.getpid())
    for _ in range(_ANCESTORS if os.environ.get("AI_AGENT", "").startswith("claude-code") else 0):
        pid = _parent_of(pid)
        if _program_of(pid):
            return pid
    return _NO_PROCESS


def _parent_of(pid: str) -> str:
    if sys.platform == "darwin":
        words = _ps(pid, "-o", "ppid=").split()
    else:
        words = _process_file(pid, "status").partition("\nPPid:")[2].split()
    return words[0] if words else _NO_PROCESS


def _process_file(pid: str, name: str) -> str:
    try:
        with open(f"/proc/{pid}/{name}", "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def _ps(pid: str, *options: str) -> str:
    """For macOS, which has no /proc. Importing `subprocess` would slow the hook."""
    if pid == _NO_PROCESS:
        return ""
    reading, writing = os.pipe()
    with open(reading, "rb") as listing:
        try:
            command = ["ps", *options, "-p", pid]
            to_pipe = [(os.POSIX_SPAWN_DUP2, writing, 1)]
            child = os.posix_spawn("/bin/ps", command, {}, file_actions=to_pipe)
        except OSError:
            return ""
        finally:
            os.close(writing)
        said = listing.read()
    os.waitpid(child, 0)
    return os.fsdecode(said).strip()


def _first_program(candidates: list[str]) -> str | None:
    """A relative path is ignored: it would name a program in the user's project."""
    for path in candidates:
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    return None


def _versioned_installs() -> list[str]:
    """Those of version managers and editor extensions, the last to be installed first."""
    import glob

    places = [(os.environ.get(name) or usual, below) for name, usual, below in _VERSION_MANAGERS]
    found = [
        path
        for root, below in [*places, ("~", _EDITOR_EXTENSIONS)]
        for path in glob.glob(f"{glob.escape(os.path.expanduser(root))}/{below}/claude")
        if os.path.exists(path)
    ]
    return sorted(found, key=os.path.getctime, reverse=True)
