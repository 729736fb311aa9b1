"""Messages as the JSON of chat completions."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from catcron.models.exchange import Question
from catcron.protocol.messages import (
    Citation,
    Image,
    Message,
    Text,
    Thinking,
    ToolResult,
    as_text,
    calls_to_run,
    of_kind,
)

API = "openai"
Json = dict[str, Any]


def write_request(question: Question, with_reasoning_field: bool = False) -> Json:
    """DeepSeek and Kimi refuse a call that comes back with no `reasoning_content`, even empty."""
    messages: list[Json] = (
        [{"role": "system", "content": question.system}] if question.system else []
    )
    for message in question.messages:
        messages += _from_user(message) if message.role == "user" else [_from_model(message)]
    for each in messages if with_reasoning_field else []:
        if "tool_calls" in each:
            each.setdefault("reasoning_content", "")
    tools = [
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        for tool in question.tools
    ]
    functions = [{"type": "function", "function": tool} for tool in tools]
    return {"messages": messages, **({"tools": functions} if functions else {})}


def _from_model(message: Message) -> Json:
    written: Json = {
        "role": "assistant",
        "content": "".join(part.text for part in of_kind(message.parts, Text)),
    }
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {
                "name": call.name,
                "arguments": json.dumps(call.arguments, ensure_ascii=False),
            },
            **call.native.get(API, {}),
        }
        for call in calls_to_run(message.parts)
    ]
    if calls:
        written |= {"content": written["content"] or None, "tool_calls": calls}
    # Some servers refuse a call that comes back without the reasoning that led to it.
    for thinking in of_kind(message.parts, Thinking):
        written |= thinking.native.get(API, {})
    return written


def _from_user(message: Message) -> Iterator[Json]:
    said = [part for part in message.parts if isinstance(part, Text | Image | Citation)]
    for result in (results := of_kind(message.parts, ToolResult)):
        text = ("Error: " if result.is_error else "") + as_text(result.parts)
        yield {"role": "tool", "tool_call_id": result.call_id, "content": text}
        # A tool's message holds only text.
        said += of_kind(result.parts, Image)
    if said and results:
        # Mistral refuses a user's message that follows a tool's.
        yield {"role": "assistant", "content": "I have the results."}
    if said:
        yield {"role": "user", "content": _content(said)}


def _content(parts: Sequence[Text | Image | Citation]) -> str | list[Json]:
    """A plain string where it can be, which is all that some servers take."""
    if not of_kind(parts, Image):
        return as_text(parts)
    return [
        {"type": "image_url", "image_url": {"url": f"data:{part.media_type};base64,{part.data}"}}
        if isinstance(part, Image)
        else {"type": "text", "text": as_text([part])}
        for part in parts
    ]
