"""Models and their keys. The keyring is only ever touched by a worker, because it can hang."""

from typing import Annotated

import msgspec
from msgspec import Meta

from catcron.engine.runs.pool import Workers
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs import FindKey, RemoveKey, SetKey
from catcron.protocol.settings import Address, KeyPlace, KeyStatus, Model, ModelId
from catcron.protocol.structs import ById, Data, Params
from catcron.protocol.tasks import Count, Label
from catcron.store.settings import SettingsFile

KEYRING_SECONDS = 30


class ModelEntry(Params, omit_defaults=True):
    id: ModelId
    name: Label
    base_url: Address | None = None
    searxng_url: Address | None = None
    max_tokens: Count | None = None


class ForModel(Params, kw_only=True):
    model_id: Label | None = None


class NewKey(ForModel):
    key: Annotated[str, Meta(max_length=4000)]


class Models(Data):
    default: str
    models: list[ModelEntry]


def list_all(file: SettingsFile) -> Models:
    settings = file.current()
    models = [
        ModelEntry(model_id, **msgspec.structs.asdict(model))
        for model_id, model in settings.models.items()
    ]
    return Models(settings.default_model, models)


def add(params: ModelEntry, file: SettingsFile) -> None:
    fields = {name: value for name in Model.__struct_fields__ if (value := getattr(params, name))}
    file.change({("models", params.id): fields})


def remove(params: ById, file: SettingsFile) -> bool:
    settings = file.current()
    if params.id not in settings.models:
        return False
    changes: dict[tuple[str, ...], object] = {("models", params.id): None}
    if settings.default_model == params.id:
        changes["default_model",] = None
    file.change(changes)
    return True


def set_default(params: ById, file: SettingsFile) -> None:
    if not file.current().knows_model(params.id):
        raise CatcronError("notFound", f"id: there is no model “{clip(params.id)}”")
    file.change({("default_model",): params.id})


async def set_key(params: NewKey, file: SettingsFile, workers: Workers) -> KeyPlace:
    return await workers.run(SetKey(file.current(), params.model_id, params.key), KEYRING_SECONDS)


async def remove_key(params: ForModel, file: SettingsFile, workers: Workers) -> bool:
    return await workers.run(RemoveKey(file.current(), params.model_id), KEYRING_SECONDS)


async def key_status(params: ForModel, file: SettingsFile, workers: Workers) -> KeyStatus:
    return await workers.run(FindKey(file.current(), params.model_id), KEYRING_SECONDS)
