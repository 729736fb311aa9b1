"""Asking a server which models it has, and trying one."""

import time

from catcron.models.connect import connect
from catcron.models.endpoints import endpoint_for
from catcron.models.exchange import Question, Reply, Tally
from catcron.models.keys import checked_key
from catcron.models.provider import Provider
from catcron.models.refusals import with_cure
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline, Rejected, TransientError
from catcron.protocol.jobs.models import ListModels, TryModel
from catcron.protocol.messages import (
    Message,
    Part,
    Text,
    ToolResult,
    ToolSpec,
    calls_to_run,
    of_kind,
)
from catcron.protocol.model_apis import APIS
from catcron.protocol.models import Trial
from catcron.protocol.reasons import Why, Words, text_and_reason, words_of
from catcron.retry import Deadline, within
from catcron.rpc.client import Client
from catcron.system import clocks

LISTING_SECONDS = 20
_LOOK_UP = ToolSpec(
    "get_price",
    "Get the price of an item.",
    {"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]},
)
_PROMPT = Message("user", [Text("What does tea cost? Use the tool get_price.")])
# The model can know it only from the tool's result.
_PRICE = "73"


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
    return Trial(
        endpoint.address,
        milliseconds,
        tally.usage,
        *text_and_reason(problem),
        [*tally.notes.values()],
    )


def _try(provider: Provider, tally: Tally) -> Words | None:
    try:
        provider.keep_within(None, tally)
        return _call_and_answer(provider, tally)
    except Offline as error:
        return Why.checkServer(error)
    except CatcronError as error:
        if error.code in ("unauthorized", "limitExceeded"):
            return words_of(error)
        if advice := _advice(error, provider):
            return Why.withAdvice(error, advice)
        return with_cure(error) if isinstance(error, Rejected) else words_of(error)


def _call_and_answer(provider: Provider, tally: Tally) -> Words | None:
    reply = provider.ask(lambda: Question("", [_PROMPT], [_LOOK_UP]), tally)
    calls = calls_to_run(reply.parts)
    if reply.stop == "length":
        return Why.trialCutOff(provider.model.reply_tokens)
    if not calls or reply.stop != "calls":
        return Why.calledNoTool(_said(reply), Why.needsTools())
    if calls[0].name != _LOOK_UP.name or "item" not in calls[0].arguments:
        return Why.withAdvice("the model called the tool wrongly", Why.needsTools())
    for number, call in enumerate(calls):
        call.id = call.id or f"call{number:05}"
    said = [part for part in reply.parts if not isinstance(part, Text) or part.text.strip()]
    results: list[Part] = [ToolResult(call.id, [Text(f"{_PRICE} cents")]) for call in calls]
    messages = [_PROMPT, Message("assistant", said), Message("user", results)]
    reply = provider.ask(lambda: Question("", messages, [_LOOK_UP]), tally)
    if reply.stop == "length":
        return Why.trialCutOff(provider.model.reply_tokens)
    return None if _PRICE in _said(reply) else Why.resultUnused(_said(reply))


def _said(reply: Reply) -> str:
    return "".join(part.text for part in of_kind(reply.parts, Text)).strip()


def _advice(error: CatcronError, provider: Provider) -> Words | None:
    model = provider.endpoint.model
    if "tool" in str(error).lower() and "reasoning_effort" not in str(error):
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
