"""What a transcript shows of one source file, and which edit wrote each of its lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from grask_core import limits

# In place of an edit's number, for a line that must not be shown even as context.
HIDDEN = -1


class Line(NamedTuple):
    """`edit` is None for a line that no edit wrote. A line that is not `sure` may have gone."""

    text: str
    edit: int | None
    sure: bool = True


class KnownFile:
    """A transcript shows a file in pieces, and other programs may change it in between.

    `_numbered` has each line at its place in the file, and `_unnumbered` has runs of lines whose
    place is unknown. In both, None stands for unknown text. `_removed` has lines of the original
    file that edits took out, so that putting one back is credited to no edit.
    """

    def __init__(self) -> None:
        self.has_tabs = False
        self._numbered: list[Line | None] = []
        self._unnumbered: list[Line | None] = []
        self._removed: list[str] = []
        self._hidden: set[str] = set()
        self._unknown_author: int | None = None
        self._is_whole = False

    def runs(self) -> Iterator[tuple[int | None, list[Line]]]:
        """Each run of consecutive lines known to be there, with the number of its first."""
        for lines in (self._numbered, self._unnumbered):
            for start, run in _runs(lines):
                yield (start + 1 if lines is self._numbered else None), run

    def hide_unexplained(self) -> None:
        """From now on, a line that no known edit wrote could be a hidden one."""
        self._unknown_author = HIDDEN

    def doubt(self) -> None:
        """The file changed in some unknown way. Its lines count again once they are seen again."""
        self._lose_numbers()
        self._unnumbered = [line and line._replace(sure=False) for line in self._unnumbered]

    def see_whole(self, texts: Sequence[str]) -> None:
        self.see_part(0, texts)
        self._numbered = [
            line and Line(text, line.edit) for line, text in zip(self._numbered, texts)
        ]
        self._unnumbered, self._is_whole = [], True

    def see_part(self, start: int, texts: Sequence[str]) -> None:
        """These lines stand from position `start`, counted from 0."""
        end = start + len(texts)
        self.has_tabs = self.has_tabs or any(text.startswith("\t") for text in texts)
        if not self._fits(start, texts) or self._has_moved(start, texts):
            self._make_way(start, texts)
        self._numbered += [None] * (end - len(self._numbered))
        self._numbered[start:end] = [
            new if old is None else _respaced(old, new.text)
            for old, new in zip(self._numbered[start:end], self._recognised(texts))
        ]

    def write_whole(self, texts: Sequence[str], edit: int) -> None:
        known = self._numbered + self._unnumbered
        self._numbered, self._unnumbered = [*self._written(known, texts, edit)], []
        self._is_whole = True

    def write_part(self, start: int, count: int, texts: Sequence[str], edit: int) -> None:
        """Replace `count` lines from position `start`, which have been seen."""
        old = self._numbered[start : start + count]
        self._numbered[start : start + count] = self._written(old, texts, edit)

    def append(self, texts: Sequence[str], edit: int) -> None:
        lines = self._written([], texts, edit)
        if self._is_whole:
            self._numbered += lines
        else:
            self._unnumbered += [None, *lines]

    def substitute(self, old: str, new: str, everywhere: bool, edit: int) -> None:
        """Apply an edit whose place is known only by the text that it replaced."""
        is_placed = any(old and old in _joined(run) for _, run in _runs(self._numbered))
        could_be_elsewhere = not is_placed or (everywhere and not self._is_whole)
        if could_be_elsewhere and old.count("\n") != new.count("\n"):
            self._lose_numbers()
        found = False
        for lines in (self._numbered, self._unnumbered):
            for start, run in reversed(list(_runs(lines))):
                before = _joined(run)
                if old and old in before and (everywhere or not found):
                    found = True
                    if everywhere and before.count(old) * len(new) > limits.LINE_BYTES:
                        self.doubt()
                        return
                    after = split_lines(_substituted(before, old, new, everywhere))
                    lines[start : start + len(run)] = self._written(run, after, edit)
        if found:
            return
        # The old text reaches beyond what is known, so a known line that is in it may have gone.
        replaced = self._recognised(split_lines(old))
        pieces = {line.text.strip() for line in replaced if _is_distinctive(line.text)}
        ends = pieces & {line.text.strip() for line in replaced[:1] + replaced[-1:]}
        for lines in (self._numbered, self._unnumbered):
            for at, line in enumerate(lines):
                if line and (line.text.strip() in pieces or any(end in line.text for end in ends)):
                    lines[at] = line._replace(sure=False)
        self._unnumbered += [None, *self._written(replaced, split_lines(new), edit)]

    def _lose_numbers(self) -> None:
        for _, run in _runs(self._numbered, doubted_too=True):
            self._unnumbered += [None, *run]
        self._numbered, self._is_whole = [], False

    def _fits(self, start: int, texts: Sequence[str]) -> bool:
        return all(map(_agree, self._numbered[start : start + len(texts)], texts))

    def _has_moved(self, start: int, texts: Sequence[str]) -> bool:
        """Whether lines seen where none were known are ones that were known at another place."""
        if any(self._numbered[start : start + len(texts)]):
            return False
        known = {_unspaced(line.text) for line in filter(None, self._numbered)}
        unspaced = list(map(_unspaced, texts))
        if len(known.intersection(unspaced)) < limits.MOVED_LINES:
            return False
        pairs = _matches(_unspaced_lines(self._numbered), unspaced, from_the_ends=False)
        starts = Counter(was - at for at, was in pairs.items() if _is_distinctive(unspaced[at]))
        return any(
            count >= limits.MOVED_LINES
            and self._fits(max(old_start, 0), texts[max(-old_start, 0) :])
            for old_start, count in starts.most_common(1)
        )

    def _make_way(self, start: int, texts: Sequence[str]) -> None:
        """Something else changed the file. Only lines that still adjoin `texts` keep a place."""
        lines, self._is_whole = self._numbered, False
        pairs = _matches(_unspaced_lines(lines), list(map(_unspaced, texts)), from_the_ends=False)
        above = start if pairs.get(0) == start else 0
        below = max(pairs.get(len(texts) - 1, len(lines)) + 1, above)
        self._unnumbered += [None, *lines[above:below]]
        self._unnumbered = [line and line._replace(sure=False) for line in self._unnumbered]
        self._numbered = lines[:above] + [None] * (start + len(texts) - above) + lines[below:]

    def _recognised(self, texts: Sequence[str]) -> list[Line]:
        """Seen lines with their edits. Any that were known without a number leave that list."""
        loose = self._unnumbered
        unspaced = list(map(_unspaced, texts)) if loose or self._hidden else []
        edits: dict[int, int | None] = {
            at: HIDDEN for at, text in enumerate(unspaced) if text in self._hidden
        }
        if loose:
            for at, was in _matches(_unspaced_lines(loose), unspaced, from_the_ends=False).items():
                if line := loose[was]:
                    edits[at], loose[was] = line.edit, None
            if any(line and line.edit == HIDDEN for line in loose):
                self.hide_unexplained()
            # A line that could be one of these could also be replaced along with them.
            unplaced = set(filter(_is_distinctive, unspaced))
            for was, line in enumerate(loose):
                if line and _unspaced(line.text) in unplaced:
                    loose[was] = line._replace(sure=False)
        return [Line(text, edits.get(at, self._unknown_author)) for at, text in enumerate(texts)]

    def _written(self, old: Sequence[Line | None], texts: Sequence[str], edit: int) -> list[Line]:
        """The lines that replace `old`. The edit wrote those that it did not repeat or restore."""
        pairs = _matches([line and line.text for line in old], texts)
        edits = dict.fromkeys(_matches(self._removed, texts, from_the_ends=False))
        edits.update({at: line.edit for at, was in pairs.items() if (line := old[was])})
        if edit == HIDDEN:
            own = (text for at, text in enumerate(texts) if at not in edits)
            self._hidden.update(map(_unspaced, filter(_is_distinctive, own)))
        kept = set(pairs.values())
        self._removed += [
            line.text
            for at, line in enumerate(old)
            if line and line.edit is None and at not in kept
        ]
        del self._removed[: -limits.REMOVED_LINES]
        return [Line(text, edits.get(at, edit)) for at, text in enumerate(texts)]


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them. `str.splitlines` also splits at form feeds and the like."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _matches(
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
        if at not in pairs and in_old[text] == in_new[text] == 1 and _is_distinctive(text):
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


def _joined(lines: list[Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines)


def _substituted(text: str, old: str, new: str, everywhere: bool) -> str:
    # Claude Code deletes the line ending along with a line.
    if not new and not old.endswith("\n") and f"{old}\n" in text:
        old += "\n"
    return text.replace(old, new, -1 if everywhere else 1)


def _agree(line: Line | None, text: str) -> bool:
    return line is None or line.text == text or _unspaced(line.text) == _unspaced(text)


def _respaced(line: Line, text: str) -> Line:
    """The line as it was last seen, unless that only lost its tabs, as a patch does."""
    is_same = line.text == text or line.text.replace("\t", "  ") == text
    return Line(line.text if is_same else text, line.edit)


def _unspaced_lines(lines: list[Line | None]) -> list[str | None]:
    return [line and _unspaced(line.text) for line in lines]


def _unspaced(text: str) -> str:
    """A line is the same line, and the same edit's, after a formatter has respaced it."""
    return "".join(text.split())


def _is_distinctive(text: str) -> bool:
    """A blank line or a closing bracket could be any of a hundred."""
    return any(map(str.isalnum, text))
