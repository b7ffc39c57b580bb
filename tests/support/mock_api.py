"""A mock Messages API that the real Claude Code CLI can talk to.

    api.script(Text("Done."), ToolUse("Bash", {"command": "ls"}), [Text("So"), ToolUse(...)])
    api.script(lambda request: Text(request.tool_results[-1]))
    api.reply("seed", ApiError(529))

`script` feeds a session's turns in order, and "OK." follows the last. grask's own calls get valid
replies for their stage, unless `reply` says otherwise. Every request is kept in `requests`.
"""

import contextlib
import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple, Optional

from tests.support.fake_claude_replies import default_reply

# The launcher that `RealCli` puts on PATH copies GRASK_STAGE into this header.
STAGE_HEADER = "x-grask-stage"

_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


class Text(NamedTuple):
    text: str


class ToolUse(NamedTuple):
    name: str
    input: dict


class Stop(NamedTuple):
    """Last in a turn's list of blocks: why the model stopped, and how much it is billed for."""

    reason: str
    output_tokens: int = 50


class ApiError(NamedTuple):
    status: int
    message: str = "The mock refused this request."


def plan_headers(fields):
    """How the API reports a subscription's limits. Each resets in an hour."""
    resets = dict.fromkeys(("reset", "5h-reset", "7d-reset"), int(time.time()) + 3600)
    fields = {**resets, "representative-claim": "five_hour", **fields}
    return {f"anthropic-ratelimit-unified-{name}": str(value) for name, value in fields.items()}


class ApiRequest(NamedTuple):
    stage: Optional[str]
    body: dict
    raw: str
    size: int
    path: str = ""
    headers: Optional[dict] = None

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def system(self):
        return _text(self.body.get("system", ""))

    @property
    def prompt(self):
        """The text of every user message."""
        return _text(self._user_blocks())

    @property
    def tool_results(self):
        results = [block for block in self._user_blocks() if block["type"] == "tool_result"]
        return [_text(block.get("content", "")) for block in results]

    def _user_blocks(self):
        messages = [message for message in self.body["messages"] if message["role"] == "user"]
        return [block for message in messages for block in _blocks(message["content"])]


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(content):
    return "\n".join(block["text"] for block in _blocks(content) if block["type"] == "text")


class MockApi:
    """Serves on `listener`, a listening socket that may belong to another network namespace.

    `respond` maps an `ApiRequest` to a turn, and can be replaced to take over every request.
    `headers` are added to every response.
    """

    def __init__(self, listener):
        self.url = "http://{}:{}".format(*listener.getsockname())
        self.requests = []
        self.errors = []
        self.headers = {}
        self.respond = self._scripted_turn
        self._turns = []
        self._stages = {}
        self._ids = itertools.count(1)
        self._server = ThreadingHTTPServer(listener.getsockname(), _Handler, False)
        self._server.socket.close()
        self._server.socket = listener
        self._server.api = self
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *turns):
        """A turn is a block, a list of blocks, an `ApiError`, or a function of the request."""
        self._turns.extend(turns)

    def reply(self, stage, *turns):
        """Script one of grask's stages. A dict is sent as JSON text, and the last turn repeats."""
        self._stages[stage] = list(turns)

    @property
    def stage_requests(self):
        return [request for request in self.requests if request.stage]

    @property
    def session_requests(self):
        return [request for request in self.requests if request.tools and not request.stage]

    def close(self):
        """Stop listening, so that connections are refused."""
        self._server.shutdown()
        self._server.server_close()

    def _scripted_turn(self, request):
        if request.stage:
            turns = self._stages.get(request.stage)
            if not turns:
                return default_reply(request.stage, request.prompt)
            return turns.pop(0) if len(turns) > 1 else turns[0]
        # A session also asks, without tools, for side matters such as its title.
        return self._turns.pop(0) if request.tools and self._turns else Text("OK.")

    def answer(self, request):
        """The status, headers and body that go back."""
        self.requests.append(request)
        try:
            turn = self.respond(request)
            turn = turn(request) if callable(turn) else turn
        except Exception as error:
            self.errors.append(error)
            turn = ApiError(400, f"The test's script failed: {error!r}")
        if isinstance(turn, ApiError):
            error = {"type": _ERROR_TYPES.get(turn.status, "api_error"), "message": turn.message}
            headers = {"content-type": "application/json"}
            return turn.status, headers, json.dumps({"type": "error", "error": error})
        turn = Text(json.dumps(turn, ensure_ascii=False)) if isinstance(turn, dict) else turn
        message = self._message(request, turn if isinstance(turn, list) else [turn])
        if not request.body.get("stream"):
            return 200, {"content-type": "application/json"}, json.dumps(message)
        events = (f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(message))
        return 200, {"content-type": "text/event-stream"}, "".join(events)

    def _message(self, request, blocks):
        uses_tool = any(isinstance(block, ToolUse) for block in blocks)
        stop = Stop("tool_use" if uses_tool else "end_turn")
        if blocks and isinstance(blocks[-1], Stop):
            *blocks, stop = blocks
        content = [
            {"type": "tool_use", "id": f"toolu_{next(self._ids)}", **block._asdict()}
            if isinstance(block, ToolUse)
            else {"type": "text", "text": block.text}
            for block in blocks
        ]
        return {
            "id": f"msg_{next(self._ids)}",
            "type": "message",
            "role": "assistant",
            "model": request.body.get("model"),
            "content": content,
            "stop_reason": stop.reason,
            "stop_sequence": None,
            "usage": {"input_tokens": request.size // 4, "output_tokens": stop.output_tokens},
        }


def _events(message):
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty}}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": stop, "usage": message["usage"]}
    yield {"type": "message_stop"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        # Any prefix is served, so that a test can tell one gateway from another. Bedrock invokes.
        if not path.endswith(("/v1/messages", "/invoke", "/invoke-with-response-stream")):
            self.send_error(404)
            return
        sent = {name.lower(): value for name, value in self.headers.items()}
        stage = sent.get(STAGE_HEADER)
        request = ApiRequest(stage, json.loads(raw), raw.decode(), len(raw), path, sent)
        status, headers, text = self.server.api.answer(request)
        headers, body = {**headers, **self.server.api.headers}, text.encode()
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            for name, value in {**headers, "content-length": str(len(body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass
