"""Asking a server which models it has, and trying one."""

import time

from catcron.models.connect import connect
from catcron.models.endpoints import Endpoint, endpoint_for
from catcron.models.exchange import Question, Reply, Tally
from catcron.models.keys import checked_key
from catcron.models.provider import Provider
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline, Rejected, TransientError
from catcron.protocol.jobs.models import ListModels, TryModel
from catcron.protocol.messages import Message, Text, ToolSpec, calls_to_run, of_kind
from catcron.protocol.model_apis import APIS
from catcron.protocol.models import Trial
from catcron.protocol.reasons import Why, Words, text_and_reason, words_of
from catcron.retry import Deadline, within
from catcron.rpc.client import Client
from catcron.system import clocks

LISTING_SECONDS = 20
_ECHO = ToolSpec(
    "echo",
    "Repeat a word.",
    {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
)
_QUESTION = Question(
    "", [Message("user", [Text('Call the tool echo with the word "cat".')])], [_ECHO]
)


def list_models(job: ListModels, engine: Client) -> list[str]:
    deadline = Deadline(clocks.awake_seconds() + LISTING_SECONDS)
    key = job.key and checked_key(job.key, "key")
    with connect(endpoint_for(job.settings, job.model_id), deadline, key) as provider:
        return provider.model_names()


def try_model(job: TryModel, engine: Client) -> Trial:
    endpoint, tally = endpoint_for(job.settings, job.model_id), Tally()
    deadline, start = Deadline(clocks.awake_seconds() + job.seconds), time.monotonic()
    slow = Why.trialTimedOut.error(job.seconds)
    try:
        with connect(endpoint, deadline) as provider:
            start = time.monotonic()
            problem = within(deadline.seconds_left(), lambda: _try(provider, tally), slow)
    except CatcronError as error:
        problem = words_of(error)
    milliseconds = round((time.monotonic() - start) * 1000)
    return Trial(endpoint.address, milliseconds, tally.usage, *text_and_reason(problem))


def _try(provider: Provider, tally: Tally) -> Words | None:
    try:
        return _judge(provider.ask(_QUESTION, tally), provider.endpoint)
    except Offline as error:
        return Why.checkServer(error)
    except CatcronError as error:
        if error.code in ("unauthorized", "limitExceeded"):
            return words_of(error)
        advice = _advice(error, provider)
        return Why.withAdvice(error, advice) if advice else words_of(error)


def _judge(reply: Reply, endpoint: Endpoint) -> Words | None:
    calls = calls_to_run(reply.parts)
    if reply.stop == "length":
        most = endpoint.model.reply_tokens
        return (
            f"the model did not finish within {most:,} tokens: raise max_tokens or context_tokens"
        )
    if not calls or reply.stop != "calls":
        said = "".join(part.text for part in of_kind(reply.parts, Text)).strip()
        return Why.calledNoTool(said, Why.needsTools())
    if calls[0].name != _ECHO.name or "word" not in calls[0].arguments:
        return Why.withAdvice("the model called the tool wrongly", Why.needsTools())
    return None


def _advice(error: CatcronError, provider: Provider) -> Words | None:
    model = provider.endpoint.model
    if "tool" in str(error).lower():
        return Why.needsTools()
    if isinstance(error, TransientError):
        return "This may pass: try again later"
    try:
        names = provider.model_names()
    except CatcronError:
        names = []
    if names and model.name not in names:
        return f"The server's models are {clip(', '.join(names), 300)}"
    if isinstance(error, Rejected):
        return None
    others = " or ".join(f'"{api}"' for api in APIS if api != model.api)
    return f"If the server speaks another API, set api to {others}"
