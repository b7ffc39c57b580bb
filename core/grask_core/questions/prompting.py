"""Putting untrusted text into a prompt, and taking text out of a reply."""

from __future__ import annotations

import itertools
import os
import unicodedata
from typing import Callable

from grask_core import limits
from grask_core.change.hunks import Hunk
from grask_core.privacy.masking.secrets import mask_reply
from grask_core.questions.evidence import Excerpt
from grask_core.text import fold, printable

_PLAIN_PUNCTUATION = str.maketrans("‘’“”", "''\"\"")


def instructions(*names: str) -> str:
    parts = []
    for name in names:
        path = os.path.join(os.path.dirname(__file__), "prompts", f"{name}.txt")
        with open(path, encoding="utf-8") as file:
            parts.append(file.read().strip())
    return "\n\n".join(parts)


def inline(tag: str, text: str, number: int | None = None) -> str:
    """Wrap data in a tag, unchanged. If the data could close the tag, the tag gets another name."""
    unspaced = "".join(text.lower().split())
    names = itertools.chain([tag], (f"{tag}-{count}" for count in itertools.count(2)))
    name = next(name for name in names if f"</{name}" not in unspaced)
    attribute = "" if number is None else f' n="{number}"'
    return f"<{name}{attribute}>{text}</{name}>"


def block(tag: str, text: str, number: int | None = None) -> str:
    return inline(tag, f"\n{text}\n", number)


def code_block(hunk: Hunk) -> str:
    return block("code" if hunk.added else "found", f"{hunk.path}\n{hunk.marked()}")


def excerpt_block(excerpt: Excerpt) -> str:
    said = (block(quote.speaker, quote.text, quote.turn) for quote in excerpt.quotes)
    searches = [block("searches", excerpt.searches)] * bool(excerpt.searches)
    return "\n".join([*said, *map(code_block, excerpt.hunks), *searches])


def copied(value: object) -> str:
    """Code that a reply copied from the prompt, as a string or a list of lines, for looking up."""
    lines = value if isinstance(value, list) else [value]
    return "\n".join(line for line in lines if isinstance(line, str))


def quoted(value: object) -> str:
    """A reply's string, to be looked for in text that is masked already.

    Masking goes by context, so masking the quote again could hide a word that its source shows.
    """
    if not isinstance(value, str):
        return ""
    return printable(value).strip()[: limits.FIELD_CHARS]


def field(value: object, limit: int = limits.FIELD_CHARS) -> str:
    """A reply's string, fit to be stored and shown; empty if it is no string."""
    if not isinstance(value, str):
        return ""
    return mask_reply(printable(value)).strip()[:limit]


def strings_in(value: object, read: Callable[[object], str]) -> list[str]:
    return list(filter(None, map(read, value))) if isinstance(value, list) else []


def is_quoted_from(quote: str, source: str) -> bool:
    """Models re-wrap lines and straighten quotation marks, and a true quote must survive that."""
    wanted = _comparable(quote)
    return any(character.isalnum() for character in wanted) and wanted in _comparable(source)


def _comparable(text: str) -> str:
    return fold(unicodedata.normalize("NFKC", printable(text)).translate(_PLAIN_PUNCTUATION))
