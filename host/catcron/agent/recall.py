"""Earlier runs, made small enough to send again and valid however they ended.

Only text and tool calls are kept. Thinking is signed for the model and the messages that led to it,
and search results are encrypted by the server, so neither could be shortened or change model.
"""

import itertools
from collections.abc import Callable, Iterator

import msgspec

from catcron.agent.conversation import message
from catcron.models.messages_format import read_step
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
from catcron.protocol.work import PastRun
from catcron.text import map_strings, shorten

RUN_BYTES = 32_000
TEXT_CHARACTERS = 6000
LATEST_TOOL_CHARACTERS = 4000
OLDER_TOOL_CHARACTERS = 400
SUMMARY_CHARACTERS = 600


def recall(past: list[PastRun], time_of: Callable[[Run], str]) -> list[Message]:
    # Some servers use the same ids in every reply, and one takes only nine letters or digits.
    ids = (f"past{number:05}" for number in itertools.count())
    messages = []
    for earlier in past:
        heading = message("user", [Text(f"[An earlier run, {time_of(earlier.run)}]")])
        messages += [heading, *_condense(earlier, ids, is_latest=earlier is past[-1])]
    return messages


def plainer_forms(past: list[Message]) -> Iterator[tuple[list[Message], str]]:
    """What to send to a server that has refused the past, best first, and what each form loses."""
    calls = {call.id: call for each in past for call in calls_to_run(each.parts)}
    if calls:
        yield (
            [_in_words(each, calls) for each in past],
            "Earlier tool calls were sent as plain text",
        )
    if past:
        yield [], "The history was left out"


def _in_words(step: Message, calls: dict[str, ToolCall]) -> Message:
    """Told by the user, since a model that seems to have written its calls as text goes on so."""
    told: list[Part] = []
    for result in of_kind(step.parts, ToolResult):
        if call := calls.get(result.call_id):
            arguments = msgspec.json.encode(call.arguments).decode()
            told.append(Text(f"[You called {call.name} {arguments}:]\n{as_text(result.parts)}"))
    return message(step.role, [*told, *of_kind(step.parts, Text)])


def _condense(earlier: PastRun, ids: Iterator[str], is_latest: bool) -> list[Message]:
    """The fullest form that fits. Tool output goes first, and the answer last."""
    run, transcript = earlier.run, [read_step(step) for step in earlier.steps]
    if not any(step.role == "assistant" for step in transcript):
        return [_ending(run, SUMMARY_CHARACTERS)]
    for length in (LATEST_TOOL_CHARACTERS, OLDER_TOOL_CHARACTERS)[0 if is_latest else 1 :]:
        messages = list(_replay(run, transcript, ids, length))
        if len(msgspec.json.encode(messages)) <= RUN_BYTES:
            return messages
    return [_ending(run, TEXT_CHARACTERS)]


def _replay(
    run: Run, transcript: list[Message], ids: Iterator[str], tool_length: int
) -> Iterator[Message]:
    for step, following in itertools.pairwise([*transcript, Message("user", [])]):
        texts = [part.text for part in of_kind(step.parts, Text)]
        # A prompt and a watched page are cut apart, or the cut could take the fence between them.
        passages = texts if step.role == "user" else ["".join(texts)]
        said: list[Part] = [Text(shorten(passage, TEXT_CHARACTERS)) for passage in passages]
        results = []
        for call in calls_to_run(step.parts):
            arguments = map_strings(call.arguments, lambda text: shorten(text, tool_length))
            new_id = next(ids)
            said.append(ToolCall(new_id, call.name, arguments))
            results.append(_result(call, following, new_id, tool_length))
        yield message(step.role, said)
        yield message("user", results)
    # A turn that is left open would take the next prompt for a part of itself.
    last = transcript[-1]
    if run.error or last.role == "user" or not of_kind(last.parts, Text):
        yield _ending(run, SUMMARY_CHARACTERS)


def _result(call: ToolCall, following: Message, new_id: str, length: int) -> ToolResult:
    for result in of_kind(following.parts, ToolResult):
        if result.call_id == call.id:
            text = shorten(as_text(result.parts), length)
            return ToolResult(new_id, [Text(text)], result.is_error)
    unknown = Text("The run ended here. This call may or may not have run.")
    return ToolResult(new_id, [unknown], is_error=True)


def _ending(run: Run, length: int) -> Message:
    done = "[Nothing to report.]" if run.quiet else "[Done.]"
    text = f"[The run failed: {run.error}]" if run.error else run.result or done
    return message("assistant", [Text(shorten(text, length))])
