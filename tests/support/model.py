"""A scripted Messages API on loopback, which refuses what the real one is documented to refuse."""

import contextlib
import itertools
import json
import re
import threading
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-test-0123456789"
_ids = itertools.count(1)
_FIELDS = {
    "text": {"text", "citations"},
    "thinking": {"thinking", "signature"},
    "tool_use": {"id", "name", "input"},
    "tool_result": {"tool_use_id", "content", "is_error"},
    "server_tool_use": {"id", "name", "input"},
    "web_search_tool_result": {"tool_use_id", "content"},
}


class Answer(NamedTuple):
    """A streamed reply. `a + b` is one reply with the blocks of both."""

    blocks: list
    stop_reason: str = "end_turn"
    # None, or how the stream goes wrong in its last block: "end", "drop", "overload", "pings"
    # or "endless".
    fault: str | None = None
    usage: dict = {}

    def __add__(self, other):
        return other._replace(blocks=self.blocks + other.blocks)

    def but(self, **changes):
        return self._replace(**changes)


class Plain(NamedTuple):
    """A reply that is not a stream."""

    status: int
    body: str
    headers: dict = {}


def say(text):
    return Answer([{"type": "text", "text": text}])


def cite(text, url, title):
    citation = {"type": "web_search_result_location", "url": url, "title": title}
    return Answer(
        [{"type": "text", "text": text, "citations": [citation | {"encrypted_index": "x"}]}]
    )


def miscall(tool, written):
    """A call whose arguments are this text, be it JSON or not."""
    return Answer([{"type": "tool_use", "name": tool, "input": {}, "written": written}], "tool_use")


def think(text):
    return Answer([{"type": "thinking", "thinking": text, "signature": f"signed:{text}"}])


def call(tool, /, **arguments):
    return Answer([{"type": "tool_use", "name": tool, "input": arguments}], "tool_use")


def search(query, finished=True):
    """A search that the server runs itself."""
    use_id = f"srvtoolu_{next(_ids)}"
    use = {"type": "server_tool_use", "id": use_id, "name": "web_search", "input": {"query": query}}
    hit = {"type": "web_search_result", "url": "https://a.example/", "title": query}
    found = [hit | {"encrypted_content": "opaque"}]
    result = {"type": "web_search_tool_result", "tool_use_id": use_id, "content": found}
    return Answer([use, result] if finished else [use], "pause_turn")


def refuse(status, message="refused", headers=None):
    body = {"type": "error", "error": {"type": "api_error", "message": message}}
    return Plain(status, json.dumps(body), {"Content-Type": "application/json", **(headers or {})})


