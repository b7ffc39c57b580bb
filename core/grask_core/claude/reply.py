"""Finding the reply in what a model wrote: its last JSON object.

Thinking and earlier objects are drafts.
"""

from __future__ import annotations

import json
import math
import re
from typing import Any

from grask_core import limits
from grask_core.text import well_formed

TOO_DEEP = f"the JSON is nested over {limits.NESTING_DEPTH} levels deep"
# A prompt has this word joiner before each @-mention, and the model may copy it into a quote.
JOINER = "\u2060"

_THINKING = "think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad|draft"
# A `{}` in the middle of a line is prose about code.
_OBJECT_OR_THINKING_TAG = re.compile(
    rf'\{{\s*"|^\{{\s*\}}|<(/?)((?:\w+:)?(?:{_THINKING}))(?:\s[^<>]*)?>',
    re.IGNORECASE | re.MULTILINE,
)
_CLOSING_MARKUP = re.compile(r"</\w+>|[\s`~.]")
_JOINED_MENTION = re.compile(JOINER + r"(?=@+[^\s@])")
# Models put raw line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


def final_object(text: str, must_end_text: bool) -> dict[str, Any]:
    """Raises `ValueError`, with the reason. `must_end_text` allows no words after the object."""
    position, objects = 0, 0
    last: tuple[Any, int, int] | None = None
    fault = "the reply has no JSON object"
    # An object is passed over whole, so a tag inside one of its strings is only text.
    while part := _OBJECT_OR_THINKING_TAG.search(text, position):
        is_closing, tag = part.groups()
        if tag:
            # Some gateways drop the opening tag, so a closing one makes a draft of all before it.
            position = part.end() if is_closing else _end_of_thinking(text, tag, part.end())
            last, objects = None, 0
            continue
        objects += 1
        if objects > limits.REPLY_DRAFTS:
            raise ValueError(f"the reply has over {limits.REPLY_DRAFTS} JSON objects")
        try:
            data, position = _DECODER.raw_decode(text, part.start())
            last = data, part.start(), position
        except json.JSONDecodeError as error:
            fault = f"the reply is not valid JSON: {error}"
            last, position = None, max(error.pos, part.end())
        except RecursionError:
            raise ValueError(TOO_DEEP) from None
    if last is None:
        raise ValueError(fault)
    data, start, end = last
    after = _CLOSING_MARKUP.sub("", text[end:])
    # JSON's own punctuation shows that the object is only a part of something larger.
    if after and (must_end_text or after[0] in ",]}"):
        raise ValueError("the reply goes on after its JSON object")
    # One that follows another in the middle of a line may be an example, or a part of it.
    if objects > 1 and text[start - 1] != "\n":
        raise ValueError("the reply has several JSON objects")
    cleaned: dict[str, Any] = _storable(data, depth=1)
    return cleaned


def _end_of_thinking(text: str, tag: str, position: int) -> int:
    closing = re.compile(f"</{tag}\\s*>", re.IGNORECASE).search(text, position)
    if closing is None:
        raise ValueError("the reply ends inside the model's thinking")
    return closing.end()


def _storable(value: Any, depth: int) -> Any:
    if isinstance(value, (list, dict)) and depth > limits.NESTING_DEPTH:
        raise ValueError(TOO_DEEP)
    if isinstance(value, str):
        return _JOINED_MENTION.sub("", well_formed(value))
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {well_formed(key): _storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
