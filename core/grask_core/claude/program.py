"""Finding the `claude` program, and what can be learned from a session's own process.

The hook imports this, so it imports almost nothing.
"""

from __future__ import annotations

import os

from grask_core.claude import process

# `remember` keeps what it learns in these variables, which the worker inherits.
_SESSION_PROGRAM = "GRASK_SESSION_PROGRAM"
_WITHHELD = "GRASK_WITHHELD"
_SETTINGS = "GRASK_SESSION_SETTINGS"
_SOURCES = "GRASK_SESSION_SOURCES"
_DISALLOWED = "GRASK_SESSION_DISALLOWED"
ALL_SOURCES = "user,project,local"
# The word after one of these is its value, even if it looks like a flag.
_FLAGS_WITH_VALUES = (
    "--settings",
    "--setting-sources",
    "--system-prompt",
    "--append-system-prompt",
)
# The system refuses to start a program with a variable of over 128 KB.
_SETTINGS_BYTES = 100_000
# These credentials do not change by themselves, so a checksum tells two accounts apart.
NEVER_RENEWED = ("CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_API_KEY")
_CHECKSUM = "checksum-"
# At most this many processes lie between us and the session: the hook, shells and a launcher.
_ANCESTORS = 6

# Where its installers, version managers and editor extensions put it, below the home folder.
_USUAL_FOLDERS = (
    ".local/bin",
    ".claude/local",
    ".npm-global/bin",
    ".bun/bin",
    ".volta/bin",
    ".nvm/versions/node/*/bin",
    ".config/nvm/versions/node/*/bin",
    ".local/share/mise/installs/*/*/bin",
    ".local/share/mise/installs/claude*/*",
    ".asdf/installs/*/*/bin",
    ".local/share/fnm/node-versions/*/installation/bin",
    ".fnm/node-versions/*/installation/bin",
    "Library/Application Support/fnm/node-versions/*/installation/bin",
    ".*/extensions/anthropic.claude-code-*/resources/native-binary",
)


def remember() -> None:
    """Keep in `os.environ` what only the session's process can tell. Call it while that lives."""
    for inherited in (_WITHHELD, _SETTINGS, _SOURCES, _DISALLOWED):
        os.environ.pop(inherited, None)
    if program := _program_of(_session_pid()):
        os.environ[_SESSION_PROGRAM] = program
    if (names := withheld()) is not None:
        os.environ[_WITHHELD] = " ".join(map("=".join, sorted(names.items())))
    os.environ[_SETTINGS], os.environ[_SOURCES] = options()
    os.environ[_DISALLOWED] = disallowed_tools()


def options() -> tuple[str, str]:
    """The text of the session's `--settings`, empty if unreadable, and its `--setting-sources`."""
    if _SETTINGS in os.environ:
        return os.environ[_SETTINGS], os.environ.get(_SOURCES, ALL_SOURCES)
    pid = _session_pid()
    _, arguments, _ = process.read(pid)
    if pid and not arguments:
        return "", ALL_SOURCES
    flags = _flags(arguments)
    given = flags.get("--settings") or "{}"
    path = os.path.join(os.environ.get("CLAUDE_PROJECT_DIR", ""), given)
    if os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            given = os.fsdecode(file.read(_SETTINGS_BYTES)).replace("\0", "") or "{}"
    return given, flags.get("--setting-sources", ALL_SOURCES)


def disallowed_tools() -> str:
    """The words of each `--disallowedTools` of the session's. They run up to the next flag."""
    if _DISALLOWED in os.environ:
        return os.environ[_DISALLOWED]
    found, flag = [], ""
    for word in process.read(_session_pid())[1]:
        if word.startswith("-"):
            flag, _, word = word.partition("=")
        if flag in ("--disallowedTools", "--disallowed-tools"):
            found.append(word)
    return " ".join(found)


def _flags(arguments: list[str]) -> dict[str, str]:
    found, words = {}, iter(arguments[1:])
    for word in words:
        if word == "--":
            break
        name, equals, value = word.partition("=")
        if name in _FLAGS_WITH_VALUES:
            found[name] = value if equals else next(words, "")
    return found


def find() -> str | None:
    on_path = [f"{folder}/claude" for folder in os.get_exec_path() if folder]
    # A version manager's shim may work only inside the project, and calls run outside it.
    return (
        _first_program([path for path in on_path if not path.endswith("/shims/claude")])
        or _first_program([os.environ.get(_SESSION_PROGRAM) or _program_of(_session_pid()) or ""])
        or _first_program([*_usual_installs(), *on_path])
    )


def search_path(program: str) -> str:
    """The PATH to run `program` with. An npm install needs the `node` that lies beside it."""
    path = os.environ.get("PATH", os.defpath)
    folder = os.path.dirname(program)
    if folder in path.split(os.pathsep) or not os.path.exists(os.path.join(folder, "node")):
        return path
    return folder + os.pathsep + path


def withheld() -> dict[str, str] | None:
    """The variables that the session kept from this process, or None if that cannot be read.

    Only checksums leave this module, so a credential that is kept from hooks is never used.
    """
    if _WITHHELD in os.environ:
        return dict(pair.partition("=")[::2] for pair in os.environ[_WITHHELD].split())
    _, _, variables = process.read(_session_pid())
    kept = variables.keys() - os.environ.keys()
    return (
        {n: checksum(variables[n]) if n in NEVER_RENEWED else "" for n in kept}
        if variables
        else None
    )


def checksum(credential: str) -> str:
    from binascii import crc32

    is_one = credential.startswith(_CHECKSUM)
    return credential if is_one else f"{_CHECKSUM}{crc32(os.fsencode(credential.strip())):08x}"


def launch_variables() -> dict[str, bool] | None:
    """Each variable that the session started with, and whether it is the same here."""
    _, _, variables = process.read(_session_pid())
    return {name: os.environ.get(name) == value for name, value in variables.items()} or None


def _program_of(pid: int) -> str | None:
    """The process's `claude`: a binary, a script, or the one beside the `node` that runs it."""
    running, arguments, _ = process.read(pid)
    folder, name = os.path.split(running)
    # The native installer names its programs by version.
    if folder.endswith("/claude/versions"):
        return running
    candidates = [running, *arguments[:2], f"{folder}/claude" if name == "node" else ""]
    return _first_program(
        [path for path in candidates if path.endswith(("/claude", "/claude.exe"))]
    )


def _session_pid() -> int:
    """0 if no session is known to have started this process."""
    if os.environ.get("CLAUDE_PID", "").isdecimal():
        return int(os.environ["CLAUDE_PID"])
    # Older versions set only AI_AGENT. An ancestor that cannot be read may be the session.
    pid = os.getpid()
    for _ in range(_ANCESTORS if os.environ.get("AI_AGENT", "").startswith("claude-code") else 0):
        pid = process.parent_of(pid)
        if _program_of(pid) or not any(process.read(pid)):
            return pid
    return 0


def _first_program(candidates: list[str]) -> str | None:
    """A relative path is ignored: it would name a program in the user's project."""
    for path in candidates:
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    return None


def _usual_installs() -> list[str]:
    """The one that was installed last comes first."""
    import glob

    home = glob.escape(os.path.expanduser("~"))
    found = (path for folder in _USUAL_FOLDERS for path in glob.glob(f"{home}/{folder}/claude"))
    return sorted(filter(os.path.exists, found), key=os.path.getctime, reverse=True)
