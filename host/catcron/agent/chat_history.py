"""A conversation's messages as scripts see them: text and tool calls, within a bound."""

import itertools
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from catcron.agent.answer import answer_in
from catcron.protocol.conversations import MAX_MESSAGES, ChatCall, ChatMessage
from catcron.protocol.messages import (
    Message,
    Text,
    Thinking,
    ToolResult,
    as_text,
    calls_to_run,
    of_kind,
)
from catcron.text import map_strings, shorten

MAX_HISTORY_BYTES = 300_000
# A tool's result, an argument and a reply's thinking are each cut to this.
DETAIL_CHARACTERS = 8000
# When one turn alone is too long, each of its texts is cut to this.
CUT_CHARACTERS = 30_000


def rows_of(message: Message, ids: Iterator[str], time: int) -> list[ChatMessage]:
    if message.role == "assistant":
        calls = calls_to_run(message.parts)
        content = answer_in([part for part in message.parts if part not in calls]).as_markdown()
        thinking = _brief("".join(part.text for part in of_kind(message.parts, Thinking)))
        made = [ChatCall(call.id, call.name, map_strings(call.arguments, _brief)) for call in calls]
        return [ChatMessage(next(ids), "assistant", content, time, thinking or None, made)]
    rows = [
        ChatMessage(
            id=next(ids),
            role="tool",
            content=_brief(as_text(result.parts)),
            createtime=time,
            tool_call_id=result.call_id,
            is_error=result.is_error,
        )
        for result in of_kind(message.parts, ToolResult)
    ]
    if text := as_text(of_kind(message.parts, Text)):
        rows.append(ChatMessage(next(ids), "user", text, time))
    return rows


def turns_in(rows: list[ChatMessage]) -> list[list[ChatMessage]]:
    """Each begins with what the user said."""
    starts = [at for at, row in enumerate(rows) if row.role == "user"]
    return [rows[start:end] for start, end in itertools.pairwise([*starts, len(rows)])]


def bounded(rows: list[ChatMessage]) -> list[ChatMessage]:
    """The newest whole turns that fit. The last always stays, cut down if it must be."""
    kept: list[ChatMessage] = []
    room = MAX_HISTORY_BYTES
    for turn in reversed(turns_in(rows)):
        room -= _size(turn)
        if room < 0 or len(kept) + len(turn) > MAX_MESSAGES:
            return kept or _cut_down(turn)
        kept = turn + kept
    return kept


def _cut_down(turn: list[ChatMessage]) -> list[ChatMessage]:
    """Its prompt, and as much of its end as fits."""
    prompt, *rest = (replace(row, content=shorten(row.content, CUT_CHARACTERS)) for row in turn)
    ending, room = [], MAX_HISTORY_BYTES - _size(prompt)
    for row in reversed(rest[1 - MAX_MESSAGES :]):
        if (room := room - _size(row)) < 0:
            break
        ending.append(row)
    return [prompt, *reversed(ending)]


def _brief(text: str) -> str:
    return shorten(text, DETAIL_CHARACTERS)


def _size(value: object) -> int:
    return len(msgspec.json.encode(value))
