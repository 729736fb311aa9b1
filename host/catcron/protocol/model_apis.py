"""The APIs through which a model can be asked. An API is a wire format, not a vendor."""

from typing import TYPE_CHECKING, Literal, NamedTuple


class ApiRow(NamedTuple):
    title: str
    # Its `Provider` in `catcron.models`. It is named and not imported, as an SDK takes seconds.
    provider: str
    # Where requests go if the model has no `base_url`.
    default_address: str
    # What follows /v1. A `base_url` may end in it.
    path: str
    # Whether the API has a web search that the server runs. By default that is used at
    # `default_address`, and elsewhere for a model that has `searching_family` in its name.
    has_search: bool = False
    searching_family: str | None = None


ANTHROPIC = "https://api.anthropic.com"
OPENAI = "https://api.openai.com"

# By the value of a model's `api`. The default comes first.
APIS = {
    "anthropic": ApiRow(
        title="Messages (Anthropic)",
        provider="messages_api:MessagesApi",
        default_address=ANTHROPIC,
        path="/messages",
        has_search=True,
        searching_family="claude",
    ),
    "openai": ApiRow(
        title="Chat completions (OpenAI)",
        provider="chat_api:ChatApi",
        default_address=OPENAI,
        path="/chat/completions",
    ),
    "responses": ApiRow(
        title="Responses (OpenAI)",
        provider="responses_api:ResponsesApi",
        default_address=OPENAI,
        path="/responses",
        has_search=True,
    ),
}
DEFAULT_API = next(iter(APIS))

if TYPE_CHECKING:
    Api = str
else:
    Api = Literal[tuple(APIS)]
