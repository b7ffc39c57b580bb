"""Reading what was typed as a key, the same way on every surface."""

from __future__ import annotations

from unicodedata import east_asian_width, normalize


def as_key(typed: str) -> str:
    """Caps Lock, or an input method's full-width letters and digits, still press the key.

    Nothing else is folded: some layouts have a key for `²` or `ª`, which is no answer.
    """
    narrow = (normalize("NFKC", each) if east_asian_width(each) == "F" else each for each in typed)
    return "".join(narrow).lower()
