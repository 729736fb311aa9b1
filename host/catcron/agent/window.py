"""Cutting a request down to a small model's window. The transcript stays whole."""

from dataclasses import replace

from catcron.agent.progress import Progress
from catcron.models.exchange import Question, estimated_tokens
from catcron.protocol.messages import (
    Message,
    Part,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
    alternating,
    as_text,
    of_kind,
)
from catcron.protocol.models import Model
from catcron.protocol.reasons import Why
from catcron.text import PART_CHARACTERS, map_strings, shorten

# Any shorter, and a cut could take the fence from around a page's text.
SHORTEST_CHARACTERS = 400
# Earlier turns keep this share of the window, however long the tools' results are.
PAST_SHARE = 0.25


def fit(
    frame: Question, past: list[Message], present: list[Message], model: Model, progress: Progress
) -> Question:
    """`frame` is the question without its messages."""
    if model.context_tokens:
        reason = Why.toFitWindow(model.context_tokens)
        room = model.context_tokens - model.reply_tokens - estimated_tokens(frame)
        kept = min(estimated_tokens(past), int(room * PAST_SHARE))
        is_full = estimated_tokens(present) > room - kept
        shortened = _shortened(_without_thinking(present) if is_full else present, room - kept)
        if (left := room - estimated_tokens(shortened)) < 0:
            raise Why.promptTooLong.error(reason)
        if shortened != present:
            progress.note(Why.resultsShortened(reason))
        if (recent := _newest(_shortened(past, left), left)) != past:
            progress.note(Why.historyShortened(reason))
        past, present = recent, shortened
    return replace(frame, messages=alternating([*past, *present]))


def _without_thinking(messages: list[Message]) -> list[Message]:
    """It goes first and whole, since a server may check that it is as the model wrote it."""
    return [
        Message(each.role, [part for part in each.parts if not isinstance(part, Thinking)])
        for each in messages
    ]


def _shortened(messages: list[Message], room: int) -> list[Message]:
    """The longest texts are cut first, and the prompt's own words never."""
    cut, length = messages, PART_CHARACTERS
    while cut and estimated_tokens(cut) > room and length > SHORTEST_CHARACTERS:
        length = max(SHORTEST_CHARACTERS, length * 4 // 5)
        cut = [Message(each.role, [_cut(part, length) for part in each.parts]) for each in messages]
        cut[0].parts[0] = messages[0].parts[0]
    return cut


def _cut(part: Part, length: int) -> Part:
    if isinstance(part, ToolResult) and not part.native:
        return ToolResult(part.call_id, [Text(shorten(as_text(part.parts), length))], part.is_error)
    if isinstance(part, ToolCall) and not part.on_server:
        arguments = map_strings(part.arguments, lambda text: shorten(text, length))
        return ToolCall(part.id, part.name, arguments, native=part.native)
    if isinstance(part, Text) and len(part.text) > length:
        return Text(shorten(part.text, length))
    return part


def _newest(past: list[Message], room: int) -> list[Message]:
    """As many whole turns as fit."""
    size = sum(map(estimated_tokens, past))
    for at, message in enumerate(past):
        follows_answer = at == 0 or past[at - 1].role == "assistant"
        is_prompt = message.role == "user" and not of_kind(message.parts, ToolResult)
        if follows_answer and is_prompt and size <= room:
            return past[at:]
        size -= estimated_tokens(message)
    return []
