"""Conversations as scripts see them."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from catcron.protocol.errors import Code
from catcron.protocol.model_apis import Api
from catcron.protocol.reasons import Reason, Words, reason_in
from catcron.protocol.structs import Data, Params
from catcron.protocol.tasks import Label, Skills, Usage

DEFAULT_CHAT_ITERATIONS = 20
MAX_MESSAGES = 1000

ChatId = Annotated[str, Meta(min_length=1, max_length=200)]
ErrorCode = Literal["rate_limit", "auth", "tool_timeout", "max_iterations", "api_error"]


class ChatCall(Data):
    id: str
    name: str
    arguments: dict[str, Any]
    # Only among the `toolCalls` of a turn that has ended.
    result: str | None = None


class ChatMessage(Data):
    id: str
    role: Literal["user", "assistant", "tool"]
    content: str
    createtime: int
    thinking: str | None = None
    tool_calls: list[ChatCall] = []
    # In a tool's result: the call that it answers.
    tool_call_id: str | None = None
    is_error: bool = False
    usage: Usage | None = None


History = Annotated[list[ChatMessage], Meta(max_length=MAX_MESSAGES)]


class Setup(Params):
    id: ChatId | None = None
    system: Annotated[str, Meta(max_length=100_000)] | None = None
    model: Label | None = None
    max_iterations: Annotated[int, Meta(ge=1, le=1000)] | None = None
    skills: Skills | None = None
    ephemeral: bool = False
    # The history so far, from a page that holds an ephemeral conversation.
    messages: History | None = None


class Conversation(Data):
    id: str
    title: str
    createtime: int
    updatetime: int
    # Stored only if the script chose one. Otherwise it is the default at each turn.
    model_id: str | None = None
    system: str | None = None
    max_iterations: int | None = None
    skills: Skills | None = None
    own_tools_only: bool = False
    # The task whose runs it begins with.
    task_id: str | None = None


class Chunk(Data):
    type: Literal["content_delta", "thinking_delta", "tool_call"]
    content: str | None = None
    tool_call: ChatCall | None = None


class TurnFailure(Data):
    code: Code
    message: str
    error_code: ErrorCode = "api_error"
    reason: Reason | None = None

    @classmethod
    def of(cls, code: Code, words: Words, error_code: ErrorCode = "api_error") -> "TurnFailure":
        return cls(code, str(words), error_code, reason_in(words))


class TurnResult(Data, omit_defaults=False):
    """How a turn ended."""

    content: str = ""
    thinking: str = ""
    tool_calls: list[ChatCall] = []
    usage: Usage = Usage()
    notes: list[str] = []
    note_reasons: list[Words] = []
    failure: TurnFailure | None = None
    # The whole conversation, for a caller that holds it.
    messages: list[ChatMessage] = []


class OfferedModel(Data):
    id: str
    name: str
    provider: Api
    model: str
    max_tokens: int
    context_window: int | None = None
