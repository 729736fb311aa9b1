"""A scripted Responses API on loopback, as strict as OpenAI's is with `store: false`.

It takes the same scripts as the Messages API server.
"""

import itertools
import json

from tests.support.model import ScriptedModel

_ids = itertools.count(1)
_UNFINISHED = {"max_tokens": "max_output_tokens", "refusal": "content_filter"}
_FIELDS = {
    "message": {"role", "content", "status", "phase"},
    "reasoning": {"summary", "encrypted_content"},
    "function_call": {"call_id", "name", "arguments"},
    "function_call_output": {"call_id", "output"},
    "web_search_call": {"status", "action"},
}


class ScriptedResponses(ScriptedModel):
    path = "/v1/responses"

    def __init__(self, port=0):
        super().__init__(port)
        # By the id of an item, the id of the reasoning that led to it.
        self._reasoned = {}

    def tool_results(self):
        items = reversed(self.requests[-1]["input"])
        outputs = [it["output"] for it in itertools.takewhile(lambda it: "output" in it, items)]
        return [
            {"content": it.removeprefix("Error:").lstrip(), "is_error": it.startswith("Error:")}
            for it in reversed(outputs)
        ]

    def events(self, answer, body, input_tokens):
        yield {"type": "response.created", "response": {"status": "in_progress", "error": None}}
        items = [item for block in answer.blocks if (item := _item(block, body))]
        for before, item in itertools.pairwise(items):
            if before["type"] == "reasoning":
                self._reasoned[item["id"]] = before["id"]
        for item in items:
            yield from _deltas(item)
            if answer.fault and item is items[-1]:
                return
            yield {"type": "response.output_item.done", "item": item}
        usage = {"input_tokens": input_tokens, "output_tokens": 20} | answer.usage
        cached = usage.get("cache_read_input_tokens", 0)
        counts = {
            "input_tokens": usage["input_tokens"] + cached,
            "output_tokens": usage["output_tokens"],
            "input_tokens_details": {"cached_tokens": cached},
        }
        is_whole = answer.stop_reason in ("end_turn", "tool_use", "pause_turn")
        status = "completed" if is_whole else "incomplete"
        cause = None if is_whole else {"reason": _UNFINISHED.get(*[answer.stop_reason] * 2)}
        response = {"status": status, "output": items, "usage": counts, "incomplete_details": cause}
        yield {"type": f"response.{status}", "response": response}

    def faults(self, body):
        items = body["input"]
        if not (body.get("stream") and body.get("store") is False):
            yield "stream must be true, and store false"
        if body["max_output_tokens"] < 16 or {"max_tokens", "messages"} & body.keys():
            yield "max_output_tokens must be at least 16, and chat's fields are unknown"
        for tool in body.get("tools", []):
            if tool["type"] == "function" and tool.get("strict") is not False:
                yield "strict is the default, and then every argument must be required"
        yield from self._item_faults(items)

    def _item_faults(self, items):
        ids = [item.get("id") for item in items]
        for item, following in zip(items, [*ids[1:], None], strict=True):
            if extra := item.keys() - _FIELDS[item["type"]] - {"type", "id"}:
                yield f"unknown parameters {extra}"
            if item["type"] == "reasoning" and not item.get("encrypted_content"):
                yield "items are not persisted when `store` is set to false"
            if item["type"] == "reasoning" and self._reasoned.get(following) != item["id"]:
                yield "an item of type 'reasoning' was provided without its required following item"
            if self._reasoned.get(item.get("id"), ids[0]) not in ids:
                yield "an item was provided without its required 'reasoning' item"
        asked, answered = (
            [item["call_id"] for item in items if item["type"] == kind]
            for kind in ("function_call", "function_call_output")
        )
        if sorted(asked) != sorted(answered) or len(set(asked)) < len(asked):
            yield "each function call needs one output"


def _item(block, body):
    number = next(_ids)
    if block["type"] == "text":
        notes = [it | {"type": "url_citation"} for it in block.get("citations", [])]
        content = [{"type": "output_text", "text": block["text"], "annotations": notes}]
        return {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}
    if block["type"] == "thinking":
        is_sealed = "reasoning.encrypted_content" in body.get("include", [])
        summary = [{"type": "summary_text", "text": block["thinking"]}]
        item = {"type": "reasoning", "id": f"rs_{number}", "summary": summary}
        return item | {"encrypted_content": block["signature"] if is_sealed else None}
    if block["type"] == "server_tool_use":
        action = {"type": "search", **block["input"], "sources": [{"url": "https://a.example/"}]}
        item = {"type": "web_search_call", "id": f"ws_{number}"}
        return item | {"status": "completed", "action": action}
    if block["type"] == "tool_use":
        item = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}"}
        arguments = block.get("written") or json.dumps(block["input"])
        return item | {"name": block["name"], "arguments": arguments}
    return None


def _deltas(item):
    texts = {
        "output_text": "".join(each["text"] for each in item.get("content", [])),
        "reasoning_summary_text": "".join(each["text"] for each in item.get("summary", [])),
        "function_call_arguments": item.get("arguments"),
    }
    return [{"type": f"response.{kind}.delta", "delta": it} for kind, it in texts.items() if it]
