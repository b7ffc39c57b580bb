"""Making untrusted text safe to show, store and compare."""

from __future__ import annotations

import re
from collections.abc import Iterator

GAP = " […] "
_ESCAPE_SEQUENCE = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
# C0 and C1 controls, and the bidirectional overrides that can reorder what is read.
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
# Its backticks, and the name of a language.
_FENCE = r"\s*(`{3,})([\w+#.-]*)\s*"


def well_formed(text: str) -> str:
    """Replace lone surrogates and NULs, which SQLite, pipes and terminals cannot carry."""
    try:
        text.encode()
    except UnicodeEncodeError:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\x00", "\ufffd")


def printable(text: str) -> str:
    """Text that can only ever be text on a terminal. Newlines stay."""
    if text.isprintable() or text.replace("\n", "").isprintable():
        return text
    text = text.replace("\t", "    ").replace("\u2028", "\n").replace("\u2029", "\n")
    return well_formed(re.sub(f"{_ESCAPE_SEQUENCE}|{_CONTROL}", "", text))


def printable_code(text: str) -> str:
    """The same, but tabs stay, since they can be what code means."""
    return "\t".join(map(printable, well_formed(text).split("\t")))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def fold(text: str) -> str:
    """The form in which two names or quotes are compared: case and spacing only."""
    return " ".join(text.casefold().split())


def clip(text: str, limit: int) -> str:
    """Shorten from the middle: people put their own point first or last."""
    if len(text) <= limit:
        return text
    head, tail = clip_ends(limit)
    return text[:head] + GAP + text[len(text) - tail :]


def clip_ends(limit: int) -> tuple[int, int]:
    """How much of the start and of the end `clip` keeps."""
    kept = max(limit - len(GAP), 0)
    tail = kept * 2 // 5
    return kept - tail, tail


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def folder_name(path: str) -> str:
    """The last part of a path, which names a project. A transcript's may come from Windows."""
    return one_line(path.replace("\\", "/").rstrip("/").rpartition("/")[2])


def code_spans(text: str) -> list[tuple[int, int, int]]:
    """Each span's start and end, backticks included, and how many backticks delimit it.

    As in CommonMark, a run of backticks is closed by the next run of the same length. Give this
    one line at a time to keep each span within a line.
    """
    runs = [found.span() for found in re.finditer("`+", text)]
    closed_at: dict[int, int | None] = {}
    nearest: dict[int, int] = {}
    for start, end in reversed(runs):
        closed_at[start] = nearest.get(end - start)
        nearest[end - start] = end
    spans, done = [], 0
    for start, end in runs:
        if start >= done and (closing := closed_at[start]):
            spans.append((start, closing, end - start))
            done = closing
    return spans


def blocks(text: str) -> Iterator[tuple[bool, list[str]]]:
    """The runs of prose and of fenced code: whether each is code, and its lines without fences."""
    fence = ""
    lines: list[str] = []
    for line in text.split("\n"):
        found = re.fullmatch(_FENCE, line) if "```" in line else None
        if found and (not fence or (found[1].startswith(fence) and not found[2])):
            if lines:
                yield bool(fence), lines
            fence, lines = "" if fence else found[1], []
        else:
            lines.append(line)
    if lines:
        yield bool(fence), lines
