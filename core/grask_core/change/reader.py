"""The one place that opens a project's files: for sessions, look-ups and `grask ask` alike."""

from __future__ import annotations

import os
import re
import stat
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Callable, NamedTuple

from grask_core import clock, limits
from grask_core.change import git, kinds, path_rules, source_text
from grask_core.change.git import GitFailed
from grask_core.folders import Disk
from grask_core.privacy.masking.secrets import mask_path
from grask_core.text import counted, one_line
from grask_core.types import Origin

_ATTRIBUTES = ("linguist-generated", "linguist-vendored", "filter")
# Any other filter may be one that encrypts, as git-crypt does. These only clean notebooks.
_HARMLESS_FILTER = re.compile(r"unspecified|unset|.*(?:strip|nbdev|jupyter).*")
_EXCLUDED = "in an excluded folder"
_DENIED = "denied by a Read rule in Claude Code's settings"
WITHHELD = "written while grask was paused, or in work that you erased"
_BATCH = 50


class Rules(NamedTuple):
    """What the user has closed. `folder` is where the session or the command ran.

    `denied` are the rules of the session's command line. `current_path` follows a moved folder.
    """

    folder: str
    has_excluded: Callable[[list[str]], object]
    denied: Sequence[str] = ()
    current_path: Callable[[str], str] = str
    withheld_names: Collection[str] = ()


