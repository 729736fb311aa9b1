"""Putting a streamed chat completion together, in each way that servers cut one up."""

import itertools
import json
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

from catcron.models.chat_format import API, Json
from catcron.models.exchange import Reply, Stop
from catcron.models.provider import Tokens, with_arguments
from catcron.protocol.messages import Citation, Part, Text, Thinking, ToolCall
from catcron.protocol.tasks import Usage

_STOPS: dict[str, Stop] = {
    **dict.fromkeys(["stop", "eos", "eos_token", "end_turn"], "end"),
    "tool_calls": "calls",
    "length": "length",
    "model_length": "window",
    "content_filter": "refusal",
}
# Where each type of reasoning block has its text.
_REASONING_FIELDS = {"reasoning.text": "text", "reasoning.summary": "summary"}


class _Function(msgspec.Struct):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class _Fragment(msgspec.Struct):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    # Gemini's signature for the call.
    extra_content: Any = None


class _Citation(msgspec.Struct):
    url: str
    title: str | None = None


class _Annotation(msgspec.Struct):
    url_citation: _Citation | None = None


class _Piece(msgspec.Struct):
    text: str = ""
    thinking: "list[_Piece]" = []


class Delta(msgspec.Struct):
    content: str | list[_Piece] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    # OpenRouter's signed form of the reasoning.
    reasoning_details: list[Json] | None = None
    tool_calls: list[_Fragment] | None = None
    annotations: list[_Annotation] | None = None

    @property
    def text(self) -> str:
        pieces = self.content or ""
        return pieces if isinstance(pieces, str) else "".join(piece.text for piece in pieces)

    @property
    def thought(self) -> str:
        pieces = self.content if isinstance(self.content, list) else []
        nested = "".join(inner.text for piece in pieces for inner in piece.thinking)
        return self.reasoning_content or self.reasoning or nested

    @property
    def written(self) -> str:
        """All that the model wrote for this piece."""
        functions = (each.function for each in self.tool_calls or [] if each.function)
        return self.thought + self.text + "".join(str(each.arguments or "") for each in functions)


class _Choice(msgspec.Struct):
    delta: Delta | None = None
    finish_reason: str | None = None


class _Cached(msgspec.Struct):
    cached_tokens: Tokens | None = None
    cache_write_tokens: Tokens | None = None


class Counts(msgspec.Struct):
    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None
    total_tokens: Tokens | None = None
    prompt_tokens_details: _Cached | None = None
    prompt_cache_hit_tokens: Tokens | None = None

    def usage(self) -> Usage:
        prompt, details = self.prompt_tokens or 0, self.prompt_tokens_details or _Cached()
        read = min(details.cached_tokens or self.prompt_cache_hit_tokens or 0, prompt)
        written = min(details.cache_write_tokens or 0, prompt - read)
        # Some servers count reasoning only in the total.
        output = max(self.completion_tokens or 0, (self.total_tokens or 0) - prompt)
        return Usage(prompt - read - written, output, written, read)


class CompletionChunk(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(max_length=1)] | None = None
    usage: Counts | None = None


@dataclass
class _Call:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra: Json = field(default_factory=dict)

    def is_ended_by(self, fragment: _Fragment) -> bool:
        """Whether a fragment with our index starts another call.

        Servers variously give all calls one index or none, one id or none, and repeat the id and
        the name in every fragment, or give each fragment a new id.
        """
        function = fragment.function
        if not (function and function.name and self.name):
            return False
        if function.name != self.name or (fragment.id and self.id and fragment.id != self.id):
            return True
        return bool(function.arguments or not fragment.id) and self._has_whole_arguments()

    def _has_whole_arguments(self) -> bool:
        is_closed = bool(self.arguments) and self.arguments[-1].rstrip().endswith("}")
        return is_closed and self.finished().malformed is None

    def finished(self) -> ToolCall:
        call = ToolCall(self.id, self.name, {}, native={API: self.extra} if self.extra else {})
        return with_arguments(call, "".join(self.arguments))


class Draft:
    def __init__(self) -> None:
        self._text: list[str] = []
        self._thought: list[str] = []
        # The fields in which reasoning came, and so must go back.
        self.thought_field: str | None = None
        self._details: list[Json] = []
        self._sources: list[Citation] = []
        self._calls: list[_Call] = []
        self._latest: dict[int | None, _Call] = {}
        self._refused = False

    def add(self, delta: Delta) -> None:
        self._text.append(delta.text)
        self._thought.append(delta.thought)
        self._refused |= bool(delta.refusal)
        if delta.reasoning_content or delta.reasoning:
            self.thought_field = "reasoning_content" if delta.reasoning_content else "reasoning"
        elif delta.reasoning_content is not None:
            self.thought_field = self.thought_field or "reasoning_content"
        self._details += delta.reasoning_details or []
        cited = [each.url_citation for each in delta.annotations or [] if each.url_citation]
        self._sources += [Citation(each.url, each.title or "") for each in cited]
        for fragment in delta.tool_calls or []:
            self._add_fragment(fragment)

    def reply(self, reason: str) -> Reply:
        text, thought = "".join(self._text), "".join(self._thought)
        back: Json = {self.thought_field: thought} if self.thought_field and thought else {}
        back |= {"reasoning_details": _joined(self._details)} if self._details else {}
        parts: list[Part] = (
            [Thinking(thought, {API: back} if back else {})] if thought or back else []
        )
        parts += [Text(text, self._sources), *(call.finished() for call in self._calls)]
        stop = "refusal" if self._refused else _STOPS.get(reason.lower(), "other")
        # Some servers say "stop" after calls too.
        return Reply(parts, "calls" if stop == "end" and self._calls else stop, reason)

    def _add_fragment(self, fragment: _Fragment) -> None:
        call, function = self._latest.get(fragment.index), fragment.function or _Function()
        if call is None or call.is_ended_by(fragment):
            call = self._latest[fragment.index] = _Call()
            self._calls.append(call)
        call.id, call.name = call.id or fragment.id or "", call.name or function.name or ""
        if isinstance(function.arguments, dict):
            call.arguments.append(json.dumps(function.arguments))
        elif function.arguments:
            call.arguments.append(function.arguments)
        if fragment.extra_content:
            call.extra["extra_content"] = fragment.extra_content


def _joined(details: list[Json]) -> list[Json]:
    """Each block of reasoning whole again, since its signature covers all of its text."""
    blocks: list[Json] = []
    for _, group in itertools.groupby(details, lambda each: (each.get("type"), each.get("index"))):
        pieces = list(group)
        if name := _REASONING_FIELDS.get(str(pieces[0].get("type"))):
            fields = {key: it for piece in pieces for key, it in piece.items() if it is not None}
            pieces = [fields | {name: "".join(str(piece.get(name) or "") for piece in pieces)}]
        blocks += pieces
    return blocks
