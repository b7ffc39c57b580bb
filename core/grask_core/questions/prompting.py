"""Putting untrusted text into a prompt, and taking text out of a reply."""

from __future__ import annotations

import os
import re
import unicodedata
from typing import Callable

from grask_core import limits
from grask_core.privacy.masking.secrets import mask_reply
from grask_core.questions.evidence import Excerpt, Hunk
from grask_core.text import fold, printable

_TAGS = (
    "agent|asked|code|decision|developer|earlier|edit|hypothesis|moment|option|question|quote|rejected"
    "|session|signal|topics|topic|turn"
)
_TAG_AHEAD = rf"(?=\s{{0,8}}/?\s{{0,8}}(?:{_TAGS})\b)"
_OUR_TAG = re.compile("<" + _TAG_AHEAD, re.IGNORECASE)
_DISARMED_TAG = re.compile("‹" + _TAG_AHEAD, re.IGNORECASE)
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‹", "''\"\"<")


def instructions(*names: str) -> str:
    parts = []
    for name in names:
        path = os.path.join(os.path.dirname(__file__), "prompts", f"{name}.txt")
        with open(path, encoding="utf-8") as file:
            parts.append(file.read().strip())
    return "\n\n".join(parts)


def inline(tag: str, text: str, number: int | None = None) -> str:
    """Wrap data in a tag. Nothing in the data can open or close one of ours."""
    attribute = "" if number is None else f' n="{number}"'
    return f"<{tag}{attribute}>{_OUR_TAG.sub('‹', text)}</{tag}>"


def block(tag: str, text: str, number: int | None = None) -> str:
    return inline(tag, f"\n{text}\n", number)


def group(tag: str, *wrapped: str) -> str:
    """Wrap parts that `inline` or `block` has already made safe."""
    return "\n".join((f"<{tag}>", *wrapped, f"</{tag}>"))


def code_block(hunk: Hunk) -> str:
    return block("code", f"{hunk.path}\n{hunk.marked()}")


def excerpt_block(excerpt: Excerpt) -> str:
    said = (block(quote.speaker, quote.text, quote.turn) for quote in excerpt.quotes)
    return group("session", *said, *map(code_block, excerpt.hunks))


def copied(value: object) -> str:
    """Code that a reply copied from the prompt, as a string or a list of lines, for looking up."""
    lines = value if isinstance(value, list) else [value]
    return _DISARMED_TAG.sub("<", "\n".join(line for line in lines if isinstance(line, str)))


def quoted(value: object) -> str:
    """A reply's string, to be looked for in text that is masked already.

    Masking goes by context, so masking the quote again could hide a word that its source shows.
    """
    if not isinstance(value, str):
        return ""
    return printable(_DISARMED_TAG.sub("<", value)).strip()[: limits.FIELD_CHARS]


def field(value: object, limit: int = limits.FIELD_CHARS) -> str:
    """A reply's string, fit to be stored and shown; empty if it is no string."""
    if not isinstance(value, str):
        return ""
    return mask_reply(printable(_DISARMED_TAG.sub("<", value))).strip()[:limit]


def strings_in(value: object, read: Callable[[object], str]) -> list[str]:
    return list(filter(None, map(read, value))) if isinstance(value, list) else []


def is_quoted_from(quote: str, source: str) -> bool:
    """Models re-wrap lines and straighten quotation marks, and a true quote must survive that."""
    wanted = _comparable(quote)
    return any(character.isalnum() for character in wanted) and wanted in _comparable(source)


def _comparable(text: str) -> str:
    return fold(unicodedata.normalize("NFKC", printable(text)).translate(_PLAIN_PUNCTUATION))
