"""OpenAI's Responses API. It stores nothing, so reasoning comes sealed and is sent back."""

import json
from collections.abc import Iterator
from typing import Any

import httpx2
import msgspec

from catcron.models.exchange import Listener, Question, Reply, Stop
from catcron.models.meter import Meter
from catcron.models.openai_sdk import OpenAiProvider
from catcron.models.provider import Tokens, checked, with_arguments
from catcron.protocol.messages import (
    Citation,
    Content,
    Image,
    Message,
    Part,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
    as_text,
    calls_to_run,
    of_kind,
)
from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Usage

API = "responses"
Item = dict[str, Any]

_STOPS: dict[str, Stop] = {
    "completed": "end",
    "max_output_tokens": "length",
    "content_filter": "refusal",
}
_HEARD: dict[str, type[Text | Thinking]] = {
    "response.output_text.delta": Text,
    "response.reasoning_text.delta": Thinking,
    "response.reasoning_summary_text.delta": Thinking,
}


class _Place(msgspec.Struct):
    url: str | None = None
    title: str | None = None


class _Piece(msgspec.Struct):
    type: str = ""
    text: str = ""
    annotations: list[_Place] | None = None


class _Action(msgspec.Struct):
    type: str = "search"
    sources: list[_Place] | None = None


class _Fields(msgspec.Struct):
    """The fields of all kinds of item together."""

    type: str
    id: str | None = None
    status: str | None = None
    content: list[_Piece] | None = None
    summary: list[_Piece] | None = None
    call_id: str = ""
    name: str = ""
    arguments: str = ""
    action: _Action | None = None


class _Cached(msgspec.Struct):
    cached_tokens: Tokens | None = None
    cache_write_tokens: Tokens | None = None


class _Counts(msgspec.Struct):
    input_tokens: Tokens = 0
    # With the reasoning.
    output_tokens: Tokens = 0
    input_tokens_details: _Cached | None = None

    def usage(self) -> Usage:
        details = self.input_tokens_details or _Cached()
        read = min(details.cached_tokens or 0, self.input_tokens)
        written = min(details.cache_write_tokens or 0, self.input_tokens - read)
        return Usage(self.input_tokens - read - written, self.output_tokens, written, read)


class _Cause(msgspec.Struct):
    reason: str | None = None


class _Response(msgspec.Struct):
    status: str = ""
    output: list[Item] | None = None
    usage: _Counts | None = None
    incomplete_details: _Cause | None = None


class _Event(msgspec.Struct):
    type: str = ""
    delta: Any = None
    item: Item | None = None
    response: _Response | None = None


class ResponsesApi(OpenAiProvider):
    api_name = "the Responses API"

    def _send(self, question: Question, timeout: httpx2.Timeout) -> httpx2.Response:
        items: list[Any] = [item for each in question.messages for item in _write_message(each)]
        return self._sdk.responses.with_raw_response.create(
            model=self.model.name,
            input=items,
            stream=True,
            store=False,
            max_output_tokens=self.model.reply_tokens,
            timeout=timeout,
            extra_headers=self._headers,
            **self._options(question),
        ).http_response

    def _options(self, question: Question) -> dict[str, Any]:
        # Unless told otherwise, the API would make every argument of a tool a required one.
        tools: list[Item] = [
            {"type": "function", "strict": False, "name": it.name}
            | {"description": it.description, "parameters": it.parameters}
            for it in question.tools
        ]
        effort, schema = self.model.reasoning_effort, question.answer_schema
        answer = {"type": "json_schema", "name": "answer", "strict": False, "schema": schema}
        options = {
            "instructions": question.system,
            "tools": tools + [{"type": "web_search"}] * bool(question.searches),
            "max_tool_calls": question.searches,
            "include": ["reasoning.encrypted_content"]
            + ["web_search_call.action.sources"] * bool(question.searches),
            "reasoning": effort and {"effort": effort},
            "text": schema and {"format": answer},
            "tool_choice": question.must_call and "required",
        }
        return {name: value for name, value in options.items() if value}

    def _read(self, events: Iterator[object], meter: Meter, listener: Listener) -> Reply:
        items: list[Item] = []
        end = None
        for event in (checked(each, _Event) for each in events):
            if isinstance(event.delta, str):
                meter.hear(event.delta)
                if kind := _HEARD.get(event.type):
                    listener.hear(kind(event.delta))
            elif event.type == "response.output_item.done" and event.item:
                items.append(event.item)
                meter.expect_input(0, searches=_is_search(event.item))
            elif event.type in ("response.completed", "response.incomplete"):
                end = event.response
        if end is None:
            raise self._cut_short()
        items = items or end.output or []
        if end.usage:
            meter.report(end.usage.usage(), sum(map(_is_search, items)), is_final=True)
        else:
            listener.note(Why.tokensEstimated())
        return self._reply(items, end)

    def _reply(self, items: list[Item], end: _Response) -> Reply:
        parts = [part for item in items for part in _read_item(item)]
        reason = (end.incomplete_details and end.incomplete_details.reason) or end.status
        stop = _STOPS.get(reason, "other")
        pieces = [piece for item in items for piece in checked(item, _Fields).content or []]
        if any(piece.type == "refusal" for piece in pieces):
            stop = "refusal"
        elif end.usage and end.usage.output_tokens >= self.model.reply_tokens:
            stop = "length"  # llama.cpp calls a reply that it has cut off complete.
        return Reply(parts, "calls" if stop == "end" and calls_to_run(parts) else stop, reason)


