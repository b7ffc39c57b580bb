"""What a transcript shows of one source file, and which edit wrote each of its lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

# In place of an edit's number, for a line that must not be shown even as context.
HIDDEN = -1
LAST_LINE_NUMBER = 1_000_000
REMOVED_LINES = 2_000


class Line(NamedTuple):
    """`edit` is None for a line that no edit wrote. A line that is not `sure` may have gone."""

    text: str
    edit: int | None
    sure: bool = True


class KnownFile:
    """In both lists of lines, None stands where the text is unknown."""

    def __init__(self) -> None:
        self._numbered: list[Line | None] = []
        self._unnumbered: list[Line | None] = []
        self._removed: list[str] = []
        self._unexplained: int | None = None

    def runs(self) -> Iterator[tuple[int | None, list[Line]]]:
        """Each run of consecutive lines known to be there, with the number of its first."""
        for lines in (self._numbered, self._unnumbered):
            for start, run in _runs(lines):
                yield (start + 1 if lines is self._numbered else None), run

    def hide_unexplained(self) -> None:
        """From now on, a line that no known edit wrote could be a hidden one."""
        self._unexplained = HIDDEN

    def doubt(self) -> None:
        """The file changed in some unknown way. Its lines count again once they are seen again."""
        self._lose_numbers()
        self._unnumbered = [line and line._replace(sure=False) for line in self._unnumbered]

    def see_whole(self, texts: Sequence[str]) -> None:
        known = self._numbered + self._unnumbered
        self._numbered, self._unnumbered = [*self._recognised(texts, known)], []

    def see_part(self, start: int, texts: Sequence[str]) -> None:
        """These lines stand from position `start`, counted from 0."""
        end = start + len(texts)
        if any(
            line and _bare(line.text) != _bare(text)
            for line, text in zip(self._numbered[start:end], texts)
        ):
            self.doubt()
        self._numbered += [None] * (end - len(self._numbered))
        seen = self._recognised(texts, self._unnumbered)
        self._numbered[start:end] = [
            old or new for old, new in zip(self._numbered[start:end], seen)
        ]
        if self._unnumbered:
            placed = set(filter(_is_telling, map(_bare, texts)))
            self._unnumbered = [
                None if line and line.sure and _bare(line.text) in placed else line
                for line in self._unnumbered
            ]

    def write_whole(self, texts: Sequence[str], edit: int) -> None:
        known = self._numbered + self._unnumbered
        self._numbered, self._unnumbered = [*self._written(known, texts, edit)], []

    def write_part(self, start: int, count: int, texts: Sequence[str], edit: int) -> None:
        """Replace `count` lines from position `start`, which have been seen."""
        old = self._numbered[start : start + count]
        self._numbered[start : start + count] = self._written(old, texts, edit)

    def append(self, texts: Sequence[str], edit: int) -> None:
        self._unnumbered += [None, *(Line(text, edit) for text in texts)]

    def substitute(self, old: str, new: str, everywhere: bool, edit: int) -> None:
        """Apply an edit whose place is known only by the text that it replaced."""
        found = False
        for lines in (self._numbered, self._unnumbered):
            for start, run in reversed(list(_runs(lines))):
                before = "".join(f"{line.text}\n" for line in run)
                if old and old in before and (everywhere or not found):
                    found = True
                    # Claude Code deletes the line ending along with a line.
                    gone = old if new or old[-1] == "\n" or f"{old}\n" not in before else f"{old}\n"
                    after = before.replace(gone, new, -1 if everywhere else 1)
                    lines[start : start + len(run)] = self._written(run, split_lines(after), edit)
        if found:
            return
        # The old text reaches beyond what is known, so any known line of it may be one replaced.
        replaced = split_lines(old)
        if old.count("\n") != new.count("\n"):
            self._lose_numbers()
        before_lines = self._recognised(replaced, self._numbered + self._unnumbered)
        pieces = set(filter(_is_telling, map(str.strip, replaced)))
        ends = pieces & {text.strip() for text in replaced[:1] + replaced[-1:]}
        for lines in (self._numbered, self._unnumbered):
            for place, line in enumerate(lines):
                if line and (line.text.strip() in pieces or any(end in line.text for end in ends)):
                    lines[place] = line._replace(sure=False)
        self._unnumbered += [None, *self._written(before_lines, split_lines(new), edit)]

    def _lose_numbers(self) -> None:
        for _, run in _runs(self._numbered, doubted_too=True):
            self._unnumbered += [None, *run]
        self._numbered = []

    def _recognised(self, texts: Sequence[str], known: Sequence[Line | None]) -> list[Line]:
        """Lines that were seen. Each keeps its edit, even if a formatter has respaced it."""
        pairs = matches([line and _bare(line.text) for line in known], list(map(_bare, texts)))
        kept = set(pairs.values())
        if any(line and line.edit == HIDDEN and at not in kept for at, line in enumerate(known)):
            self.hide_unexplained()
        edits = {at: line.edit for at, was in pairs.items() if (line := known[was])}
        return [Line(text, edits.get(at, self._unexplained)) for at, text in enumerate(texts)]

    def _written(self, old: Sequence[Line | None], texts: Sequence[str], edit: int) -> list[Line]:
        """The lines that replace `old`. The edit wrote those that it did not repeat or restore."""
        pairs = matches([line and line.text for line in old], texts)
        edits = dict.fromkeys(matches(self._removed, texts, from_the_ends=False))
        edits.update({at: line.edit for at, was in pairs.items() if (line := old[was])})
        kept = set(pairs.values())
        self._removed += [
            line.text
            for at, line in enumerate(old)
            if line and line.edit is None and at not in kept
        ]
        del self._removed[:-REMOVED_LINES]
        return [Line(text, edits.get(at, edit)) for at, text in enumerate(texts)]


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them. `str.splitlines` also splits at form feeds and the like."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def matches(
    old: Sequence[str | None], new: Sequence[str], from_the_ends: bool = True
) -> dict[int, int]:
    """For each position in `new` that repeats a line of `old`, that line's position.

    Matches grow from the lines that occur once on each side, as in Heckel's diff, because
    `difflib` can take cubic time.
    """
    pairs: dict[int, int] = {}
    taken: set[int] = set()

    def grow(at: int, was: int, step: int) -> None:
        while 0 <= at < len(new) and 0 <= was < len(old) and new[at] == old[was]:
            if at in pairs or was in taken:
                return
            pairs[at] = was
            taken.add(was)
            at, was = at + step, was + step

    if from_the_ends:
        grow(0, 0, 1)
        grow(len(new) - 1, len(old) - 1, -1)
    left = {text: was for was, text in enumerate(old) if was not in taken}
    in_old = Counter(text for was, text in enumerate(old) if was not in taken)
    in_new = Counter(text for at, text in enumerate(new) if at not in pairs)
    for at, text in enumerate(new):
        if at not in pairs and in_old[text] == in_new[text] == 1 and _is_telling(text):
            grow(at, left[text], 1)
            grow(at - 1, left[text] - 1, -1)
    return pairs


def _runs(lines: list[Line | None], doubted_too: bool = False) -> Iterator[tuple[int, list[Line]]]:
    start = 0
    for known, group in groupby(lines, lambda line: bool(line and (line.sure or doubted_too))):
        run = list(group)
        if known:
            yield start, list(filter(None, run))
        start += len(run)


def _bare(text: str) -> str:
    return "".join(text.split())


def _is_telling(text: str) -> bool:
    """A blank line or a closing bracket could be any of a hundred."""
    return any(map(str.isalnum, text))
