"""A real git repository, and a session that works in it."""

import os
import subprocess
from datetime import timedelta
from pathlib import Path

from grask_core import clock
from tests.support.transcripts import Session, structured_patch


class Project:
    """It starts with one commit of `files`, made an hour ago."""

    def __init__(self, folder, files=None):
        self.top = Path(folder)
        self.top.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", "--template=")
        if files is not None:
            self.save(files).commit(minutes=-60)

    def git(self, *words, minutes=1):
        """Any commit is dated this many minutes from now."""
        when = (clock.now() + timedelta(minutes=minutes)).isoformat()
        env = {**os.environ, "GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        who = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
        command = ["git", "-C", self.top, *who, *words]
        return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout

    def save(self, files):
        for name, text in files.items():
            (self.top / name).parent.mkdir(parents=True, exist_ok=True)
            (self.top / name).write_text(text)
        return self

    def commit(self, minutes=1):
        self.git("add", "-A")
        self.git("commit", "-qm", "work", "--allow-empty", minutes=minutes)
        return self

    def session(self, below=""):
        return Session(self.top / below).user("Add retries.")

    def write(self, session, name, text):
        """The agent writes a whole file with the Write tool."""
        path = self.top / name
        session.disk[str(path)] = path.read_text() if path.exists() else ""
        self.save({name: text})
        return session.edit(path, "", text)

    def shell(self, session, command, with_diff_of=None):
        """The agent runs a command. In auto mode, Claude Code records what it did to a file."""
        path = self.top / (with_diff_of or "")
        before = path.read_text() if path.is_file() else ""
        subprocess.run(["/bin/sh", "-c", command], cwd=self.top, check=True, capture_output=True)
        outcome = {}
        if with_diff_of:
            diff = {"filePath": str(path), "hunks": structured_patch(before, path.read_text())}
            outcome["bashEditDiff"] = {"files": [diff]}
        return session.call("Bash", {"command": command}).result(toolUseResult=outcome)
