"""Secrets written as a row of harmless parts: the bytes of a key, or a wallet's recovery phrase."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grask_core import limits
from grask_core.privacy.masking.shapes import Span

_NUMBER = r"(?:0[xX][0-9a-fA-F]{1,16}|\d{1,3})(?:_?[uUi]8?)?(?:\.toU?Byte\(\)| as [ui]8)?(?![\w.])"
_COMMA = r",(?: {0,8}(?://|#)[^\n]{0,80})?[\s+-]{0,80}(?:\(byte\) ?)?"
_NUMBERS = re.compile(
    rf"(?=[\d\\])(?:(?<![\w.]){_NUMBER}(?:{_COMMA}{_NUMBER}){{3,}}|(?:\\x[0-9a-fA-F]{{2}}){{8,}})"
)
_BYTE = re.compile(r"(?://|#).*|[uUi]8|0?[xX]([0-9a-fA-F]+)|(-?\d+)")
_KEY_NAME = re.compile(
    r"(?i:key(?!s|_?(?:code|map|frame|word|board))|secret|priv|seed|passw|psk|token(?!s|_?id)"
    r"|salt|hmac|aes)[^;]{0,100}$"
)
_KEY_SIZES = (16, 24, 32, 48, 64)

# Recovery words have three to eight letters. These common words are never among them.
_WORD = (
    r"(?!(?:the|and|for|with|are|was|not|but|from|has|its|your|our|should|would|which|does|than"
    r"|ipsum)\b)[a-z]{3,8}\b"
)
# A phrase can run over several lines, with at least four words on each line after the first.
_GAP = rf"(?: |\r?\n[+-]?(?={_WORD}(?: {_WORD}){{3}}))"
_PHRASE = re.compile(rf"\b{_WORD}(?:{_GAP}{_WORD}){{11,}}")
_MANY_WORDS = re.compile(r" [a-z]{3,8}(?:\s{1,2}[+-]?[a-z]{3,8}){10}")
# After a word for a wallet, the words may also be numbered, quoted or on lines of their own.
_WALLET = re.compile(r"mnemonic|wallet|bip-?39|metamask|(?:seed|recovery|backup).?(?:phrase|word)")
_LISTED_PHRASE = re.compile(rf"(?i)\b{_WORD}(?:[\s\d\"',.)+|-]{{1,40}}{_WORD}){{11,}}")
# With no such word, an array counts only if its name fits, and it has as many words as a phrase.
_SPACE, _QUOTED = r"[\s+-]{0,80}", rf"[\"']{_WORD}[\"']"
_ARRAY = re.compile(
    r"(?i:(?<![a-z_])words|phrase|seed|secret|recover|restore|backup)[^\n;,]{0,40}?[\[({]"
    rf"{_SPACE}({_QUOTED}(?:,{_SPACE}{_QUOTED}){{11}}(?:(?:,{_SPACE}{_QUOTED}){{3}}){{0,4}})"
    rf",?{_SPACE}[\])}}]"
)


def key_bytes(text: str) -> Iterator[Span]:
    for row in _NUMBERS.finditer(text):
        values: list[int] = []
        for digits, number in _BYTE.findall(row[0]):
            values += bytes.fromhex("0" * (len(digits) % 2) + digits)
            values += [int(number) % 256] if number else []
        has_high_bytes = max(values) > 127
        is_unordered = sorted(values) not in (values, values[::-1])
        if len(values) >= 8 and _KEY_NAME.search(text, max(row.start() - 120, 0), row.start()):
            is_key = has_high_bytes or "x" in row[0] or (len(values) >= 16 and is_unordered)
        else:
            is_varied = len(set(values)) >= 0.75 * len(values)
            is_key = len(values) in _KEY_SIZES and has_high_bytes and is_unordered and is_varied
        if is_key:
            yield row.span()


def recovery_phrases(text: str, lowered: str) -> Iterator[Span]:
    phrases = [at.span() for at in _PHRASE.finditer(text)] if _MANY_WORDS.search(text) else []
    phrases += ((array.start(1) + 1, array.end(1) - 1) for array in _ARRAY.finditer(text))
    for start, end in phrases:
        words = re.findall("[a-z]+", text[start:end])
        # A list in alphabetical order is a vocabulary, such as a language's keywords.
        # Random words seldom repeat, so a few words over and over are no phrase either.
        if words != sorted(set(words)) and len(set(words)) >= 9:
            yield start, end
    searched = 0
    for wallet in _WALLET.finditer(lowered):
        if wallet.end() > searched - limits.MASK_PHRASE_CHARS // 2:
            searched = wallet.end() + limits.MASK_PHRASE_CHARS
            yield from (at.span() for at in _LISTED_PHRASE.finditer(text, wallet.end(), searched))