class ScriptedModel:
    """A queued reply is an Answer, a Plain, or a function from the request's body to either."""

    path = "/v1/messages"

    def __init__(self, port=0):
        # What it lists as its models.
        self.names = []
        self.requests = []
        # Of each request, with names in lower case.
        self.headers = []
        # Why requests were refused as invalid.
        self.complaints = []
        self._replies = deque()
        # By signature, what came before each thinking block that was given out.
        self._prefixes = defaultdict(list)
        self._closed = threading.Event()
        model = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                self.close_connection = True
                with contextlib.suppress(ConnectionError):
                    model._serve(self)

            def do_GET(self):
                self.close_connection = True
                model._list(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def script(self, *replies):
        self._replies.extend(replies)

    def tool_results(self):
        """The results that the latest request ended with."""
        last = self.requests[-1]["messages"][-1]["content"]
        return [block for block in last if block["type"] == "tool_result"]

    def forget(self):
        for record in (self.names, self.requests, self.headers, self.complaints, self._replies):
            record.clear()

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def spell(self, event):
        return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"

    def events(self, answer, body, input_tokens):
        for block in answer.blocks:
            if "signature" in block:
                self._prefixes[block["signature"]].append(_prefix(body, len(body["messages"])))
        return _events(answer, body["model"], input_tokens)

    def faults(self, body):
        yield from _faults(body)
        for at, message in enumerate(body["messages"]):
            for block in message["content"]:
                known = self._prefixes.get(block.get("signature"))
                if known and _prefix(body, at) not in known:
                    yield "the thinking block is bound to a different conversation"

    def refusal(self, body):
        """Why a valid request is refused, by a server with rules of its own. It may be a Plain."""

    def _send(self, http, event):
        data = self.spell(event).encode()
        http.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))

    def aside(self, path):
        """The reply at a path that is not the model's, if there is one."""
        listing = json.dumps({"data": [{"id": name} for name in self.names]})
        is_listing = path.partition("?")[0] == "/v1/models"
        return Plain(200, listing, {"Content-Type": "application/json"}) if is_listing else None

    def _list(self, http):
        self.headers.append({name.lower(): value for name, value in http.headers.items()})
        _write(http, self.aside(http.path) or refuse(404))

    def _serve(self, http):
        raw = http.rfile.read(int(http.headers["Content-Length"]))
        if reply := self.aside(http.path):
            _write(http, reply)
            return
        body = json.loads(raw)
        self.headers.append({name.lower(): value for name, value in http.headers.items()})
        self.requests.append(body)
        reply = self._choose(http.path, body)
        if isinstance(reply, Plain):
            _write(http, reply)
            return
        _begin(http, 200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in self.events(reply, body, len(raw) // 4):
            self._send(http, event)
        while reply.fault == "endless" and not self._closed.is_set():
            self._send(http, event)
        while reply.fault == "pings" and not self._closed.wait(0.05):
            self._send(http, {"type": "ping"})
        if reply.fault == "overload":
            error = {"type": "overloaded_error", "message": "Overloaded"}
            self._send(http, {"type": "error", "error": error})
        if reply.fault != "drop":
            http.wfile.write(b"0\r\n\r\n")

    def _choose(self, path, body):
        if path != self.path:
            return refuse(404, f"no such path: {path}")
        if complaint := next(self.faults(body), None):
            self.complaints.append(complaint)
            return refuse(400, complaint)
        if reason := self.refusal(body):
            return reason if isinstance(reason, Plain) else refuse(400, reason)
        reply = self._replies.popleft() if self._replies else say("ok")
        return reply(body) if callable(reply) else reply


def _write(http, reply):
    data = reply.body.encode()
    _begin(http, reply.status, {"Content-Length": len(data), **reply.headers})
    http.wfile.write(data)


def _begin(http, status, headers):
    http.send_response(status)
    for name, value in {"Connection": "close", **headers}.items():
        http.send_header(name, value)
    http.end_headers()


def _events(answer, model, input_tokens):
    usage = {"input_tokens": input_tokens, "output_tokens": 20} | answer.usage
    message = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": model}
    message |= {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    yield {"type": "message_start", "message": message}
    for index, block in enumerate(answer.blocks):
        start, deltas = _split(block)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        is_cut = index == len(answer.blocks) - 1 and answer.fault
        for delta in deltas[:1] if is_cut else deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        if not is_cut:
            yield {"type": "content_block_stop", "index": index}
    if not answer.fault:
        ending = {"stop_reason": answer.stop_reason, "stop_sequence": None}
        searches = sum(block["type"] == "web_search_tool_result" for block in answer.blocks)
        output = {
            "output_tokens": usage["output_tokens"],
            "server_tool_use": {"web_search_requests": searches},
        }
        yield {"type": "message_delta", "delta": ending, "usage": output}
        yield {"type": "message_stop"}


def _split(block):
    """A block as it starts, and the deltas that complete it."""

    def halves(kind, field, text):
        middle = len(text) // 2
        return [{"type": kind, field: piece} for piece in (text[:middle], text[middle:])]

    if block["type"] == "text":
        cited = [{"type": "citations_delta", "citation": c} for c in block.get("citations", [])]
        return {"type": "text", "text": ""}, cited + halves("text_delta", "text", block["text"])
    if block["type"] == "thinking":
        deltas = halves("thinking_delta", "thinking", block["thinking"])
        deltas.append({"type": "signature_delta", "signature": block["signature"]})
        return block | {"thinking": "", "signature": ""}, deltas
    if "input" in block:
        deltas = halves(
            "input_json_delta", "partial_json", block.get("written") or json.dumps(block["input"])
        )
        start = {"id": f"toolu_{next(_ids)}", **block, "input": {}}
        return {name: value for name, value in start.items() if name != "written"}, deltas
    return block, []


def _prefix(body, count):
    """What a signature holds its thinking to. Earlier thinking may be left out."""
    blocks = [block for message in body["messages"][:count] for block in message["content"]]
    return [
        {name: value for name, value in each.items() if name != "cache_control"}
        for each in (*body.get("system", []), *body.get("tools", []), *blocks)
        if each.get("type") != "thinking"
    ]


def _faults(body):
    messages, tools, system = body["messages"], body.get("tools", []), body.get("system", [])
    if not (body.get("stream") and body.get("model") and body.get("max_tokens", 0) > 0):
        yield "stream, model and max_tokens are required"
    if not messages or messages[0]["role"] != "user":
        yield "the first message must be the user's"
    blocks = [block for message in messages for block in message["content"]]
    if sum("cache_control" in item for item in (*blocks, *tools, *system)) > 4:
        yield "at most 4 blocks may have cache_control"
    ids = [block["id"] for block in blocks if "id" in block]
    if len(set(ids)) < len(ids) or not all(re.fullmatch(r"[\w-]+", each) for each in ids):
        yield "tool_use ids must be unique and plain"
    for block in (*blocks, *system):
        yield from _block_faults(block)
    for message in messages:
        yield from _blank_faults(message)
        if message["content"] and message["content"][-1]["type"] == "thinking":
            yield "the final block in an assistant message cannot be `thinking`"
    yield from _format_faults(body.get("output_config", {}).get("format", {}))
    yield from _tool_faults(tools)
    yield from _pairing_faults(messages)
    yield from _server_tool_faults(messages, tools)


def _block_faults(block):
    kind = block["type"]
    if extra := block.keys() - _FIELDS[kind] - {"type", "cache_control"}:
        yield f"{kind}: extra fields {extra}"
    if kind == "text" and not block["text"]:
        yield "text blocks must not be empty"
    if kind == "tool_result" and block.get("is_error") and not block.get("content"):
        yield "an error result must have content"
    if kind == "thinking" and block["signature"] != f"signed:{block['thinking']}":
        yield "thinking blocks cannot be changed"


def _blank_faults(message):
    """White space may stand only among a model's words, where the API itself puts it."""
    texts = [block["text"].strip() for block in message["content"] if block["type"] == "text"]
    if not all(texts) and (message["role"] == "user" or not any(texts)):
        yield "text blocks must hold more than white space"


def _tool_faults(tools):
    if len({tool["name"] for tool in tools}) < len(tools):
        yield "tool names must be unique"
    for tool in tools:
        if "type" not in tool and tool["input_schema"].get("type") != "object":
            yield "input_schema must be of type object"
        if {"anyOf", "oneOf", "allOf"} & tool.get("input_schema", {}).keys():
            yield "input_schema does not support oneOf, allOf, or anyOf at the top level"
        for key in tool.get("input_schema", {}).get("properties", {}):
            if not re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", key):
                yield "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'"
        if tool.get("max_uses", 1) < 1:
            yield "max_uses must be positive"


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects_in(inner)


def _format_faults(wanted):
    for schema in objects_in(wanted.get("schema")):
        if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
            yield "output_config.format: additionalProperties must be false"
        if "type" in schema and {"minimum", "maximum", "minLength", "maxLength"} & schema.keys():
            yield "output_config.format: limits on numbers and texts are not supported"


def _pairing_faults(messages):
    asked = []
    for message in messages:
        content = message["content"]
        if not content:
            yield "messages must have content"
        answered = [block["tool_use_id"] for block in content if block["type"] == "tool_result"]
        if sorted(answered) != sorted(asked):
            yield "each tool_use needs one tool_result, in the next message"
        if any(block["type"] != "tool_result" for block in content[: len(answered)]):
            yield "tool results must come first"
        asked = [block["id"] for block in content if block["type"] == "tool_use"]
    if asked:
        yield "the last tool_use has no tool_result"


def _server_tool_faults(messages, tools):
    pending = set()
    for block in (block for message in messages for block in message["content"]):
        if block["type"] == "server_tool_use":
            pending.add(block["id"])
        elif block["type"] == "web_search_tool_result":
            if block["tool_use_id"] not in pending:
                yield "a search result has no server_tool_use"
            pending.discard(block["tool_use_id"])
    can_search = any(tool.get("type", "").startswith("web_search") for tool in tools)
    last = messages[-1]
    is_prompt = last["role"] == "user" and last["content"][-1]["type"] == "text"
    if pending and (is_prompt or not can_search):
        yield "a server_tool_use was left without its result"
    if last["role"] == "assistant" and not can_search:
        yield "the conversation must end with a user message"
