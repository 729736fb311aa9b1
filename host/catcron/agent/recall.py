"""Earlier runs and turns, made small enough to send again and valid however they ended.

Only text and tool calls are kept. Thinking is signed for the model and the messages that led to it,
and search results are encrypted by the server, so neither could be shortened or change model.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator

import msgspec

from catcron.agent.chat_history import turns_in
from catcron.agent.turn_messages import message
from catcron.models.messages_format import read_stored
from catcron.protocol.conversations import ChatMessage
from catcron.protocol.jobs.turns import PastRun
from catcron.protocol.messages import (
    Message,
    Part,
    Text,
    ToolCall,
    ToolResult,
    as_text,
    calls_to_run,
    of_kind,
)
from catcron.protocol.tasks import Run
from catcron.text import PART_CHARACTERS, map_strings, shorten

RUN_BYTES = 32_000
TEXT_CHARACTERS = 6000
LATEST_TOOL_CHARACTERS = 4000
OLDER_TOOL_CHARACTERS = 400
SUMMARY_CHARACTERS = 600
# The room for a run that the user asks about.
RETOLD_BYTES = 150_000


def recall(past: list[PastRun], time_of: Callable[[Run], str]) -> list[Message]:
    ids, messages = _call_ids("past"), []
    for earlier in past:
        lengths = (LATEST_TOOL_CHARACTERS, OLDER_TOOL_CHARACTERS)[0 if earlier is past[-1] else 1 :]
        messages += [_heading(earlier, time_of), *_condense(earlier, ids, lengths, RUN_BYTES)]
    return messages


def retell(earlier: PastRun, time_of: Callable[[Run], str]) -> list[Message]:
    """One run as fully as fits, for a model that has none of its tools."""
    lengths = 2 * PART_CHARACTERS, LATEST_TOOL_CHARACTERS, OLDER_TOOL_CHARACTERS
    messages = _condense(earlier, _call_ids("past"), lengths, RETOLD_BYTES)
    calls = {call.id: call for each in messages for call in calls_to_run(each.parts)}
    # If only its answer is left, that is not cut short.
    if len(messages) == 1 and earlier.run.result:
        messages = [_ending(earlier.run, RETOLD_BYTES // 4)]
    return [_heading(earlier, time_of), *(_in_words(each, calls) for each in messages)]


def recall_chat(history: list[ChatMessage]) -> list[Message]:
    """Prompts and answers stay whole. Tool results are shortened, as for an earlier run."""
    ids, turns, messages = _call_ids("chat"), turns_in(history), []
    for turn in turns:
        length = LATEST_TOOL_CHARACTERS if turn is turns[-1] else OLDER_TOOL_CHARACTERS
        outputs = [
            ToolResult(row.tool_call_id, [Text(row.content)], row.is_error)
            for row in turn
            if row.tool_call_id
        ]
        messages.append(message("user", [Text(turn[0].content)]))
        for row in (row for row in turn if row.role == "assistant"):
            calls = [ToolCall(call.id, call.name, call.arguments) for call in row.tool_calls]
            messages += _with_results([Text(row.content)], calls, outputs, ids, length)
        if turn[-1].role != "assistant" or turn[-1].tool_calls or not turn[-1].content:
            messages.append(message("assistant", [Text("[This turn ended with no answer.]")]))
    return messages


def plainer_forms(past: list[Message]) -> Iterator[tuple[list[Message], str]]:
    """What to send to a server that has refused the past, best first, and what each form loses."""
    calls = {call.id: call for each in past for call in calls_to_run(each.parts)}
    if calls:
        told = [_in_words(each, calls) for each in past]
        yield told, "Earlier tool calls were sent as plain text"
    if past:
        yield [], "The history was left out"


def _in_words(original: Message, calls: dict[str, ToolCall]) -> Message:
    """Calls as text, in the user's message. In its own message, the model would copy the habit."""
    told: list[Part] = []
    for result in of_kind(original.parts, ToolResult):
        if call := calls.get(result.call_id):
            arguments = msgspec.json.encode(call.arguments).decode()
            told.append(Text(f"[You called {call.name} {arguments}:]\n{as_text(result.parts)}"))
    return message(original.role, [*told, *of_kind(original.parts, Text)])


def _call_ids(prefix: str) -> Iterator[str]:
    """Some servers use the same ids in every reply, and one takes only nine letters or digits."""
    return (f"{prefix}{number:05}" for number in itertools.count())


def _heading(earlier: PastRun, time_of: Callable[[Run], str]) -> Message:
    return message("user", [Text(f"[An earlier run, {time_of(earlier.run)}]")])


def _condense(
    earlier: PastRun, ids: Iterator[str], lengths: Iterable[int], room: int
) -> list[Message]:
    """The fullest form that fits. Tool output goes first, and the answer last."""
    run, transcript = earlier.run, list(map(read_stored, earlier.transcript))
    if not any(each.role == "assistant" for each in transcript):
        return [_ending(run, SUMMARY_CHARACTERS)]
    for length in lengths:
        messages = list(_replay(run, transcript, ids, length))
        if len(msgspec.json.encode(messages)) <= room:
            return messages
    return [_ending(run, TEXT_CHARACTERS)]


def _replay(
    run: Run, transcript: list[Message], ids: Iterator[str], tool_length: int
) -> Iterator[Message]:
    text_length = max(TEXT_CHARACTERS, tool_length)
    for original, following in itertools.pairwise([*transcript, Message("user", [])]):
        texts = [part.text for part in of_kind(original.parts, Text)]
        # A prompt and a watched page are cut apart, or the cut could take the fence between them.
        passages = texts if original.role == "user" else ["".join(texts)]
        said: list[Part] = [Text(shorten(passage, text_length)) for passage in passages]
        if original.role == "user":
            yield message("user", said)
        else:
            outputs = of_kind(following.parts, ToolResult)
            yield from _with_results(said, calls_to_run(original.parts), outputs, ids, tool_length)
    # A turn that is left open would take the next prompt for a part of itself.
    last = transcript[-1]
    if run.error or last.role == "user" or not of_kind(last.parts, Text):
        yield _ending(run, SUMMARY_CHARACTERS)


def _with_results(
    said: list[Part],
    calls: list[ToolCall],
    outputs: list[ToolResult],
    ids: Iterator[str],
    length: int,
) -> list[Message]:
    """A reply, and the message that answers each of its calls."""
    parts, results = list(said), []
    for call in calls:
        arguments = map_strings(call.arguments, lambda text: shorten(text, length))
        new_id = next(ids)
        parts.append(ToolCall(new_id, call.name, arguments))
        results.append(_result(call, outputs, new_id, length))
    return [message("assistant", parts), message("user", results)]


def _result(call: ToolCall, outputs: list[ToolResult], new_id: str, length: int) -> ToolResult:
    for result in outputs:
        if result.call_id == call.id:
            text = shorten(as_text(result.parts), length)
            return ToolResult(new_id, [Text(text)], result.is_error)
    unknown = Text("The run ended here. This call may or may not have run.")
    return ToolResult(new_id, [unknown], is_error=True)


def _ending(run: Run, length: int) -> Message:
    done = "[Nothing to report.]" if run.quiet else "[Done.]"
    text = f"[The run failed: {run.error}]" if run.error else run.result or done
    return message("assistant", [Text(shorten(text, length))])
