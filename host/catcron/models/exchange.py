"""One request to a model and its reply, whatever the API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from catcron.protocol.messages import Image, Message, Part, Text, Thinking, ToolResult, ToolSpec
from catcron.protocol.models import Limits
from catcron.protocol.reasons import Words
from catcron.protocol.tasks import Usage

Stop = Literal["end", "calls", "pause", "length", "window", "refusal", "schema", "other"]
# More tokens than English takes, and about as many as Chinese does.
BYTES_A_TOKEN = 3
_FRAMING_TOKENS = 8
_IMAGE_TOKENS = 1600


@dataclass(frozen=True)
class Question:
    system: str
    # They alternate, and the first is the user's.
    messages: list[Message]
    tools: list[ToolSpec]
    # How many searches the model's own server may run for this reply.
    searches: int = 0
    # A JSON Schema that the server is to hold the answer to, if it can.
    answer_schema: dict[str, Any] | None = None
    must_call: bool = False


@dataclass(frozen=True)
class Reply:
    parts: list[Part]
    stop: Stop
    # The server's own word for it.
    reason: str


class Listener:
    """Hears a reply as it streams."""

    def hear(self, delta: Text | Thinking) -> None:
        """The next piece."""

    def spend(self, usage: Usage, streaming: Usage | None = None) -> None:
        """`usage` is negative where it corrects an estimate.

        `streaming` is the total of a reply that is still being written. With it, this raises if a
        budget is spent even without that reply.
        """

    def note(self, text: Words) -> None:
        """Something that the user should know. The same note may come many times."""

    def learn(self, limits: Limits) -> None:
        """The server has named these, so later turns need not be refused."""


class Tally(Listener):
    """A listener that only counts, and keeps the notes."""

    def __init__(self) -> None:
        self.usage = Usage()
        self.notes: dict[str, Words] = {}

    def note(self, text: Words) -> None:
        self.notes[str(text)] = text

    def spend(self, usage: Usage, streaming: Usage | None = None) -> None:
        self.usage += usage


def is_signed(part: Part) -> bool:
    """Claude's thinking is signed for all that came before it, also through OpenRouter."""
    return isinstance(part, Thinking) and any(
        form.get("signature") or form.get("data") or form.get("reasoning_details")
        for form in part.native.values()
    )


def estimated_tokens(value: Question | Message | Sequence[Message | Part] | Part | str) -> int:
    if isinstance(value, Question):
        return (
            estimated_tokens(value.system) + _size(value.tools) + estimated_tokens(value.messages)
        )
    if isinstance(value, Message | ToolResult):
        return _FRAMING_TOKENS + estimated_tokens(value.parts)
    if isinstance(value, Image):
        return _IMAGE_TOKENS
    if isinstance(value, Text | Thinking):
        return estimated_tokens(value.text)
    if isinstance(value, str):
        return -(-len(value.encode(errors="replace")) // BYTES_A_TOKEN)
    return sum(map(estimated_tokens, value)) if isinstance(value, Sequence) else _size(value)


def _size(value: object) -> int:
    return len(msgspec.json.encode(value)) // BYTES_A_TOKEN
