"""Which edit wrote a line: the one whose tool call, or recorded patch, has the line's text."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import takewhile

from grask_core import limits
from grask_core.change.comparing import NewLine, beside, is_short, new_lines, tokens_of
from grask_core.change.source_text import split_lines
from grask_core.session.reader import Transcript
from grask_core.session.written import Patch

_PATH = re.compile(r"""[^\s"'`=:,;|&<>(){}$\\]+""")
# `sed -i` and `perl -pi`, as tokens. They are often run on files that they do not name.
_EDITS_IN_PLACE = re.compile(r" (?:sed|perl)(?: - \w+){0,3} - \w*i ")


class Attribution:
    """What some of a session's edits wrote. `paths` are their words that may name a file."""

    def __init__(self, transcript: Transcript, edits: Iterable[int]) -> None:
        self.paths: dict[str, None] = {}
        self._exact: dict[str, int] = {}
        self._commands: list[tuple[int, str]] = []
        texts, room = [], limits.WRITTEN_CHARS
        for edit in sorted(edits, reverse=True):
            text, patches = transcript.written(edit)
            named = [transcript.edits[edit].path, *(patch.path for patch in patches)]
            words = _PATH.findall(text[: limits.WRITTEN_CHARS])
            self.paths.update(dict.fromkeys([*named, *(word for word in words if "." in word)]))
            # Of a huge session only the latest text is kept, though every name is.
            if room > 0:
                lines = [tokens_of(line) for line in text[:room].split("\n")]
                if text:
                    self._commands.append((edit, "".join([*lines, " "])))
                lines += (line.tokens for patch in patches for line in added_by(patch))
                self._exact.update(dict.fromkeys(lines, edit))
                texts.append((edit, "".join([*lines, " \n"])))
                room -= len(texts[-1][1]) + len(lines)
        self._by_name = defaultdict(list)
        for path in self.paths:
            self._by_name[os.path.basename(path)].append(path)
        self.names = set(self._by_name)
        self._in_place = [each for each in self._commands if _EDITS_IN_PLACE.search(each[1])]
        self._text, self._starts, self._edits = "", [], []
        for edit, text in reversed(texts):
            self._starts.append(len(self._text))
            self._edits.append(edit)
            self._text += text

    def of_lines(self, path: str, lines: Sequence[NewLine]) -> dict[int, int]:
        """The first edit that wrote each of a file's new lines, for those that one did."""
        is_ours = self._has_named(path) or self._wrote_most_of(lines)
        name = f"{tokens_of(os.path.basename(path))} "
        naming = [each for each in self._commands if name in each[1]]
        found = {}
        for line in lines[: limits.NEW_LINES]:
            edit = self._find(line.tokens) if is_ours else None
            if edit is None and line.replaced:
                edit = self._substituted(line, naming)
            # A short line is in almost any text, so alone it counts only where it replaced one.
            if edit is not None and (line.replaced or not is_short(line)):
                found[line.place] = edit
        written = [line for line in lines if line.place in found or is_short(line)]
        places = [line.place for line in beside(written, set(found))]
        edit = next(iter(found.values()), 0)
        return {place: (edit := found.get(place, edit)) for place in places}

    def _has_named(self, path: str) -> bool:
        """Many files share a name such as `index.ts`, so a word's folders must fit too."""
        words = self._by_name.get(os.path.basename(path), ())
        endings = ("/" + word.rpartition("./")[2].lstrip("/") for word in words)
        return any(each.endswith(f"/{path}") or f"/{path}".endswith(each) for each in endings)

    def _find(self, tokens: str) -> int | None:
        if not tokens or tokens in self._exact:
            return self._exact[tokens] if tokens else None
        at = self._text.find(f"{tokens} ")
        return None if at < 0 else self._edits[bisect_right(self._starts, at) - 1]

    def _wrote_most_of(self, lines: Sequence[NewLine]) -> bool:
        """No call named the file, so it was moved there, or it is somebody else's."""
        telling = (line.tokens for line in lines if not is_short(line))
        sample = nlargest(limits.SAMPLED_LINES, telling, key=len)
        return 2 * sum(self._find(tokens) is not None for tokens in sample) > len(sample)

    def _substituted(self, line: NewLine, naming: list[tuple[int, str]]) -> int | None:
        """The command that has the part of this line that changed, as `sed` has.

        One changed word could be anywhere, so the command must have the old words too or, if it
        is among those `naming` the file, the words before.
        """
        old, new = line.replaced.split(), line.tokens.split()
        start = _shared(old, new)
        kept = _shared(old[start:][::-1], new[start:][::-1])
        was, now = old[start : len(old) - kept], new[start : len(new) - kept]
        with_lead = new[max(start - 2, 0) : len(new) - kept]
        for commands, parts in (
            (naming if start and now else [], [with_lead]),
            (naming + self._in_place if was and now else [], [was, now]),
        ):
            for edit, command in commands:
                if all(f" {' '.join(part)} " in command for part in parts):
                    return edit
        return None


def added_by(patch: Patch) -> list[NewLine]:
    before, after = (split_lines(side)[: limits.FILE_LINES] for side in (patch.before, patch.after))
    return new_lines({"": before}, {"": after})[""]


def _shared(old: list[str], new: list[str]) -> int:
    """How many words the two begin with in common."""
    return len(list(takewhile(bool, map(str.__eq__, old, new))))
