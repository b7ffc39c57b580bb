"""Turns what `claude -p` printed into a reply or a named failure, and a report on the plan."""

from __future__ import annotations

import json
import re
import sys
from typing import Any

from grask_core import limits
from grask_core.claude.child import Output
from grask_core.claude.reply import TOO_DEEP, final_object
from grask_core.claude.settings import section
from grask_core.errors import CallFailed
from grask_core.states import Failure
from grask_core.text import clip

_OVER_BUDGET = "error_max_budget_usd"
# The CLI's names for failures, in a result or a message. The first that is present wins.
_FAILURE_BY_MARKER = {
    "refusal": Failure.REFUSED,
    _OVER_BUDGET: Failure.BUDGET,
    "max_output_tokens": Failure.TOO_COSTLY,
    "provider_credentials": Failure.CLOUD_LOGIN,
    "cloud_credential_error": Failure.CLOUD_LOGIN,
    "no_credential": Failure.NO_LOGIN,
    "token_revoked": Failure.NO_LOGIN,
    "authentication_failed": Failure.NO_LOGIN,
    "usage_limit_reached": Failure.USAGE_LIMIT,
    "billing_error": Failure.USAGE_LIMIT,
    "connection_failed": Failure.NETWORK,
    "prompt_too_long": Failure.TOO_LONG,
    "blocking_limit": Failure.TOO_LONG,
}
_FAILURE_BY_STATUS = {
    401: Failure.NO_LOGIN,
    402: Failure.USAGE_LIMIT,
    408: Failure.TIMEOUT,
    413: Failure.TOO_LONG,
    429: Failure.USAGE_LIMIT,
    529: Failure.OVERLOADED,
}
_NEVER_BILLED = (
    *(Failure.NO_CLI, Failure.NO_LOGIN, Failure.CLOUD_LOGIN),
    *(Failure.USAGE_LIMIT, Failure.OVERLOADED, Failure.TOO_LONG),
)
# This can arrive unmarked and with exit status 0, as if the model had said it.
_NOT_LOGGED_IN = re.compile(r"^Not logged in\b[^{]*\Z", re.MULTILINE)
_UNKNOWN_FLAG = re.compile(r"unknown option|option '.*' argument '.*' is invalid")
_DOCUMENT_START = re.compile(r'^(?:\{\s*"|\[\s*\{)', re.MULTILINE)

Event = dict[str, Any]


def read_reply(output: Output, must_end_text: bool) -> tuple[dict[str, Any], float | None]:
    """The model's object, and what the call cost."""
    cost = None
    try:
        *events, result = _events(output.stdout)
        cost = number(result.get("total_cost_usd"))
        said = _model_text(events)
        # The budget is checked after a request, when a whole reply may have been paid for already.
        is_whole = said and result.get("stop_reason") == "end_turn"
        if not (is_whole and result.get("subtype") == _OVER_BUDGET):
            _raise_if_failed(events, result, output, cost)
        return final_object(said or _result_text(result), must_end_text), cost
    except ValueError as error:
        raise CallFailed(Failure.BAD_REPLY, str(error), cost) from None


def plan_report(output: Output) -> Event:
    """What the CLI last said of the subscription's limits. It says nothing of an API key's."""
    try:
        reports = [e for e in _events(output.stdout) if e.get("type") == "rate_limit_event"]
    except ValueError:
        return {}
    return section(reports[-1], "rate_limit_info") if reports else {}


def _events(stdout: str) -> list[Event]:
    """The CLI's events, ending with its result. Other output is taken for the result's text."""
    position = after_events = 0
    while start := _DOCUMENT_START.search(stdout, position):
        try:
            document, position = json.JSONDecoder().raw_decode(stdout, start.start())
        except json.JSONDecodeError:
            break
        except RecursionError:
            raise ValueError(TOO_DEEP) from None
        records = document if isinstance(document, list) else [document]
        events = [record for record in records if isinstance(record, dict)]
        for index, event in enumerate(events):
            if event.get("type") == "result" or event.keys() & {"result", "is_error"}:
                return events[: index + 1]
        if any("type" in event for event in events):
            after_events = position
    return [{"result": stdout[after_events:]}]


def _model_text(events: list[Event]) -> str:
    """Every text block of every message. The result repeats only the last block."""
    messages = [event.get("message") for event in events if event.get("type") == "assistant"]
    contents = [message.get("content") for message in messages if isinstance(message, dict)]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    return "".join(str(block.get("text", "")) for block in blocks if isinstance(block, dict))


def _result_text(result: Event) -> str:
    text = result.get("result")
    return text if isinstance(text, str) else ""


def number(figure: Any) -> float | None:
    """A figure from the CLI, unless it is negative, infinite or no number."""
    is_possible = type(figure) in (int, float) and 0 <= figure < sys.float_info.max
    return float(figure) if is_possible else None


def _raise_if_failed(
    events: list[Event], result: Event, output: Output, cost: float | None
) -> None:
    stderr = clip(output.stderr, limits.FAILURE_SCAN_CHARS)
    if output.status and not output.stdout.strip() and _UNKNOWN_FLAG.search(stderr):
        raise CallFailed(Failure.OLD_CLI, cost_usd=0.0)
    if _NOT_LOGGED_IN.search(clip(_result_text(result), limits.FAILURE_SCAN_CHARS) or stderr):
        raise CallFailed(Failure.NO_LOGIN, cost_usd=cost or 0.0)
    is_error = result.get("is_error") or str(result.get("subtype")).startswith("error")
    if output.status or is_error or result.get("stop_reason") == "refusal":
        kind = _kind(events, result, output.status)
        if cost is None and kind in _NEVER_BILLED:
            cost = 0.0
        raise CallFailed(kind, f"exit status {output.status}", cost)


def _kind(events: list[Event], result: Event, exit_status: int) -> Failure:
    markers = [
        result.get(key) for key in ("api_error", "terminal_reason", "subtype", "stop_reason")
    ]
    markers += [event.get("error") for event in events if event.get("type") == "assistant"]
    for marker, kind in _FAILURE_BY_MARKER.items():
        if marker in markers:
            return kind
    status = result.get("api_error_status")
    if isinstance(status, int) and (status in _FAILURE_BY_STATUS or status >= 500):
        return _FAILURE_BY_STATUS.get(status, Failure.SERVER_ERROR)
    # 126 and 127 come from a launcher that could not start the real program.
    return Failure.NO_CLI if exit_status in (126, 127) else Failure.CLI_ERROR
