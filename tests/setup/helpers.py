"""Installs of grask in odd places, and the files that set-up touches."""

import json
import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

from grask_core import clock
from grask_core.claude.settings import user_file
from grask_core.setup import settings_file, skill
from grask_core.storage import jobs
from tests.support.places import REPOSITORY
from tests.support.questions import add_session

GRASK_0_1_GROUP = {"hooks": [{"type": "command", "command": "grask-hook"}]}
GRASK_0_1_SKILL = "---\nname: grask\n---\n\n# Serving a grask probe\n\nRun grask serve --json.\n"
OTHER_HOOK = {"type": "command", "command": "notify-send 'session over'"}
SCRIPTS = {"grask": "grask_core.cli.main", "grask-hook": "grask_core.hook"}


def settings_path():
    return Path(user_file())


def backup_path():
    return Path(settings_file.backup_path())


def skill_path():
    return Path(skill.path_in())


def put(path, content):
    """Write bytes, text, or a dict as JSON."""
    content = json.dumps(content, indent=2) if isinstance(content, dict) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def hooks_for(event):
    groups = json.loads(settings_path().read_bytes()).get("hooks", {}).get(event, [])
    return [hook for group in groups for hook in group["hooks"]]


def session_end_commands():
    return [hook["command"] for hook in hooks_for("SessionEnd")]


def enable_plugin(key="grask@grask-tui", folder="/nowhere", **record):
    put(settings_path(), {"enabledPlugins": {key: True}})
    records = {"plugins": {key: [{"installPath": str(folder), **record}]}}
    put(settings_path().with_name("plugins") / "installed_plugins.json", records)


def add_job(db):
    described = {"session_id": add_session(db), "kind": "session", "stage": "triage"}
    return jobs.enqueue(db, **described, progress=b"", paths=[], happened_at=clock.stamp())


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def write_scripts(folder):
    for name, module in SCRIPTS.items():
        put(folder / name, f"import sys\nfrom {module} import main\nsys.exit(main())\n")


def install_at(folder):
    """An editable install in a new virtual environment. Returns the words that run `grask`."""
    venv.create(folder, symlinks=True)
    site = sysconfig.get_path("purelib", "posix_prefix", {"base": str(folder)})
    put(Path(site) / "grask.pth", f"{REPOSITORY / 'core'}\n")
    write_scripts(folder / "bin")
    return [folder / "bin" / "python", folder / "bin" / "grask"]


def copy_plugin(folder):
    """What Claude Code needs of the checkout, without the environments that may lie in it."""
    for name in (".claude-plugin", "hooks", "core"):
        shutil.copytree(
            REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    return folder


def run(*command, stdin="", cwd=None, **environment):
    return subprocess.run(
        list(map(str, command)),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd or os.environ["HOME"],
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        timeout=120,
    )


def end_session(command, transcript, **options):
    """Run a hook command as Claude Code does. Returns its exit status and all that it printed."""
    payload = json.dumps({"transcript_path": str(transcript), "hook_event_name": "SessionEnd"})
    done = run("/bin/sh", "-c", command, stdin=payload, **options)
    return done.returncode, done.stdout + done.stderr