def _is_search(item: Item) -> bool:
    """Opening a page that a search has found is not charged for."""
    fields = checked(item, _Fields)
    return fields.type == "web_search_call" and (fields.action or _Action()).type == "search"


def _read_item(item: Item) -> list[Part]:
    fields, native = checked(item, _Fields), {API: item}
    pieces = [*(fields.summary or []), *(fields.content or [])]
    if fields.type == "message":
        sources = _sources([place for piece in pieces for place in piece.annotations or []])
        return [Text("".join(piece.text for piece in pieces), sources, native)]
    if fields.type == "reasoning":
        return [Thinking("\n\n".join(piece.text for piece in pieces), native)]
    if fields.type == "function_call":
        call = ToolCall(fields.call_id, fields.name, {}, native={API: {"id": fields.id}})
        return [with_arguments(call, fields.arguments)]
    if fields.type != "web_search_call":
        return []
    action = {key: it for key, it in (item.get("action") or {}).items() if key != "sources"}
    found: list[Content] = [*_sources((fields.action or _Action()).sources or [])]
    has_failed = fields.status != "completed"
    return [
        ToolCall(fields.id or "", "web_search", action, on_server=True, native=native),
        ToolResult(
            fields.id or "",
            [Text(str(fields.status))] if has_failed else found,
            has_failed,
            {API: {}},
        ),
    ]


def _sources(places: list[_Place]) -> list[Citation]:
    return [Citation(place.url, place.title or "") for place in places if place.url]


def _write_message(message: Message) -> Iterator[Item]:
    if message.role == "user":
        for result in of_kind(message.parts, ToolResult):
            failed = [Text("Error:")] if result.is_error else []
            output = _content([*failed, *result.parts])
            yield {"type": "function_call_output", "call_id": result.call_id, "output": output}
        if said := [part for part in message.parts if isinstance(part, Text | Image | Citation)]:
            yield {"type": "message", "role": "user", "content": _content(said)}
        return
    # An item with its id is refused without the reasoning that led to it, and the reverse.
    is_whole = any(API in part.native for part in of_kind(message.parts, Thinking))
    for part in message.parts:
        own = {} if isinstance(part, Citation | Image) else part.native.get(API, {})
        if isinstance(part, Text):
            kept = {
                key: own[key] for key in ("phase", *["id", "status"] * is_whole) if own.get(key)
            }
            text = {"type": "output_text", "text": part.text, "annotations": []}
            yield {"type": "message", "role": "assistant", "content": [text], **kept}
        elif isinstance(part, ToolCall) and not part.on_server:
            arguments = json.dumps(part.arguments, ensure_ascii=False)
            call = {"call_id": part.id, "name": part.name, "arguments": arguments}
            yield {"type": "function_call", **call, **(own if is_whole and own.get("id") else {})}
        elif own and is_whole:
            yield {key: it for key, it in own.items() if it is not None}


def _content(parts: list[Content]) -> str | list[Item]:
    if not of_kind(parts, Image):
        return as_text(parts)
    return [
        {"type": "input_image", "image_url": f"data:{part.media_type};base64,{part.data}"}
        if isinstance(part, Image)
        else {"type": "input_text", "text": as_text([part])}
        for part in parts
    ]
