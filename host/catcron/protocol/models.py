"""Models, keys and search: their settings, and what is said of them."""

import re
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from catcron.protocol.addresses import server_address
from catcron.protocol.model_apis import DEFAULT_API, Api
from catcron.protocol.reasons import Reason, Why, Words
from catcron.protocol.structs import Data
from catcron.protocol.tasks import Count, Label, Usage

Address = Annotated[str, Meta(max_length=2000)]
Dollars = Annotated[float, Meta(ge=0, le=10**9)]
Window = Annotated[int, Meta(ge=1000, le=10**9)]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
WorkspaceId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,100}\Z")]
SearchService = Literal["searxng", "tavily"]


class Model(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: Label
    base_url: Address | None = None
    searxng_url: Address | None = None
    max_tokens: Count = 16_000
    api: Api = DEFAULT_API
    key_env: Label | None = None
    # For a million tokens.
    price_input: Dollars | None = None
    price_output: Dollars | None = None
    context_tokens: Window | None = None
    # Whether its server runs the API's own search. The API's row has the default.
    server_search: bool | None = None
    reasoning_effort: Effort | None = None
    workspace_id: WorkspaceId | None = None
    # Ask Ollama for its window at each run. `context_tokens` stands only if it does not say.
    ask_window: bool | None = None

    def __post_init__(self) -> None:
        self.base_url = _address(self.base_url, "base_url")
        self.searxng_url = _address(self.searxng_url, "searxng_url")
        _check_variable(self.key_env)

    @property
    def reply_tokens(self) -> int:
        """A reply shares the window with its question."""
        window = self.context_tokens
        return min(self.max_tokens, window // 3) if window else self.max_tokens


class Limits(Data):
    """What a model's server has said that it takes, in tokens, where its settings ask for more."""

    window: int | None = None
    reply: int | None = None

    def applied_to(self, model: Model) -> Model:
        window = min(filter(None, [self.window, model.context_tokens]), default=None)
        reply = min(model.max_tokens, self.reply or model.max_tokens)
        return msgspec.structs.replace(model, context_tokens=window, max_tokens=reply)


class Search(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    service: SearchService
    url: Address | None = None
    key_env: Label | None = None
    # For one search.
    price: Dollars | None = None

    def __post_init__(self) -> None:
        self.url = _address(self.url, "url")
        if self.service == "searxng" and not self.url:
            raise ValueError("url: SearXNG needs the address of its server")
        _check_variable(self.key_env)


def check_model_id(model_id: str) -> None:
    if not re.fullmatch(r"[\w.:/@+-]{1,100}\n?", model_id):
        raise ValueError(Why.field("id", Why.badModelId(model_id)))


def _address(typed: str | None, field: str) -> str | None:
    return None if typed is None else server_address(typed, field)


def _check_variable(name: str | None) -> None:
    # Not quoted, since it may be the key itself.
    if name and (not name.isidentifier() or (len(name) >= 30 and not name.isupper())):
        raise ValueError(Why.field("key_env", Why.notVariableName()))


class KeyPlace(Data):
    # The only address that the key will be sent to.
    address: str


class KeyStatus(Data):
    source: Literal["keyring", "environment", "none"]
    model: str
    address: str
    needs_key: bool
    error: str | None = None
    reason: Reason | None = None
    # What `key.set` and `key.remove` take to act on this model. Absent for Anthropic's shared key.
    model_id: str | None = None
    # The model has no key of its own, and uses the one that all of Anthropic's models share.
    shared: bool = False
    # The variable that the key came from.
    variable: str | None = None
    # ANTHROPIC_BASE_URL sends the model to an address that gets no key from the keyring.
    environment_only: bool = False


class Trial(Data):
    """How a model did in a small task: a tool call, its result, and an answer."""

    address: str
    milliseconds: int
    usage: Usage
    # What failed and how to mend it. Absent if the model did it all.
    problem: str | None = None
    reason: Reason | None = None
    # What had to be changed on the way.
    notes: list[Words] = []
