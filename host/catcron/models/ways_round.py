"""What servers disagree about. A refusal that names one of these has it changed, once a turn."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from catcron.models.exchange import Question
from catcron.models.tool_schemas import plain_schema
from catcron.protocol.messages import (
    Image,
    Message,
    Part,
    Text,
    Thinking,
    ToolResult,
    ToolSpec,
    alternating,
    as_text,
    of_kind,
)
from catcron.protocol.models import Model
from catcron.protocol.reasons import Why, Words

WayRound = Literal[
    "newer limit",
    "no usage",
    "no effort",
    "reasoning field",
    "no thinking",
    "no images",
    "no forced call",
    "json only",
    "no format",
    "plain schemas",
]


class Row(NamedTuple):
    complaint: str
    applies: Callable[[Question, Model], object]
    note: Words | None = None


def _is_chat(_: Question, model: Model) -> bool:
    return model.api == "openai"


_FORMAT = r"format|[Ss]chema|mime type|json mode"
# The first that fits is taken.
WAYS_ROUND: dict[WayRound, Row] = {
    "newer limit": Row(r"[Uu]se .?max_completion_tokens", _is_chat),
    "no usage": Row("stream_options", _is_chat),
    "no effort": Row(
        r"set reasoning_effort to .none",
        lambda question, model: _is_chat(question, model) and not model.reasoning_effort,
        Why.reasoningOff(),
    ),
    "reasoning field": Row(r"reasoning_content.{0,40}(missing|passed back)", _is_chat),
    "no thinking": Row(
        r"`(redacted_)?thinking`|(non-|trailing )whitespace|encrypted.content|type 'reasoning'",
        lambda *_: True,
        Why.thinkingLeftOut(),
    ),
    "no images": Row(
        r"(?i)image",
        lambda question, _: any(map(_has_image, question.messages)),
        Why.imagesLeftOut(),
    ),
    "no forced call": Row("tool_choice", lambda question, _: question.must_call),
    "json only": Row(_FORMAT, lambda it, model: it.answer_schema and _is_chat(it, model)),
    "no format": Row(_FORMAT, lambda question, _: question.answer_schema),
    "plain schemas": Row(
        r"function_?[dD]eclarations|[Ii]nvalid schema|input_schema|JSON schema|grammar",
        lambda question, _: question.tools,
        Why.schemasSimplified(),
    ),
}


def way_round(
    complaint: str, taken: set[WayRound], question: Question, model: Model
) -> WayRound | None:
    for name, row in WAYS_ROUND.items():
        if (
            name not in taken
            and re.search(row.complaint, complaint)
            and row.applies(question, model)
        ):
            return name
    return None


def as_adapted(question: Question, taken: set[WayRound]) -> Question:
    """With the changes that are the same in every API."""
    messages, tools = question.messages, question.tools
    if "no thinking" in taken:
        messages = alternating(Message(it.role, [*filter(_is_plain, it.parts)]) for it in messages)
    if "no images" in taken:
        messages = [Message(it.role, [*map(_without_images, it.parts)]) for it in messages]
    if "plain schemas" in taken:
        tools = [ToolSpec(it.name, it.description, plain_schema(it.parameters)) for it in tools]
    return replace(
        question,
        messages=messages,
        tools=tools,
        answer_schema=None if "no format" in taken else question.answer_schema,
        must_call=question.must_call and "no forced call" not in taken,
    )


def _is_plain(part: Part) -> bool:
    return bool(part.text.strip()) if isinstance(part, Text) else not isinstance(part, Thinking)


def _has_image(message: Message) -> bool:
    return any(of_kind(result.parts, Image) for result in of_kind(message.parts, ToolResult))


def _without_images(part: Part) -> Part:
    if isinstance(part, ToolResult) and of_kind(part.parts, Image):
        return ToolResult(part.call_id, [Text(as_text(part.parts))], part.is_error)
    return part
