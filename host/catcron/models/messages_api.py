"""Anthropic's Messages API, which other servers also speak."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

import anthropic
import httpx2
import msgspec

from catcron.models.endpoints import Endpoint
from catcron.models.exchange import Listener, Question, Reply, Stop, estimated_tokens
from catcron.models.messages_format import API, Block, read_block, write_message
from catcron.models.meter import Meter
from catcron.models.provider import Provider, Tokens, Unreadable, checked, with_arguments
from catcron.models.tool_schemas import claudes_keys, with_keys
from catcron.protocol.messages import Part, Text, Thinking, ToolCall, calls_to_run
from catcron.protocol.model_apis import ANTHROPIC
from catcron.protocol.tasks import Usage

_CACHE = {"cache_control": {"type": "ephemeral"}}
# The oldest version: a task may name any model.
_SEARCH = {"type": "web_search_20250305", "name": "web_search"}
_STOPS: dict[str, Stop] = {
    "end_turn": "end",
    "stop_sequence": "end",
    "tool_use": "calls",
    "pause_turn": "pause",
    "max_tokens": "length",
    "model_context_window_exceeded": "window",
    "refusal": "refusal",
    "schema_enforcement_failed": "schema",
}


class _Searches(msgspec.Struct):
    web_search_requests: Tokens | None = None


class _Totals(msgspec.Struct):
    """A stream gives running totals, and may leave any of them out."""

    input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None
    cache_creation_input_tokens: Tokens | None = None
    cache_read_input_tokens: Tokens | None = None
    server_tool_use: _Searches | None = None


class _Start(msgspec.Struct):
    usage: _Totals | None = None


class _Delta(msgspec.Struct):
    text: str = ""
    thinking: str = ""
    signature: str = ""
    partial_json: str = ""
    citation: dict[str, Any] | None = None
    stop_reason: str | None = None


class _Event(msgspec.Struct):
    type: str = ""
    index: int = 0
    message: _Start | None = None
    content_block: Block | None = None
    delta: _Delta | None = None
    usage: _Totals | None = None


class MessagesApi(Provider):
    api_name = "the Messages API"
    status_error = anthropic.APIStatusError
    connection_error = anthropic.APIConnectionError

    def _make_client(self, endpoint: Endpoint, key: str, http: httpx2.Client) -> None:
        # The SDK would send these to any address, and has no argument against it.
        os.environ.pop("ANTHROPIC_CUSTOM_HEADERS", None)
        headers: dict[str, object] = {}
        if not key:
            headers["Authorization"] = anthropic.omit
        elif endpoint.address != ANTHROPIC:
            # The SDK sends a bearer token, and many other servers know only this header.
            headers["X-Api-Key"] = key
        if workspace := endpoint.model.workspace_id:
            headers["anthropic-workspace-id"] = workspace
        self._own_keys: dict[str, dict[str, str]] = {}
        self._sdk = anthropic.Anthropic(
            # Given any key, the SDK looks for no other in the environment or in profiles.
            api_key=key or "unused",
            base_url=endpoint.address,
            default_headers=cast(dict[str, str], headers),
            max_retries=0,
            open_telemetry=False,
            http_client=http,
        )

    def _send(self, question: Question, timeout: httpx2.Timeout) -> httpx2.Response:
        renamed = {tool.name: claudes_keys(tool.parameters) for tool in question.tools}
        self._own_keys = {it: {v: k for k, v in keys.items()} for it, keys in renamed.items()}
        return self._sdk.messages.with_raw_response.create(
            model=self.model.name,
            max_tokens=self.model.reply_tokens,
            stream=True,
            timeout=timeout,
            **self._options(question),
            **_request(question, renamed),
        ).http_response

    def _options(self, question: Question) -> dict[str, Any]:
        effort, options = self.model.reasoning_effort, dict[str, Any]()
        output: dict[str, Any] = {}
        if effort == "none":
            options["thinking"] = {"type": "disabled"}
        elif effort:
            output["effort"] = "low" if effort == "minimal" else effort
        # Claude refuses a format beside the citations of its search.
        if question.answer_schema and not question.searches:
            with suppress(ValueError, TypeError, AssertionError):  # It cannot be said in its terms.
                schema = anthropic.transform_schema(question.answer_schema)
                output["format"] = {"type": "json_schema", "schema": schema}
        if question.must_call:
            options["tool_choice"] = {"type": "any"}
        return options | ({"output_config": output} if output else {})

    def _read(self, events: Iterator[object], meter: Meter, listener: Listener) -> Reply:
        starts: dict[int, Block] = {}
        deltas: defaultdict[int, list[_Delta]] = defaultdict(list)
        reason = None
        for event in (checked(each, _Event) for each in events):
            if event.content_block:
                starts[event.index] = event.content_block
                if event.content_block.get("type") == "web_search_tool_result":
                    meter.expect_input(estimated_tokens(str(event.content_block)), searches=1)
            elif event.delta and event.type == "message_delta":
                reason = event.delta.stop_reason or reason
            elif delta := event.delta:
                deltas[event.index].append(delta)
                meter.hear(delta.text + delta.thinking + delta.partial_json)
                if delta.text or delta.thinking:
                    listener.hear(Text(delta.text) if delta.text else Thinking(delta.thinking))
            if totals := event.message.usage if event.message else event.usage:
                _count(totals, meter, is_final=event.type == "message_delta")
        if reason is None:
            raise self._cut_short()
        parts = [_complete(start, deltas[index]) for index, start in starts.items()]
        for call in calls_to_run(parts):
            call.arguments = _renamed(call.arguments, self._own_keys.get(call.name, {}))
        return Reply(parts, _STOPS.get(reason, "other"), reason)

    def _list(self, timeout: float) -> httpx2.Response:
        return self._sdk.models.with_raw_response.list(limit=1000, timeout=timeout).http_response


def _renamed(arguments: dict[str, Any], keys: dict[str, str]) -> dict[str, Any]:
    return {keys.get(name, name): value for name, value in arguments.items()}


def _request(question: Question, renamed: dict[str, dict[str, str]]) -> dict[str, Any]:
    """`renamed` has, for each tool, the arguments that Claude knows by another name."""
    messages = [write_message(message) for message in question.messages]
    for block in (block for each in messages for block in each["content"]):
        if block["type"] == "tool_use":
            block["input"] = _renamed(block["input"], renamed.get(block["name"], {}))
    # The newest cache mark writes an entry, and the one before finds the last request's.
    for each in [each for each in messages if each["role"] == "user"][-2:]:
        each["content"][-1] |= _CACHE
    tools: list[Block] = [
        {
            "name": tool.name,
            "description": tool.description,
            "input_schema": with_keys(tool.parameters, renamed[tool.name]),
        }
        for tool in question.tools
    ]
    if question.searches:
        tools.append(_SEARCH | {"max_uses": question.searches})
    system = [{"type": "text", "text": question.system, **_CACHE}] if question.system else []
    request = {"system": system, "tools": tools, "messages": messages}
    return {name: value for name, value in request.items() if value}


def _complete(start: Block, deltas: list[_Delta]) -> Part:
    block = dict(start)
    for field in ("text", "thinking", "signature"):
        if added := "".join(getattr(delta, field) for delta in deltas):
            block[field] = checked(start.get(field) or "", str) + added
    if citations := [delta.citation for delta in deltas if delta.citation]:
        block["citations"] = checked(start.get("citations") or [], list[Any]) + citations
    try:
        part = read_block(block)
    except msgspec.ValidationError as error:
        raise Unreadable(str(error)) from None
    if isinstance(part, ToolCall):
        part = with_arguments(part, "".join(delta.partial_json for delta in deltas))
        if part.on_server:
            part.native = {API: block | {"input": part.arguments}}
    return part


def _count(totals: _Totals, meter: Meter, is_final: bool) -> None:
    *counts, searches = msgspec.structs.astuple(totals)
    pairs = zip(counts, meter.reported.counts, strict=True)
    tokens = Usage.of_counts(max(new or 0, old) for new, old in pairs)
    meter.report(tokens, searches and searches.web_search_requests, is_final)
