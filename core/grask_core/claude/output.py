"""Turns what `claude -p` printed into a reply, or into a named failure."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple

from grask_core import limits
from grask_core.errors import CallFailed
from grask_core.text import clip, one_line, well_formed
from grask_core.types import Reply

_KIND_BY_MARKER = {
    "usage_limit_reached": "usage_limit",
    "no_credential": "no_login",
    "connection_failed": "network",
    "prompt_too_long": "too_long",
    "blocking_limit": "too_long",
    "error_max_structured_output_retries": "bad_reply",
}
_KIND_BY_STATUS = {
    401: "no_login",
    402: "usage_limit",
    408: "timeout",
    413: "too_long",
    429: "usage_limit",
    529: "overloaded",
}
# Older CLIs give only a sentence. The first match wins.
_KIND_BY_WORDING = {
    "no_login": r"not logged in|run /login|invalid api key|authentication_error"
    r"|failed to authenticate|oauth token (?:has )?(?:been )?(?:expired|revoked)",
    "too_long": r"(?:prompt|input) is too long|request too large|context (?:limit|window)",
    "usage_limit": r"(?:usage|rate|hour|weekly|session)[ _]limit|hit your [\w ]{0,20}limit"
    r"|credit balance|out of extra usage",
    "overloaded": r"overload",
    "network": r"connection (?:error|refused|reset)|unable to connect|fetch failed"
    r"|socket hang up|econnre|enotfound|eai_again|e(?:net|host)unreach|etimedout",
    "timeout": r"timed out",
    "server_error": r"internal server error|bad gateway|service unavailable",
}
# How the CLI's own notices begin. Some versions print them as if the model had.
_NOTICE = re.compile(
    r"^[ \t]*(?:error: )?(?:API Error(?::| \()|Not logged in|Invalid API key|Please run /login"
    r"|OAuth token (?:has expired|revoked)|Claude (?:AI )?usage limit reached|You.ve hit your"
    r"|Credit balance is too low|Prompt is too long)",
    re.IGNORECASE | re.MULTILINE,
)
_API_ERROR_BODY = re.compile(r"\s*API Error(?:: | \()\d{3} [\[{]")
_REFUSED_BEFORE_BILLING = {"no_login", "usage_limit", "overloaded", "too_long"}

_DOCUMENT_START = re.compile(r'^[ \t]*(?:\{\s*"|\[\s*\{)', re.MULTILINE)
_REPLY_START = re.compile(r'(?:\[\s*)?\{\s*"')
_STRUCTURE = re.compile(r'\\.|["{}\[\]]', re.DOTALL)
_FENCE_OPENING = re.compile(r"```(?:json)?\s*\Z", re.IGNORECASE)


class Output(NamedTuple):
    status: int
    stdout: str
    stderr: str


def read_reply(output: Output, duration_ms: int, restore: Callable[[str], str] = str) -> Reply:
    """The model's JSON object, with `restore` applied to each string. Raises `CallFailed`."""
    stdout = output.stdout.lstrip("\ufeff")
    cost = None
    try:
        result = _result_record(stdout) or {"result": stdout}
        cost = _cost(result)
        said = result.get("result")
        text = said if isinstance(said, str) else ""
        data = result.get("structured_output")
        if output.status != 0 or _marked_as_error(result) or _is_notice(text or output.stderr):
            raise _failure(result, text, output, cost, duration_ms)
        if not isinstance(data, dict):
            data = _object_in(text)
        return Reply(_cleaned(data, restore), cost, duration_ms)
    except ValueError as error:
        kind = "bad_reply" if output.status == 0 else "cli_error"
        raise CallFailed(kind, str(error), cost, duration_ms) from None


def _result_record(stdout: str) -> dict[str, Any] | None:
    """The CLI's result: alone, or last in an array of events, perhaps among banner lines."""
    result, saw_events = None, False
    for start, end in _json_spans(stdout, _DOCUMENT_START):
        try:
            document = json.loads(stdout[start:end])
        except ValueError:
            saw_events = saw_events or '"type"' in stdout[start:end]
            continue
        for record in document if isinstance(document, list) else [document]:
            if not isinstance(record, dict):
                continue
            saw_events = saw_events or "type" in record
            if record.get("type") == "result" or record.keys() & {"result", "is_error"}:
                result = record
    if result is None and saw_events:
        raise ValueError("the output ends without a result")
    return result