class Reader:
    """Reads a checkout's files from disk or, with `commit`, as they are in that commit.

    Paths are relative to the checkout. `left_out` says why each file that was refused was.
    """

    def __init__(self, origin: Origin, rules: Rules, commit: str | None = None) -> None:
        self.origin, self.commit, self.top = origin, commit, origin.checkout
        self.has_git = os.path.lexists(os.path.join(self.top, ".git"))
        self.left_out: dict[str, str] = {}
        self.warnings: list[str] = []
        self._rules = rules
        self._started_in = [os.path.realpath(rules.current_path(rules.folder)), *origin[:2]]

    def read(
        self, paths: Iterable[str], containing: Sequence[bytes] = (b"",)
    ) -> dict[str, list[str]]:
        """The lines of each file that may be read, less those with none of `containing` in them.

        They are not masked yet: only `hunks.masked_part` may take them out of this package.
        """
        found, room = {}, limits.CHANGE_BYTES
        for path, content in self._contents(self.permitted(paths), self.commit):
            if not any(wanted in content for wanted in containing):
                continue
            if len(content) > room:
                self.left_out[path] = "beyond what grask reads of one change"
            elif (lines := source_text.lines_of(path, content)) is None:
                self.left_out[path] = "not readable as UTF-8 text or as a notebook"
            elif why := kinds.why_not_by_content(path, lines):
                self.left_out[path] = why
            else:
                found[path], room = lines, room - len(content)
        return found

    def read_at(self, commit: str | None, paths: Iterable[str]) -> dict[str, list[str]]:
        """Earlier versions, for comparing. With no commit there are none."""
        return Reader(self.origin, self._rules, commit).read(paths) if commit else {}

    def listing(self) -> list[str]:
        """Every file that git tracks, and every new one that it does not ignore."""
        if self.commit:
            return git.fields(self.top, "ls-tree", "-r", "-z", "--name-only", self.commit)
        return git.fields(self.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")

    def permitted(self, paths: Iterable[str]) -> list[str]:
        """Those that may be opened."""

        @cache
        def is_linked(folder: str) -> bool:
            return os.path.realpath(folder) != folder

        @cache
        def denied_in(folder: str) -> list[re.Pattern[str]]:
            """A package inside the project can have Claude Code settings of its own."""
            if not folder:
                return path_rules.denied(self._started_in, self._rules.denied)
            place = os.path.join(self.top, folder)
            has_settings = os.path.isdir(os.path.join(place, ".claude"))
            own = path_rules.denied([place]) if has_settings else []
            return denied_in(os.path.dirname(folder)) + own

        kept = []
        for path in dict.fromkeys(paths):
            names = [os.path.join(place, path) for place in self.origin[:2]]
            if {"", ".", ".."}.intersection(path.split("/")):
                self.left_out[path] = "not a path within the project"
            elif why := kinds.why_not_by_name(self.top, path):
                self.left_out[path] = why
            elif any(
                rule.match(name) for rule in denied_in(os.path.dirname(path)) for name in names
            ):
                self.left_out[path] = _DENIED
            elif os.path.basename(path) in self._rules.withheld_names:
                self.left_out[path] = WITHHELD
            elif is_linked(os.path.dirname(names[0])):
                self.left_out[path] = "reached through a link"
            else:
                kept.append(path)
        refused = {**self._ignored(kept), **self._excluded(kept)} if kept else {}
        self.left_out.update(refused)
        return [path for path in kept if path not in refused]

    def _excluded(self, paths: list[str]) -> dict[str, str]:
        # Files in one folder are excluded together, so one of them speaks for all.
        samples = {os.path.dirname(path): os.path.join(self.top, path) for path in paths}
        if not self._rules.has_excluded(list(samples.values())):
            return {}
        closed = {folder for folder, path in samples.items() if self._rules.has_excluded([path])}
        return {path: _EXCLUDED for path in paths if os.path.dirname(path) in closed}

    def _ignored(self, paths: list[str]) -> dict[str, str]:
        refused = {}
        if self.has_git:
            # With ./ in front, git takes no part of a name for an instruction.
            given = [f"./{path}" for path in paths]
            asking = ("check-ignore", "--no-index", "-z", "--stdin")
            ignored = git.fields(self.top, *asking, given=given, ok=(0, 1))
            said = git.fields(self.top, "check-attr", "-z", "--stdin", *_ATTRIBUTES, given=given)
            for path, attribute, value in zip(said[::3], said[1::3], said[2::3]):
                if attribute == "filter" and not _HARMLESS_FILTER.fullmatch(value):
                    refused[path[2:]] = "stored through a git filter, so it may be encrypted"
                elif value in ("set", "true"):
                    refused[path[2:]] = kinds.GENERATED
        else:
            patterns = cache(path_rules.ignored_in)
            full = {f"./{path}": os.path.join(self.top, path) for path in paths}
            ignored = [
                path
                for path, name in full.items()
                if any(pattern.match(name) for pattern in patterns(os.path.dirname(name)))
            ]
        return {**refused, **{path[2:]: "ignored by git" for path in ignored}}

    def _contents(self, paths: list[str], commit: str | None) -> Iterator[tuple[str, bytes]]:
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            contents: Iterable[bytes | None] = map(self._on_disk, batch)
            if commit:
                contents = git.contents(self.top, [f"{commit}:{path}" for path in batch])
            yield from ((path, each) for path, each in zip(batch, contents) if each is not None)

    def _on_disk(self, path: str) -> bytes | None:
        full = os.path.join(self.top, path)
        try:
            found = os.lstat(full)
            if stat.S_ISREG(found.st_mode) and found.st_size <= limits.FILE_BYTES:
                with open(full, "rb") as file:
                    return file.read(limits.FILE_BYTES)
            if not stat.S_ISDIR(found.st_mode):
                self.left_out[path] = "too large" if stat.S_ISREG(found.st_mode) else "a link"
        except PermissionError:
            self.left_out[path] = "not readable by you"
        except OSError:
            pass
        return None


def origin_of(folder: str, disk: Disk | None = None) -> Origin | None:
    """The checkout that has this folder in it, if any. The folder itself may be gone."""
    checkout = next((disk or Disk()).checkouts(os.path.realpath(folder)), None)
    return Origin(checkout.top, checkout.main) if checkout else None


def readers_of(
    origin: Origin, rules: Rules, branches: Iterable[str], since: str | None
) -> list[Reader]:
    """Where a change may be today: on disk, or on a branch that is not merged.

    Besides `branches`, it tries the latest ones that got a commit `since` that time, because work
    is often moved to a new branch. A removed worktree is looked for in the main checkout.
    """
    top = next(filter(os.path.isdir, origin[:2]), None)
    if top is None:
        return []
    disk = Reader(Origin(top, origin.project), rules)
    if not disk.has_git:
        return [disk]
    try:
        disk.origin = disk.origin._replace(branch=git.current_branch(top))
        tips = git.branch_tips(top, "--no-merged=HEAD") if git.commit_named(top, "HEAD") else {}
    except GitFailed as failure:
        disk.has_git = False
        disk.warnings.append(f"Only files that the session named were read, because {failure}.")
        return [disk]
    start = clock.parse(since)
    recent = (name for name, tip in tips.items() if start and tip.time >= int(start.timestamp()))
    names = [name for name in dict.fromkeys([*branches, *recent]) if name in tips]
    places = (disk.origin._replace(branch=name) for name in names[: limits.SESSION_PLACES])
    return [disk, *(Reader(place, rules, tips[str(place.branch)].commit) for place in places)]


def described(left_out: dict[str, str]) -> list[str]:
    """A sentence for each reason. The names of files that the user has closed are not given."""
    by_reason = defaultdict(list)
    for path, why in left_out.items():
        by_reason[why].append(one_line(mask_path(path)))
    sentences = []
    for why, paths in by_reason.items():
        names = ", ".join([*paths[:3], *["..."] * bool(paths[3:])])
        listed = "" if why in (_EXCLUDED, _DENIED) else f": {names}"
        sentences.append(f"Left out {counted(len(paths), 'file')} ({why}){listed}.")
    return sentences
