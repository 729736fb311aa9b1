"""What is said in a conversation with a model, in no vendor's format."""

from collections.abc import Iterable
from typing import Any, Literal, TypeVar

from catcron.protocol.structs import Data

P = TypeVar("P")
Role = Literal["user", "assistant"]
# By the name of an API: what it must be sent back along with a part. Only `models` reads it.
Native = dict[str, Any]


class Citation(Data, tag="source"):
    url: str
    title: str = ""


class Image(Data, tag="image"):
    media_type: str
    # In base64.
    data: str


class Text(Data, tag="text"):
    text: str
    # What it cites.
    sources: list[Citation] = []
    native: Native = {}


class Thinking(Data, tag="thinking"):
    # Empty where the server keeps it secret.
    text: str
    native: Native = {}


class ToolCall(Data, tag="toolCall"):
    id: str
    name: str
    arguments: dict[str, Any]
    # What the model wrote for arguments, if it is not a whole JSON object. Such a call never runs.
    malformed: str | None = None
    # The model's server runs it, and its result is in the model's own message.
    on_server: bool = False
    native: Native = {}


Content = Text | Image | Citation


class ToolResult(Data, tag="toolResult"):
    call_id: str
    parts: list[Content]
    is_error: bool = False
    native: Native = {}


Part = Content | Thinking | ToolCall | ToolResult


class Message(Data):
    role: Role
    parts: list[Part]


class ToolSpec(Data):
    """A tool as the model is told of it."""

    name: str
    description: str
    # A JSON Schema for an object.
    parameters: dict[str, Any]
    # For the loop, not the model: whether a call stays on catcron's own data, reaches something
    # outside it, or ends the turn in place of an answer.
    kind: Literal["local", "outside", "ending"] = "local"


def of_kind(parts: Iterable[object], kind: type[P]) -> list[P]:
    return [part for part in parts if isinstance(part, kind)]


def calls_to_run(parts: Iterable[Part]) -> list[ToolCall]:
    return [call for call in of_kind(parts, ToolCall) if not call.on_server]


def as_text(parts: Iterable[Content]) -> str:
    """For a place that takes only text."""
    return "\n\n".join(map(_in_words, parts))


def _in_words(part: Content) -> str:
    if isinstance(part, Citation):
        return f"{part.title}\n{part.url}".strip()
    return part.text if isinstance(part, Text) else f"[An image, {part.media_type}]"


def alternating(messages: Iterable[Message]) -> list[Message]:
    """A copy with no empty message, and with neighbours of one role joined."""
    joined: list[Message] = []
    for each in messages:
        if joined and joined[-1].role == each.role:
            joined[-1].parts += each.parts
        elif each.parts:
            joined.append(Message(each.role, list(each.parts)))
    return joined
