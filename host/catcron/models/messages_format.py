"""Messages to and from the JSON of the Messages API. The engine uses it, so it imports no SDK."""

from typing import Any

import msgspec

from catcron.protocol.messages import (
    Citation,
    Content,
    Image,
    Message,
    Part,
    Role,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
    as_text,
    of_kind,
)

API = "anthropic"
Block = dict[str, Any]


class _Place(msgspec.Struct):
    url: str | None = None
    title: str | None = None


class _SearchFailure(msgspec.Struct):
    error_code: str = "error"


class _Fields(msgspec.Struct):
    """The fields of all kinds of block together."""

    type: str
    text: str = ""
    citations: list[_Place] | None = None
    thinking: str = ""
    id: str = ""
    name: str = ""
    input: dict[str, Any] = {}
    tool_use_id: str = ""
    content: str | list[_Place] | _SearchFailure = ""
    is_error: bool = False


class _Stored(msgspec.Struct):
    role: Role
    parts: list[Part] = []
    content: list[Block] = []


def read_stored(stored: msgspec.Raw) -> Message:
    """The first release stored the API's own JSON, under `content`."""
    message = msgspec.json.decode(stored, type=_Stored)
    return Message(message.role, message.parts or list(map(read_block, message.content)))


def read_block(block: Block) -> Part:
    fields, native = msgspec.convert(block, _Fields), {API: block}
    if fields.type == "text":
        return Text(
            fields.text, _sources(fields.citations or []), native if fields.citations else {}
        )
    if fields.type == "tool_use":
        return ToolCall(fields.id, fields.name, fields.input)
    if fields.type == "server_tool_use":
        return ToolCall(fields.id, fields.name, fields.input, on_server=True, native=native)
    if not fields.tool_use_id:
        return Thinking(fields.thinking, native)
    if isinstance(content := fields.content, _SearchFailure):
        return ToolResult(fields.tool_use_id, [Text(content.error_code)], True, native)
    parts: list[Content] = [Text(content)] if isinstance(content, str) else [*_sources(content)]
    is_ours = fields.type == "tool_result"
    return ToolResult(fields.tool_use_id, parts, fields.is_error, {} if is_ours else native)


def write_message(message: Message) -> dict[str, Any]:
    return {"role": message.role, "content": [_write_block(part) for part in message.parts]}


def _write_block(part: Part) -> Block:
    if not isinstance(part, Citation | Image) and API in part.native:
        return dict(part.native[API])
    if isinstance(part, Thinking):
        return {"type": "thinking", "thinking": part.text, "signature": ""}
    if isinstance(part, ToolCall):
        return {"type": "tool_use", "id": part.id, "name": part.name, "input": part.arguments}
    if isinstance(part, ToolResult):
        has_image = of_kind(part.parts, Image)
        content = list(map(_write_block, part.parts)) if has_image else as_text(part.parts)
        flag = {"is_error": True} if part.is_error else {}
        return {"type": "tool_result", "tool_use_id": part.call_id, "content": content, **flag}
    if isinstance(part, Image):
        source = {"type": "base64", "media_type": part.media_type, "data": part.data}
        return {"type": "image", "source": source}
    return {"type": "text", "text": as_text([part])}


def _sources(places: list[_Place]) -> list[Citation]:
    return [Citation(place.url, place.title or "") for place in places if place.url]
