"""Finding where the lines of a stored question are today: on disk, or failing that with git."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Callable

from grask_core import clock, limits
from grask_core.change.source_text import NOTEBOOK, lines_of, unformatted
from grask_core.folders import Disk
from grask_core.types import Code, Home, Origin, Place

# What stands in a stored line for a secret, or for the end of a very long line.
_LEFT_OUT = re.compile(r"\[masked\]|\[…\]")


class Follower:
    """`finder` makes a function that finds a moved folder. It is called only if one is missing.

    With `in_background`, `find` never waits for git. It starts a thread and gives the last answer
    that it had, and `searches` goes up when the thread has a different one.
    """

    def __init__(self, finder: Callable[[], Callable[[str], str]]) -> None:
        self.in_background = False
        self.searches = 0
        self._finder = finder
        self._search_again_at: dict[tuple[Home, Code], float] = {}
        self._found: dict[tuple[Home, Code], Place] = {}
        self.look_again()

    def look_again(self) -> None:
        """Forget what was read from disk."""
        self._disk = Disk()
        self._finder_once = cache(self._finder)
        self._homes: dict[tuple[str, str], Home] = {}
        self._files: dict[str, dict[int, str]] = {}

    def home(self, origin: Origin) -> Home:
        stored = origin.checkout, origin.project
        if stored not in self._homes:
            checkout, project = (
                each if os.path.isdir(each) else self._finder_once()(each) for each in stored
            )
            self._homes[stored] = self.home_of(
                checkout if os.path.exists(os.path.join(checkout, ".git")) else project
            )
        return self._homes[stored]

    def home_of(self, folder: str) -> Home:
        checkout = next(self._disk.checkouts(folder), None) if os.path.isabs(folder) else None
        if checkout is None:
            return Home(folder, None, folder)
        main, name = os.path.split(checkout.repository)
        return Home(folder, checkout.top, main if name == ".git" else checkout.top)

    def on_disk(self, origin: Origin, code: Code) -> Place:
        """Look only in the file that the lines were in. This runs no git."""
        home = self.home(origin)
        stored = Place(os.path.normpath(os.path.join(home.folder, code.path)), code.line)
        if not (home.top or (os.path.isabs(home.folder) and os.path.isdir(home.folder))):
            # The project is not on this machine, so nothing can be checked.
            return stored
        for path in _paths(home, code):
            if path not in self._files:
                self._files[path] = _read(path)
            if place := _place_in(path, self._files[path], code):
                return place
        return stored._replace(is_gone=True)

    def find(self, origin: Origin, code: Code, seen_at: str) -> Place | None:
        """`seen_at` is when the lines were where `code` says.

        None only in the background, while the first search for these lines is running.
        """
        place, home = self.on_disk(origin, code), self.home(origin)
        key = home, code
        if not (place.is_gone and home.top):
            self._search_again_at.pop(key, None)
            self._found.pop(key, None)
            return place

        def search() -> None:
            found = _search(home, code, origin.branch, seen_at) or place
            is_news, self._found[key] = found != self._found.get(key), found
            self.searches += is_news

        if not self.in_background:
            search()
        elif time.monotonic() > self._search_again_at.get(key, 0):
            from threading import Thread

            self._search_again_at[key] = time.monotonic() + limits.SEARCH_SECONDS
            Thread(target=search, daemon=True).start()
        return self._found.get(key)


def _paths(home: Home, code: Code) -> list[str]:
    """A folder that has gone from inside a repository may have been one of its worktrees."""
    folders = [home.folder, *([home.top] if home.top and not os.path.isdir(home.folder) else [])]
    return [os.path.normpath(os.path.join(folder, code.path)) for folder in folders]


def _search(home: Home, code: Code, branch: str | None, seen_at: str) -> Place | None:
    # Most launches never get here, and start sooner without `subprocess`.
    from grask_core.change.git import GitFailed

    assert home.top
    with suppress(GitFailed):
        return in_another_file(home.top, code, seen_at) or _on_a_branch(
            home.top, _paths(home, code)[-1], code, branch, seen_at
        )
    return None


def in_another_file(top: str, code: Code, seen_at: str, commit: str | None = None) -> Place | None:
    """Where the lines have moved to, on disk or in `commit`, among files that grask may open.

    A file that had them before `seen_at` has an older copy of them, which does not count.
    """
    from grask_core.change import git
    from grask_core.change.reader import Reader, Rules

    words = set(re.findall(r"\w+", _LEFT_OUT.sub(" ", " ".join(code.lines))))
    if not words:
        return None
    longest = [f"-e{word}" for word in sorted(words, key=len)[-4:]]
    options = ("-IlzF", "--all-match", "--no-color", "--no-recurse-submodules")
    found = git.fields(top, "grep", *options, *longest, commit or "--untracked", ok=(0, 1))
    names = [name.removeprefix(f"{commit}:") for name in found]
    names.sort(key=lambda name: os.path.basename(name) != os.path.basename(code.path))
    reader = Reader(Origin(top, top), Rules(top, lambda paths: None), commit)
    second = int((clock.parse(seen_at) or clock.now()).timestamp())
    listing = ("rev-list", "-n1", "--ignore-missing", f"--min-age={second - 1}", commit or "HEAD")
    files = reader.read(names[: limits.MOVED_FILES])
    earlier = git.lines(top, *listing) if files else []
    for name, lines in files.items():
        place = _place_in(os.path.join(top, name), _without_space(lines), code)
        if place and not any(_places_at(top, earlier, place.path, code)):
            return place
    return None


def _on_a_branch(
    top: str, path: str, code: Code, own_branch: str | None, seen_at: str
) -> Place | None:
    """A branch that still has the lines counts only if they were not changed after leaving it."""
    from grask_core.change import git

    is_remote = bool(own_branch and git.commit_named(top, f"refs/remotes/{own_branch}"))
    tips = {name: tip.commit for name, tip in git.branch_tips(top, with_copies=is_remote).items()}
    places = _places_at(top, list(tips.values()), path, code)
    having = {name: place for name, place in zip(tips, places) if place}
    if own_branch in tips and not having:
        moved = in_another_file(top, code, seen_at, tips[own_branch])
        having = {own_branch: moved} if moved else {}
    if not having:
        return None
    name = own_branch if own_branch in having else next(iter(having))
    path, commits = having[name].path, [tips[each] for each in having]
    shared = git.lines(top, "merge-base", "--all", "HEAD", *commits, ok=(0, 1))
    # After a squash merge no commit is shared, so look for the commit that changed the lines.
    listing = ("rev-list", f"-n{limits.COMMITS_SEARCHED}", "--ignore-missing", "HEAD", "--branches")
    literal = f":(literal){os.path.relpath(path, top)}"
    changes = git.lines(top, *listing, "--not", *commits, "--", literal)
    if any(_places_at(top, ["HEAD", *shared, *(f"{each}^" for each in changes)], path, code)):
        return None
    return having[name]._replace(branch=name)


def _places_at(top: str, commits: Sequence[str], path: str, code: Code) -> list[Place | None]:
    from grask_core.change import git

    names = [f"{commit}:{os.path.relpath(path, top)}" for commit in commits]
    return [_place_in(path, _squeezed(path, each), code) for each in git.contents(top, names)]


def _read(path: str) -> dict[int, str]:
    with suppress(OSError, ValueError):
        if os.path.isfile(path) and os.path.getsize(path) <= limits.FILE_BYTES:
            with open(path, "rb") as file:
                return _squeezed(path, file.read())
    return {}


def _squeezed(path: str, content: bytes | None) -> dict[int, str]:
    return _without_space(lines_of(path, content or b"") or [])


def _without_space(lines: Sequence[str]) -> dict[int, str]:
    """Each line that is not blank, by its index."""
    return {at: text for at, line in enumerate(lines) if (text := unformatted(line))}


def _place_in(path: str, file: dict[int, str], code: Code) -> Place | None:
    """Of several copies of the lines, the one nearest to where they were."""
    wanted, texts = _without_space(code.lines), list(file.values())
    starts = list(range(len(texts) - len(wanted) + 1)) if wanted else []
    for offset, text in enumerate(wanted.values()):
        if _LEFT_OUT.search(text):
            import glob
            from fnmatch import fnmatchcase

            pattern = "*".join(map(glob.escape, _LEFT_OUT.split(text)))
            starts = [at for at in starts if fnmatchcase(texts[at + offset], pattern)]
        else:
            starts = [at for at in starts if texts[at + offset] == text]
    if not starts:
        return None
    indexes = list(file)
    numbers = [max(indexes[at] - min(wanted), 0) + 1 for at in starts]
    nearest = min(numbers, key=lambda number: abs(number - (code.line or 0)))
    return Place(path, None if path.lower().endswith(NOTEBOOK) else nearest)
