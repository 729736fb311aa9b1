"""Models and their keys. The keyring is only ever touched by a worker, because it can hang."""

from typing import Annotated

import msgspec
from msgspec import Meta, Raw

from catcron.engine.call import ById, Call, Nothing
from catcron.engine.workers import run_job
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import Params
from catcron.protocol.settings import Address, Model, ModelId
from catcron.protocol.tasks import Count, Label
from catcron.protocol.work import KeyJob

KEYRING_SECONDS = 30


class NewModel(Params, omit_defaults=True):
    id: ModelId
    name: Label
    base_url: Address | None = None
    searxng_url: Address | None = None
    max_tokens: Count | None = None


class ForModel(Params, kw_only=True):
    model_id: Label | None = None


class NewKey(ForModel):
    key: Annotated[str, Meta(max_length=4000)]


def list_all(call: Call, params: Nothing) -> object:
    settings = call.engine.settings.current()
    models = [
        NewModel(model_id, **msgspec.structs.asdict(model))
        for model_id, model in settings.models.items()
    ]
    return {"default": settings.default_model, "models": models}


def add(call: Call, params: NewModel) -> None:
    fields = {name: value for name in Model.__struct_fields__ if (value := getattr(params, name))}
    call.engine.settings.change({("models", params.id): fields})


def remove(call: Call, params: ById) -> bool:
    settings = call.engine.settings.current()
    if params.id not in settings.models:
        return False
    changes: dict[tuple[str, ...], object] = {("models", params.id): None}
    if settings.default_model == params.id:
        changes["default_model",] = None
    call.engine.settings.change(changes)
    return True


def set_default(call: Call, params: ById) -> None:
    if not call.engine.settings.current().knows_model(params.id):
        raise CatcronError("notFound", f"id: there is no model “{clip(params.id)}”")
    call.engine.settings.change({("default_model",): params.id})


async def set_key(call: Call, params: NewKey) -> Raw:
    return await _with_keyring(call, "key.set", params.model_id, params.key)


async def remove_key(call: Call, params: ForModel) -> Raw:
    return await _with_keyring(call, "key.remove", params.model_id)


async def key_status(call: Call, params: ForModel) -> Raw:
    return await _with_keyring(call, "key.status", params.model_id)


async def _with_keyring(call: Call, job: str, model_id: str | None, key: str | None = None) -> Raw:
    return await run_job(
        job, KeyJob(call.engine.settings.current(), model_id, key), KEYRING_SECONDS
    )