def _json_spans(text: str, opening: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Outermost bracketed spans, so a part of a broken document is never taken for the whole."""
    position = 0
    while found := opening.search(text, position):
        position = _closing(text, found.start())
        yield found.start(), position


def _closing(text: str, start: int) -> int:
    depth, quoted = 0, False
    for token in _STRUCTURE.finditer(text, start):
        mark = token.group()
        if mark == '"':
            quoted = not quoted
        elif not quoted and mark in "{[":
            depth += 1
            if depth > limits.NESTING_DEPTH:
                raise ValueError(f"the JSON is nested over {limits.NESTING_DEPTH} levels deep")
        elif not quoted and mark in "}]":
            depth -= 1
            if depth == 0:
                return token.end()
    return len(text)


def _object_in(text: str) -> dict[str, Any]:
    """Prose may quote other JSON, so a fenced object is preferred, and then the longest."""

    def rank(span: tuple[int, int]) -> tuple[bool, int, int]:
        start, end = span
        fenced = _FENCE_OPENING.search(text, max(start - 20, 0), start) is not None
        return fenced, end - start, start

    best = max(_json_spans(text, _REPLY_START), key=rank, default=None)
    if best is None:
        raise ValueError(f"the reply holds no JSON object: {_detail(text) or 'it is empty'}")
    try:
        # Models put raw line breaks inside strings.
        data = json.loads(text[best[0] : best[1]], strict=False)
    except ValueError as error:
        raise ValueError(f"the reply is not valid JSON: {error}") from None
    if not isinstance(data, dict):
        raise ValueError("the reply is a JSON array, not an object")
    return data


def _cleaned(value: Any, restore: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return restore(well_formed(value))
    if isinstance(value, list):
        return [_cleaned(item, restore) for item in value]
    if isinstance(value, dict):
        return {well_formed(key): _cleaned(item, restore) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def _cost(result: dict[str, Any]) -> float | None:
    figure = result.get("total_cost_usd", result.get("cost_usd"))
    if isinstance(figure, bool) or not isinstance(figure, (int, float)):
        return None
    try:
        return float(figure) if math.isfinite(figure) and figure >= 0 else None
    except OverflowError:
        return None


def _marked_as_error(result: dict[str, Any]) -> bool:
    return bool(result.get("is_error")) or str(result.get("subtype")).startswith("error")


def _is_notice(text: str) -> bool:
    """A model may open with the same words, so text that holds JSON must hold an API's error."""
    if _REPLY_START.search(text):
        return _API_ERROR_BODY.match(text) is not None
    return _NOTICE.search(text) is not None


def _failure(
    result: dict[str, Any], text: str, output: Output, cost: float | None, duration_ms: int
) -> CallFailed:
    errors = result.get("errors")
    # A crash can follow a good reply, and the model's words say nothing about the crash.
    from_model = result.get("is_error") is False and not _is_notice(text)
    parts = ["" if from_model else text, *(errors if isinstance(errors, list) else [])]
    message = "\n".join(str(part) for part in [*parts, output.stderr] if part)
    kind = _kind(result, clip(message, 2 * limits.FAILURE_SCAN_CHARS))
    # 126 and 127 come from a launcher that could not start the real program.
    if kind == "cli_error" and output.status in (126, 127):
        kind = "no_cli"
    if cost is None and (kind in _REFUSED_BEFORE_BILLING or kind == "no_cli"):
        cost = 0.0
    return CallFailed(kind, _detail(message) or f"exit status {output.status}", cost, duration_ms)


def _kind(result: dict[str, Any], message: str) -> str:
    for field in ("api_error", "terminal_reason", "subtype"):
        if kind := _KIND_BY_MARKER.get(str(result.get(field))):
            return kind
    status = result.get("api_error_status")
    if not isinstance(status, int):
        quoted = re.search(r"API Error:? \(?(\d{3})\b", message)
        status = int(quoted.group(1)) if quoted else 0
    if status in _KIND_BY_STATUS:
        return _KIND_BY_STATUS[status]
    if status >= 500:
        return "server_error"
    for kind, wording in _KIND_BY_WORDING.items():
        if re.search(wording, message, re.IGNORECASE):
            return kind
    return "cli_error"


def _detail(message: str) -> str:
    return clip(one_line(clip(message, limits.FAILURE_SCAN_CHARS)), limits.FAILURE_DETAIL_CHARS)
