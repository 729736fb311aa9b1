"""One request to a model and its reply, whatever the API."""

from dataclasses import dataclass
from typing import Literal, Protocol

from catcron.protocol.messages import Message, Part, Text, Thinking, ToolSpec
from catcron.protocol.tasks import Usage

Stop = Literal["end", "calls", "pause", "length", "window", "refusal", "schema", "other"]


@dataclass(frozen=True)
class Question:
    system: str
    # They alternate, and the first is the user's.
    messages: list[Message]
    tools: list[ToolSpec]
    # How many searches the model's own server may run for this reply.
    searches: int = 0


@dataclass(frozen=True)
class Reply:
    parts: list[Part]
    stop: Stop
    # The server's own word for it.
    reason: str


class Listener(Protocol):
    """Hears a reply as it streams."""

    def hear(self, delta: Text | Thinking) -> None: ...

    def spend(self, usage: Usage) -> None: ...
