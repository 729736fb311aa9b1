"""Messages of the Messages API, as plain JSON."""

from collections.abc import Iterable
from typing import Any

Block = dict[str, Any]
Message = dict[str, Any]


def text_block(text: str) -> Block:
    return {"type": "text", "text": text}


def tool_result(call_id: str, text: str, is_error: bool = False) -> Block:
    flag = {"is_error": True} if is_error else {}
    return {"type": "tool_result", "tool_use_id": call_id, "content": text, **flag}


def message(role: str, blocks: Iterable[Block]) -> Message:
    """Without the blank text that models write and the API refuses."""
    content = [block for block in blocks if block["type"] != "text" or block["text"].strip()]
    return {"role": role, "content": content}


def of_type(blocks: Iterable[Block], kind: str) -> list[Block]:
    return [block for block in blocks if block["type"] == kind]


def alternating(messages: Iterable[Message]) -> list[Message]:
    """A copy with no empty message, and with neighbours of one role joined."""
    joined: list[Message] = []
    for each in messages:
        if joined and joined[-1]["role"] == each["role"]:
            joined[-1]["content"] += each["content"]
        elif each["content"]:
            joined.append({"role": each["role"], "content": list(each["content"])})
    return joined
