"""Scripted chat completions on loopback, with the rules that all services share.

It takes the same scripts as the Messages API server, so one test can run against both.
"""

import itertools
import json

from tests.support.model import Plain, ScriptedModel

_ids = itertools.count(1)
_REASONS = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "model_length",
    "refusal": "content_filter",
}
_FIELDS = {
    "system": {"content"},
    "user": {"content"},
    "assistant": {"content", "tool_calls", "reasoning_content", "reasoning", "reasoning_details"},
    "tool": {"content", "tool_call_id"},
}


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def stream(*chunks):
    """Exactly these events."""
    text = "".join(f"data: {json.dumps(each)}\n\n" for each in chunks) + "data: [DONE]\n\n"
    return Plain(200, text, {"Content-Type": "text/event-stream"})


class ScriptedChat(ScriptedModel):
    path = "/v1/chat/completions"

    def tool_results(self):
        messages = reversed(self.requests[-1]["messages"])
        results = list(itertools.takewhile(lambda each: each["role"] == "tool", messages))
        return [
            {"content": text.removeprefix("Error: "), "is_error": text.startswith("Error: ")}
            for text in (each["content"] for each in reversed(results))
        ]

    def spell(self, event):
        if event.get("type") == "ping":
            return ": keep-alive\n\n"
        return f"data: {json.dumps(event) if event else '[DONE]'}\n\n"

    def events(self, answer, body, input_tokens):
        deltas = [each for pair in enumerate(answer.blocks) for each in _deltas(*pair)]
        yield chunk(role="assistant", content="")
        yield from deltas[:-1] if answer.fault else deltas
        if answer.fault:
            return
        yield chunk(_REASONS.get(answer.stop_reason, answer.stop_reason))
        if body.get("stream_options", {}).get("include_usage"):
            usage = {"input_tokens": input_tokens, "output_tokens": 20} | answer.usage
            cached = usage.get("cache_read_input_tokens", 0)
            counts = {
                "prompt_tokens": usage["input_tokens"] + cached,
                "completion_tokens": usage["output_tokens"],
                "prompt_tokens_details": {"cached_tokens": cached},
            }
            yield {"choices": [], "usage": counts}
        yield {}

    def faults(self, body):
        messages = body["messages"]
        if not (body.get("stream") and body.get("model")) or body.get("tools") == []:
            yield "stream and model are required, and tools cannot be empty"
        if "cache_control" in json.dumps(body):
            yield "unknown field cache_control"
        for tool in body.get("tools", []):
            if tool["type"] != "function" or tool["function"]["parameters"]["type"] != "object":
                yield "a tool must be a function whose parameters are an object"
        roles = [each["role"] for each in messages]
        if "system" in roles[1:] or roles[-1] not in ("user", "tool"):
            yield "the system message comes first, and the user's or a tool's last"
        if any(one == other != "tool" for one, other in itertools.pairwise(roles)):
            yield "roles must alternate"
        for message in messages:
            if extra := message.keys() - _FIELDS[message["role"]] - {"role"}:
                yield f"unknown fields {extra}"
        yield from _pairing_faults(messages)


def _deltas(index, block):
    def halves(text):
        return text[: len(text) // 2], text[len(text) // 2 :]

    if block["type"] == "text":
        return [chunk(content=piece) for piece in halves(block["text"])]
    if block["type"] == "thinking":
        return [chunk(reasoning_content=piece) for piece in halves(block["thinking"])]
    call_id, function = block.get("id", f"call_{next(_ids)}"), {"name": block["name"]}
    pieces = halves(block.get("written") or json.dumps(block["input"]))
    return [
        chunk(tool_calls=[{"index": index, "id": call_id, "function": function}]),
        *(chunk(tool_calls=[{"index": index, "function": {"arguments": p}}]) for p in pieces),
    ]


def _pairing_faults(messages):
    asked, seen = [], set()
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in asked:
                yield "a tool message must answer a call of the message before"
            asked = [each for each in asked if each != message["tool_call_id"]]
            continue
        if asked:
            yield "each call needs a tool message"
        for call in message.get("tool_calls", []):
            if not 0 < len(call["id"]) <= 40 or call["id"] in seen:
                yield "ids must be unique, and of 1 to 40 characters"
            if not isinstance(json.loads(call["function"]["arguments"]), dict):
                yield "arguments must be a JSON object"
            seen.add(call["id"])
            asked.append(call["id"])
    if asked:
        yield "the last call has no tool message"
